"""The reader's word lists."""

import re
from typing import NamedTuple

from assistant.plugin.matching import terms
from assistant.text import HAN

# How one request ends and the next begins, for composing examples.
JOINERS = {
    "en": [
        *((", ", ""), (". ", ""), (" ", "and "), (", ", "and "), (", ", "also "), (". ", "Also ")),
        *(("; ", ""), (" ", "+ "), (", ", "then "), ("\n", ""), (". ", "Oh and ")),
    ],
    "zh": [
        *(("，", ""), (" ", ""), (" ", ""), ("。", ""), ("，", "另外"), (" ", "还有"), ("，", "然后")),
        *(("；", ""), (" ", "顺便"), ("\n", ""), ("，", "对了")),
    ],
}
RETRACTIONS = {
    "en": [
        ". Actually no, don't.",
        ", no wait, leave it",
        " - scratch that",
        "... on second thoughts, no",
        ", actually never mind",
    ],
    "zh": ["，算了不用了", " 等等 先别动", "，哎还是算了", "。不对，别弄了", " 算了 当我没说"],
}
QUALIFYING = ("on my", "on our", "except ", "unless ", "until ", "during ", "除 了", "除 非")  # two folded words
FRAME_AFTER_TIME = re.compile(r"calendar|schedule|agenda|diary|planner|list|reminders|phone", re.IGNORECASE)
TEXT_OPENERS = (":", "内容是", "内容为")  # folded
EDGE_MARKS = frozenset(",.;:!?\"'“”‘’，。；：！？、「」—–-…")  # never the first or last word of a value
# A clause, with the mark or the "but" that ends it. In Chinese a space ends one too.
CLAUSE = re.compile(rf".+?(?:[,;，。；！!\n]|\.\s|\bbut\b|但是?|(?<=[{HAN}]) (?=[{HAN}])|$)", re.IGNORECASE | re.DOTALL)
CLAUSE_ENDS = frozenset({",", ";", ".", "。", "、", "and", "&", "+"})  # folded
LIST_SEPARATOR = re.compile(r"\s*(?:[,，、;；]\s*(?:and\b)?|\band\b|以及|还有|和)\s*")
FOLLOW_UP = re.compile(r"^(?:ok\W+)?(?:and|now|what about|how about|what if|same)\b|^(?:那|换成)|呢\W*$", re.IGNORECASE)
FURTHER = re.compile(r"(?:and|then|also|plus)\b|然后|另外|还有|顺便|再|并且", re.IGNORECASE)  # opens another request
CLOCK = re.compile(r"(?<=\d[ap]m)|\s*(?:[ap]\.?m\b|o.clock)|点(?!\d)", re.IGNORECASE)  # at the end of an hour
PRESENT = re.compile(r"\b(?:now|today|this)\b|现在|今|马上|立刻", re.IGNORECASE)

POINTING = frozenset(
    "it this that these those them one ones the my a an and then please number no item "  # noqa: SIM905
    "它 这 那 些 个 条 项 的 了 吧 呢 啊 就 是 选 号".split()
)
PRONOUNS = frozenset({"it", "that", "this", "它", "这", "那"})
OTHER = frozenset({"other", "others", "else", "另", "余"})
_ENGLISH = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()  # noqa: SIM905
_CHINESE = "一 二 三 四 五 六 七 八 九 十 十一 十二".split()  # noqa: SIM905
_PLACES = {word: place for words in (_ENGLISH, _CHINESE) for place, word in enumerate(words)}
_ORDINAL = re.compile(
    rf"\b(?P<word>{'|'.join(_ENGLISH)})\b(?! thought| of all)|第(?P<han>十[一二]|[{''.join(_CHINESE[:10])}])"
    r"|(?:#|第|\bnumber )(?P<after>\d{1,2})\b|第(?P<joined>\d{1,2})|\b(?P<before>\d{1,2})(?:st|nd|rd|th)\b"
    r"|\blast\b|最后一?",
    re.IGNORECASE,
)


class Ordinal(NamedTuple):
    place: int  # from 0; -1 is the last
    rest: str  # the text without it


def find_ordinal(text: str) -> Ordinal | None:
    if not (found := _ORDINAL.search(text)):
        return None
    word = found[found.lastgroup].lower() if found.lastgroup else "0"
    return Ordinal(
        _PLACES[word] if word in _PLACES else int(word) - 1, f"{text[: found.start()]} {text[found.end() :]}"
    )


def content_words(text: str) -> list[str]:
    return [word for word in terms(text) if word not in POINTING | OTHER]


def is_mere_pointer(text: str) -> bool:
    ordinal = find_ordinal(text)
    return not content_words(ordinal.rest if ordinal else text)


def place_in(frame: str) -> int | str | None:
    """What the words around a request's values point at: a place in a list, "other" or "it"."""
    words = terms(frame)
    if not OTHER.isdisjoint(words):
        return "other"
    if ordinal := find_ordinal(frame):
        return ordinal.place
    return None if PRONOUNS.isdisjoint(words) else "it"
