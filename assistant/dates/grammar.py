"""The rules that both languages share, and the parser of them all.

A POINT is one thing said about a day or an hour, and points join into a MOMENT. A PHRASE joins moments with each
EXTRA: a range, a duration, a shift or a repeat.
"""

from functools import cache

from assistant.dates import meanings as m
from assistant.dates.chart import Parser, Rule
from assistant.dates.said import DAY_KEYS, Said, adding, join, same


def _split(text: str) -> list[str]:
    return text.replace("/", " ").replace("-", " ").replace(".", " ").replace(":", " ").split()


def _run_together(digits: str) -> Said | None:
    """As in "530". 2027 is rather a year."""
    is_year = 2000 < int(digits) < 2100 and int(digits[2:]) % 15
    return m.written_clock(digits[:-2], digits[-2:]) if len(digits) in (3, 4) and not is_year else None


def _in_a_row(point: Said, rest: Said) -> Said | None:
    """Each point adds something, save a holiday beside its date. A number beside "next week" is no hour."""
    if (
        point
        and point.keys().isdisjoint({"month", "day"})
        and all(rest.get(key) == value for key, value in point.items())
    ):
        return None
    said = join(point, rest)
    return None if said and said.keys() == {"offset", "clock", "doubtful"} and said["offset"][0] != "day" else said


def _followed(extra: Said, rest: Said) -> Said | None:
    """One hour after a range of days could belong to either end."""
    said = join(extra, rest)
    unclear = said and "last" in extra and "clock" in rest and said.keys().isdisjoint({"every", "end_clock"})
    return None if unclear else said


def _twice_daily(repeat: Said, *hours: Said) -> Said | None:
    """A repeat has one hour, and the second must not be dropped unseen."""
    both = all("clock" in hour and hour.keys() <= {"clock", "part"} for hour in hours)
    return m.UNKNOWN if both else None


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
    Rule("POINT", "SLASHED", lambda text: m.figures(*_split(text))),
    Rule("POINT", "DOTTED", lambda text: join(m.figures(*_split(text)), m.DOUBTFUL), 2 * m.GUESS),
    Rule("POINT", "DIGITS - DIGITS", lambda *both: join(m.figures(*both), m.DOUBTFUL), 4 * m.GUESS),
    Rule("POINT", "DIGITS", lambda text: m.figures(text[:4], text[4:6], text[6:]) if len(text) == 8 else None),
    Rule("POINT", "CLOCK|PART|HOLIDAY", same),
    Rule("POINT", "WEEKDAY", lambda weekday: {"weekday": weekday}),
    Rule("POINT", "BARE", adding(m.DOUBTFUL), m.GUESS),
    Rule("CLOCK", "COLONED", lambda text: m.written_clock(*_split(text))),
    # A BARE hour is one that could as well be a number.
    Rule("BARE", "DIGITS|SPELT", lambda hour: m.clock(int(hour)) if len(str(hour)) < 3 else None, 3),
    Rule("BARE", "DIGITS", _run_together),
    Rule("BARE", "DOTTED", lambda text: m.written_clock(*_split(text)) if text[-3] == "." else None),
    Rule("WEEKDAYS", "WEEKDAY", lambda weekday: frozenset({weekday})),
    Rule("WEEKDAYS", "WEEKDAY -|to|through|thru|till|到|至 WEEKDAY", m.weekday_run),
    Rule("WEEKDAYS", "WEEKDAYS ,|and|,_and|&|/|和|跟|及|与? WEEKDAYS", m.more_days),
    Rule("MOMENT", "POINT", same, 0),
    Rule("MOMENT", "POINT ,|of|的? MOMENT", _in_a_row, 2),
    Rule("MOMENT", "MOMENT -|for MOMENT", _day_then_hour, 3),
    Rule("POINT", "POINT (|（ MOMENT )|）", join, 2),
    Rule("PHRASE", "MOMENT|EXTRA", same, 0),
    Rule("PHRASE", "MOMENT ,|的? EXTRA", join, 4),
    Rule("PHRASE", "EXTRA ,|的? PHRASE", _followed, 4),
    Rule("PHRASE", "REPEAT MOMENT ,|and|&|和|跟|及 MOMENT", _twice_daily),
    Rule("PHRASE", "MOMENT ,|的? EXTRA ,? PHRASE", join, 8),
    Rule("EXTRA", "LENGTH", lambda span: {"duration": span}, 5),
    Rule("EXTRA", "SHIFT|REPEAT", same),
    Rule("EXTRA", "SHIFT 的? MOMENT", m.shifted_to, 8),
    Rule("EXTRA", "MOMENT on? SHIFT", lambda hour, said: m.shifted_to(said, hour), 8),
    Rule("EXTRA", "for? NUMBER times; 共|一共|重复 NUMBER 次", m.times),
    Rule("WORKWEEK", "from|从? WEEKDAY -|to|through|thru|till|到|至 WEEKDAY", lambda *both: both),
    Rule("EXTRA", "WORKWEEK ,|的? MOMENT|EXTRA", lambda both, hour: m.working_week(both, hour), -m.GUESS),
    Rule("EXTRA", "MOMENT|EXTRA ,|on? WORKWEEK", lambda hour, both: m.working_week(both, hour), -m.GUESS),
    # Words of the verb before a phrase, which `read` passes over.
    Rule("LEAD", "to|for|into|到|至|改到|改成|改为|改在|挪到|推到|推迟到|提前到", True),
]


@cache
def parser() -> Parser:
    """Built on first use, since most commands only write dates."""
    from assistant.dates import chinese, english_days, english_hours, english_spans, english_words

    tables = (english_words, english_hours, english_days, english_spans, chinese)
    return Parser([*RULES, *(rule for table in tables for rule in table.RULES)])
