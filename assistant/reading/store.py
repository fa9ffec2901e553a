"""Which words of a message name something that the user has stored."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from assistant.reading.sentence import Sentence

KINDS = ("event", "reminder", "memo", "list item", "memo text")  # that the shipped network knows
FEATURES = 4  # for each word and kind
WIDTH = 1 + FEATURES * len(KINDS)
LONGEST_TITLE = 120  # characters that count

Title = tuple[int, frozenset[str]]  # its kind's place in KINDS, and its stems


def title_of(kind: str, text: str) -> Title:
    return KINDS.index(kind), frozenset(filter(None, Sentence(text[:LONGEST_TITLE]).stems))


class Store:
    """An inverted index of the titles."""

    def __init__(self, titles: Iterable[Title] = (), base: "Store | None" = None) -> None:
        self._index: dict[str, tuple[Title, ...]] = dict(base._index) if base else {}
        for title in titles:
            for stem in title[1]:
                self._index[stem] = (*self._index.get(stem, ()), title)

    @classmethod
    def of(cls, names: Iterable[tuple[str, str]]) -> "Store":
        return cls(title_of(kind, text) for kind, text in dict.fromkeys(names) if kind in KINDS)

    def marks(self, stems: list[str]) -> NDArray[np.float32]:
        """A row for each word, and one for the end. For each kind it describes the best title that holds the word:
        that there is one, the share and the number of its words in the message, and whether a neighbour is among them.
        """
        rows = np.zeros((len(stems) + 1, WIDTH), np.float32)
        rows[:, -1] = bool(self._index)
        said, padded = set(stems), ["", *stems, ""]
        for index, stem in enumerate(stems):
            best: dict[int, tuple[float, ...]] = {}
            for kind, words in self._index.get(stem, ()):
                shared = len(words & said)
                beside = padded[index] in words or padded[index + 2] in words
                best[kind] = max(best.get(kind, ()), (1, shared / len(words), min(shared, 4) / 4, beside))
            for kind, features in best.items():
                rows[index, FEATURES * kind : FEATURES * (kind + 1)] = features
        return rows


def unstored(marks: NDArray[np.float32]) -> NDArray[np.bool_]:
    """For each word, whether there is a store and no title in it has that word."""
    known: NDArray[np.bool_] = (marks[:, -1] > 0) & ~marks[:, :-1].any(axis=1)
    return known
