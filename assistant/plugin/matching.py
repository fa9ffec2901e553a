"""Which stored titles a user's words refer to."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

from assistant.plugin.word_forms import simplified, stem
from assistant.text import HAN

__all__ = ["alike", "best_matches", "key_terms", "stem", "terms"]

T = TypeVar("T")

_TERM = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
_HAN = re.compile(f"[{HAN}]")
_FILLERS = frozenset("a an the my our to of for with at on in about s 的 了 我 个 那 这 和 跟 与 去 要".split())  # noqa: SIM905
ENOUGH = 0.66  # the share of the user's words that a title must hold
SHORTEST_CLIPPING = 4  # letters; "tea" is not short for "teacher"


def terms(text: str) -> list[str]:
    """Words and simplified Chinese characters, without case, accents or punctuation."""
    folded = text.casefold()
    if not folded.isascii():
        folded = "".join(char for char in unicodedata.normalize("NFKD", folded) if not unicodedata.combining(char))
        folded = _simplified(folded)
    return _TERM.findall(folded)


def key_terms(text: str, generic: Collection[str] = ()) -> list[str]:
    """The terms that tell one title from another: no fillers, and no `generic` words such as "appointment"."""
    text = _simplified(text)
    for word in sorted(generic, key=len, reverse=True):
        edge = "(?<![a-z])", "s?(?![a-z])"
        text = re.sub(re.escape(word).join(edge) if word.isascii() else re.escape(word), " ", text, flags=re.IGNORECASE)
    return [term for term in terms(text) if term not in _FILLERS]


def best_matches(
    text: str, candidates: Iterable[T], title: Callable[[T], str], generic: Collection[str] = (), *, whole: bool = False
) -> list[T]:
    """The candidates whose titles fit the text best, forgiving a typo or an inflection; several when they tie.

    `generic` words, such as "appointment", count only where the text has no others. With `whole`, a title must
    hold every other word, so that "oat milk" does not find "milk". Without it, a word that no title has may be
    a clipping: "physio" finds "physiotherapy".
    """
    said = set(key_terms(text) or terms(text))
    wanted = set(key_terms(text, generic)) or said
    titled = [(candidate, set(terms(title(candidate)))) for candidate in candidates]
    vocabulary = set().union(*(words for _, words in titled))
    forms = {word: alike(word, vocabulary) or (set() if whole else _clipped(word, vocabulary)) for word in wanted}
    any_form = set().union(*forms.values())
    said_stems, wanted_stems = set(map(stem, said)), set(map(stem, wanted))
    scored = []
    for candidate, words in titled:
        if words.isdisjoint(any_form):
            continue
        share = sum(not words.isdisjoint(forms[word]) for word in wanted) / len(wanted)
        words = words - _FILLERS or words
        # A number tells "invoice 12" from "invoice 13", so it is never one of the words that may be lacking.
        mostly = share >= ENOUGH and all(word in words for word in wanted if word.isdigit())
        if share == 1 or (not whole and (mostly or words <= any_form | said)):
            stems = set(map(stem, words))
            closeness = stems in (said_stems, wanted_stems), share, len(wanted_stems & stems), len(wanted & words)
            scored.append(((words in (said, wanted), *closeness), candidate))
    best = max((score for score, _ in scored), default=None)
    return [candidate for score, candidate in scored if score == best]


def alike(word: str, vocabulary: Iterable[str]) -> set[str]:
    """Those of the terms that are this one, give or take an inflection or a typo after the first letter."""
    key = stem(word)
    return {other for other in vocabulary if stem(other) == key or (other[0] == word[0] and _is_typo(word, other))}


def _is_typo(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    if len(long) < 5 or not long.isalpha():
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(word, other) <= 1 + (len(short) > 8)


def _clipped(word: str, vocabulary: Iterable[str]) -> set[str]:
    """The terms that begin with this one, and the longer ones that it begins with."""
    if len(word) < SHORTEST_CLIPPING or not word.isalpha():
        return set()
    return {
        other
        for other in vocabulary
        if other.startswith(word) or (len(other) > SHORTEST_CLIPPING and word.startswith(other))
    }


def _simplified(text: str) -> str:
    return _HAN.sub(lambda found: simplified(found[0]), text)
