"""The rules that both languages share, and the parser of them all.

A POINT is one thing said about a day or an hour, and points join into a MOMENT. A PHRASE joins moments with each
EXTRA: a range, a duration, a shift or a repeat.
"""

from functools import cache
from importlib import import_module

from assistant.dates import lists
from assistant.dates import meanings as m
from assistant.dates.chart import Parser, Rule
from assistant.dates.said import DAY_KEYS, HOUR_KEYS, Said, adding, is_one_day, join, same

_TABLES = """
english_words english_hours english_days english_spans english_repeats
chinese_hours chinese_days chinese_spans zones connectives
"""
_AND = "and|,_and|&|和|跟|及|与|还有|以及"


def _split(text: str) -> list[str]:
    return text.replace("/", " ").replace("-", " ").replace(".", " ").replace(":", " ").split()


def _run_together(digits: str) -> Said | None:
    """As in "530". 2027 is rather a year."""
    is_year = 2000 < int(digits) < 2100 and int(digits[2:]) % 15
    return m.written_clock(digits[:-2], digits[-2:]) if len(digits) in (3, 4) and not is_year else None


def _in_a_row(point: Said, rest: Said) -> Said | None:
    """Each point adds something, save a holiday beside its date. A number beside "next week" is no hour."""
    if point and "day" not in point and all(rest.get(key) == value for key, value in point.items()):
        return None
    if "month" in point and "month" in rest and not ("day" in point and "day" in rest):
        return None  # "May 4 May 8" is two days
    if point.keys() == {"weekday"} and "week" in rest:
        return None  # "Friday week 10 to 12"
    said = join(point, rest)
    return None if said and said.keys() == {"offset", "clock", "doubtful"} and said["offset"][0] != "day" else said


def _dotted_date(text: str) -> Said | None:
    """6.11 is rather a date than an hour, and 6.15 the other way round."""
    return join(m.figures(*_split(text)), m.DOUBTFUL) if int(text[-1]) % 5 else None


def _dated_hour(text: str, hour: Said) -> Said | None:
    """Before an hour, 6.15 is a date."""
    return join(m.figures(*_split(text)), hour) if hour.keys() & HOUR_KEYS and "doubtful" not in hour else None


def _dotted_range(*ends: str) -> Said | None:
    """In Chinese, 5.10-5.15 is a run of days, and 9.30-10.30 one of hours."""
    reading = m.written_clock if all(end.endswith((".00", ".30")) for end in ends) else m.figures
    first, last = (reading(*_split(end)) for end in ends)
    return m.between(first, last) if first and last else None


def _day_numbers(first: Said, *numbers: int) -> Said | None:
    """As in "May 4, 11 and 18"."""
    found: Said | None = None
    for number in reversed(numbers):
        if (day := m.day(number)) is None:
            return None
        found = lists.days(day, found) if found else day
    return lists.days(first, found) if found and "day" in first else None


def _numbered_days(number: int, rest: Said) -> Said | None:
    """As in "4 and 11 May"."""
    day = m.day(number)
    return lists.days(day, rest) if day and number < rest.get("day", 0) else None


def _excepting(said: Said, skip: Said) -> Said | None:
    return join(said, skip) if "every" in said or "last" in said or not is_one_day(said) else None


def _day_then_hour(day: Said, hour: Said) -> Said | None:
    return join(day, hour) if day.keys() <= DAY_KEYS and hour.keys() <= {"clock", "part", "zone"} else None


RULES = [
    Rule("NUMBER", "DIGITS", lambda digits: int(digits) if len(digits) < 6 else None),
    Rule("AMOUNT", "NUMBER", same),
    Rule("AMOUNT", "DOTTED", float),
    Rule("LENGTH", "AMOUNT -? UNIT", m.length),
    Rule("LENGTH", "LENGTH and|,|零|又? LENGTH", m.longer),
    Rule("POINT", "STAMP", m.stamp),
    Rule("POINT", "DIGITS /|-|. DIGITS /|-|. YEAR", lambda a, b, year: join(m.figures(a, b), year)),
    Rule("POINT", "SLASHED|DATED", lambda text: m.figures(*_split(text))),
    Rule("POINT", "DOTTED", lambda text: join(m.figures(*_split(text)), m.DOUBTFUL), 2 * m.GUESS),
    Rule("POINT", "DOTTED", _dotted_date, m.GUESS // 2),
    Rule("MOMENT", "DOTTED ,? MOMENT", _dated_hour, m.GUESS),
    Rule("EXTRA", "DATED -|到|至 DOTTED", _dotted_range),
    Rule("POINT", "DIGITS - DIGITS", lambda *both: join(m.figures(*both), m.DOUBTFUL), 4 * m.GUESS),
    Rule("POINT", "DIGITS", lambda text: m.figures(text[:4], text[4:6], text[6:]) if len(text) == 8 else None),
    Rule("POINT", "CLOCK|PART|HOLIDAY", same),
    Rule("POINT", "WEEKDAY", lambda weekday: {"weekday": weekday}),
    Rule("POINT", "BARE", adding(m.DOUBTFUL), m.GUESS),
    Rule("CLOCK", "COLONED", lambda text: m.written_clock(*_split(text))),
    # A BARE hour is one that could as well be a number.
    Rule("BARE", "DIGITS|SPELT", lambda hour: m.clock(int(hour)) if len(str(hour)) < 3 else None, 3),
    Rule("BARE", "DIGITS", _run_together),
    Rule("BARE", "DOTTED|DATED", lambda text: m.written_clock(*_split(text)) if text[-3] == "." else None),
    Rule("WEEKDAYS", "WEEKDAY", lambda weekday: frozenset({weekday})),
    Rule("WEEKDAYS", "WEEKDAY -|to|through|thru|till|到|至 WEEKDAY", m.weekday_run),
    Rule("WEEKDAYS", "WEEKDAYS ,|and|,_and|&|/|和|跟|及|与? WEEKDAYS", m.more_days),
    Rule("MOMENT", "POINT", same, 0),
    Rule("MOMENT", "POINT ,|of|的? MOMENT", _in_a_row, 2),
    Rule("MOMENT", "MOMENT -|for MOMENT", _day_then_hour, 3),
    Rule("POINT", "POINT ( MOMENT )", join, 2),
    Rule("PHRASE", "MOMENT|EXTRA", same, 0),
    Rule("PHRASE", "MOMENT ,|的? EXTRA", join, 4),
    Rule("PHRASE", "EXTRA ,|的? PHRASE", join, 4),
    Rule("PHRASE", "MOMENT ,|的? EXTRA ,? PHRASE", join, 8),
    Rule("EXTRA", "LENGTH", m.lasting, 5),
    Rule("EXTRA", "SHIFT|REPEAT", same),
    Rule("EXTRA", "SHIFT 的? MOMENT", m.shifted_to, 8),
    Rule("EXTRA", "MOMENT on? SHIFT", lambda hour, said: m.shifted_to(said, hour), 8),
    Rule("PHRASE", "PHRASE ,|(? SKIP )?", _excepting),
    Rule("PHRASE", "REPEAT ,? SKIP ,? PHRASE", join),
    Rule("LOOSE", "SKIP", same),
    Rule("POINT", f"POINT {_AND}|, POINT", lists.hours, 6),
    Rule("POINT", f"POINT {_AND}|/ POINT", lists.days, 12),
    Rule("POINT", "POINT , POINT", lists.like_days, 12),
    Rule("POINT", f"POINT {_AND} NUMBER; POINT , HANS; POINT , NUMBER {_AND}|, NUMBER", _day_numbers),
    Rule("POINT", f"POINT , NUMBER , NUMBER {_AND}|, NUMBER", _day_numbers),
    Rule("POINT", f"NUMBER {_AND}|, POINT", _numbered_days),
    Rule("WORKWEEK", "from|从? WEEKDAY -|to|through|thru|till|到|至 WEEKDAY", lambda *both: both),
    Rule("EXTRA", "WORKWEEK ,|的? MOMENT|EXTRA", lambda both, hour: m.working_week(both, hour), -m.GUESS),
    Rule("EXTRA", "MOMENT|EXTRA ,|on? WORKWEEK", lambda hour, both: m.working_week(both, hour), -m.GUESS),
    # Words of the verb before a phrase, which `read` passes over.
    Rule(
        "LEAD",
        "to|for|into|到|至|改到|提到|提早到|换到|换成|调到|移到|延到|放到|改期到|延期到|顺延到|延后到|推后到|改成|改为|改在|挪到|推到|推迟到|提前到",
        True,
    ),
]


@cache
def parser() -> Parser:
    """Built on first use, since most commands only write dates."""
    tables = (import_module(f"assistant.dates.{name}") for name in _TABLES.split())
    return Parser([*RULES, *(rule for table in tables for rule in table.RULES)])
