"""How English says lengths, shifts and ranges."""

from assistant.dates import meanings as m
from assistant.dates.chart import Rule, lexicon
from assistant.dates.clocks import DAY, Length
from assistant.dates.english_words import ABOUT
from assistant.dates.said import Said, is_one_day, join, names_day, same, sure

_TO = "to|-|till|til|until|untill|through|thru|through_to|'_til|-_-"
_UNTIL = "until|till|til|'_til|untill|through|thru|through_to|up_till|up_to|up_until|ending|ends|and_ending|and_ends"
_FROM = (
    "from|starting|starting_from|starts|start|beginning|begins|commencing|effective|as_of|as_from|first_one|first_is"
)
# A range that announces itself beats "from" with "five to six", though each of its bare hours costs a guess.
_ANNOUNCED = -2 * m.GUESS - 5


def _part_before(said: Said) -> Said:
    return {"shift": Length(days=-1), "shifted": said}


def _weeks_on(span: Length, said: Said) -> Said | None:
    """As in "a week tomorrow" and "two weeks on Friday"."""
    near = said.keys() == {"weekday"} or said in (m.TODAY, m.offset("day", 1))
    return m.counted_from(span, said) if near and span.days and span.days % 7 == 0 else None


def _week_on(said: Said) -> Said | None:
    """What has an hour is put down "for a week on Friday", and does not last a week."""
    return (
        m.counted_from(m.WEEK, said)
        if "clock" in said and said.keys() <= {"weekday", "clock", "part"} and "weekday" in said
        else None
    )


def _counted_from(span: Length, said: Said) -> Said | None:
    """A few hours "from noon" last from then, unlike those "after noon" or "from now"."""
    return None if "clock" in said and span.roughly() < DAY else m.counted_from(span, said)


def _hours_weeks_from(span: Length, day: Said, hours: Said) -> Said | None:
    """In "a week from Friday, 2 to 4", the week counts to the day, and is not how long the hours repeat."""
    is_weeks = span.days > 0 and span.days % 7 == 0 and not span.seconds
    return (
        join(m.counted_from(span, day), hours) if is_weeks and "end_clock" in hours and not names_day(hours) else None
    )


def _repeat_from(repeat: Said, span: Length, first: Said) -> Said | None:
    """After a repeat, "six weeks from the 3rd" is how long it goes on."""
    if "every" not in repeat or "this_time" in first or span.seconds or not names_day(first):
        return None
    return join(repeat, m.starting(first), m.lasting(span)) if span.roughly() > repeat["every"].roughly() else None


def _to_day_in(start: Said, number: int, year: Said) -> Said | None:
    """As in "May 4 to 8, 2028"."""
    dated = join(start, year)
    return m.to_day_number(dated, number) if dated else None


def _next_units(count: int, unit: Length) -> Said | None:
    span = m.length(count, unit)
    return {"stretch": span} if span and count > 1 else None


def _range(start: Said, end: Said) -> Said | None:
    return sure(m.between_sharing(start, end))


def _following_weekday(weekday: int) -> Said:
    return {**m.weekday_beside(weekday, 1), "looked_up": {"weekday": weekday, "which": "next"}}


def _nights_from(nights: int, said: Said) -> Said | None:
    return sure(said, _amount_more(nights, m.ONE_DAY))


def _amount_more(amount: float, unit: Length) -> Said | None:
    span = m.length(amount, unit)
    return m.lasting(span) if span else None


_LENGTHS = [
    Rule("AMOUNT", "NUMBER and a? half", lambda number: number + 0.5),
    Rule("AMOUNT", "NUMBER and? SLASHED", lambda number, text: number + 0.5 if text == "1/2" else None),
    Rule("LENGTH", "DIGITS|DOTTED LETTER", lambda digits, unit: m.length(float(digits), unit)),
    Rule("LENGTH", "AMOUNT UNIT and a half", lambda amount, unit: m.length(amount + 0.5, unit)),
    Rule("LENGTH", "a|one? quarter of? an? hour", m.QUARTER_HOUR),
    Rule(
        "LENGTH", "AMOUNT full|whole|clear|uninterrupted|good|solid|straight|entire|consecutive|calendar UNIT", m.length
    ),
    Rule("LENGTH", "a good|full|solid|whole LENGTH", same),
    Rule("LENGTH", "hour and a? half", m.MINUTE.times(90), 3),
    Rule("LENGTH", "a? half - hour|hr", m.MINUTE.times(30)),
    Rule("LENGTH", "AMOUNT UNIT and a quarter", lambda amount, unit: m.length(amount + 0.25, unit)),
    Rule("LENGTH", "three quarters of an hour", m.QUARTER_HOUR.times(3)),
    Rule("LENGTH", "AMOUNT hour|hours|h|hr|hrs and? MINUTES", lambda hours, n: m.length(hours * 60 + n, m.MINUTE), 6),
    Rule("LENGTH", "LENGTH '_s|'? time; LENGTH or_so|long", same),
    Rule("POINT", f"in|after {ABOUT}|another? LENGTH from_now?", m.ahead(1)),
    Rule("POINT", "in NUMBER", lambda n: {"ahead": m.MINUTE.times(n), "doubtful": True} if 4 < n < 91 else None, 9),
    Rule("POINT", "LENGTH ago", m.ahead(-1)),
    Rule("POINT", "LENGTH hence|out|from_now|from_now_on", m.ahead(1)),
    Rule("MOMENT", "in LENGTH from MOMENT; in? LENGTH after MOMENT", m.counted_from),
    Rule("MOMENT", "LENGTH from MOMENT", _counted_from),
    Rule("PHRASE", "LENGTH from MOMENT ,? PHRASE", _hours_weeks_from, -40),
    Rule("PHRASE", "PHRASE ,? LENGTH from MOMENT", _repeat_from, -9),
    Rule("MOMENT", "LENGTH before|prior_to|ahead_of MOMENT", lambda span, said: m.counted_from(span.times(-1), said)),
    Rule("POINT", "LENGTH POINT", _weeks_on),
    Rule("PHRASE", "on the day ,|-? PHRASE", lambda said: said if is_one_day(said) else None, -9),
    Rule("MOMENT", "for a week on MOMENT", _week_on, -9),
    Rule("PHRASE", "NUMBER night|nights from MOMENT", _nights_from, -9),
    Rule("MOMENT", "week from MOMENT", lambda said: m.counted_from(m.WEEK, said)),
    Rule("POINT", "in NUMBER or|to|- LENGTH", m.UNKNOWN),
    Rule("MOMENT", "on? the? day after MOMENT", lambda said: m.counted_from(m.ONE_DAY, said), 3),
    Rule("MOMENT", "on? the? day before MOMENT", lambda said: m.counted_from(Length(days=-1), said), 3),
    Rule("POINT", "the|these? next|coming|upcoming|following LENGTH; within the_next? LENGTH", m.stretch(1), 2),
    Rule("POINT", "the? last|past|previous LENGTH", m.stretch(-1), 2),
    Rule("POINT", "the NUMBER next|coming|upcoming UNIT", _next_units),
    Rule("POINT", "in AMOUNT more UNIT", lambda n, unit: (span := m.length(n, unit)) and {"ahead": span}),
    Rule("POINT", "for? the|these? next|coming|following AMOUNT PLURAL|WEEKDAY", m.run_of),
    Rule(
        "POINT", "for NUMBER PLURAL; NUMBER PLURAL in_a_row|running|in_succession; NUMBER consecutive PLURAL", m.run_of
    ),
    Rule("POINT", "for|over the|these? next|coming|following LENGTH", m.stretch(1)),
    Rule("POINT", "the last|past hour", {"stretch": m.ONE_HOUR.times(-1)}),
    Rule("POINT", "the? next|coming hour; within the hour", {"stretch": m.ONE_HOUR}),
    Rule("POINT", "the? next|coming fortnight", {"stretch": m.FORTNIGHT}),
    Rule("POINT", "the? next|coming|upcoming days", {"stretch": Length(days=3)}),
    Rule("POINT", "the? next business|working day; the? next workday", {"ahead": m.WORKDAY}),
    Rule("EXTRA", f"for|lasting {ABOUT}? LENGTH", lambda span: {"duration": span}),
    Rule("SHIFT", "by? LENGTH later|after|afterwards|back|more|late; back|later|out|ahead by? LENGTH", m.shift(1)),
    Rule(
        "SHIFT", f"by {ABOUT}? LENGTH; by another|an_extra LENGTH; by another|an_extra UNIT; plus|+ LENGTH", m.shift(1)
    ),
    Rule("EXTRA", "for? AMOUNT more|extra UNIT", _amount_more),
    Rule("EXTRA", "for? another|an_extra|extra|a_further|an_additional LENGTH|UNIT", m.lasting),
    Rule("SHIFT", "by|for? LENGTH earlier|early|sooner|before|beforehand|prior|ahead|forward|in_advance", m.shift(-1)),
    Rule("SHIFT", "LENGTH before it|it_starts|it_begins|the_start|start|that|then|each|each_one", m.shift(-1)),
    Rule("SHIFT", "SHIFT i|we go|leave|fly|travel|set_off", same),
    Rule("SHIFT", "LENGTH after that|it|it_ends|it_finishes", m.shift(1)),
    Rule("SHIFT", "LENGTH ahead_of_time|before_hand; forward|forwards|up|earlier|sooner by? LENGTH", m.shift(-1)),
    Rule("SHIFT", "on? the? day before|prior; on? the previous day", {"shift": Length(days=-1)}),
    Rule("SHIFT", "on? the? day after; on? the? next|following day", {"shift": m.ONE_DAY}),
    Rule("SHIFT", "the? week before|prior", m.shift_or(m.WEEK.times(-1), m.offset("week", -1))),
    Rule("SHIFT", "the? week after", m.shift_or(m.WEEK, m.offset("week", 2))),
    Rule("SHIFT", "the following week", m.shift_or(m.WEEK, m.offset("week", 1)), -9),
    Rule("SHIFT", "on? the following WEEKDAY", _following_weekday, -9),
    Rule("SHIFT", "LENGTH SOONER than that|it|planned?", lambda span, sign: m.shift(sign)(span), 3),
    *lexicon("SOONER", {"earlier|sooner": -1, "later": 1}),
    Rule("EXTRA", "for? half_a_day|half_day|a_half_day|half_-_day", m.HALF_A_DAY, -9),
    Rule("SHIFT", "on? the WEEKDAY SIDE that|it?", m.weekday_beside, -9),
    Rule("SHIFT", "on? the? PART before; on? the previous PART", _part_before),
    Rule("SHIFT", "on? the? next|following PART; the PART after", lambda said: {"shift": m.ONE_DAY, "shifted": said}),
    Rule(
        "SHIFT",
        "on? the? PART of; on|early|later? that|the_same PART",
        lambda said: {"shift": Length(), "shifted": said},
    ),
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
    Rule("EXTRA", "MOMENT onwards|onward|going_forward; from MOMENT on|onwards|onward|forward", m.onward, 2),
    Rule("EXTRA", "going|moving forward|forwards; from here|then|there on out?; from now on out?", m.ONWARD, 0),
    Rule("EXTRA", "in the? future; henceforth; permanently; for good", m.ONWARD),
    Rule("EXTRA", "since MOMENT", m.since, 3),
    Rule("EXTRA", "today and tomorrow", m.between(m.TODAY, m.offset("day", 1))),
    Rule(
        "EXTRA",
        f"{_UNTIL} MOMENT",
        m.until,
        8,
    ),
    Rule("EXTRA", f"{_FROM} MOMENT", m.starting, 3),
]

RULES = [*_LENGTHS, *_RANGES]
