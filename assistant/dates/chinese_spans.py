"""How Chinese says lengths, shifts, ranges and repeats."""

from assistant.dates import clocks as c
from assistant.dates import meanings as m
from assistant.dates.chart import Rule, lexicon
from assistant.dates.chinese_days import AFTER, BEFORE
from assistant.dates.chinese_hours import WEEK
from assistant.dates.said import DAY_KEYS, Said, adding, join, names_day, only, same

_LEFT_OUT = (
    "除外|不算|不开|不用|不上|不要|不去|不响|不提醒|休|不练|不跳|不播|不办|不来|休息|跳过|停|暂停|停一次|没有|没课|不"
    "|不搞|不做|不排|不打"
)
_TO = "到|至|直到|一直到"


def _overnight(start: Said, end: Said) -> Said | None:
    """As in 晚上十点到第二天六点. A bare hour is the first that follows the start."""
    if "clock" not in start or "clock" not in end or names_day(end):
        return None
    if "part" in end and names_day(start):
        return join(start, m.until({**only(start, DAY_KEYS), **end, "plus": m.ONE_DAY}))
    return m.between(start, end)


def _shift_or_stretch(span: c.Length, sign: int) -> Said | None:
    """前两天 is a lead time, or the last few days."""
    several = span.roughly().days > 1 and not span.workdays
    return m.shift_or(span.times(sign), m.stretch(sign)(span)) if several else None


def _lead_or_ago(span: c.Length) -> Said | None:
    """半小时前 is a lead time, or half an hour ago."""
    return None if span.workdays else m.shift_or(span.times(-1), m.ahead(-1)(span))


def _in_a_row(span: c.Length) -> Said:
    return {"duration": span} if span.seconds else {"duration": span, "daily": True}


def _at_edge(said: Said, day: int) -> Said | None:
    """As in 每季度第一天."""
    quarterly: Said = {"since": m.offset("quarter", 1)} if said["every"] == m.QUARTER else {}
    return join(said, {"day": day}, quarterly) if said["every"] in (m.MONTH, m.QUARTER) else None


def _apart(span: c.Length) -> Said | None:
    """每隔一天 skips a day, but 每隔两小时 is every two hours."""
    return m.every(span.times(2) if span in (m.ONE_DAY, m.WEEK, m.MONTH) else span)


def _listed(days: frozenset[int], number: int) -> frozenset[int] | None:
    """As in 每周一三五."""
    return days | {number - 1} if max(days) < number - 1 < 6 else None


def _days_from(said: Said, span: c.Length) -> Said | None:
    """As in 国庆节前一天."""
    return m.counted_from(span, said) if names_day(said) and "clock" not in said else None


def _hours_from(hour: int, end: Said) -> Said | None:
    """As in 两到四点."""
    start = m.clock(hour)
    return m.between(start, end) if start else None


def _months_from(first: int, last: int) -> Said | None:
    start, end = m.month(first), m.month(last)
    return m.between(start, end) if start and end else None


def _weekdays_to(start: Said, weekday: int) -> Said | None:
    """As in 下周一到三."""
    return m.between(start, {"weekday": weekday}) if "weekday" in start and "clock" not in start else None


_LENGTHS = [
    Rule("POINT", f"LENGTH {AFTER}; 过|再过|等 LENGTH {AFTER}?", m.ahead(1)),
    Rule("POINT", f"LENGTH {BEFORE}", m.ahead(-1)),
    Rule("POINT", "未来|接下来|今后|最近|近|这|往后|之后|后面 的? LENGTH 内|里?; LENGTH 内|之内|以内", m.stretch(1), 3),
    Rule("POINT", "下 LENGTH", lambda span: m.stretch(1)(span) if span.days > 7 and not span.days % 7 else None),
    Rule("POINT", "前几天", {"stretch": c.Length(days=-3)}, 0),
    Rule("POINT", "NUMBER 到|至|- LENGTH 后|以后|之后", m.UNKNOWN, 9),
    Rule("POINT", "过去 的? LENGTH 内|里?", m.stretch(-1)),
    Rule("EXTRA", "今明 两? 天; 今天 和|跟 明天; 这两天", m.between(m.TODAY, m.offset("day", 1))),
    Rule("EXTRA", "明后 两? 天; 明天 和|跟 后天", m.between(m.offset("day", 1), m.offset("day", 2))),
    Rule("EXTRA", "持续|为期|时长|共|一共|总共|每次 LENGTH", m.lasting),
    Rule("EXTRA", "连续|连着|连|坚持 吃|上|用|做|提醒|喝|讲|练|开? LENGTH", _in_a_row),
    Rule(
        "SHIFT",
        "再? 推迟|延后|延迟|推后|延期|顺延|后移|后延|后推|押后|延长|拖|顺|缓|晚|迟|后|推|延 个? LENGTH",
        m.shift(1),
    ),
    Rule("SHIFT", "再? 往后|向后 推|挪|延|移|移动|调|错|推迟|改|顺延|拖|延迟|顺|退|放? 个? LENGTH", m.shift(1)),
    Rule(
        "SHIFT",
        "再? 提前|提早|前移|早|前|之前 个? LENGTH; 再? 往前|向前 推|挪|提|移|移动|调|错|改? 个? LENGTH",
        m.shift(-1),
    ),
    *lexicon("SHIFT", {"第二天|次日|翌日": {"shift": m.ONE_DAY}, "头天|头一天": {"shift": c.Length(days=-1)}}),
    Rule("SHIFT", "前一晚|头天晚上|前一夜|之前那个晚上", {"shift": c.Length(days=-1), "shifted": m.in_part(c.NIGHT)}),
    Rule("SHIFT", "之前|前 的|那个|的那个 WEEKDAY", lambda day: m.weekday_beside(day, -1)),
    Rule("SHIFT", "之后|后 的|那个|的那个 WEEKDAY", lambda day: m.weekday_beside(day, 1)),
    Rule("SHIFT", "前|提前 NUMBER 日", lambda days: (span := m.length(days, m.ONE_DAY)) and m.shift(-1)(span), -9),
    Rule("SHIFT", "开始|开场|开会|开车|开演|出发|起飞|上课 前 LENGTH", m.shift(-1)),
    Rule("SHIFT", "结束|散会|下课 后 LENGTH", m.shift(1)),
    Rule("PHRASE", f"LENGTH {BEFORE}", _lead_or_ago, -3),
    Rule("SHIFT", "后 LENGTH", lambda span: _shift_or_stretch(span, 1), 0),
    Rule("SHIFT", "前 LENGTH", lambda span: _shift_or_stretch(span, -1), 0),
    Rule("EXTRA", "半天", m.HALF_A_DAY),
    Rule("EXTRA", "MOMENT 以来|至今|到现在", m.since),
    Rule("SHIFT", "当天 PART", lambda part: {"shift": c.Length(), "shifted": part}),
    Rule(
        "MOMENT", "MOMENT 的? 前一晚|前夜", lambda said: join(_days_from(said, c.Length(days=-1)), m.in_part(c.NIGHT))
    ),
    Rule("MOMENT", "MOMENT 的? 前 LENGTH", lambda said, span: _days_from(said, span.times(-1))),
    Rule("MOMENT", "MOMENT 的? 后 LENGTH", _days_from),
    Rule("EXTRA", f"从? MOMENT 开始|起? {_TO} MOMENT 之间|间|为止|结束?; 从 MOMENT - MOMENT", m.between, 5),
    Rule("EXTRA", f"从? MOMENT {_TO}|- 第二天|次日|翌日 MOMENT", _overnight, -9),
    Rule("EXTRA", f"从? POINT {_TO} POINT", m.between, 0),  # lest a day said afterwards be taken for the end's
    Rule("EXTRA", "在? MOMENT 和|与 MOMENT 之间", m.between, 5),
    Rule("EXTRA", f"从? NUMBER {_TO} MOMENT", m.from_day_number),
    Rule("EXTRA", f"从? HANS {_TO}|- CLOCK", _hours_from),
    Rule("EXTRA", f"从? NUMBER {_TO}|- NUMBER 月 份?", _months_from),
    Rule("EXTRA", f"从? MOMENT {_TO} HAN", lambda start, number: _weekdays_to(start, number - 1), 9),
    Rule("POINT", "周六 和|跟|,? 周日|周天; 周六日", {"portion": "weekend"}),
    Rule("EXTRA", "直到|一直到|截止到|截至|持续到 MOMENT 为止?; 到 MOMENT 为止|结束", m.until, 8),
    Rule("EXTRA", "从|自 MOMENT 开始|起?; MOMENT 开始|起", m.starting, 3),
    Rule("EXTRA", "从|自? MOMENT 往后|及以后|起往后|开始以后|起以后; 从 MOMENT 以后|之后", m.onward, 3),
    Rule("EXTRA", "从今 以后|往后|起; 从现在 开始|起", m.ONWARD, 0),
    Rule("EXTRA", "以后|今后|往后 都? REPEAT", adding(m.ONWARD)),
]

_REPEATS = [
    Rule("WEEKDAYS", "周末|双休日", m.WEEKEND),
    Rule("WEEKDAYS", "WEEKDAYS ,|和? HAN", _listed, 3),
    Rule("WEEKDAYS", "WEEKDAYS ,|和? 日", lambda days: m.more_days(days, frozenset({6}))),
    Rule("WEEKDAYS", f"WEEKDAY {_TO} NUMBERED", m.weekday_run),
    Rule("REPEAT", "每|每个|每逢|逢|每周的|每星期的 WEEKDAYS; 每周 WEEKDAYS", m.weekly, 0),
    Rule("REPEAT", "每|每个|每逢|每周? 法定? 工作日|上班日 每天?", m.EVERY_WORKDAY, 0),
    Rule("REPEAT", "WEEKDAYS 的? 每天; 每天 WEEKDAYS", lambda days: m.weekly(days) if len(days) > 4 else None, 0),
    Rule("REPEAT", "每? UNIT|LENGTH NUMBER 次", lambda span, count: m.so_often(count, span), 9),
    Rule("REPEAT", f"每 个? {WEEK} 的? WEEKDAYS", m.weekly),
    Rule("REPEAT", "每 LENGTH 的? WEEKDAYS", lambda span, days: join(m.every(span), {"weekdays": days})),
    Rule(
        "REPEAT", "每? 隔|两|双|隔一 周 的? WEEKDAYS; 每? 双 WEEKDAYS; 每? 隔 WEEKDAYS", lambda days: m.weekly(days, 2)
    ),
    Rule("REPEAT", "每 UNIT|LENGTH 一次?; LENGTH 一次", m.every, 2),
    Rule("REPEAT", "每? 隔 LENGTH 一次?", _apart),
    Rule("PHRASE", "再? 隔 LENGTH", lambda span: m.ahead(1)(span) if span.seconds else None, 0),  # alone, it is once
    *lexicon(
        "REPEAT",
        {"每日|天天|每一天": m.every(m.ONE_DAY), "每 个? 月; 月月": m.every(m.MONTH), "每年|年年": m.every(m.YEAR)},
    ),
    *lexicon(
        "REPEAT", {"隔天": m.every(c.Length(days=2)), "隔周": m.every(m.FORTNIGHT), "每 个? 季度": m.every(m.QUARTER)}
    ),
    Rule("REPEAT", "每|每个? 上学日", m.weekly(m.WORKDAYS)),
    Rule("REPEAT", "REPEAT 的? 第一天", lambda said: _at_edge(said, 1)),
    Rule(
        "REPEAT",
        "每 个? 季度 的? 最后一天|末|底",
        {"every": m.QUARTER, "day": -1, "since": {"offset": ("quarter", 0), "portion": "end"}},
    ),
    Rule("REPEAT", "REPEAT SHORT", join, 6),
    Rule("REPEAT", "每 SHORT; 每 个? PART", adding({"every": m.ONE_DAY})),
    Rule("REPEAT", "REPEAT 的? DIJI", lambda said, day: join(said, day) if said["every"].months else None),
    Rule("REPEAT", "每 个? 月 的? HAO ,|和? HAO", m.monthly),
    Rule("REPEAT", "每 个? 月 月? 底|末", m.monthly({"day": -1})),
    Rule("REPEAT", "每 个? 月 月? 初", m.monthly({"day": 1})),
    Rule("EXTRA", "共|一共|总共|重复|连续|连着|连上|上 上|提醒? NUMBER 次|节|节课|期|回|次课|场", m.times),
    Rule("LOOSE", "NUMBER 次|节|节课|回|次课|期", m.times),
    Rule(
        "SKIP",
        f"除了|除|除去|除开|跳过|不含|不包括 MOMENT|EXTRA 以外|之外|外?; MOMENT|EXTRA 那天|那次? {_LEFT_OUT}",
        m.skipping,
        3,
    ),
    Rule(
        "SKIP",
        f"除了|除|除去|除开|跳过|不含|不包括 WEEKDAYS 以外|之外|外?; WEEKDAYS 那天? {_LEFT_OUT}",
        m.skipping_weekdays,
    ),
    Rule(
        "SKIP", f"除了|除|跳过|不含 法定? 节假日; 法定|国定? 节假日|假期|假日|放假|放假期间 {_LEFT_OUT}", m.NO_HOLIDAYS
    ),
    Rule("SKIP", "SKIP 了|提醒|课|叫我|叫", same),
]

RULES = [*_LENGTHS, *_REPEATS]
