"""Text as the words that the grammar matches: runs of letters, figures, and single other characters."""

import re
import string
from functools import cache
from typing import NamedTuple

# One character for one, so that positions still hold in the original text.
_PLAIN = str.maketrans(
    string.ascii_uppercase
    + "０１２３４５６７８９：／．，、’‘–—－~～點週號時後兩個鐘禮這來過節從間內現聖誕萬國慶勞動兒婦親師遲續農曆臘",
    string.ascii_lowercase + "0123456789:/.,,''-----点周号时后两个钟礼这来过节从间内现圣诞万国庆劳动儿妇亲师迟续农历腊",
)

_FIGURES = {
    "STAMP": r"\d{4}-\d\d-\d\d(?:t\d\d:\d\d[\d:.]*(?:z|[+-]\d\d:?\d\d)?| \d\d:\d\d:\d\d(?:z|[+-]\d\d:\d\d))",
    "SLASHED": r"(?:\d{1,4}(?:/\d\d?/|\.\d\d?\.|-\d\d?-)\d{1,4}|\d{1,4}/\d{1,4})(?![\d:])",
    "COLONED": r"\d\d? ?: ?\d\d(?::\d\d)?(?!\d)",
    "DOTTED": r"\d{1,4}\.\d\d?(?!\d)",
    "DIGITS": r"\d{1,8}(?!\d)",
}

_LUNAR = (
    "[农阴]历[正腊闰月初一二三四五六七八九十廿\\d日号]+|(?:[正腊]月|大年)[初一二三四五六七八九十廿]+"
    "|(?:十?[一二三四五六七八九十]月|(?<![月年周最起当]))初[一二三四五六七八九十](?![点号日个天])"
)

# Chinese words that only look like the start or the end of a date. Kept whole, they match no rule.
_NO_DATES = (
    "(?<![周期拜十月])一下(?![午个])|(?<![周期拜十])一起|(?<![今明每昨])[早晚]一?点点?(?![钟半十二三四五\\d])|一点[点儿都也]"
    "|一点(?=东西|事|钱|时间|水|小|吃的)|(?<=[买吃喝带多少快慢好有加差大小放给拿])一点(?![钟半整的零一二三四五\\d])"
    "|天气(?![温候])|日[程历]上(?!午)|日[程历记志报期]|周[报年边围]|月[报饼亮租供]|年[会报级]|号[码线楼]|点(?:[心评赞]|建议)|分[别享析配组手]"
    "|(?<![今明昨每傍夜])(?:[早晚][餐饭茶]|[早晚](?:会|高峰)|晚[宴安])|(?<![上中下])午[餐饭]|午茶|(?<![周期拜十])一[定样般些切]|(?<=月)一共"
    "|马上|[加添]上(?!午)|[记写删]下(?![午周个])|(?<!之)前[台面往]|后[台面来勤]"
)


class Token(NamedTuple):
    text: str
    kind: str | None  # a key of _FIGURES, LUNAR, or ANTE for the letter in "9a"
    start: int
    end: int


@cache
def _pattern() -> re.Pattern[str]:
    figures = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _FIGURES.items())
    words = rf"(?P<ANTE>(?<=\d)a\b)|[a-zß-ÿ]+|(?P<LUNAR>{_LUNAR})"
    return re.compile(rf"{words}|(?=\d)(?:{figures}|\d+)|{_NO_DATES}|\S", re.ASCII)


def tokenize(text: str) -> list[Token]:
    found = _pattern().finditer(text.translate(_PLAIN))
    return [Token(word[0], word.lastgroup, *word.span()) for word in found if not word[0].isspace()]
