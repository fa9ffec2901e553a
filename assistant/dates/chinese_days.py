"""How Chinese names a day, a week or a month, by either calendar."""

from assistant.dates import clocks as c
from assistant.dates import lists
from assistant.dates import meanings as m
from assistant.dates.chart import Rule, lexicon
from assistant.dates.chinese_hours import WEEK
from assistant.dates.lunar import SOLAR_TERMS
from assistant.dates.said import Said, adding, is_one_day, join, same, sure

AFTER = "后|以后|之后|过后"
BEFORE = "前|以前|之前"
_LUNAR_DAY: Said = {"lunar": True}
_WEEKEND: Said = {"weekday": 5, "around": "weekend"}


def _weekday_of_week(step: int, weekday: int) -> Said:
    return {"offset": ("week", step), "weekday": weekday}


def _after(said: Said) -> Said | None:
    return sure(said, {"side": "after"}) if "clock" in said or "part" in said else m.onward(said)


def _after_holiday(said: Said) -> Said | None:
    """As in 国庆后: the first working day."""
    return join(said, {"plus": m.WORKDAY})


def _lunar_day(number: int) -> Said | None:
    return join(m.day(number), _LUNAR_DAY) if number <= 30 else None


def _week_of_year(year: Said, number: int) -> Said | None:
    return join(year, m.week_number(number))


_DAYS = [
    *lexicon("NEAR", {"今": 0, "明|听": 1, "昨": -1}),
    Rule("POINT", "NEAR 天|日|儿|儿个", lambda days: m.offset("day", days)),
    Rule("POINT", "NEAR SHORT|PART", lambda days, part: join(m.offset("day", days), part)),
    *lexicon("POINT", {"后天|后日|后儿|后儿个": m.offset("day", 2), "大后天|大后儿|大后儿个": m.offset("day", 3)}),
    Rule("POINT", "NEAR 朝", lambda days: m.offset("day", days)),
    Rule("POINT", "大大后天", m.offset("day", 4)),
    *lexicon("POINT", {"前天|前日": m.offset("day", -2), "大前天": m.offset("day", -3)}),
    *lexicon("BU", {"这|本|这一|今个": 0, "下|下一": 1, "下下": 2, "下下下": 3, "上|上一": -1, "上上": -2}),
    Rule("NUMBERED", "HAN", lambda number: number - 1 if number < 8 else None),
    Rule("NUMBERED", "DIGITS", lambda digits: int(digits) - 1 if 0 < int(digits) < 8 else None),
    Rule("NUMBERED", "日|天", 6),
    Rule("WEEKDAY", f"{WEEK} NUMBERED", same),
    Rule("POINT", f"BU 个? {WEEK}", lambda step: m.offset("week", step)),
    Rule("POINT", "BU 个? WEEKDAY", _weekday_of_week),
    Rule("POINT", "周末|双休日", {"portion": "weekend"}),
    Rule("POINT", "BU 个? 周末|周六日|周六周日", lambda step: {"portion": "weekend", "offset": ("week", step)}, -3),
    Rule("POINT", "BU 个? 季度", lambda step: m.offset("quarter", step)),
    Rule("POINT", "BU 个? 季度 EDGE", lambda step, edge: join(m.offset("quarter", step), edge)),
    Rule("POINT", "季度 EDGE", adding(m.offset("quarter", 0)), 3),
    Rule("POINT", "第? NUMBER 季度", m.quarter),
    *lexicon("POINT", {"上半年": {"month": 1, "months": 6}, "下半年": {"month": 7, "months": 6}}),
    *lexicon("BANYUE", {"上半月": {"portion": "former"}, "下半月": {"portion": "latter"}}),
    Rule("POINT", f"BU 个? {WEEK} 初", lambda step: {"offset": ("week", step), "portion": "early"}),
    Rule("POINT", "POINT 的? 今天|同一天|这天|这一天", m.same_day_of),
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
    Rule("POINT", "DATED 号|日", lambda text: m.figures(*text.split("."))),
    Rule("POINT", "SLASHED 号|日", lambda text: m.figures(*text.split("/")) if "/" in text else None),
    Rule("DIJI", "第 NUMBER 个 WEEKDAY", lambda nth, day: {"nth": nth, "weekday": day} if 0 < nth < 6 else None),
    Rule("DIJI", "最后一个 WEEKDAY", lambda day: {"nth": -1, "weekday": day}),
    Rule("DIJI", "头一个|头个 WEEKDAY", lambda day: {"nth": 1, "weekday": day}),
    Rule("DIJI", "第 NUMBER 个 周末", lambda nth: {**_WEEKEND, "nth": nth} if 0 < nth < 6 else None),
    Rule("DIJI", "最后一个 周末", {**_WEEKEND, "nth": -1}),
    Rule("DIJI", f"第 NUMBER 个? {WEEK}", lambda nth: {"nth_week": nth} if 0 < nth < 6 else None),
    Rule("DIJI", f"最后一 个? {WEEK}", {"nth_week": -1}),
    Rule("DIJI", "第 NUMBER 个 工作日", lambda nth: {"nth_workday": nth} if 0 < nth < 21 else None),
    Rule("DIJI", "最后一个 工作日", {"nth_workday": -1}),
    Rule("POINT", "YUE 的? DIJI", join),
    *lexicon("EDGE", {"初": {"portion": "start"}, "中": {"portion": "middle"}, "底|末": {"portion": "end"}}),
    *lexicon("XUN", {"上旬": {"portion": "early"}, "中旬": {"portion": "mid"}, "下旬": {"portion": "late"}}),
    Rule("POINT", "YUE 月? EDGE; YUE XUN|BANYUE; NIAN 年? EDGE", join),
    Rule("POINT", "月 EDGE; XUN|BANYUE", adding(m.offset("month", 0)), 3),
    Rule("POINT", "年 EDGE", adding(m.offset("year", 0)), 3),
    Rule("POINT", "POINT 剩下|剩余|余下 的? 时间|日子|几天?", adding({"portion": "rest"})),
    *lexicon(
        "HOLIDAY",
        {
            "元旦 节?": m.yearly(1, 1),
            "情人节": m.yearly(2, 14),
            "三八? 妇女节; 三八节": m.yearly(3, 8),
            "植树节": m.yearly(3, 12),
            "愚人节": m.yearly(4, 1),
            "五一 节|劳动节?; 劳动节": m.yearly(5, 1),
            "五四? 青年节; 五四": m.yearly(5, 4),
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
            "春节|过年|农历新年": m.lunar(1, 1),
            "元宵 节?": m.lunar(1, 15),
            "龙抬头": m.lunar(2, 2),
            "端午 节?": m.lunar(5, 5),
            "七夕 节?": m.lunar(7, 7),
            "中元 节?": m.lunar(7, 15),
            "中秋 节?": m.lunar(8, 15),
            "重阳 节?": m.lunar(9, 9),
            "腊八 节?": m.lunar(12, 8),
            "小年 夜?": m.lunar(12, 23),
            "除夕 夜?; 大? 年三十; 大年夜": m.lunar(12, 30),
            "清明节": {"term": "清明"},
            **{term: {"term": term} for term in SOLAR_TERMS if term not in "小雪 大雪 雨水"},
        },
    ),
    Rule("POINT", "HOLIDAY 假期|长假|小长假|放假|期间|黄金周|放假期间|假期期间|那几天", adding({"around": "break"})),
    Rule("POINT", "十一 假期|长假|黄金周|期间", {**m.yearly(10, 1), "around": "break"}),
    Rule("POINT", f"HOLIDAY 假期|长假? {AFTER} 第一天|第一个工作日|上班第一天|第一天上班?", _after_holiday, -9),
    Rule(
        "POINT",
        f"POINT 那|那一|那个|所在的 {WEEK}",
        lambda said: sure(said, {"around": "week"}) if is_one_day(said) else None,
    ),
    Rule("POINT", "POINT 那个 周末", lambda said: sure(said, {"around": "weekend"}) if is_one_day(said) else None),
    Rule("POINT", "POINT 前|之前 的|那个|的那个 WEEKDAY", lambda said, day: m.beside(day, -1, said), -9),
    Rule("POINT", "POINT 后|之后 的|那个|的那个|的第一个|第一个 WEEKDAY", lambda said, day: m.beside(day, 1, said), -9),
    Rule("POINT", f"NIAN 的? 第 NUMBER {WEEK}", _week_of_year),
    Rule("POINT", "第 NUMBER 周", lambda number: m.week_number(number) if number > 20 else None),  # lower: of a term
    Rule("POINT", "YUE 整个月|整月|一整个月|全月|一整月|这个月|里|内; 整个 YUE", same),
    Rule("POINT", "接下来|未来|后面|之后|往后|今后|连续|连着|这|下 的? AMOUNT 个 WEEKDAY", m.run_of),
    Rule("POINT", "NUMBER 个 WEEKDAY", m.run_of, 9),
    Rule("EVE", "平安夜", m.yearly(12, 24)),
    Rule("EVE", "跨年夜", m.yearly(12, 31)),
    Rule("EVE", "除夕夜|大年夜", m.lunar(12, 30)),
    Rule(
        "PHRASE", "EVE PHRASE", lambda day, said: join(day, m.in_part(c.NIGHT), said) if "clock" in said else None, -9
    ),
    Rule("POINT", "在|于 POINT", lambda said: m.unless_hour(said) if "doubtful" in said else said, 2),
    Rule("POINT", "大概|大约 POINT; POINT 左右|前后|那天|当天|全天|一整天|整天|期间", sure, 2),
    Rule("MOMENT", "MOMENT 内|之内|以内", lambda said: sure(said, {"side": "within"})),
    Rule("MOMENT", f"MOMENT {BEFORE}; 最晚|最迟|截止 MOMENT", lambda said: sure(said, {"side": "by"})),
    Rule("MOMENT", f"MOMENT {AFTER}", _after),
]

_LUNAR = [
    *lexicon("LYUE", {"正月": 1, "冬月": 11, "腊月": 12}),
    Rule("CHU", "初 HANS|DIGITS", lambda number: _lunar_day(int(number)) if 0 < int(number) <= 10 else None),
    Rule("CHU", "廿 HAN", lambda ones: _lunar_day(20 + ones)),
    Rule("POINT", "LYUE NUMBER 号|日?", lambda month, day: join(m.month(month), _lunar_day(day))),
    Rule("POINT", "LYUE CHU", lambda month, day: join(m.month(month), day)),
    Rule("POINT", "LYUE 里|份?", lambda month: join(m.month(month), _LUNAR_DAY), 3),
    Rule("POINT", "YUE CHU", join, -3),
    Rule("POINT", "闰 YUE CHU; 闰 POINT", adding({"lunar": True, "leap": True})),
    Rule("POINT", "大? 年 CHU; 过年|春节 CHU", adding({"month": 1}), -9),
    Rule("POINT", "CHU", adding(m.DOUBTFUL), 3),  # also a year at school
    Rule("POINT", "CHU ,|和? 十五", lambda said: lists.days(said, {"day": 15, "lunar": True})),
    Rule("POINT", "农历|阴历|旧历 的? POINT; POINT (? 农历|阴历 )?", adding(_LUNAR_DAY)),
    Rule("POINT", "农历|阴历 NUMBER", _lunar_day),
]

RULES = [*_DAYS, *_LUNAR]
