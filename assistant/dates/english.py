"""How English puts its words together."""

from assistant.dates import meanings as m
from assistant.dates.chart import Rule, lexicon
from assistant.dates.clocks import AFTERNOON, EVENING, MORNING, NIGHT, Length
from assistant.dates.said import Portion, Said, adding, join, names_day, same, sure

_ABOUT = "about|around|approximately|roughly|exactly|like|just"
_TO = "to|-|till|til|until|untill|through|thru"
_EVERY = "every|each"
_OTHER = "every_other|every_second|every_alternate|alternate"


def _date(month: int, day: int) -> Said | None:
    return join(m.month(month), m.day(day))


def _lone_day(number: int) -> Said | None:
    """A low ordinal more often points into a list."""
    return join(m.day(number), m.DOUBTFUL if number < 10 else {})


def _lone_month(number: int) -> Said | None:
    return join(m.month(number), m.DOUBTFUL if number in (3, 5) else {})


def _which_weekday(step: int, weekday: int) -> Said:
    return {"weekday": weekday, "which": "next" if step > 0 else "last" if step else "this"}


def _which(step: int, said: Said) -> Said | None:
    return sure(said, {"which": "coming" if step > 0 else "past"} if step else {})


def _portion(portion: Portion, said: Said) -> Said | None:
    period = said.get("offset", ("", 0))[0] not in ("", "day") or "month" in said or "year" in said
    return sure(said, {"portion": portion}) if period or (portion == "rest" and said == m.TODAY) else None


def _minutes_to(minutes: int, said: Said) -> Said | None:
    """With no word for minutes, "ten to six" is an hour and "nine to five" a range."""
    return m.minutes_from(-minutes, said) if minutes in (5, 10, 20, 25) else None


def _every_day_named(said: Said) -> Said | None:
    if said.keys() - {"doubtful"} == {"part"}:
        return sure(said, {"every": m.ONE_DAY})
    if said.keys() & {"nth", "day", "figures"} and not said.keys() & {"offset", "year", "plus"}:
        return sure(said, {"every": m.YEAR if said.keys() & {"month", "figures"} else m.MONTH})
    return None


def _part_before(said: Said) -> Said:
    return {"shift": Length(days=-1), "shifted": said}


def _after(said: Said) -> Said | None:
    if "clock" in said:
        return sure(said, {"side": "after"})
    return m.counted_from(m.ONE_DAY, said) if names_day(said) and "part" not in said else None


def _is_one_day(said: Said) -> bool:
    return "weekday" in said or "day" in said or said.get("offset", ("", 0))[0] == "day"


def _weekdays_on(count: int, weekday: int) -> Said | None:
    """As in "two Fridays from now"."""
    return {"weekday": weekday, "which": "coming", "plus": m.WEEK.times(count - 1)} if 0 < count < 53 else None


def _range(start: Said, end: Said) -> Said | None:
    return sure(m.between_sharing(start, end))


def _on_weekdays(said: Said, weekdays: frozenset[int]) -> Said | None:
    return join(said, {"weekdays": weekdays}) if said["every"].days % 7 == 0 and said["every"].days else None


def _except(said: Said, weekdays: frozenset[int]) -> Said | None:
    usual = frozenset(range(7)) if said["every"] == m.ONE_DAY else said.get("weekdays", frozenset())
    return {**said, "every": m.WEEK, "weekdays": usual - weekdays} if usual > weekdays else None


_HOURS = [
    Rule("MINUTES", "SPELT", lambda minutes: minutes if minutes >= 10 else None),
    Rule("MINUTES", "oh|o|zero ONES", same),
    Rule("MINUTES", "DIGITS", lambda digits: int(digits) if len(digits) == 2 else None),
    Rule("CLOCK", "NUMBER MINUTES; SPELT - MINUTES", m.clock, 4),
    Rule("CLOCK", "NUMBER o_'_clock|oclock|o_clock|ish|-_ish", m.clock),
    Rule("CLOCK", "CLOCK o_'_clock|oclock|ish|sharp|on_the_dot; BARE sharp", same),
    Rule("CLOCK", "CLOCK|BARE HALF", m.in_half),
    Rule("CLOCK", "CLOCK ANTE", lambda said, _: m.in_half(said, False)),
    Rule("BARE", "BARE ANTE", lambda said, _: m.in_half(said, False)),
    Rule("CLOCK", "CLOCK|BARE p", lambda said: m.in_half(said, True)),
    Rule("CLOCK", "oh|zero? NUMBER hundred hours?", lambda hour: m.clock(hour, certain=True)),
    Rule("CLOCK", "DIGITS hours|hrs|h", lambda t: m.clock(int(t[:2]), int(t[2:]), certain=True) if t[3:] else None, 0),
    Rule("CLOCK", "COLONED hours|hrs|h", lambda text: m.written_clock(*text.split(":"))),
    Rule("CLOCK", "DIGITS h MINUTES", lambda hour, minute: m.clock(int(hour), minute) if int(hour) > 6 else None),
    Rule("CLOCK", "half past|-_past? CLOCK|BARE", lambda said: m.minutes_from(30, said)),
    Rule("CLOCK", "a? quarter past|after CLOCK|BARE", lambda said: m.minutes_from(15, said)),
    Rule("CLOCK", "a? quarter to|till|til|before|of CLOCK|BARE", lambda said: m.minutes_from(-15, said)),
    Rule("CLOCK", "NUMBER minute|minutes|min|mins? past CLOCK|BARE; NUMBER after CLOCK|BARE", m.minutes_from),
    Rule("CLOCK", "NUMBER minute|minutes|min|mins to|till|til CLOCK|BARE", lambda n, said: m.minutes_from(-n, said)),
    Rule("CLOCK", "SPELT to|till|til|before CLOCK|BARE", _minutes_to),
    Rule("CLOCK", "DIGITS to BARE", lambda digits, said: _minutes_to(int(digits), said) if int(digits) > 19 else None),
    Rule("POINT", "at DIGITS to CLOCK|BARE", lambda digits, said: _minutes_to(int(digits), said), 0),
    Rule("POINT", f"at|@ {_ABOUT}? CLOCK|BARE; about|around|approximately CLOCK; around BARE", same),
    Rule("POINT", "at|@ BARE h|hrs|hours", same),
    Rule("POINT", "BARE in_the|at? PART; PART BARE; in the PART; at|around|during|during_the|in PART", join),
    Rule("POINT", "CLOCK|BARE in the HALF", m.in_half),
    Rule("POINT", "later|earlier? this PART", adding(m.TODAY)),
    Rule("POINT", "last PART", adding(m.offset("day", -1))),
    Rule("POINT", "POINT ZONE", lambda said, zone: sure(said, {"zone": zone}) if "clock" in said else None),
    Rule("POINT", "at? the? same time", {}),
]

_DAYS = [
    Rule("YEAR", "DIGITS", lambda digits: m.year(int(digits))),
    Rule("YEAR", "' DIGITS", m.short_year),
    Rule("YEAR", "two thousand and? SPELT; twenty SPELT", lambda rest: m.year(2000 + rest) if rest > 9 else None, 9),
    Rule("DATE", "MONTH .|-|/|the? NTH|NUMBER", _date),
    Rule("DATE", "the? NTH|NUMBER of|day_of|-|/|.? MONTH", lambda day, month: _date(month, day)),
    Rule("POINT", "DATE; DATE ,|of|-|/|in? YEAR; YEAR ,|-|/? DATE; HOLIDAY of? YEAR", join),
    Rule("POINT", "DATE -|/ DIGITS", lambda said, digits: join(said, m.short_year(digits)), 40),
    Rule("POINT", "the? NTH; the NTH day", _lone_day, 3),
    Rule("POINT", "the NUMBER", lambda number: join(m.day(number), m.DOUBTFUL) if number > 12 else None, 30),
    Rule("POINT", "WEEKDAY ,? the? NTH", lambda weekday, day: join({"weekday": weekday}, m.day(day))),
    Rule("POINT", "WEEKDAY the? NUMBER", lambda weekday, n: join({"weekday": weekday}, m.day(n)) if n > 12 else None),
    Rule("POINT", "the? last day of|in POINT", adding({"day": -1})),
    Rule("POINT", "the? NTH day? of POINT", lambda day, said: sure(said, m.day(day) or {}) if day < 32 else None),
    Rule("POINT", "the? month_of? MONTH", _lone_month, 3),
    Rule("POINT", "MONTH ,|of|-|/|.? YEAR", lambda month, year: join(m.month(month), year)),
    Rule("POINT", "YEAR ,|-|/? MONTH", lambda year, month: join(m.month(month), year)),
    Rule("POINT", "in|year|the_year YEAR", same),
    Rule("POINT", "STEP PERIOD", lambda step, unit: m.offset(unit, step)),
    Rule("POINT", "the PERIOD", lambda unit: join(m.offset(unit, 0), m.DOUBTFUL), 2),
    Rule("POINT", "the? PERIOD after the? next", lambda unit: m.offset(unit, 2)),
    Rule("POINT", "the? PERIOD before last", lambda unit: m.offset(unit, -2)),
    Rule("POINT", "the? week ahead", {"stretch": m.WEEK}),
    Rule("POINT", "the? weekend|weekends; over the weekend", {"portion": "weekend"}, 3),
    Rule("POINT", "this|the? coming|upcoming weekend; saturday and sunday", {"portion": "weekend"}),
    Rule("POINT", "STEP weekend|week_end", lambda step: {"portion": "weekend", "offset": ("week", step)}),
    Rule("POINT", "the? weekend after the? next", {"portion": "weekend", "offset": ("week", 2)}),
    Rule("POINT", "STEP work|working week", lambda step: {"portion": "workweek", "offset": ("week", step)}),
    Rule("POINT", "STEP WEEKDAY|PLURAL", _which_weekday),
    Rule("POINT", "this|the? coming|upcoming WEEKDAY|PLURAL", lambda day: {"weekday": day, "which": "coming"}),
    Rule("POINT", "this|the? past WEEKDAY", lambda day: {"weekday": day, "which": "past"}),
    Rule("POINT", "WEEKDAY next", lambda day: {"weekday": day, "which": "next"}, 3),
    Rule("POINT", "the? WEEKDAY after the? next", lambda day: {"weekday": day, "offset": ("week", 2)}),
    Rule("POINT", "STEP MONTH", lambda step, month: _which(step, {"month": month})),
    Rule("POINT", "STEP HOLIDAY|DATE", _which),
    Rule("POINT", "WEEKDAY week", lambda day: {"weekday": day, "plus": m.WEEK}),
    Rule("NTHDAY", "the? NTH WEEKDAY", lambda nth, day: {"nth": nth, "weekday": day} if nth < 6 else None),
    Rule("NTHDAY", "the? last|final WEEKDAY", lambda day: {"nth": -1, "weekday": day}),
    Rule("NTHDAY", "the? NTH week", lambda nth: {"nth_week": nth} if nth < 6 else None),
    Rule("NTHDAY", "the? last|final week", {"nth_week": -1}),
    Rule("POINT", "NTHDAY of|in POINT", lambda nth, said: sure(nth, said) if _portion("end", said) else None, 0),
    Rule("POINT", "the? week of|commencing|beginning POINT", lambda said: sure(said, {"around": "week"}) if names_day(said) else None),
    Rule("POINT", "the? HOLIDAY weekend; the? weekend of DATE|HOLIDAY", adding({"around": "weekend"})),
    Rule("POINT", "the? end of POINT", lambda said: join(said, m.END_OF_WORK) if _is_one_day(said) else None, 3),
    Rule("POINT", "NUMBER PLURAL|WEEKDAY from now|today; in NUMBER PLURAL", _weekdays_on),
    Rule("POINT", "PORTION POINT", _portion),
    Rule("POINT", "PORTION my? PERIOD", lambda portion, unit: _portion(portion, m.offset(unit, 0))),
    Rule("POINT", "PERIOD -? end", lambda unit: _portion("end", m.offset(unit, 0)) if unit != "week" else None),
    Rule("POINT", "midweek", {"portion": "middle", "offset": ("week", 0)}),
    Rule("POINT", "the? rest|remainder of the|my day", m.TODAY),
    Rule("POINT", "the|my day", {**m.TODAY, **m.DOUBTFUL}, 9),
    Rule("POINT", "the PART of|on POINT; the? PART of? DATE", sure),
    Rule(
        "POINT", "on|in|during|over|at|all|all_of|sometime|some_time|anytime|around|all_day|the_whole_of POINT", sure, 2
    ),
    Rule("POINT", "all|the_whole|the_entire PERIOD", lambda unit: m.offset(unit, 0)),
    Rule("POINT", "on the NUMBER", m.day),
    Rule("POINT", "on NUMBER", lambda number: join(m.day(number), m.DOUBTFUL), 30),
    Rule("MOMENT", "on? NUMBER ,|at|,_at CLOCK; on? NUMBER at BARE", lambda day, hour: join(m.day(day), hour), 30),
    Rule("MOMENT", "CLOCK|BARE on NUMBER", lambda hour, day: join(m.day(day), hour), 30),
    Rule("POINT", "on DIGITS - DIGITS", m.figures),
    Rule("POINT", "on DOTTED", lambda text: m.figures(*text.split("."))),
    Rule("POINT", "POINT '_s|all_day", sure),
    Rule("POINT", "the WEEKDAY; WEEKDAY .", lambda weekday: {"weekday": weekday, "doubtful": True}, 3),
    Rule("POINT", "PLURAL", lambda weekday: {"weekday": weekday}, 9),
    Rule("MOMENT", "by|no_later_than MOMENT", lambda said: sure(said, {"side": "by"})),
    Rule("MOMENT", "before MOMENT", lambda said: sure(said, {"side": "before"})),
    Rule("MOMENT", "after MOMENT", _after),
]

_LENGTHS = [
    Rule("AMOUNT", "NUMBER and a? half", lambda number: number + 0.5),
    Rule("LENGTH", "DIGITS|DOTTED LETTER", lambda digits, unit: m.length(float(digits), unit)),
    Rule("LENGTH", "AMOUNT UNIT and a half", lambda amount, unit: m.length(amount + 0.5, unit)),
    Rule("LENGTH", "a|one? quarter of? an? hour", m.QUARTER_HOUR),
    Rule("LENGTH", "three quarters of an hour", m.QUARTER_HOUR.times(3)),
    Rule("LENGTH", "AMOUNT hour|hours|h and? MINUTES", lambda hours, n: m.length(hours * 60 + n, m.MINUTE), 6),
    Rule("LENGTH", "LENGTH '_s|'? time; LENGTH or_so|long", same),
    Rule("POINT", f"in|after {_ABOUT}|another? LENGTH from_now?", m.ahead(1)),
    Rule("POINT", "in NUMBER", lambda n: {"ahead": m.MINUTE.times(n), "doubtful": True} if 4 < n < 91 else None, 9),
    Rule("POINT", "LENGTH ago", m.ahead(-1)),
    Rule("POINT", "LENGTH hence", m.ahead(1)),
    Rule("MOMENT", "in? LENGTH from|after MOMENT", m.counted_from),
    Rule("MOMENT", "LENGTH before|prior_to|ahead_of MOMENT", lambda span, said: m.counted_from(span.times(-1), said)),
    Rule("MOMENT", "a week on? WEEKDAY", lambda day: {"weekday": day, "plus": m.WEEK}),
    Rule("MOMENT", "on? the? day after MOMENT", lambda said: m.counted_from(m.ONE_DAY, said), 3),
    Rule("MOMENT", "on? the? day before MOMENT", lambda said: m.counted_from(Length(days=-1), said), 3),
    Rule("POINT", "the|these? next|coming|upcoming|following LENGTH; within the_next? LENGTH", m.stretch(1), 2),
    Rule("POINT", "the? last|past|previous LENGTH", m.stretch(-1), 2),
    Rule("POINT", "the? next|coming hour; within the hour", {"stretch": m.ONE_HOUR}),
    Rule("POINT", "the? next|coming fortnight", {"stretch": m.FORTNIGHT}),
    Rule("POINT", "the? next|coming|upcoming days", {"stretch": Length(days=3)}),
    Rule("POINT", "the? next business|working day; the? next workday", {"ahead": m.WORKDAY}),
    Rule("EXTRA", f"for|lasting {_ABOUT}? LENGTH", lambda span: {"duration": span}),
    Rule("SHIFT", "by? LENGTH later|after|afterwards|back|more|late; back|later|out|ahead by? LENGTH", m.shift(1)),
    Rule("SHIFT", f"by {_ABOUT}? LENGTH; by|for? another LENGTH", m.shift(1)),
    Rule("SHIFT", "for? AMOUNT more UNIT", lambda n, unit: (span := m.length(n, unit)) and {"shift": span}),
    Rule("SHIFT", "by|for? another UNIT", m.shift(1)),
    Rule("SHIFT", "by? LENGTH earlier|early|sooner|before|beforehand|prior|ahead|forward|in_advance", m.shift(-1)),
    Rule("SHIFT", "LENGTH ahead_of_time|before_hand; forward|forwards|up|earlier|sooner by? LENGTH", m.shift(-1)),
    Rule("SHIFT", "on? the? day before; on? the previous day", {"shift": Length(days=-1)}),
    Rule("SHIFT", "on? the? day after; on? the? next|following day", {"shift": m.ONE_DAY}),
    Rule("SHIFT", "the week before", {"shift": Length(days=-7)}),
    Rule("SHIFT", "the week after", {"shift": m.WEEK}),
    Rule("SHIFT", "on? the? PART before; on? the previous PART", _part_before),
    Rule("SHIFT", "on? the? next|following PART; the PART after", lambda said: {"shift": m.ONE_DAY, "shifted": said}),
    Rule("SHIFT", "on? the PART of; that|the_same PART", lambda said: {"shift": Length(), "shifted": said}),
]

# A range that announces itself beats "from" with "five to six", though each of its bare hours costs a guess.
_ANNOUNCED = -2 * m.GUESS - 5
_RANGES = [
    Rule("EXTRA", f"MOMENT {_TO} MOMENT", m.between_sharing, 6),
    Rule("EXTRA", f"from MOMENT {_TO} MOMENT; between MOMENT and|{_TO} MOMENT", _range, _ANNOUNCED),
    Rule("EXTRA", f"from? MOMENT {_TO} NUMBER; between MOMENT and NUMBER", m.to_day_number, _ANNOUNCED),
    Rule("EXTRA", f"from|on? NUMBER {_TO} MOMENT; between NUMBER and MOMENT", m.from_day_number, _ANNOUNCED),
    Rule("DAYS", f"from? NUMBER {_TO} NUMBER; between NUMBER and NUMBER", lambda *both: both),
    Rule("EXTRA", "DAYS of|in? POINT", lambda both, period: m.days_of(period, *both), _ANNOUNCED),
    Rule("EXTRA", "POINT DAYS", lambda period, both: m.days_of(period, *both), _ANNOUNCED),
    Rule("EXTRA", "today and tomorrow", m.between(m.TODAY, m.offset("day", 1))),
    Rule("EXTRA", "until|till|til|untill|through|up_to|up_until|ending|ends MOMENT", m.until, 8),
    Rule("EXTRA", "from|starting|starting_from|beginning|as_of|since MOMENT on|onwards|onward?", m.starting, 3),
]

_REPEATS = [
    *lexicon("WEEKDAYS", {"weekday|weekdays|week_day|week_days|workday|workdays|work_day": m.WORKDAYS}),
    Rule("WEEKDAYS", "weekend|weekends", m.WEEKEND),
    Rule("PLURALS", "PLURAL", lambda weekday: frozenset({weekday})),
    Rule("PLURALS", "PLURALS ,|and|,_and|&? PLURALS", m.more_days),
    *lexicon("PLURALS", {"weekdays|week_days|workdays|work_days": m.WORKDAYS, "weekends": m.WEEKEND}),
    *lexicon("PARTS", {"mornings": m.in_part(MORNING), "afternoons": m.in_part(AFTERNOON)}),
    *lexicon("PARTS", {"evenings": m.in_part(EVENING), "nights": m.in_part(NIGHT)}),
    Rule("REPEAT", f"on? {_EVERY} WEEKDAYS|PLURALS; on|at|all? PLURALS; weekly|every_week on? WEEKDAYS", m.weekly, 0),
    Rule("REPEAT", f"{_OTHER} WEEKDAYS|PLURALS", lambda days: m.weekly(days, 2), 0),
    Rule("REPEAT", "on? WEEKDAYS PARTS", lambda days, part: join(m.weekly(days), part)),
    Rule("REPEAT", "in_the? PARTS", adding({"every": m.ONE_DAY})),
    Rule("REPEAT", f"once? {_EVERY} single? UNIT; once? {_EVERY} LENGTH; once a|an|per UNIT", m.every, 2),
    Rule("REPEAT", f"{_OTHER} UNIT", lambda unit: m.every(unit.times(2))),
    Rule("REPEAT", "every NTH UNIT", lambda nth, unit: m.every(unit.times(nth)) if 0 < nth < 100 else None),
    Rule("REPEAT", f"{_EVERY} PART|DATE|HOLIDAY|NTHDAY", _every_day_named, 0),
    Rule("REPEAT", f"{_EVERY} NTH", lambda day: join(m.day(day), {"every": m.MONTH})),
    Rule("REPEAT", f"on? NTHDAY of|in? {_EVERY} month; {_EVERY} NTHDAY of the month", _every_day_named, -9),
    Rule("REPEAT", "every_month|each_month|monthly on NTHDAY", _every_day_named, -9),
    Rule("MONTHDAY", "the? NTH day?", m.day),
    Rule("MONTHDAY", "the? last day; the? end", {"day": -1}),
    Rule("REPEAT", f"on|at? MONTHDAY of {_EVERY} month; {_EVERY} MONTHDAY of the month", m.monthly),
    Rule("REPEAT", f"on? MONTHDAY and MONTHDAY of {_EVERY} month; every_month|monthly on MONTHDAY", m.monthly),
    Rule("REPEAT", "every_month|monthly on MONTHDAY and MONTHDAY", m.monthly),
    Rule("REPEAT", "REPEAT on WEEKDAYS|PLURALS", _on_weekdays, 0),
    Rule("REPEAT", "REPEAT except|except_on|but WEEKDAYS|PLURALS", _except),
    *lexicon("REPEAT", {"hourly": m.every(m.ONE_HOUR), "daily|everyday": m.every(m.ONE_DAY)}),
    *lexicon("REPEAT", {"weekly": m.every(m.WEEK), "biweekly|bi_-_weekly|fortnightly": m.every(m.FORTNIGHT)}),
    *lexicon("REPEAT", {"monthly": m.every(m.MONTH), "quarterly|every_quarter": m.every(m.QUARTER)}),
    *lexicon("REPEAT", {"yearly|annually": m.every(m.YEAR), "nightly": {"every": m.ONE_DAY, "part": NIGHT}}),
]

RULES = [*_HOURS, *_DAYS, *_LENGTHS, *_RANGES, *_REPEATS]
