"""How English names an hour, or a part of the day."""

from collections.abc import Callable

from assistant.dates import meanings as m
from assistant.dates.chart import Rule
from assistant.dates.clocks import (
    AFTERNOON,
    DAWN,
    DUSK,
    EARLY_AFTERNOON,
    EVENING,
    HALF_DAY,
    LATE_AFTERNOON,
    LATE_MORNING,
    LATE_NIGHT,
    MIDDAY,
    MORNING,
    NIGHT,
    Part,
)
from assistant.dates.english_words import ABOUT
from assistant.dates.said import Said, adding, join, same


def _minutes_to(minutes: int, said: Said) -> Said | None:
    """With no word for minutes, "ten to six" is an hour and "nine to five" a range."""
    return m.minutes_from(-minutes, said) if minutes in (5, 10, 20, 25) else None


def _past_twelve(said: Said) -> Said | None:
    """Half past twelve "in the morning" is just after midnight."""
    clock = said["clock"]
    return m.in_half(said, False) if not clock.certain and clock.elapsed >= HALF_DAY else None


def _narrowed(parts: dict[Part, Part]) -> Callable[[Said], Said | None]:
    """As in "early tomorrow morning"."""
    return lambda said: {**said, "part": parts[said["part"]]} if said.get("part") in parts else None


def _french_clock(hour: int, minute: int) -> Said | None:
    """As in "17h30", though "2h30" is a length."""
    return m.clock(hour, minute, certain=True) if hour > 6 else None


RULES = [
    Rule("MINUTES", "SPELT", lambda minutes: minutes if minutes >= 10 else None),
    Rule("MINUTES", "oh|o|zero ONES", same),
    Rule("MINUTES", "DIGITS", lambda digits: int(digits) if len(digits) == 2 else None),
    Rule("CLOCK", "NUMBER MINUTES; SPELT - MINUTES", m.clock, 4),
    Rule("CLOCK", "NUMBER o_'_clock|oclock|o_clock|ish|-_ish", m.clock),
    Rule("CLOCK", "CLOCK o_'_clock|oclock|ish|-_ish|sharp|on_the_dot|or_so|exactly|precisely; BARE sharp", same),
    Rule("CLOCK", "BARE on the dot", same),
    Rule("CLOCK", "CLOCK|BARE HALF", m.in_half),
    Rule("CLOCK", "CLOCK ANTE", lambda said, _: m.in_half(said, False)),
    Rule("BARE", "BARE ANTE", lambda said, _: m.in_half(said, False)),
    Rule("CLOCK", "CLOCK|BARE p|p_.", lambda said: m.in_half(said, True)),
    Rule("CLOCK", "oh|zero NUMBER hundred hours?; NUMBER hundred hours", lambda hour: m.clock(hour, certain=True), 0),
    Rule("BARE", "NUMBER hundred", lambda hour: m.clock(hour, certain=True)),
    Rule("CLOCK", "DIGITS hours|hrs|h", lambda t: m.clock(int(t[:2]), int(t[2:]), certain=True) if t[3:] else None, 0),
    Rule("CLOCK", "COLONED hours|hrs|h", lambda text: m.written_clock(*text.split(":"))),
    Rule("CLOCK", "DIGITS h MINUTES", lambda hour, minute: _french_clock(int(hour), minute)),
    Rule(
        "CLOCK",
        "half past|-_past|after? CLOCK|BARE; a half past CLOCK|BARE; half an hour past CLOCK|BARE",
        lambda said: m.minutes_from(30, said),
    ),
    Rule("CLOCK", "a? quarter past|after CLOCK|BARE", lambda said: m.minutes_from(15, said)),
    Rule("CLOCK", "a? quarter to|till|til|before|of CLOCK|BARE", lambda said: m.minutes_from(-15, said)),
    Rule("CLOCK", "NUMBER minute|minutes|min|mins? past CLOCK|BARE; NUMBER after CLOCK|BARE", m.minutes_from),
    Rule("CLOCK", "NUMBER minute|minutes|min|mins to|till|til CLOCK|BARE", lambda n, said: m.minutes_from(-n, said)),
    Rule("CLOCK", "SPELT to|till|til|before CLOCK|BARE", _minutes_to),
    Rule("CLOCK", "CLOCK|BARE noon", adding(m.in_part(MIDDAY)), 3),
    Rule("CLOCK", "CLOCK|BARE midnight", adding(m.in_part(LATE_NIGHT)), 3),
    Rule("CLOCK", "DIGITS to BARE", lambda digits, said: _minutes_to(int(digits), said) if int(digits) > 19 else None),
    Rule("POINT", "at DIGITS to CLOCK|BARE", lambda digits, said: _minutes_to(int(digits), said), 0),
    Rule(
        "POINT",
        f"at|@ {ABOUT}? CLOCK|BARE; about|around|approximately|approx|approx_.|precisely|exactly|~ CLOCK; around BARE",
        same,
    ),
    Rule("POINT", "at|@ BARE h|hrs|hours", same),
    Rule("POINT", "BARE in_the|at? PART; PART BARE; in the PART; at|around|during|during_the|in PART", join),
    Rule("POINT", "CLOCK|BARE in the HALF", m.in_half),
    Rule("CLOCK", "CLOCK|BARE in the morning", _past_twelve, -2),
    Rule("POINT", "WEEKDAY HALF", lambda day, late: {"weekday": day, "part": AFTERNOON if late else MORNING}),
    Rule("POINT", "tomorrow|tmrw|tmr HALF", lambda late: m.in_part(AFTERNOON if late else MORNING, 1)),
    Rule("POINT", "in the HALF", lambda late: m.in_part(AFTERNOON if late else MORNING)),
    Rule("POINT", "this HALF", lambda late: m.in_part(AFTERNOON if late else MORNING, 0)),
    Rule("POINT", "the PART", adding(m.DOUBTFUL), m.GUESS),
    Rule("POINT", "later|earlier? this PART", adding(m.TODAY)),
    Rule("MOMENT", "early MOMENT", _narrowed({MORNING: DAWN, AFTERNOON: EARLY_AFTERNOON, EVENING: DUSK}), 3),
    Rule("MOMENT", "late MOMENT", _narrowed({MORNING: LATE_MORNING, AFTERNOON: LATE_AFTERNOON}), 3),
    Rule("MOMENT", "late MOMENT", _narrowed({EVENING: LATE_NIGHT, NIGHT: LATE_NIGHT}), 3),
    Rule("POINT", "later in the PART", same),
    Rule("POINT", "this noon|midday", join(m.TODAY, m.clock(12, certain=True))),
    Rule("POINT", "last PART", adding(m.offset("day", -1))),
    Rule("POINT", "at? the? same time", {}),
]
