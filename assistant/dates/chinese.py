"""Chinese words for numbers, days and units, and how they are put together."""

from assistant.dates import clocks as c
from assistant.dates import meanings as m
from assistant.dates.chart import Rule, lexicon
from assistant.dates.said import Said, adding, is_one_day, join, names_day, same, sure

_WEEK = "周|星期|礼拜"
_TO = "到|至|直到|一直到"
_AFTER = "后|以后|之后|过后"
_BEFORE = "前|以前|之前"
_WEEKEND: Said = {"weekday": 5, "around": "weekend"}


def _hour_alone(hour: int) -> Said | None:
    """一点 more often means "a little"."""
    return join(m.clock(hour), m.DOUBTFUL if hour == 1 else {})


def _weekday_of_week(step: int, weekday: int) -> Said:
    return {"offset": ("week", step), "weekday": weekday}


def _apart(span: c.Length) -> Said | None:
    """每隔一天 skips a day, but 每隔两小时 is every two hours."""
    return m.every(span.times(2) if span in (m.ONE_DAY, m.WEEK, m.MONTH) else span)


def _listed(days: frozenset[int], number: int) -> frozenset[int] | None:
    """As in 每周一三五."""
    return days | {number - 1} if max(days) < number - 1 < 6 else None


def _after(said: Said) -> Said | None:
    return sure(said, {"side": "after"}) if "clock" in said else m.starting(said)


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


_NUMBERS = [
    *(Rule("HAN", digit, value) for value, digit in enumerate("一二三四五六七八九", 1)),
    Rule("FIGURE", "HAN", same),
    Rule("FIGURE", "零|〇", 0),
    Rule("HANS", "HAN", same, 0),
    *lexicon("HANS", {"两|俩": 2, "零|〇": 0, "十": 10, "廿": 20}),
    Rule("HANS", "十 HAN", lambda ones: 10 + ones, 0),
    Rule("HANS", "廿 HAN", lambda ones: 20 + ones, 0),
    Rule("HANS", "HAN 十 HAN?", lambda tens, ones=0: 10 * tens + ones, 0),
    Rule(
        "HANS", "HAN 百 HANS?", lambda hundreds, rest=0: 100 * hundreds + rest if rest == 0 or 9 < rest < 100 else None
    ),
    Rule("HANS", "两百", 200),
    Rule("NUMBER", "HANS", same, 0),
    *lexicon("AMOUNT", {"半": 0.5, "几": 3}),
    Rule("AMOUNT", "NUMBER 个半", lambda number: number + 0.5),
    *lexicon("UNIT", {"秒 钟?": m.SECOND, "分钟": m.MINUTE, "刻钟": m.QUARTER_HOUR, "个? 小时|钟头": m.ONE_HOUR}),
    *lexicon("UNIT", {"天": m.ONE_DAY, f"个? {_WEEK}": m.WEEK, "个月": m.MONTH, "个? 工作日": m.WORKDAY}),
    Rule("LENGTH", "AMOUNT 年", lambda years: m.length(years, m.YEAR) if years < 20 else None),
    Rule("LENGTH", "NUMBER 年半", lambda years: m.length(years + 0.5, m.YEAR)),
    Rule("LENGTH", "NUMBER 个半月", lambda months: m.length(months + 0.5, m.MONTH)),
    Rule("LENGTH", "NUMBER 分", lambda minutes: m.length(minutes, m.MINUTE), 9),
    Rule("LENGTH", "NUMBER UNIT 半", lambda number, unit: m.length(number + 0.5, unit)),
]

_HOURS = [
    *lexicon(
        "PART",
        {
            "凌晨": m.in_part(c.SMALL_HOURS),
            "清晨|清早|一早|一大早|大清早|黎明": m.in_part(c.DAWN),
            "早上|早晨|上午|早间": m.in_part(c.MORNING),
            "中午|午间|晌午": m.in_part(c.MIDDAY),
            "白天": m.in_part(c.DAYTIME),
            "下午|午后": m.in_part(c.AFTERNOON),
            "傍晚|黄昏": m.in_part(c.DUSK),
            "晚上|晚间|夜里|夜间|夜晚": m.in_part(c.NIGHT),
            "深夜|半夜": m.in_part(c.LATE_NIGHT),
            "后半夜": m.in_part(c.SMALL_HOURS),
        },
    ),
    *lexicon("SHORT", {"早|晨": m.in_part(c.MORNING), "晚|夜": m.in_part(c.NIGHT)}),
    Rule("POINT", "SHORT|PART CLOCK", sure),
    Rule("POINT", "POINT SHORT", lambda day, part: join(day, part) if is_one_day(day) else None, 6),
    Rule("POINT", "午夜 CLOCK", adding(m.in_part(c.LATE_NIGHT))),
    *lexicon("CLOCK", {"正午 十二点?; 正午 12 点": m.clock(12, certain=True), "午夜": m.clock(24)}),
    Rule("CLOCK", "NUMBER 点|时", _hour_alone),
    Rule("CLOCK", "NUMBER 点钟|点整|点钟整|点多|点多钟|点来钟|时整|时许", m.clock),
    Rule("CLOCK", "NUMBER 点|点钟|时 半 钟?", lambda hour: m.clock(hour, 30)),
    Rule("CLOCK", "NUMBER 点|时 过|零? NUMBER 分; NUMBER 点|时 NUMBER 分 NUMBER 秒; NUMBER 点 零|过 NUMBER", m.clock),
    Rule("CLOCK", "NUMBER 点 HANS", lambda hour, minute: m.clock(hour, minute) if minute > 9 else None),
    Rule("CLOCK", "NUMBER 点 DIGITS", lambda hour, digits: m.clock(hour, int(digits)) if digits[1:] else None),
    Rule("CLOCK", "NUMBER 点 过? NUMBER 刻 钟?", lambda hour, quarters: m.clock(hour, 15 * quarters)),
    Rule("CLOCK", "COLONED 分|整", lambda text: m.written_clock(*text.split(":"))),
    *lexicon("LACK", {"差 NUMBER 分|分钟?": lambda minutes: -minutes, "差一刻": -15}),
    Rule("CLOCK", "LACK CLOCK", m.minutes_from),
    Rule("CLOCK", "CLOCK LACK", lambda said, minutes: m.minutes_from(minutes, said)),
    Rule("POINT", "北京时间", {"zone": "Asia/Shanghai"}),
    *lexicon("POINT", {"现在|此刻|目前": m.NOW, "这个时候|这时候|这个点": {"this_time": True}}),
    Rule("POINT", "同一时间|老时间", {}),
]

_DAYS = [
    *lexicon("NEAR", {"今": 0, "明": 1, "昨": -1}),
    Rule("POINT", "NEAR 天|日|儿|儿个", lambda days: m.offset("day", days)),
    Rule("POINT", "NEAR SHORT|PART", lambda days, part: join(m.offset("day", days), part)),
    *lexicon("POINT", {"后天|后日|后儿|后儿个": m.offset("day", 2), "大后天": m.offset("day", 3)}),
    Rule("POINT", "大大后天", m.offset("day", 4)),
    *lexicon("POINT", {"前天|前日": m.offset("day", -2), "大前天": m.offset("day", -3)}),
    *lexicon("BU", {"这|本|这一": 0, "下|下一": 1, "下下": 2, "下下下": 3, "上|上一": -1, "上上": -2}),
    Rule("NUMBERED", "HAN", lambda number: number - 1 if number < 8 else None),
    Rule("NUMBERED", "DIGITS", lambda digits: int(digits) - 1 if 0 < int(digits) < 8 else None),
    Rule("NUMBERED", "日|天", 6),
    Rule("WEEKDAY", f"{_WEEK} NUMBERED", same),
    Rule("POINT", f"BU 个? {_WEEK}", lambda step: m.offset("week", step)),
    Rule("POINT", "BU 个? WEEKDAY", _weekday_of_week),
    Rule("POINT", "周末|双休日", {"portion": "weekend"}),
    Rule("POINT", "BU 个? 周末", lambda step: {"portion": "weekend", "offset": ("week", step)}),
    Rule("POINT", "BU 个? 季度", lambda step: m.offset("quarter", step)),
    Rule("POINT", "BU 个? 季度 EDGE", lambda step, edge: join(m.offset("quarter", step), edge)),
    Rule("POINT", "季度 EDGE", adding(m.offset("quarter", 0)), 3),
    Rule("POINT", "第? NUMBER 季度", m.quarter),
    *lexicon("POINT", {"上半年": {"month": 1, "months": 6}, "下半年": {"month": 7, "months": 6}}),
    *lexicon("BANYUE", {"上半月": {"portion": "former"}, "下半月": {"portion": "latter"}}),
    Rule("POINT", f"BU 个? {_WEEK} 初", lambda step: {"offset": ("week", step), "portion": "early"}),
    Rule("POINT", "POINT 的? 今天", m.same_day_of),
    Rule("POINT", "POINT 晚些时候", lambda said: said if is_one_day(said) else join(said, {"portion": "late"})),
    Rule("POINT", "下个|下一个 工作日", {"ahead": m.WORKDAY}),
    Rule("YUE", "BU 个? 月", lambda step: m.offset("month", step)),
    Rule("YUE", "NUMBER 月 份?", m.month),
    Rule("YUE", "元月 份?", m.month(1)),
    Rule("NIAN", "DIGITS 年", m.short_year),
    Rule("NIAN", "FIGURE FIGURE FIGURE FIGURE 年", lambda *digits: m.year(int("".join(map(str, digits))))),
    *(
        Rule("NIAN", word, m.offset("year", step))
        for step, word in enumerate(["前年", "去年", "今年", "明年", "后年"], -2)
    ),
    Rule("NIAN", "BU 年", lambda step: m.offset("year", step)),
    Rule("HAO", "NUMBER 号|日", m.day),
    Rule("HAO", "最后一天", {"day": -1}),
    Rule("POINT", "YUE 的? 第 NUMBER 天", m.day_of_month),
    Rule("POINT", "YUE|NIAN|HAO", same),
    Rule("POINT", "YUE NUMBER", lambda month, day: join(month, m.day(day)), 3),
    Rule("POINT", "DOTTED 号|日", lambda text: join(m.month(int(text.split(".")[0])), m.day(int(text.split(".")[1])))),
    Rule("POINT", "SLASHED 号|日", lambda text: m.figures(*text.split("/")) if "/" in text else None),
    Rule("DIJI", "第 NUMBER 个 WEEKDAY", lambda nth, day: {"nth": nth, "weekday": day} if 0 < nth < 6 else None),
    Rule("DIJI", "最后一个 WEEKDAY", lambda day: {"nth": -1, "weekday": day}),
    Rule("DIJI", "第 NUMBER 个 周末", lambda nth: {**_WEEKEND, "nth": nth} if 0 < nth < 6 else None),
    Rule("DIJI", "最后一个 周末", {**_WEEKEND, "nth": -1}),
    Rule("DIJI", f"第 NUMBER 个? {_WEEK}", lambda nth: {"nth_week": nth} if 0 < nth < 6 else None),
    Rule("DIJI", f"最后一 个? {_WEEK}", {"nth_week": -1}),
    Rule("POINT", "YUE 的? DIJI", join),
    *lexicon("EDGE", {"初": {"portion": "start"}, "中": {"portion": "middle"}, "底|末": {"portion": "end"}}),
    *lexicon("XUN", {"上旬": {"portion": "early"}, "中旬": {"portion": "mid"}, "下旬": {"portion": "late"}}),
    Rule("POINT", "YUE 月? EDGE; YUE XUN|BANYUE; NIAN 年? EDGE", join),
    Rule("POINT", "月 EDGE; XUN|BANYUE", adding(m.offset("month", 0)), 3),
    Rule("POINT", "年 EDGE", adding(m.offset("year", 0)), 3),
    Rule("POINT", "POINT 剩下|剩余|余下 的? 时间|日子|几天", adding({"portion": "rest"})),
    *lexicon(
        "HOLIDAY",
        {
            "元旦 节?": m.yearly(1, 1),
            "情人节": m.yearly(2, 14),
            "三八? 妇女节": m.yearly(3, 8),
            "植树节": m.yearly(3, 12),
            "愚人节": m.yearly(4, 1),
            "五一 节|劳动节?; 劳动节": m.yearly(5, 1),
            "青年节": m.yearly(5, 4),
            "六一? 儿童节; 六一": m.yearly(6, 1),
            "八一? 建军节": m.yearly(8, 1),
            "双十二": m.yearly(12, 12),
            "教师节": m.yearly(9, 10),
            "十一? 国庆 节?": m.yearly(10, 1),
            "万圣节": m.yearly(10, 31),
            "双十一|光棍节": m.yearly(11, 11),
            "平安夜": m.yearly(12, 24),
            "圣诞 节?": m.yearly(12, 25),
            "跨年夜": m.yearly(12, 31),
            "母亲节": m.nth_weekday(5, 2, 6),
            "父亲节": m.nth_weekday(6, 3, 6),
            "感恩节": m.nth_weekday(11, 4, 3),
            "复活节": {"easter": 0},
            "春节|除夕|除夕夜|年三十|元宵节|重阳节|腊八节|冬至; 清明|端午|中秋|七夕 节?; LUNAR": m.UNKNOWN,
        },
    ),
    Rule("POINT", "在|于 POINT", lambda said: m.unless_hour(said) if "doubtful" in said else said, 2),
    Rule("POINT", "大概|大约 POINT; POINT 左右|前后|那天|当天|全天|一整天|整天|期间", sure, 2),
    Rule("MOMENT", f"MOMENT {_BEFORE}|内|之内; 最晚|最迟|截止 MOMENT", lambda said: sure(said, {"side": "by"})),
    Rule("MOMENT", f"MOMENT {_AFTER}", _after),
]

_LENGTHS = [
    Rule("POINT", f"LENGTH {_AFTER}; 过|再过|等 LENGTH {_AFTER}?", m.ahead(1)),
    Rule("POINT", f"LENGTH {_BEFORE}", m.ahead(-1)),
    Rule("POINT", "未来|接下来|今后|最近|近|这|往后|之后 的? LENGTH 内|里?; LENGTH 内|之内|以内", m.stretch(1), 3),
    Rule("POINT", "前几天", {"stretch": c.Length(days=-3)}, 0),
    Rule("POINT", "NUMBER 到|至|- LENGTH 后|以后|之后; 每? UNIT|LENGTH NUMBER 次", m.UNKNOWN, 9),
    Rule("POINT", "过去 的? LENGTH 内|里?", m.stretch(-1)),
    Rule("EXTRA", "今明 两? 天; 今天 和|跟 明天; 这两天", m.between(m.TODAY, m.offset("day", 1))),
    Rule("EXTRA", "明后 两? 天; 明天 和|跟 后天", m.between(m.offset("day", 1), m.offset("day", 2))),
    Rule("EXTRA", "持续|为期|时长|连续|共 LENGTH", lambda span: {"duration": span}),
    Rule("SHIFT", "再? 推迟|延后|延迟|推后|延期|顺延|后移|押后|延长|缓|晚|迟|后|推|延 个? LENGTH", m.shift(1)),
    Rule("SHIFT", "再? 往后|向后 推|挪|延|移|移动|调|错|推迟|改|顺延? 个? LENGTH", m.shift(1)),
    Rule(
        "SHIFT",
        "再? 提前|提早|前移|早|前|之前 个? LENGTH; 再? 往前|向前 推|挪|提|移|移动|调|错|改? 个? LENGTH",
        m.shift(-1),
    ),
    *lexicon("SHIFT", {"第二天|次日|翌日": {"shift": m.ONE_DAY}, "头天|头一天": {"shift": c.Length(days=-1)}}),
    Rule("SHIFT", "前一晚|头天晚上", {"shift": c.Length(days=-1), "shifted": m.in_part(c.NIGHT)}),
    Rule("SHIFT", "当天 PART", lambda part: {"shift": c.Length(), "shifted": part}),
    Rule("MOMENT", "MOMENT 的? 前 LENGTH", lambda said, span: _days_from(said, span.times(-1))),
    Rule("MOMENT", "MOMENT 的? 后 LENGTH", _days_from),
    Rule("EXTRA", f"从? MOMENT 开始|起? {_TO} MOMENT 之间|间|为止|结束?; 从 MOMENT - MOMENT", m.between, 5),
    Rule("EXTRA", "在? MOMENT 和|与 MOMENT 之间", m.between, 5),
    Rule("EXTRA", f"从? NUMBER {_TO} MOMENT", m.from_day_number),
    Rule("EXTRA", f"从? HANS {_TO}|- CLOCK", _hours_from),
    Rule("EXTRA", f"从? NUMBER {_TO}|- NUMBER 月 份?", _months_from),
    Rule("EXTRA", f"从? MOMENT {_TO} HAN", lambda start, number: _weekdays_to(start, number - 1), 9),
    Rule("POINT", "周六 和|跟|,? 周日|周天; 周六日", {"portion": "weekend"}),
    Rule("EXTRA", "直到|一直到|截止到 MOMENT 为止?; 到 MOMENT 为止|结束", m.until, 8),
    Rule("EXTRA", "从 MOMENT 开始|起?; MOMENT 开始|起", m.starting, 3),
]

_REPEATS = [
    *lexicon("WEEKDAYS", {"工作日": m.WORKDAYS, "周末|双休日": m.WEEKEND}),
    Rule("WEEKDAYS", "WEEKDAYS ,|和? HAN", _listed, 3),
    Rule("WEEKDAYS", "WEEKDAYS ,|和? 日", lambda days: m.more_days(days, frozenset({6}))),
    Rule("WEEKDAYS", f"WEEKDAY {_TO} NUMBERED", m.weekday_run),
    Rule("REPEAT", "每|每个|每逢|逢|每周的|每星期的 WEEKDAYS; 每周 WEEKDAYS", m.weekly, 0),
    Rule("REPEAT", "工作日 每天?; 周一 到|至 周五 每天", m.weekly(m.WORKDAYS), 0),
    Rule("REPEAT", "每? 隔|两 周 的? WEEKDAYS; 每? 隔 WEEKDAYS", lambda days: m.weekly(days, 2)),
    Rule("REPEAT", "每 UNIT|LENGTH 一次?; LENGTH 一次", m.every, 2),
    Rule("REPEAT", "每? 隔 LENGTH 一次?", _apart),
    *lexicon("REPEAT", {"每日|天天": m.every(m.ONE_DAY), "每月": m.every(m.MONTH), "每年": m.every(m.YEAR)}),
    *lexicon(
        "REPEAT", {"隔天": m.every(c.Length(days=2)), "隔周": m.every(m.FORTNIGHT), "每 个? 季度": m.every(m.QUARTER)}
    ),
    Rule("REPEAT", "REPEAT SHORT", join, 6),
    Rule("REPEAT", "每 SHORT; 每 个? PART", adding({"every": m.ONE_DAY})),
    Rule("REPEAT", "每 个? 月 的? DIJI", adding({"every": m.MONTH})),
    Rule("REPEAT", "每 个? 月 的? HAO ,|和? HAO", m.monthly),
    Rule("REPEAT", "每 个? 月 月? 底|末", m.monthly({"day": -1})),
    Rule("REPEAT", "每 个? 月 月? 初", m.monthly({"day": 1})),
]

RULES = [*_NUMBERS, *_HOURS, *_DAYS, *_LENGTHS, *_REPEATS]
