"""Chooses the next token among those that are allowed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from assistant.errors import AssistantError
from assistant.inference.tape import Logits

TOP_K = 64  # only these are sampled from, so the vocabulary is seldom sorted

Allowed = Callable[[int], bool]


def likeliest(logits: Logits, allowed: Allowed) -> int:
    for token in _descending(logits):
        if allowed(token):
            return token
    raise AssistantError("The model has no token with which to go on.")


@dataclass(frozen=True)
class Sampler:
    temperature: float
    top_p: float
    random: np.random.Generator = field(default_factory=np.random.default_rng)

    def draw(self, logits: Logits, allowed: Allowed) -> int:
        tokens = list(filter(allowed, _top(logits))) if self.temperature else []
        if not tokens:
            return likeliest(logits, allowed)
        scores = logits[tokens].astype(np.float64)
        totals = np.cumsum(np.exp((scores - scores[0]) / self.temperature))
        nucleus = totals[np.searchsorted(totals, min(self.top_p, 1) * totals[-1])]
        return tokens[int(np.searchsorted(totals, self.random.random() * nucleus))]


def _descending(logits: Logits) -> Iterator[int]:
    """The best token is nearly always allowed, so each wider search waits until it is needed."""
    yield int(logits.argmax())
    yield from _top(logits)
    yield from np.argsort(-logits).tolist()


def _top(logits: Logits) -> list[int]:
    top = np.argpartition(logits, -min(TOP_K, len(logits)))[-TOP_K:]
    return list(map(int, top[np.argsort(-logits[top])]))
