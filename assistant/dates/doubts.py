"""Whether words that could be a date are one in their sentence: "at 2", but not "buy 2 apples"."""

from assistant.dates.chart import Matches
from assistant.dates.said import Said


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MARKS = frozenset(".,;:!?。；！？…\"'“”()（）")
ENDINGS = MARKS | set("的吧啊呢呀")
# What makes a date of a doubtful word: a cue before it, or a follower after it when it ends a surer phrase.
_CUES = words("at to for till until til by around about it that say is be make than 到 成 为 在 是 至")
_FOLLOWERS = ENDINGS | words("to for with and i please pls about in at on then instead so that remind") | {""}
# What shows that an ordinal before it is no day.
_NEVER_DATED = words("one ones floor time grade street avenue birthday anniversary thought place")
_RANKED = _NEVER_DATED | words("item thing entry event reminder alarm note list")
# What shows that a number before it counts things, besides a plural.
_COUNTED = words(
    "people men women children percent feet more of each 个 位 人 只 本 件 张 条 次 份 块 元 楼 层 岁 度 斤"
)
_NOT_PLURAL = words("is was has as this his us plus pls thanks thx works sounds suits its yes s")
_PLAIN_WORDS = words("sun sat mar eve dawn")
_SUBJECTS = words("i we you he she they it who just the my")


def is_meant(said: Said, sentence: list[str], chart: list[Matches], start: int, end: int) -> bool:
    return _Place(said, sentence, chart, start, end).is_meant()


class _Place:
    def __init__(self, said: Said, sentence: list[str], chart: list[Matches], start: int, end: int) -> None:
        self.said, self.sentence, self.chart, self.start, self.end = said, sentence, chart, start, end
        self.before, self.first, self.last, self.after = map(self._word, (start - 1, start, end - 1, end))

    def is_meant(self) -> bool:
        if self._is_cut_short() or self._is_a_count() or self._is_a_rank() or self._is_a_plain_word():
            return False
        return "doubtful" not in self.said or self._is_cued()

    def _word(self, index: int) -> str:
        return self.sentence[index] if 0 <= index < len(self.sentence) else ""

    def _ends_with(self, symbol: str, start: int, end: int) -> bool:
        return any(end in self.chart[index].get(symbol, ()) for index in range(max(start, 0), end))

    def _is_cut_short(self) -> bool:
        """Whether it takes a full stop, or stops within "twenty ninth" or 周六."""
        if self.last == ".":
            return self._word(self.end - 3) != "."
        runs_on = {symbol for symbol, ends in self.chart[self.end - 1].items() if self.end + 1 in ends}
        if self.last in ("周", "w"):
            return self.after in ("末", "/") or ("duration" in self.said and "WEEKDAY" in runs_on)
        return not runs_on.isdisjoint({"NTH", "NUMBER"}) or (self.last in "期拜" and self._is_weekday(self.end - 2))

    def _is_weekday(self, index: int) -> bool:
        return "duration" in self.said and "WEEKDAY" in self.chart[index]

    def _is_a_count(self) -> bool:
        if self.before in ("$", "£", "€", "#", "第") or self.after == "%":
            return True
        if self.first == self.last and self.first in ("1/2", "1/3", "2/3", "1/4", "3/4"):
            return self.after not in _FOLLOWERS
        if self.before == "在" and self.last.isdigit() and "doubtful" in self.said:
            return True  # a room
        is_plural = self.after.endswith("s") and self.after not in _NOT_PLURAL
        counts = self.after in _COUNTED or (is_plural and ("doubtful" in self.said or self.first == "from"))
        return counts and self._ends_with("NUMBER", self.start, self.end) and "month" not in self.said

    def _is_a_rank(self) -> bool:
        """As in "the third floor". Nor is there an hour in "the last one" or "the Friday one"."""
        after_rank = self._ends_with("NTH", self.start - 1, self.start)
        if self.first == "one" and (after_rank or self.before in ("the", "this", "last", "next")):
            return True
        if (
            self.last == "one"
            and "the" in (self.before, self.first)
            and "at" not in self.sentence[self.start : self.end]
        ):
            return True
        if self.last == "one" and self._ends_with("NTH", self.start - 1, self.end - 1):
            return "month" not in self.said
        ranked = self.after in (_NEVER_DATED if self.first == "on" else _RANKED)
        return ranked and self._ends_with("NTH", self.start, self.end) and "month" not in self.said

    def _is_a_plain_word(self) -> bool:
        """As in "sat down", "any sun tomorrow" and "this may take a while"."""
        if self.last == "may" and "day" not in self.said and self.first != "in":
            return self.after not in _FOLLOWERS - {"i"}
        if self.before in ("good", "the") and self.said.keys() == {"part"}:
            return self.before == "good" or self.after not in _FOLLOWERS
        if self.last == "分" and self.said.keys() == {"duration"}:
            return self.after not in _FOLLOWERS  # 十分 is also "very"
        if self._word(self.end - 2) == "q":
            return self.after not in _FOLLOWERS  # "Q3 planning"
        if self.first == "sun" and "offset" in self.said:
            return True
        if self.last not in _PLAIN_WORDS or self.end - self.start > 2 or len(self.said.keys() - {"doubtful"}) > 1:
            return self.first in ("sat", "sun") and self.before in _SUBJECTS - {"it"}
        if self.first != self.last:
            return self.first not in ("on", "at", "next", "this", "by")
        closes = self.last == "sat" and self.after in ("", ",", ".") and self.before not in _SUBJECTS
        return not (closes or self.before in _CUES - {"be", "is", "that"} or len(self.sentence) == 1)

    def _is_cued(self) -> bool:
        if self.before in _CUES and self.said.keys().isdisjoint({"clock", "day", "weekday", "figures"}):
            return self.after in _FOLLOWERS  # not "for the night shift" or "about Q3 sales"
        if self.before in _CUES:
            return self.first != "one" or self.before != "that" or self._word(self.start - 2) == "make"
        if self.last == "点" and self.after in ("提", "叫", "准", "开", "喊"):
            return True
        if "ahead" in self.said or any("doubtful" not in it.value for it in self.chart[self.start]["PHRASE"].values()):
            return self.after in _FOLLOWERS or not self.after.isascii()
        others = len(self.sentence) - (self.end - self.start)
        if self.first == "one" and self._word(0) == "the":  # "the dentist one"
            return False
        return others == 0 or (
            others <= 2 and self.first.isascii() and "clock" in self.said and self.after in _FOLLOWERS
        )
