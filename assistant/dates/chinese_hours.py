"""Chinese words for numbers, units and hours."""

from assistant.dates import clocks as c
from assistant.dates import lists
from assistant.dates import meanings as m
from assistant.dates.chart import Rule, lexicon
from assistant.dates.said import Said, adding, is_one_day, join, same, sure

WEEK = "周|星期|礼拜"


def _hour_alone(hour: int) -> Said | None:
    """一点 more often means "a little"."""
    return join(m.clock(hour), m.DOUBTFUL if hour == 1 else {})


def _morning_and_night(said: Said) -> Said | None:
    """As in 早晚八点."""
    morning, night = (sure(said, m.in_part(part)) for part in (c.MORNING, c.NIGHT))
    return lists.hours(morning, night) if morning and night else None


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
    *lexicon("UNIT", {"秒 钟?": m.SECOND, "分钟": m.MINUTE, "刻钟": m.QUARTER_HOUR, "个? 小时|钟头; 个钟": m.ONE_HOUR}),
    *lexicon("UNIT", {"天": m.ONE_DAY, f"个? {WEEK}": m.WEEK, "个月": m.MONTH, "个? 工作日": m.WORKDAY}),
    Rule("LENGTH", "NUMBER 整天|晚|夜|个晚上", lambda days: m.length(days, m.ONE_DAY), 9),
    Rule("LENGTH", "NUMBER 个多|个来 小时|钟头; 仨 小时|钟头", lambda hours=3: m.length(hours, m.ONE_HOUR)),
    Rule("LENGTH", "NUMBER 个? 半 钟; 半个钟", lambda hours=0: m.length(hours + 0.5, m.ONE_HOUR)),
    Rule("LENGTH", "NUMBER 个半 点 儿?; 半个 点 儿?", lambda hours=0: m.length(hours + 0.5, m.ONE_HOUR)),
    Rule("LENGTH", "NUMBER 个 点 儿?", lambda hours: m.length(hours, m.ONE_HOUR)),
    Rule("LENGTH", "俩点儿", m.ONE_HOUR.times(2), -9),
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
            "清晨|清早|一大早|大清早|大早上|黎明|早饭前|早餐前|早起|起床后": m.in_part(c.DAWN),
            "上班前|出门前|一上班|上学前": m.in_part(c.FIRST_THING),
            "早饭|早餐 后|以后|之后|过后; 吃完早饭": m.in_part(c.AFTER_BREAKFAST),
            "午饭|午餐|中饭 前|之前|以前": m.in_part(c.LATE_MORNING),
            "午饭|午餐|中饭|午休 时间|时|点|的时候; 午休": m.in_part(c.MIDDAY),
            "午饭|午餐|中饭|午休|午睡 后|以后|之后|过后; 吃完|吃过 午饭|中饭": m.in_part(c.AFTER_LUNCH),
            "下班 前|之前|以前; 快下班 时|的时候?": m.in_part(c.BEFORE_WORK_ENDS),
            "放学 后|以后|之后|时|的时候?": m.in_part(c.AFTER_SCHOOL),
            "下班|下了班 后|以后|之后|时|时间|的时候|路上?": m.in_part(c.AFTER_WORK),
            "晚饭|晚餐 前|之前|时间|时|点": m.in_part(c.DUSK),
            "晚饭|晚餐 后|以后|之后|过后; 吃完|吃过 晚饭": m.in_part(c.AFTER_DINNER),
            "睡前|临睡前|睡觉前|睡觉之前": m.in_part(c.LATE_NIGHT),
            "早上|早晨|上午|早间|上半天|头午|头晌|前晌|朝早|上昼": m.in_part(c.MORNING),
            "中午|午间|晌午|晌午头|大中午": m.in_part(c.MIDDAY),
            "白天": m.in_part(c.DAYTIME),
            "下午|午后|下半天|后晌|下晌|下昼|晏昼": m.in_part(c.AFTERNOON),
            "傍晚|黄昏|傍黑|擦黑|下晚|下晚儿": m.in_part(c.DUSK),
            "晚上|晚间|夜里|夜间|夜晚": m.in_part(c.NIGHT),
            "深夜|半夜": m.in_part(c.LATE_NIGHT),
            "后半夜": m.in_part(c.SMALL_HOURS),
        },
    ),
    Rule("PART", "一早", m.in_part(c.FIRST_THING), 6),  # less likely than the 一 of 周一早八点
    *lexicon("SHORT", {"早|晨": m.in_part(c.MORNING), "晚|夜": m.in_part(c.NIGHT)}),
    Rule("POINT", "SHORT|PART CLOCK", sure),
    Rule("POINT", "PART COLONED", lambda part, text: join(part, m.clock(*map(int, text.split(":")))), 9),  # 下午02:30
    Rule("POINT", "POINT SHORT", lambda day, part: join(day, part) if is_one_day(day) else None, 6),
    Rule("POINT", "午夜 CLOCK", adding(m.in_part(c.LATE_NIGHT))),
    *lexicon("CLOCK", {"正午 十二点?; 正午 12 点": m.clock(12, certain=True), "午夜": m.clock(24)}),
    Rule("CLOCK", "NUMBER 点|时|点儿", _hour_alone),
    Rule("CLOCK", "NUMBER 点钟|点整|点钟整|点多|点多钟|点来钟|点几|点正|点出头|时整|时许", m.clock),
    Rule("CLOCK", "NUMBER 点|点钟|时 半 钟?", lambda hour: m.clock(hour, 30)),
    Rule("CLOCK", "NUMBER 点|时 过|零? NUMBER 分; NUMBER 点|时 NUMBER 分 NUMBER 秒; NUMBER 点 零|过 NUMBER", m.clock),
    Rule("CLOCK", "NUMBER 点 HANS", lambda hour, minute: m.clock(hour, minute) if minute > 9 else None),
    Rule("CLOCK", "NUMBER 点 DIGITS", lambda hour, digits: m.clock(hour, int(digits)) if digits[1:] else None),
    Rule("CLOCK", "NUMBER 点 过? NUMBER 刻 钟?", lambda hour, quarters: m.clock(hour, 15 * quarters)),
    Rule("CLOCK", "COLONED 分|整", lambda text: m.written_clock(*text.split(":"))),
    *lexicon("LACK", {"差 NUMBER 分|分钟?": lambda minutes: -minutes, "差一刻": -15}),
    Rule("CLOCK", "LACK CLOCK", m.minutes_from),
    Rule("CLOCK", "CLOCK LACK", lambda said, minutes: m.minutes_from(minutes, said)),
    Rule("POINT", "早晚 各? CLOCK", _morning_and_night),
    Rule("CLOCK", "COLONED 点|点钟|时", lambda text: m.written_clock(*text.split(":"))),
    *lexicon("POINT", {"现在|此刻|目前": m.NOW, "这个时候|这时候|这个点": {"this_time": True}}),
]

RULES = [*_NUMBERS, *_HOURS]
