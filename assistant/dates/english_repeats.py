"""How English says that something repeats, for how long, and with what exceptions."""

from assistant.dates import lists
from assistant.dates import meanings as m
from assistant.dates.chart import Rule, lexicon
from assistant.dates.clocks import AFTERNOON, EVENING, MIDDAY, MORNING, NIGHT
from assistant.dates.said import FESTIVAL_KEYS, Said, adding, join, same, sure

_EVERY = "every|each|each_and_every|evry|ev"
_OTHER = "every_other|every_second|every_2_nd|every_alternate|alternate|alternating"
_EXCEPT = "except|except_for|excluding|but|but_not|not|skip|skipping|but_skip|apart_from|other_than|bar|minus|besides"
_WORKDAY = "workday|workdays|work_day|work_days|working_day|working_days|business_day|business_days"
_TIMES = "times|sessions|classes|lessons|occurrences|visits|doses|appointments|meetings|x"


def _every_day_named(said: Said) -> Said | None:
    if said.keys() - {"doubtful"} == {"part"}:
        return sure(said, {"every": m.ONE_DAY})
    named = said.keys() & {"nth", "day", "figures", "nth_workday"} or said.keys() & FESTIVAL_KEYS
    if named and not said.keys() & {"offset", "year", "plus"}:
        yearly = said.keys() & {"month", "figures", "term", "holiday"}
        return sure(said, {"every": m.YEAR if yearly else m.MONTH})
    return None


def _on_weekdays(said: Said, weekdays: frozenset[int]) -> Said | None:
    every = said["every"]
    if every == m.ONE_DAY:
        return join({**said, "every": m.WEEK}, {"weekdays": weekdays})
    return join(said, m.weekly(weekdays) if every.seconds else {"weekdays": weekdays}) if not every.days % 7 else None


def _on_nth_day(said: Said, day: Said) -> Said | None:
    return join(said, day) if said["every"].months and "nth_week" not in day else None


def _both_nth(nth: int, other: Said) -> Said | None:
    """As in "the first and third Tuesday"."""
    return lists.days({"nth": nth, "weekday": other["weekday"]}, other) if "nth" in other and 0 < nth < 5 else None


def _both_monthly(nth: int, other: int, weekday: int) -> Said | None:
    return join(_both_nth(nth, {"nth": other, "weekday": weekday}), m.every(m.MONTH)) if 0 < other < 6 else None


RULES = [
    *lexicon("WEEKDAYS", {"weekday|weekdays|week_day|week_days|wkday|wkdays|school_day|school_days": m.WORKDAYS}),
    Rule("WEEKDAYS", "weekend|weekends", m.WEEKEND),
    Rule("PLURALS", "PLURAL", lambda weekday: frozenset({weekday})),
    Rule("PLURALS", "PLURALS ,|and|,_and|&|/|+? PLURALS; WEEKDAYS ,|and|,_and|&|/ PLURALS", m.more_days),
    Rule("PLURALS", "PLURAL -|to|through|thru PLURAL", m.weekday_run),
    *lexicon("PLURALS", {"weekdays|week_days|wkdays|school_days": m.WORKDAYS, "weekends": m.WEEKEND}),
    *lexicon("PARTS", {"mornings": m.in_part(MORNING), "afternoons": m.in_part(AFTERNOON)}),
    *lexicon(
        "PARTS", {"evenings|eves": m.in_part(EVENING), "nights": m.in_part(NIGHT), "lunchtimes": m.in_part(MIDDAY)}
    ),
    Rule(
        "REPEAT",
        f"on? {_EVERY} single? WEEKDAYS|PLURALS; on|at|all? PLURALS; weekly|every_week on? WEEKDAYS",
        m.weekly,
        0,
    ),
    Rule("REPEAT", f"on? {_EVERY} {_WORKDAY}; on? workdays|work_days|working_days|business_days", m.EVERY_WORKDAY, 0),
    Rule(
        "REPEAT",
        f"on|{_EVERY}? weeknights|weeknight|school_nights|school_night",
        join(m.weekly(m.WORKDAYS), m.in_part(NIGHT)),
    ),
    Rule("REPEAT", f"on? {_OTHER} WEEKDAYS|PLURALS", lambda days: m.weekly(days, 2), 0),
    Rule("REPEAT", "every NUMBER PLURALS", lambda weeks, days: m.weekly(days, weeks)),
    Rule("REPEAT", "on? WEEKDAYS PARTS", lambda days, part: join(m.weekly(days), part)),
    Rule("REPEAT", "in_the? PARTS", adding({"every": m.ONE_DAY})),
    Rule("REPEAT", f"once? {_EVERY} single? UNIT; once? {_EVERY} LENGTH; once a|an|per UNIT", m.every, 2),
    Rule("REPEAT", f"{_OTHER} UNIT", lambda unit: m.every(unit.times(2))),
    Rule("REPEAT", f"{_OTHER} PART", adding({"every": m.ONE_DAY.times(2)})),
    Rule("REPEAT", f"{_EVERY} night", {"every": m.ONE_DAY, "part": NIGHT}, -1),
    Rule("REPEAT", "every NTH UNIT", lambda nth, unit: m.every(unit.times(nth)) if 0 < nth < 100 else None),
    Rule("REPEAT", f"{_EVERY} PART|DATE|HOLIDAY|NTHDAY", _every_day_named, 0),
    Rule("REPEAT", f"{_EVERY} NTH", lambda day: join(m.day(day), {"every": m.MONTH})),
    Rule("NTHDAY", "the? NTH and|& NTHDAY", _both_nth),
    Rule("NTHDAY", f"the? NTH {_WORKDAY}|weekday", lambda nth: {"nth_workday": nth} if 0 < nth < 21 else None),
    Rule("NTHDAY", f"the? last|final {_WORKDAY}|weekday", {"nth_workday": -1}),
    Rule("REPEAT", f"{_EVERY} NTHDAY of|in the month", _every_day_named, -9),
    Rule("REPEAT", "on? NTHDAY of|in|,? REPEAT", lambda day, said: _on_nth_day(said, day), -12),
    Rule("REPEAT", "REPEAT ,? on? NTHDAY", _on_nth_day, -12),
    Rule("REPEAT", "on? the? NTH and|& NTH PLURAL", _both_monthly, -9),
    Rule("MONTHDAY", "the? NTH day?", m.day),
    Rule("MONTHDAY", "the? last day; the? end; month -? end", {"day": -1}),
    Rule("MONTHDAY", "the? start|beginning", {"day": 1}),
    Rule("REPEAT", f"on|at? MONTHDAY of? {_EVERY} month; {_EVERY} MONTHDAY of the month", m.monthly),
    Rule("REPEAT", f"on? MONTHDAY and|& MONTHDAY of? {_EVERY} month; every_month|monthly on|at MONTHDAY", m.monthly),
    Rule("REPEAT", "every_month|monthly on MONTHDAY and|& MONTHDAY", m.monthly),
    Rule("REPEAT", f"twice a|an|per|{_EVERY} UNIT", lambda unit: m.so_often(2, unit)),
    Rule("REPEAT", f"NUMBER times|x a|an|per|{_EVERY} UNIT", m.so_often, -9),
    Rule("REPEAT", "twice daily", m.so_often(2, m.ONE_DAY)),
    Rule("REPEAT", "NUMBER times|x daily", lambda count: m.so_often(count, m.ONE_DAY), -9),
    Rule("REPEAT", "REPEAT ,? on|on_a? WEEKDAYS|PLURALS", _on_weekdays, 0),
    Rule("REPEAT", "REPEAT on the hour", same),
    *lexicon("REPEAT", {"hourly": m.every(m.ONE_HOUR), "daily|everyday": m.every(m.ONE_DAY)}),
    *lexicon("REPEAT", {"weekly|wkly": m.every(m.WEEK), "biweekly|bi_-_weekly|fortnightly": m.every(m.FORTNIGHT)}),
    *lexicon("REPEAT", {"monthly|mthly": m.every(m.MONTH), "quarterly|every_quarter|each_quarter": m.every(m.QUARTER)}),
    *lexicon(
        "REPEAT", {"yearly|annually|annual|yrly": m.every(m.YEAR), "nightly": {"every": m.ONE_DAY, "part": NIGHT}}
    ),
    Rule("EXTRA", f"for? NUMBER more? {_TIMES}", m.times),
    Rule("LOOSE", "x|× NUMBER; a block|course|series of NUMBER; NUMBER of them|those|these", m.times),
    Rule("SKIP", f"{_EXCEPT} MOMENT|EXTRA", m.skipping, 3),
    Rule("SKIP", f"{_EXCEPT}|no|never on|at? the? WEEKDAYS|PLURALS", m.skipping_weekdays),
    Rule("SKIP", f"{_EXCEPT} on? public|bank|federal? holidays|hols", m.NO_HOLIDAYS),
    Rule(
        "LOOSE",
        "no|none|nothing|off class|session|lesson|practice|meeting? MOMENT|EXTRA; MOMENT off; save|with_a_break MOMENT",
        m.skipping,
    ),
    Rule("LOOSE", "WEEKDAYS|PLURALS off|excepted|excluded", m.skipping_weekdays),
]
