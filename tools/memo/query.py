"""A question's words, each with its weight and the forms in which a memo may hold it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

from assistant.plugin import HAN, alike, is_han, key_terms, stem

from .titles import GENERIC

MOST_TERMS = 32
SYNONYM, NEAR, LONE_CHARACTER = 0.8, 0.7, 0.4  # how well each stands for the word itself

_ASKING = frozenset(
    """i me we you he she his her their your is are was were be did do does have has had where what whats when who
    whos which how much many and or that this it say said again wrote write down put keep kept get got can should
    need know tell called there from""".split()  # noqa: SIM905
)
_ASKING_CHINESE = re.compile(
    r"多少|什么|甚麼|什麼|哪[里儿个些天]?|怎么|来着|是不是|有没有|一下|我们|咱们?|[是啥几呢吗啊呀的我]"
)
# Words that say what sort of fact is wanted. They weigh less than those that say whose it is.
_ATTRIBUTES = (
    "password passcode pass pin code combination combo login 密码 口令",
    "phone number tel telephone mobile cell contact 电话 号码 手机号 手机 联系方式",
    "email mail 邮箱 邮件",
    "address addy lives 地址 住址",
    "price cost rate fee charge 价格 价钱 费用 单价 报价 钱",
    "account number id 账号 帐号 账户 卡号 编号",
    "size measurement dimension 尺码 尺寸 鞋码",
    "expire expiry expiration end renew renewal due 到期 过期 有效期",
    "name 名字 姓名",
    "date time 日期 时间",
)
_SYNONYMS = (
    "wifi wireless internet wlan router 无线网 无线 网络 宽带",
    "allergy allergic 过敏 忌口",
    "doctor gp physician 医生 大夫",
    "medicine pill tablet dose dosage",
    "birthday born dob 生日 出生",
    "plate registration 车牌",
    "teacher 老师 班主任",
    "燃气 煤气 天然气",
    "妈妈 妈 母亲",
    "爸爸 爸 父亲",
)
_GROUPS = [group.split() for group in (*_ATTRIBUTES, *_SYNONYMS)]
_KNOWN = sorted({word for group in _GROUPS for word in group if is_han(word)}, key=len, reverse=True)
_PIECE = rf"{'|'.join(_KNOWN)}|(?:(?!{'|'.join(_KNOWN)})[{HAN}])+|[^ {HAN}]+"


class Term(NamedTuple):
    weight: float  # a word counts 1, and a Chinese character half
    forms: dict[str, float]  # as they stand in a `searchable` text, each with how well it serves
    is_attribute: bool = False

    def fit(self, text: str) -> float:
        return max((fit for form, fit in self.forms.items() if form in text), default=0)


@dataclass(frozen=True)
class Query:
    phrase: str
    terms: Sequence[Term]

    @classmethod
    def over(cls, texts: Sequence[str], query: str) -> "Query":
        """The query, with the near spellings that the `searchable` texts really hold."""
        chunks = _ASKING_CHINESE.sub(" ", re.sub(r"(?i)\bwi[ -]fi\b", "wifi", query)).split()
        runs = [
            words for chunk in chunks if (words := [each for each in key_terms(chunk, GENERIC) if each not in _ASKING])
        ]
        runs = runs or [key_terms(query)]
        spaced = " ".join("".join(each if is_han(each) else f" {each} " for each in run) for run in runs)
        corpus = "".join(texts)
        terms = [term for piece in re.findall(_PIECE, spaced)[:MOST_TERMS] for term in _terms(piece, corpus)]
        return cls(f" {' '.join(stem(word) for run in runs for word in run)} ", terms[:MOST_TERMS])

    def scores(self, texts: Sequence[str]) -> Counter[int]:
        """How well each text fits, by position, where a rare word counts for more; those with no word are left out."""
        scores: dict[int, float] = {}
        for term in self.terms:
            fits = {
                place: fit
                for form, fit in sorted(term.forms.items(), key=lambda each: each[1])
                for place, text in enumerate(texts)
                if form in text
            }
            for place, fit in fits.items():
                scores[place] = scores.get(place, 0) + fit * term.weight * rarity(len(fits), len(texts))
        return Counter({place: round(1000 * score) for place, score in scores.items()})

    def share(self, text: str) -> float:
        """How much of the query a text holds. Scattered Chinese characters are nothing, as is a "code" of nobody's."""
        fits = [term.fit(text) for term in self.terms]
        subjects = [fit for fit, term in zip(fits, self.terms, strict=True) if not term.is_attribute]
        if max(fits, default=0) <= LONE_CHARACTER or (subjects and not any(subjects)):
            return 0
        return sum(fit * term.weight for fit, term in zip(fits, self.terms, strict=True)) / sum(
            term.weight for term in self.terms
        )


def rarity(holding: int, total: int) -> float:
    return log(1 + total / max(holding, 1))


def _terms(piece: str, corpus: str) -> Iterator[Term]:
    key = stem(piece)
    groups = [place for place, group in enumerate(_GROUPS) if key in map(stem, group)]
    if groups or not is_han(piece):
        forms = {_form(word): SYNONYM for place in groups for word in _GROUPS[place]}
        is_attribute = any(place < len(_ATTRIBUTES) for place in groups)
        yield Term(0.5 if is_attribute else 1, _near(piece, corpus) | forms | {_form(piece): 1}, is_attribute)
    elif len(piece) == 1:
        yield Term(0.5, {_form(piece): 1})
    else:  # written without spaces, so pairs of characters stand in for words
        for place, character in enumerate(piece):
            pairs = (piece[max(0, place - 1) : place + 1], piece[place : place + 2])
            yield Term(0.5, {_form(pair): 1.0 for pair in pairs} | {_form(character): LONE_CHARACTER})


def _form(word: str) -> str:
    return f" {' '.join(word) if is_han(word) else stem(word)} "


def _near(word: str, corpus: str) -> dict[str, float]:
    """A word that occurs is taken as meant; otherwise it may be a typo, a word's start, or a clipped word in full."""
    if _form(word) in corpus or len(word) < 3 or not (word.isascii() and word.isalpha()):
        return {}
    vocabulary, key = set(re.findall(rf" ({word[0]}[^ ]*)", corpus)), stem(word)
    near = alike(key, vocabulary) | alike(word, vocabulary) or {
        each
        for each in vocabulary
        if (len(key) > 3 and each.startswith(key)) or (len(each) > 4 and word.startswith(each))
    }
    return {f" {each} ": NEAR for each in near}
