"""How English says lengths, shifts, ranges and repeats."""

from assistant.dates import meanings as m
from assistant.dates.chart import Rule, lexicon
from assistant.dates.clocks import AFTERNOON, EVENING, MORNING, NIGHT, Length
from assistant.dates.english_words import ABOUT
from assistant.dates.said import Said, adding, join, same, sure

_TO = "to|-|till|til|until|untill|through|thru"
_EVERY = "every|each|each_and_every"
_OTHER = "every_other|every_second|every_alternate|alternate"
# A range that announces itself beats "from" with "five to six", though each of its bare hours costs a guess.
_ANNOUNCED = -2 * m.GUESS - 5


def _every_day_named(said: Said) -> Said | None:
    if said.keys() - {"doubtful"} == {"part"}:
        return sure(said, {"every": m.ONE_DAY})
    if said.keys() & {"nth", "day", "figures"} and not said.keys() & {"offset", "year", "plus"}:
        return sure(said, {"every": m.YEAR if said.keys() & {"month", "figures"} else m.MONTH})
    return None


def _part_before(said: Said) -> Said:
    return {"shift": Length(days=-1), "shifted": said}


def _weeks_on(span: Length, said: Said) -> Said | None:
    """As in "a week tomorrow" and "two weeks on Friday"."""
    near = said.keys() == {"weekday"} or said in (m.TODAY, m.offset("day", 1))
    return m.counted_from(span, said) if near and span.days and span.days % 7 == 0 else None


def _to_day_in(start: Said, number: int, year: Said) -> Said | None:
    """As in "May 4 to 8, 2028"."""
    dated = join(start, year)
    return m.to_day_number(dated, number) if dated else None


def _next_units(count: int, unit: Length) -> Said | None:
    span = m.length(count, unit)
    return {"stretch": span} if span and count > 1 else None


def _range(start: Said, end: Said) -> Said | None:
    return sure(m.between_sharing(start, end))


def _on_weekdays(said: Said, weekdays: frozenset[int]) -> Said | None:
    return join(said, {"weekdays": weekdays}) if said["every"].days % 7 == 0 and said["every"].days else None


def _except(said: Said, weekdays: frozenset[int]) -> Said | None:
    usual = frozenset(range(7)) if said["every"] == m.ONE_DAY else said.get("weekdays", frozenset())
    return {**said, "every": m.WEEK, "weekdays": usual - weekdays} if usual > weekdays else None


_LENGTHS = [
    Rule("AMOUNT", "NUMBER and a? half", lambda number: number + 0.5),
    Rule("AMOUNT", "NUMBER and? SLASHED", lambda number, text: number + 0.5 if text == "1/2" else None),
    Rule("LENGTH", "DIGITS|DOTTED LETTER", lambda digits, unit: m.length(float(digits), unit)),
    Rule("LENGTH", "AMOUNT UNIT and a half", lambda amount, unit: m.length(amount + 0.5, unit)),
    Rule("LENGTH", "a|one? quarter of? an? hour", m.QUARTER_HOUR),
    Rule("LENGTH", "three quarters of an hour", m.QUARTER_HOUR.times(3)),
    Rule("LENGTH", "AMOUNT hour|hours|h|hr|hrs and? MINUTES", lambda hours, n: m.length(hours * 60 + n, m.MINUTE), 6),
    Rule("LENGTH", "LENGTH '_s|'? time; LENGTH or_so|long", same),
    Rule("POINT", f"in|after {ABOUT}|another? LENGTH from_now?", m.ahead(1)),
    Rule("POINT", "in NUMBER", lambda n: {"ahead": m.MINUTE.times(n), "doubtful": True} if 4 < n < 91 else None, 9),
    Rule("POINT", "LENGTH ago", m.ahead(-1)),
    Rule("POINT", "LENGTH hence|out|from_now|from_now_on", m.ahead(1)),
    Rule("MOMENT", "in? LENGTH from|after MOMENT", m.counted_from),
    Rule("MOMENT", "LENGTH before|prior_to|ahead_of MOMENT", lambda span, said: m.counted_from(span.times(-1), said)),
    Rule("POINT", "LENGTH POINT", _weeks_on),
    Rule("MOMENT", "week from MOMENT", lambda said: m.counted_from(m.WEEK, said)),
    Rule("POINT", "in NUMBER or|to|- LENGTH", m.UNKNOWN),
    Rule("MOMENT", "on? the? day after MOMENT", lambda said: m.counted_from(m.ONE_DAY, said), 3),
    Rule("MOMENT", "on? the? day before MOMENT", lambda said: m.counted_from(Length(days=-1), said), 3),
    Rule("POINT", "the|these? next|coming|upcoming|following LENGTH; within the_next? LENGTH", m.stretch(1), 2),
    Rule("POINT", "the? last|past|previous LENGTH", m.stretch(-1), 2),
    Rule("POINT", "NUMBER next|coming|upcoming UNIT", _next_units),
    Rule("POINT", "in AMOUNT more UNIT", lambda n, unit: (span := m.length(n, unit)) and {"ahead": span}),
    Rule("POINT", "the last|past hour", {"stretch": m.ONE_HOUR.times(-1)}),
    Rule("POINT", "the? next|coming hour; within the hour", {"stretch": m.ONE_HOUR}),
    Rule("POINT", "the? next|coming fortnight", {"stretch": m.FORTNIGHT}),
    Rule("POINT", "the? next|coming|upcoming days", {"stretch": Length(days=3)}),
    Rule("POINT", "the? next business|working day; the? next workday", {"ahead": m.WORKDAY}),
    Rule("EXTRA", f"for|lasting {ABOUT}? LENGTH", lambda span: {"duration": span}),
    Rule("SHIFT", "by? LENGTH later|after|afterwards|back|more|late; back|later|out|ahead by? LENGTH", m.shift(1)),
    Rule("SHIFT", f"by {ABOUT}? LENGTH; by|for? another|an_extra LENGTH; plus|+ LENGTH", m.shift(1)),
    Rule("SHIFT", "for? AMOUNT more UNIT", lambda n, unit: (span := m.length(n, unit)) and {"shift": span}),
    Rule("SHIFT", "by|for? another|an_extra UNIT", m.shift(1)),
    Rule("SHIFT", "by|for? LENGTH earlier|early|sooner|before|beforehand|prior|ahead|forward|in_advance", m.shift(-1)),
    Rule("SHIFT", "LENGTH before it_starts|it_begins|the_start|that|then", m.shift(-1)),
    Rule("SHIFT", "LENGTH after that", m.shift(1)),
    Rule("SHIFT", "LENGTH ahead_of_time|before_hand; forward|forwards|up|earlier|sooner by? LENGTH", m.shift(-1)),
    Rule("SHIFT", "on? the? day before; on? the previous day", {"shift": Length(days=-1)}),
    Rule("SHIFT", "on? the? day after; on? the? next|following day", {"shift": m.ONE_DAY}),
    Rule("SHIFT", "the week before", {"shift": Length(days=-7)}),
    Rule("SHIFT", "the week after", {"shift": m.WEEK}),
    Rule("SHIFT", "on? the? PART before; on? the previous PART", _part_before),
    Rule("SHIFT", "on? the? next|following PART; the PART after", lambda said: {"shift": m.ONE_DAY, "shifted": said}),
    Rule("SHIFT", "on? the PART of; that|the_same PART", lambda said: {"shift": Length(), "shifted": said}),
]

_RANGES = [
    Rule("EXTRA", f"MOMENT {_TO} MOMENT", m.between_sharing, 6),
    Rule("EXTRA", f"from MOMENT {_TO} MOMENT; between MOMENT and|{_TO} MOMENT", _range, _ANNOUNCED),
    Rule("EXTRA", f"from? MOMENT {_TO} NUMBER; between MOMENT and NUMBER", m.to_day_number, _ANNOUNCED),
    Rule("EXTRA", f"from|on? NUMBER {_TO} MOMENT; between NUMBER and MOMENT", m.from_day_number, _ANNOUNCED),
    Rule("DAYS", f"from? NUMBER {_TO} NUMBER; between NUMBER and NUMBER", lambda *both: both),
    Rule("EXTRA", "DAYS of|in? POINT", lambda both, period: m.days_of(period, *both), _ANNOUNCED),
    Rule("EXTRA", "POINT DAYS", lambda period, both: m.days_of(period, *both), _ANNOUNCED),
    Rule(
        "EXTRA",
        f"from? DATE {_TO} NTH|NUMBER ,|of? YEAR; between DATE and NTH|NUMBER ,|of? YEAR",
        _to_day_in,
        _ANNOUNCED,
    ),
    Rule("EXTRA", "MOMENT onwards|onward", m.starting, 3),
    Rule("EXTRA", "today and tomorrow", m.between(m.TODAY, m.offset("day", 1))),
    Rule("EXTRA", "until|till|til|untill|through|up_to|up_until|ending|ends|and_ending|and_ends MOMENT", m.until, 8),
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
    Rule("POINT", f"twice a|an|per|{_EVERY} UNIT; NUMBER times a|an|per|{_EVERY} UNIT; twice daily", m.UNKNOWN, -9),
    Rule("REPEAT", "REPEAT on WEEKDAYS|PLURALS", _on_weekdays, 0),
    Rule("REPEAT", "REPEAT except|except_on|but WEEKDAYS|PLURALS", _except),
    *lexicon("REPEAT", {"hourly": m.every(m.ONE_HOUR), "daily|everyday": m.every(m.ONE_DAY)}),
    *lexicon("REPEAT", {"weekly": m.every(m.WEEK), "biweekly|bi_-_weekly|fortnightly": m.every(m.FORTNIGHT)}),
    *lexicon("REPEAT", {"monthly": m.every(m.MONTH), "quarterly|every_quarter": m.every(m.QUARTER)}),
    *lexicon("REPEAT", {"yearly|annually": m.every(m.YEAR), "nightly": {"every": m.ONE_DAY, "part": NIGHT}}),
]

RULES = [*_LENGTHS, *_RANGES, *_REPEATS]
