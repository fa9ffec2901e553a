"""Static word vectors for English and Chinese, built by scripts/build_vectors.py."""

import zlib
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from assistant import SHIPPED
from assistant.text import is_han

TABLE_FILE = SHIPPED / "models" / "word-vectors.npz"
LONGEST_CHINESE_WORD = 4
UNKNOWN = -1


def key_of(word: str) -> int:
    return zlib.crc32(word.encode())


class WordTable:
    """Rows are ordered by key. Each has a unit vector, two cluster numbers and a rarity from 0 to 7."""

    def __init__(self) -> None:
        with np.load(TABLE_FILE) as table:
            self._keys: NDArray[np.uint32] = table["keys"]
            self._vectors: NDArray[np.int8] = table["vectors"]
            self.clusters: NDArray[np.uint16] = table["clusters"]
            self.rarity: NDArray[np.uint8] = table["rarity"]

    @cached_property
    def _row_of(self) -> dict[int, int]:
        return dict(zip(self._keys.tolist(), range(len(self._keys)), strict=True))

    @property
    def width(self) -> int:
        return int(self._vectors.shape[1])

    def vectors(self, rows: Sequence[int]) -> NDArray[np.float32]:
        vectors = self._vectors[list(rows)].astype(np.float32)
        unit: NDArray[np.float32] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit

    def segment(self, words: Sequence[str]) -> list[tuple[int, int]]:
        """The length and row of each entry along the words. Chinese characters join into the longest known word."""
        entries, position = [], 0
        while position < len(words):
            word = words[position]
            if is_han(word):
                forms = [
                    (size, "".join(words[position : position + size])) for size in range(LONGEST_CHINESE_WORD, 0, -1)
                ]
                forms = [(size, form) for size, form in forms if len(form) == size]
            else:
                forms = [(1, word), (1, word.partition("'")[0]), (1, word.removesuffix("s"))]
            rows = ((size, self._row_of.get(key_of(form), UNKNOWN)) for size, form in forms)
            entries.append(next((entry for entry in rows if entry[1] != UNKNOWN), (1, UNKNOWN)))
            position += entries[-1][0]
        return entries


@cache
def word_table() -> WordTable:
    return WordTable()
