"""The language model's part: one pass to its middle layer gives a state for each word."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.inference.dialect import Marker
from assistant.reading.network import STATE_WIDTH
from assistant.reading.sentence import Sentence

if TYPE_CHECKING:
    from assistant.inference.model import Model

# The first token draws attention whatever it is, so it must not be the user's. The last sums the message up.
BEFORE, AFTER = "User: ", "\n"
MOST_TOKENS = 1000
STEPS = 16  # of a stored state, to one unit

Floats = NDArray[np.float32]
States = NDArray[np.int8]  # a row for each word and one for the end, in a Basis


class Basis(NamedTuple):
    """A model's principal components, half whitened, which give every model's states one width and scale."""

    centre: Floats
    axes: Floats

    @classmethod
    def of(cls, sample: Floats) -> "Basis":
        centre = sample.mean(axis=0)
        variances, axes = np.linalg.eigh(np.cov(sample - centre, rowvar=False))
        variances, axes = variances[::-1][:STATE_WIDTH].clip(1e-12), axes[:, ::-1][:, :STATE_WIDTH]
        axes = axes * variances**-0.25 / np.sqrt(np.sqrt(variances).mean())
        return cls(centre, np.pad(axes, ((0, 0), (0, STATE_WIDTH - len(variances)))).astype(np.float32))

    def packed(self, states: Floats) -> States:
        rows: States = np.rint((states - self.centre) @ self.axes * STEPS).clip(-127, 127).astype(np.int8)
        return rows

    @staticmethod
    def unpacked(states: States) -> Floats:
        return states * np.float32(1 / STEPS)


def word_states(model: "Model", sentences: Sequence[Sentence]) -> list[Floats]:
    """The mean of the unit states of each word's tokens, and then the state of the last token."""
    tokenized = [model.tokenizer.spans(BEFORE + sentence.text + AFTER) for sentence in sentences]
    opening = model.tokenizer.encode([Marker.BOS])
    passes = model.engine.states([[*opening, *tokens[:MOST_TOKENS]] for tokens, _ in tokenized])
    return [
        _by_word(states[len(opening) :], ends[:MOST_TOKENS], sentence)
        for sentence, (_, ends), states in zip(sentences, tokenized, passes, strict=True)
    ]


def _by_word(states: Any, ends: Sequence[int], sentence: Sentence) -> Floats:
    shares, final = np.zeros((len(sentence) + 1, len(ends)), np.float32), len(ends) - 1
    for row, word in zip(shares, sentence.words, strict=False):
        start, end = word.start + len(BEFORE), word.end + len(BEFORE)
        first = min(bisect_right(ends, start), final)
        # The tokens of one character end together, and only the last of them has seen all of it.
        reached = ends[min(bisect_left(ends, end), final)]
        own = [at for at in range(first, bisect_right(ends, reached)) if at == final or ends[at] != ends[at + 1]]
        row[own] = 1 / len(own)
    shares[-1, -1] = 1
    rows: Floats = shares @ (states / (np.linalg.norm(states, axis=1, keepdims=True) + 1e-6))
    return rows
