"""The rules that both languages share, and the parser of them all.

A POINT is one thing said about a day or an hour, and points join into a MOMENT. A PHRASE joins moments with each
EXTRA: a range, a duration, a shift or a repeat.
"""

from functools import cache

from assistant.dates import chinese, english, english_words
from assistant.dates import meanings as m
from assistant.dates.chart import Parser, Rule
from assistant.dates.said import DAY_KEYS, Said, adding, join, same


def _split(text: str) -> list[str]:
    return text.replace("/", " ").replace("-", " ").replace(".", " ").replace(":", " ").split()


def _run_together(digits: str) -> Said | None:
    """As in "530". 2027 is rather a year."""
    is_year = 2000 < int(digits) < 2100 and int(digits[2:]) % 15
    return m.written_clock(digits[:-2], digits[-2:]) if len(digits) in (3, 4) and not is_year else None


def _day_then_hour(day: Said, hour: Said) -> Said | None:
    return join(day, hour) if day.keys() <= DAY_KEYS and hour.keys() <= {"clock", "part", "zone"} else None


RULES = [
    Rule("NUMBER", "DIGITS", lambda digits: int(digits) if len(digits) < 6 else None),
    Rule("AMOUNT", "NUMBER", same),
    Rule("AMOUNT", "DOTTED", float),
    Rule("LENGTH", "AMOUNT -? UNIT", m.length),
    Rule("LENGTH", "LENGTH and|,|零|又? LENGTH", m.longer),
    Rule("POINT", "STAMP", m.stamp),
    Rule("POINT", "SLASHED", lambda text: m.figures(*_split(text))),
    Rule("POINT", "DOTTED", lambda text: join(m.figures(*_split(text)), m.DOUBTFUL), 2 * m.GUESS),
    Rule("POINT", "DIGITS - DIGITS", lambda *both: join(m.figures(*both), m.DOUBTFUL), 4 * m.GUESS),
    Rule("POINT", "DIGITS", lambda text: m.figures(text[:4], text[4:6], text[6:]) if len(text) == 8 else None),
    Rule("POINT", "CLOCK|PART|HOLIDAY", same),
    Rule("POINT", "WEEKDAY", lambda weekday: {"weekday": weekday}),
    Rule("POINT", "BARE", adding(m.DOUBTFUL), m.GUESS),
    Rule("CLOCK", "COLONED", lambda text: m.written_clock(*_split(text))),
    # A BARE hour is one that could as well be a number.
    Rule("BARE", "NUMBER", m.clock, 2),
    Rule("BARE", "DIGITS", _run_together),
    Rule("BARE", "DOTTED", lambda text: m.written_clock(*_split(text)) if text[-3] == "." else None),
    Rule("WEEKDAYS", "WEEKDAY", lambda weekday: frozenset({weekday})),
    Rule("WEEKDAYS", "WEEKDAY -|to|through|thru|till|到|至 WEEKDAY", m.weekday_run),
    Rule("WEEKDAYS", "WEEKDAYS ,|and|,_and|&|/|和|跟|及|与? WEEKDAYS", m.more_days),
    Rule("MOMENT", "POINT", same, 0),
    Rule("MOMENT", "POINT ,|of|的? MOMENT", join, 2),
    Rule("MOMENT", "MOMENT -|for MOMENT", _day_then_hour, 3),
    Rule("MOMENT", "POINT (|（ MOMENT )|）", join, 2),
    Rule("PHRASE", "MOMENT|EXTRA", same, 0),
    Rule("PHRASE", "MOMENT ,|的? EXTRA; EXTRA ,|的? PHRASE", join, 4),
    Rule("PHRASE", "MOMENT ,|的? EXTRA ,? PHRASE", join, 8),
    Rule("EXTRA", "LENGTH", lambda span: {"duration": span}, 5),
    Rule("EXTRA", "SHIFT|REPEAT", same),
    Rule("EXTRA", "SHIFT 的? MOMENT", m.shifted_to, 8),
    Rule("EXTRA", "MOMENT on? SHIFT", lambda hour, said: m.shifted_to(said, hour), 8),
    Rule("EXTRA", "for? NUMBER times; 共|一共? NUMBER 次", m.times),
    # Words of the verb before a phrase, which `read` passes over.
    Rule("LEAD", "to|for|into|到|至|改到|改成|改为|改在|挪到|推到|推迟到|提前到", True),
]


@cache
def parser() -> Parser:
    return Parser([*RULES, *english_words.RULES, *english.RULES, *chinese.RULES])
