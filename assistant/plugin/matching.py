"""Which stored titles a user's words refer to."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

from assistant.text import HAN

T = TypeVar("T")

_TERM = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
_FILLERS = frozenset("a an the my our to of for with at on in about s 的 了 我 个 那 这 和 跟 与 去 要".split())  # noqa: SIM905
ENOUGH = 0.66  # the share of the user's words that a title must hold


def terms(text: str) -> list[str]:
    """Words and Chinese characters, without case, accents or punctuation."""
    folded = text.casefold()
    if not folded.isascii():
        folded = "".join(char for char in unicodedata.normalize("NFKD", folded) if not unicodedata.combining(char))
    return _TERM.findall(folded)


def best_matches(
    text: str, candidates: Iterable[T], title: Callable[[T], str], generic: Collection[str] = ()
) -> list[T]:
    """The candidates whose titles fit the text best, forgiving a typo or an ending; several when they tie.

    `generic` words, such as "appointment", count only where the text has no others.
    """
    said = set(terms(text))
    said = said - _FILLERS or said
    specific = text
    for word in generic:
        specific = re.sub(rf"(?<![a-z]){re.escape(word)}s?(?![a-z])", " ", specific, flags=re.IGNORECASE)
    wanted = set(terms(specific)) - _FILLERS or said
    titled = [(candidate, set(terms(title(candidate)))) for candidate in candidates]
    alike = _alike(wanted, set().union(*(words for _, words in titled)))
    any_alike = set().union(*alike.values())
    scored = []
    for candidate, words in titled:
        if words.isdisjoint(any_alike):
            continue
        words = words - _FILLERS or words
        share = sum(not words.isdisjoint(alike[word]) for word in wanted) / len(wanted)
        whole_title_said = words <= any_alike | said
        # A number tells "invoice 12" from "invoice 13", so it is never one of the words that may be lacking.
        if whole_title_said or (share >= ENOUGH and all(word in words for word in wanted if word.isdigit())):
            scored.append(((words in (said, wanted), share, len(wanted & words)), candidate))
    best = max((score for score, _ in scored), default=None)
    return [candidate for score, candidate in scored if score == best]


def _alike(wanted: set[str], vocabulary: set[str]) -> dict[str, set[str]]:
    from rapidfuzz.distance import OSA

    def same(word: str, other: str) -> bool:
        short, long = sorted((word, other), key=len)
        if len(short) < 3 or not long.isalpha():
            return word == other
        if long.startswith(short) and long[len(short) :].removeprefix(short[-1]) in {"", "s", "es", "d", "ed", "ing"}:
            return True
        return len(long) > 4 and word[0] == other[0] and OSA.distance(word, other) <= 1 + (len(short) > 8)

    return {word: {other for other in vocabulary if same(word, other)} for word in wanted}
