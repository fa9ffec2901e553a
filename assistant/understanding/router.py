"""Ranks the tools for a request: a linear classifier on n-grams and static word vectors, fitted to the examples."""

import io
import zlib
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assistant.plugin.examples import ExampleSet
from assistant.reporting import Reporter
from assistant.storage import cache
from assistant.text import is_han
from assistant.understanding.learning import FewExamples, learnt_file
from assistant.understanding.sentence import Sentence
from assistant.understanding.subjects import Subjects
from assistant.understanding.vectors import UNKNOWN, word_table

Floats = NDArray[np.float32]

TIME, QUOTE = "<time>", "<quote>"
OPENING_WORDS = 4  # the verb of a request tends to be among these


class Router:
    """Tools with few examples are left out of the fit and judged by likeness, so adding one needs no new fit."""

    def __init__(self, sets: Mapping[str, ExampleSet], reporter: Reporter) -> None:
        few = [each.tool for each in sets.values() if isinstance(each, FewExamples)]
        sets = {name: each for name, each in sets.items() if not isinstance(each, FewExamples)}

        def fit() -> bytes:
            from assistant.understanding.fitting import fit_router

            return pack(fit_router(sets, reporter))

        self.names = list(sets)
        self.file = learnt_file("router", [(name, each.digest) for name, each in sets.items()])
        self.is_new = not self.file.exists()
        self._arrays = unpack(cache.load_or_make(self.file, fit))
        self._subjects = Subjects(few) if few else None

    def rank(self, sentence: Sentence) -> dict[str, float]:
        """The log-probability of each class, best first."""
        arrays = self._arrays
        keys, meaning = features(sentence)
        rows = np.searchsorted(arrays["keys"], keys).clip(max=len(arrays["keys"]) - 1)
        known = arrays["keys"][rows] == keys
        strengths = np.where(known, arrays["rarity"][rows], arrays["rarity"].max())
        scores = (strengths * known / (np.linalg.norm(strengths) or 1)) @ arrays["sparse"][rows]
        scores += meaning @ arrays["dense"]
        scores -= np.logaddexp.reduce(scores)
        ranking = {self.names[index]: float(scores[index]) for index in np.argsort(-scores)}
        return self._subjects.among(ranking, sentence.head) if self._subjects else ranking


def features(sentence: Sentence) -> tuple[NDArray[np.uint32], Floats]:
    """The hashes of its n-grams, and its meaning as pooled word vectors with a constant at the end."""
    sentence = sentence.head
    table = word_table()
    # What stands in quotation marks is a value, whatever it says.
    hidden = sentence.quoted if len(sentence.quoted) < len(sentence) - 2 else frozenset()
    timed = {index for phrase in sentence.times for index in phrase} - hidden
    words: list[str] = []
    rows, position = [], 0
    for size, row in sentence.entries:
        if position in hidden:
            words += [QUOTE] * (words[-1:] != [QUOTE])
        elif position not in timed:
            words.append("".join(sentence.folded[position : position + size]))
            rows += [row] * (row != UNKNOWN)
        elif words[-1:] != [TIME]:
            words.append(TIME)
        position += size
    grams = {*_grams([word for word in words if word in (TIME, QUOTE) or word[0].isalnum()])}
    grams.update(f"t {sentence.folded[index]}" for index in timed)
    grams.update(f"k {cluster}" for cluster in table.clusters[rows, 1].tolist())
    keys = np.array([zlib.crc32(gram.encode()) for gram in grams], np.uint32)
    meaning = np.zeros(2 * table.width + 1, np.float32)
    meaning[-1] = 1
    if rows:
        vectors = table.vectors(rows)
        for part, pooled in enumerate(
            (np.minimum(1 + table.rarity[rows], 4) @ vectors, vectors[:OPENING_WORDS].sum(axis=0))
        ):
            meaning[part * table.width : (part + 1) * table.width] = pooled / np.linalg.norm(pooled)
    return np.unique(keys), meaning


def _grams(words: list[str]) -> Iterator[str]:
    units = ["^", *(unit for word in words for unit in (word if is_han(word) else [word])), "$"]
    yield from words
    yield from units[1:-1]
    yield from map(" ".join, pairwise(units))
    yield from map(" ".join, zip(units, units[1:], units[2:], strict=False))
    yield from (f"o {word}" for word in words[:OPENING_WORDS])
    yield from (f"e {word}" for word in words[-2:])
    for index, word in enumerate(words):
        yield from (f"{word} ~ {later}" for later in words[index + 1 : index + 6])
        if word not in (TIME, QUOTE) and not is_han(word):
            padded = f"<{word[:24]}>"
            yield from (f"c {padded[start : start + 4]}" for start in range(len(padded) - 3))


def pack(arrays: Mapping[str, Any]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def unpack(content: bytes) -> dict[str, Any]:
    return dict(np.load(io.BytesIO(content)))
