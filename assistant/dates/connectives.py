"""The words that may stand between the pieces of a time, and phrases that are a time only when known to be one."""

from collections.abc import Callable

from assistant.dates import clocks as c
from assistant.dates import lists
from assistant.dates import meanings as m
from assistant.dates.chart import Rule, lexicon
from assistant.dates.english_words import ABOUT
from assistant.dates.said import Said, adding, is_one_day, join, names_day, same, without

_LATER: Said = {**m.TODAY, "vague": True}


def _fillers(words: str) -> Rule:
    return Rule("FILLER", "|".join(words.split()), True)


def _minutes(meaning: Callable[[c.Length], Said]) -> Callable[[int], Said | None]:
    """A number with no unit counts minutes."""
    return lambda count: meaning(m.MINUTE.times(count)) if 4 < count < 200 else None


def _weekday_and(weekday: int, rest: Said | None) -> Said | None:
    return lists.days({"weekday": weekday}, rest) if rest else None


def _day_of_portion(period: Said, day: Said) -> Said | None:
    """In "the end of May, the 28th", the day says it better."""
    return join(without(period, {"portion"}), day) if "portion" in period and "day" in day else None


def _day_range(first: int, last: int) -> Said | None:
    start = m.day(first)
    return m.to_day_number(start, last) if start and 12 < last > first else None


def _next_weekday(said: Said, number: int) -> Said | None:
    """As in 下周二四."""
    later = said.get("weekday", 7) < number - 1 < 6
    return lists.days(said, {"weekday": number - 1}) if later else None


def _corrected(old: Said, new: Said) -> Said | None:
    """As in "not Monday, Tuesday", where both are days or both are hours."""
    are_alike = names_day(old) == names_day(new) and is_one_day(old) == is_one_day(new)
    return without(new, {"doubtful"}) if are_alike else None


_ENGLISH = [
    Rule("PHRASE", "not MOMENT ,|but|,_but MOMENT", _corrected, -m.GUESS),
    Rule("LOOSE", "MOMENT instead_of|rather_than MOMENT", lambda new, old: _corrected(old, new)),
    Rule("LOOSE", "when|after|once|the_day i|we get_back|come_back|get_home|return", {}),
    _fillers("""
    , . : - · ⋅ • / ( ) ! ? ' '_s @ the a an at of for from this that its it is be will_be should_be say maybe
    perhaps probably prob approx approximately roughly about around like just only exactly sharp ish or_so please
    pls again instead then actually usually normally always now_on due deadline date time when start starts starting
    started begin begins beginning kickoff kick_off kicks_off doors opens open depart departs departing departure
    dep leave leaves leaving out check_in check_-_in checkin checking_in sometime some_time anytime any_time
    somewhere at_some_point repeat repeats repeating recurring each each_time every_time apiece per_session long
    total in_total in_all altogether straight running in_a_row inclusive included both
    both_days all whole entire full max
    tops at_most at_least latest at_the_latest local local_time my_time our_time here as_usual uh um er erm
    or_thereabouts lasts last_for runs takes
    """),
    Rule("AND", "and|&|+|plus|also|and_also|and_again|and_then|as_well_as|again|then|n", True),
    Rule("COMMA", ",", True),
    Rule("UPTO", "to|-|→|-_>|>|till|til|until|back|back_on|return|returning|returns|coming_back|home", True),
    Rule("UPTO", "arrive|arrives|arriving|arrival|arr|lands|landing|check_out|check_-_out|checkout|checking_out", True),
    Rule("LOOSE", "on? that|the_same|same day|date; on? the day of|itself?; day of; all|all_- day long?", {}),
    Rule("LOOSE", "the? whole|entire|full day; at? the? same|usual time|slot|hour|times|hours", {}),
    Rule("LOOSE", "on? the? same PART", same),
    Rule("LOOSE", "end|finish|finishes|finishing|done|over|ending|ends|wrapping_up|wraps_up MOMENT", m.until),
    Rule("LOOSE", "MOMENT finish|end", m.until),
    Rule("LOOSE", "MOMENT on|forward|forwards|and_after|and_beyond|and_later|or_later", m.onward),
    Rule("LOOSE", "NUMBER", lambda number: m.day(number) if number > 24 else None),
    Rule("LOOSE", "the NUMBER", m.day),
    Rule("LOOSE", "the? NUMBER -|to NUMBER", _day_range, 200),
    Rule("LOOSE", "BARE", same, 100),
    Rule("LOOSE", "YEAR", same),
    Rule("LOOSE", "DOTTED", lambda text: m.figures(*text.split(".")), 200),
    Rule("LOOSE", "in NUMBER", _minutes(m.ahead(1))),
    Rule("LOOSE", "hour|hr", m.lasting(m.ONE_HOUR)),
    Rule("LOOSE", "UNIT before|prior|earlier|ahead|early", m.shift(-1)),
    Rule("LOOSE", "UNIT later|after", m.shift(1)),
    Rule("LOOSE", f"by? {ABOUT}? LENGTH longer|shorter|less|extra|fewer|off", m.lasting),
    Rule("LOOSE", "LENGTH '_s|'? notice|warning|heads_up|heads_-_up|lead|lead_time|to_go|out_from_it", m.shift(-1)),
    Rule("LOOSE", "lunch|lunch_break|lunch_hour", m.in_part(c.MIDDAY)),
    Rule("LOOSE", "dinner|supper|tea", m.in_part(c.DUSK)),
    Rule("LOOSE", "breakfast|early", m.in_part(c.DAWN), 9),
    Rule("LOOSE", "HALF", lambda late: m.in_part(c.AFTERNOON if late else c.MORNING), 90),
    Rule("LOOSE", "mwf|m_/_w_/_f", m.weekly(frozenset({0, 2, 4}))),
    Rule("LOOSE", "tth|tuth|t_/_th|tu_/_th", m.weekly(frozenset({1, 3}))),
    Rule("LOOSE", "m -|to f", m.weekly(m.WORKDAYS)),
    Rule("LOOSE", "right|just|straight|directly|immediately? after|afterwards|following; at? the end of?", {}),
    Rule("LOOSE", "later on?; earlier; in a bit|while|little_while; shortly", _LATER),
    Rule("LOOSE", "NUMBER before|b_4|early|earlier|ahead|prior|sooner; - NUMBER", _minutes(m.shift(-1))),
    Rule("LOOSE", "NUMBER after|later; +|by|back NUMBER", _minutes(m.shift(1))),
    Rule("LOOSE", "another|an_extra NUMBER; NUMBER more", _minutes(m.lasting)),
    Rule("LOOSE", "LENGTH b_4|out_from|to|ahead_of|prior_to|in_advance_of", m.shift(-1)),
    Rule("LOOSE", "LENGTH on|following", m.shift(1)),
    Rule(
        "LOOSE",
        "WEEKDAY WEEKDAY WEEKDAY",
        lambda first, *rest: _weekday_and(first, _weekday_and(rest[0], {"weekday": rest[1]})),
    ),
    Rule("LOOSE", "WEEKDAY POINT", lambda first, rest: _weekday_and(first, rest) if "more_days" in rest else None),
    Rule("LOOSE", "POINT ,? POINT", _day_of_portion),
    Rule("LOOSE", "POINT or|或|或者|还是 POINT", lambda one, other: join(lists.days(one, other), {"either": True})),
    Rule("LOOSE", "any PART", same),
    Rule("LOOSE", "till|til|until late|whenever|close|further_notice", {}),
    Rule("LOOSE", "rn|atm|asap", m.NOW),
    Rule("LOOSE", "so_far PHRASE; PHRASE so_far", same),
]

_CHINESE = [
    _fillers("""
    的 在 于 是 从 自 就 都 再 先 还 还是 也 要 得 会 改 定 定在 约 约在 大概 大约 大致 估计 预计 可能 差不多
    应该 左右 上下 前后 准时 整 开始 开 起 开场 开演 开课 开考 开会 出发 起飞 发车 走 去 入住 时间 日期 时候
    那会儿 那时候 最晚 最迟 最好 至少 最多 一般 固定 暂定 都是 办 场 起来 干 弄 打 住 待 玩 统一 稍 稍微 算起
    就要 每次 一次 各 各一次 重复 循环 一直 一共 总共 共 整个 整整 全 只 只有 仅 就是 那 这 那个 这个 那次 这次
    那节 那场 当地时间 阳历 公历
    """),
    Rule("AND", "和|跟|及|与|以及|还有|再加|加上|另外|然后", True),
    Rule("UPTO", "到|至|直到|一直到|改到", True),
    Rule("LOOSE", "当天|那天|当日|那一天|同一天|这天|全天|一整天|整天|一天到晚", {}),
    Rule(
        "LOOSE",
        "时间|日期|日子|钟点|点|其他|别的 不变|照旧|一样|不动; 原|老|同一|同样|同样的|原来的|同一个|同 时间|点|时段",
        {},
    ),
    Rule("LOOSE", "那天|当日|同一天|那 SHORT|PART; 当 SHORT", same),
    Rule("LOOSE", "到|至? MOMENT 结束|散|散会|散场|完|完事|下课|止|为止", m.until),
    Rule("LOOSE", "MOMENT 到|到达|抵达|到站|落地|退房|离店|回|回来|返回|返程|回程", same),
    Rule("LOOSE", "MOMENT 截止|到期|截至", adding({"side": "by"})),
    Rule("LOOSE", "POINT ,|和? HAN", _next_weekday),
    Rule(
        "LOOSE",
        "再? 多|加|多加|加播|砍掉|增加|续|少|减|减少|缩短|缩|压缩 开|住|待|留|上|拖|个? LENGTH; LENGTH 多|长",
        m.lasting,
    ),
    Rule("LOOSE", "开|住|待|玩|上|用|花|需要|要|排|吃|滴|喝|涂|播|演|讲|练|跑|聊|唠|做|留|得 个? LENGTH", m.lasting),
    Rule("LOOSE", "以后|今后|往后|之后|下次起|从下次起|下次开始|后面|后续|接下来|将来|未来", m.ONWARD),
    Rule(
        "LOOSE",
        "农历|阴历|旧历 的? PHRASE; PHRASE ,? 按|是|过? 农历|阴历|旧历",
        lambda said: join(said, {"lunar": True}),
    ),
    *lexicon("LOOSE", {"早": m.in_part(c.MORNING), "晚": m.in_part(c.NIGHT), "十一": m.yearly(10, 1)}),
    Rule("LOOSE", "不是 MOMENT ,? 是|而是 MOMENT; MOMENT 改成|改为|换成 MOMENT", _corrected),
    Rule("LOOSE", "回来 后|以后|之后|那天?", {}),
    Rule("LOOSE", "一? 整个|整 周|星期|礼拜|月", {}),
    Rule("LOOSE", "从|自|打 MOMENT 那回|那次|那节|那天 起|开始? 往后|以后|之后?", m.onward),
    Rule("LOOSE", "最近|近期|这阵子|这段时间", {"stretch": m.WEEK, "vague": True}),
    Rule("LOOSE", "一会儿|一会|待会儿|待会|等会儿|等会|等一下|晚点|晚点儿|过会儿|稍后|回头", _LATER),
    Rule("LOOSE", "结束|完|完了|散会|下课 后|以后|之后|时|的时候?", {}),
    Rule("LOOSE", "HANS", lambda number: m.clock(number) if number <= 12 else m.day(number), 50),
]

RULES = [*_ENGLISH, *_CHINESE]
