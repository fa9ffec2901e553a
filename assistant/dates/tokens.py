"""Text as the words that the grammar matches: runs of letters, figures, and single other characters."""

import re
import string
from functools import cache
from typing import NamedTuple

# One character for one, so that positions still hold in the original text.
_PLAIN = str.maketrans(
    string.ascii_uppercase + "０１２３４５６７８９：／．，、’‘–—－~～點週號時後兩個鐘禮這來過節從間內現",
    string.ascii_lowercase + "0123456789:/.,,''-----点周号时后两个钟礼这来过节从间内现",
)

_FIGURES = {
    "STAMP": r"\d{4}-\d\d-\d\d(?:t\d\d:\d\d[\d:.]*(?:z|[+-]\d\d:?\d\d)?| \d\d:\d\d:\d\d(?:z|[+-]\d\d:\d\d))",
    "SLASHED": r"(?:\d{1,4}(?:/\d\d?/|\.\d\d?\.|-\d\d?-)\d{1,4}|\d{1,4}/\d{1,4})(?![\d:])",
    "COLONED": r"\d\d? ?: ?\d\d(?::\d\d)?(?!\d)",
    "DOTTED": r"\d{1,4}\.\d\d?(?!\d)",
    "DIGITS": r"\d{1,8}(?!\d)",
}

# Chinese words that only look like the start or the end of a date. Kept whole, they match no rule.
_NO_DATES = (
    "(?<![周期拜十月])一下(?![午个])|(?<![周期拜十])一起|(?<![今明每昨])[早晚]一?点点?(?![钟半十二三四五\\d])|一点[点儿]"
    "|天气(?![温候])|日[程历记志报期]|周[报年边围]|月[报饼亮租供]|年[会报级]|号[码线楼]|点[心评赞]|分[别享析配组手]"
    "|[早午晚][餐饭茶]|晚[会宴安]|马上|加上|[记写删]下(?![午周个])|(?<!之)前[台面往]|后[台面来勤]"
    "|[农阴]历[正腊月初一二三四五六七八九十廿\\d日号]*"
)


class Token(NamedTuple):
    text: str
    kind: str | None  # a key of _FIGURES, or ANTE for the letter in "9a"
    start: int
    end: int


@cache
def _pattern() -> re.Pattern[str]:
    figures = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _FIGURES.items())
    return re.compile(rf"(?P<ANTE>(?<=\d)a\b)|[a-zß-ÿ]+|(?=\d)(?:{figures}|\d+)|{_NO_DATES}|\S", re.ASCII)


def tokenize(text: str) -> list[Token]:
    found = _pattern().finditer(text.translate(_PLAIN))
    return [Token(word[0], word.lastgroup, *word.span()) for word in found if not word[0].isspace()]
