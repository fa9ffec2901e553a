"""Text as the words that the grammar matches: runs of letters, figures, and single other characters."""

import re
import string
from functools import cache
from typing import NamedTuple

# One character for one, so that positions still hold in the original text.
_PLAIN = str.maketrans(
    string.ascii_uppercase
    + "（）【】［］[]＋−‑〜；;\u00a0\u202f"
    + "０１２３４５６７８９：／．，、’‘–—－~～點週號時後兩個鐘禮這來過節從間內現聖誕萬國慶勞動兒婦親師遲續農曆臘"
    + "後陰閏會當這麼幾點鐘頭飯覺結連歲啟為該與約準確計裡裏晝較長無論氣紐倫東國臺灣陽雙屬於爾磯舊亞韓縮聽學單減暫開場",
    string.ascii_lowercase
    + "()()()()+---,,  "
    + "0123456789:/.,,''-----点周号时后两个钟礼这来过节从间内现圣诞万国庆劳动儿妇亲师迟续农历腊"
    + "后阴闰会当这么几点钟头饭觉结连岁启为该与约准确计里里昼较长无论气纽伦东国台湾阳双属于尔矶旧亚韩缩听学单减暂开场",
)

_FIGURES = {
    "STAMP": r"\d{4}-\d\d-\d\d(?:t\d\d:\d\d[\d:.]*(?:z|[+-]\d\d:?\d\d)?| \d\d:\d\d:\d\d(?:z|[+-]\d\d:\d\d))",
    "SLASHED": r"(?:\d{1,4}(?:/\d\d?/|\.\d\d?\.|-\d\d?-)\d{1,4}|\d{1,4}/\d{1,4})(?![\d:])",
    "COLONED": r"\d\d? ?: ?\d\d(?::\d\d)?(?!\d)",
    "DOTTED": r"\d{1,4}\.\d\d?(?!\d)",
    "DIGITS": r"\d{1,8}(?!\d)",
}

# In Chinese, 6.15 is a date, unless a part of the day or a unit shows otherwise.
_DOTTED_DATE = re.compile(
    r"(?<![\d.午上晚早晨:])(?<![午上晚早晨] )(?<!\d[-到至])\d\d?\.\d\d?(?![\d.]| ?[个小天h分点周年ap])"
)
_HAN = re.compile("[一-鿿]")
_QUOTED = re.compile(
    r"""“[^”]{1,200}”|"[^"]{1,200}"|「[^」]{1,200}」|《[^》]{1,200}》|(?<!\w)['‘][^'’]{1,200}['’](?!\w)"""
)

# Chinese words that only look like the start or the end of a date. Kept whole, they match no rule.
_NO_DATES = (
    "(?<![周期拜十月等])一下(?![午个])|(?<![周期拜十])一起|(?<![今明每昨])[早晚]一?点点?(?![钟半十二三四五\\d])|一点[点儿都也]"
    "|一点(?=东西|事|钱|时间|水|小|吃的)|(?<=[买吃喝带多少快慢好有加差大小放给拿])一点(?![钟半整的零一二三四五\\d])"
    "|天气(?![温候])|日[程历]上(?!午)|日[程历记志报期]|(?<![一每本下上])周[报年边围]|月[报饼亮租供]|年[会报级]|号[码线楼]|点(?:[心评赞]|建议)|分[别享析配组手]"
    "|(?<![今明昨每傍夜完过])(?:[早晚][餐饭茶](?![前后时点之以过])|[早晚](?:会|高峰)|晚[宴安])|(?<![上中下完过])午[餐饭](?![前后时点之以过])|午茶|(?<![周期拜十])一[定样般些切]|(?<=月)一共"
    "|马上|[加添]上(?!午)|[记写删]下(?![午周个])|(?<!之)前[台面往]|后[台面来勤]"
)


class Token(NamedTuple):
    text: str
    kind: str | None  # a key of _FIGURES, DATED for a date such as 6.15, or ANTE for the letter in "9a"
    start: int
    end: int


@cache
def _pattern() -> re.Pattern[str]:
    figures = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _FIGURES.items())
    words = r"(?P<ANTE>(?<=\d)a\b)|[a-zß-ÿ]+"
    return re.compile(rf"{words}|(?=\d)(?:{figures}|\d+)|{_NO_DATES}|\S", re.ASCII)


def tokenize(text: str, chinese: bool = False) -> list[Token]:
    """`chinese` tells the language of figures that come with no words to show it."""
    plain = text.translate(_PLAIN)
    tokens = [Token(word[0], word.lastgroup, *word.span()) for word in _pattern().finditer(plain)]
    tokens = [token for token in tokens if not token.text.isspace()]
    if "." not in plain or not (_HAN.search(plain) or (chinese and not any(map(str.isalpha, plain)))):
        return tokens
    dated = {found.start() for found in _DOTTED_DATE.finditer(plain) if int(found[0].split(".")[0]) <= 12}
    return [each._replace(kind="DATED") if each.kind == "DOTTED" and each.start in dated else each for each in tokens]


def unquoted(text: str) -> str:
    """With all that stands in quotation marks struck out, letter for letter."""
    return _QUOTED.sub(lambda found: '"'.ljust(len(found[0]) - 1, "x") + '"', text)
