"""The network between the model's states and a plan: convolutions and self-attention, under three heads.

Each function takes `xp`, which is NumPy when reading and autograd's NumPy when learning. Arrays are never indexed,
since autograd differentiates that slowly.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from typing import Any

import numpy as np

WIDTH, HEAD_WIDTH, GRAM_WIDTH, STATE_WIDTH = 160, 256, 48, 512
DILATIONS = (1, 2, 1)  # of the convolutions; attention comes before the last
ATTENTION_HEADS = 4
NEAR = np.array([0, 0.03, 0.12, 0.4], np.float32)  # each head's penalty for a word of distance (ALiBi)
RULED_OUT = -30.0

Weights = Mapping[str, Any]
Dropout = Callable[[Any], Any]


class Seam(IntEnum):
    """What begins at a word."""

    NOTHING = 0
    SLOT = 1
    REQUEST = 2


def shapes(marks: int, grams: int, intents: int, options: int, slots: int) -> dict[str, tuple[int, ...]]:
    convolutions = {f"convolution {depth}": (3 * WIDTH, WIDTH) for depth in range(len(DILATIONS))}
    return {
        "grams": (grams, GRAM_WIDTH),
        "from states": (STATE_WIDTH, WIDTH),
        "from grams": (GRAM_WIDTH, WIDTH),
        "from marks": (marks, WIDTH),
        **convolutions,
        **{f"{name} bias": (WIDTH,) for name in convolutions},
        **dict.fromkeys(("query", "key", "value", "attended"), (WIDTH, WIDTH)),
        "seam": (WIDTH, len(Seam)),
        "seam bias": (len(Seam),),
        "request": (WIDTH, HEAD_WIDTH),
        "salience": (WIDTH, 1),
        "intent": (HEAD_WIDTH, intents),
        "option": (HEAD_WIDTH, options),
        "option by word": (WIDTH, options),
        "option by intent": (intents, options),
        "word": (WIDTH, HEAD_WIDTH),
        "word by intent": (intents, HEAD_WIDTH),
        "slot": (HEAD_WIDTH, slots),
    }


def encode(
    xp: Any, weights: Weights, states: Any, grams: Any, marks: Any, sizes: Sequence[int], drop: Dropout = lambda x: x
) -> Any:
    """A vector for each word in its context. The rows are the words of several messages, each padded to the longest."""
    places = np.arange(max(sizes))
    lengths = np.array(sizes)[:, None]
    x = states @ weights["from states"] + grams @ weights["from grams"] + marks @ weights["from marks"]
    for depth, step in enumerate(DILATIONS):
        if depth == len(DILATIONS) - 1:
            x = x + drop(_attend(xp, weights, _normed(xp, x), places < lengths))
        own = _normed(xp, x)
        has_left, has_right = (places >= step) & (places < lengths), places + step < lengths
        left = xp.roll(own, step, 0) * has_left.reshape(-1, 1)
        right = xp.roll(own, -step, 0) * has_right.reshape(-1, 1)
        name = f"convolution {depth}"
        x = x + drop(_relu(xp.concatenate([left, own, right], 1) @ weights[name] + weights[f"{name} bias"]))
    return drop(_normed(xp, x))


def seams(xp: Any, weights: Weights, words: Any) -> Any:
    """For each word, the log-probability of each kind of Seam before it."""
    return log_softmax(xp, words @ weights["seam"] + weights["seam bias"])


def pooled(xp: Any, weights: Weights, words: Any, members: Any) -> Any:
    """A vector for each request. `members` has a row for each, with 1 at its words."""
    shares = members * xp.exp(3 * xp.tanh(words @ weights["salience"])).T
    return (shares / xp.sum(shares, axis=1, keepdims=True)) @ _relu(words @ weights["request"])


def intents(xp: Any, weights: Weights, requests: Any) -> Any:
    return log_softmax(xp, requests @ weights["intent"])


def options(xp: Any, weights: Weights, words: Any, members: Any, requests: Any, intent: Any) -> Any:
    """The log-odds of each flag and choice, given each request's intent as a one-hot row. One word can settle them."""
    strongest = xp.log((members / members.sum(axis=1, keepdims=True)) @ xp.exp(words @ weights["option by word"]))
    return requests @ weights["option"] + intent @ weights["option by intent"] + 2 * strongest


def slots(xp: Any, weights: Weights, words: Any, intent: Any, allowed: Any) -> Any:
    """For each word the log-probability of each slot, among those `allowed` by its request's one-hot intent."""
    hidden = _relu(words @ weights["word"] + intent @ weights["word by intent"])
    return log_softmax(xp, hidden @ weights["slot"] + RULED_OUT * (1 - intent @ allowed))


def log_softmax(xp: Any, scores: Any) -> Any:
    scores = scores - getattr(scores, "_value", scores).max(axis=-1, keepdims=True)  # a constant to autograd
    return scores - xp.log(xp.sum(xp.exp(scores), axis=-1, keepdims=True))


def _attend(xp: Any, weights: Weights, x: Any, is_word: Any) -> Any:
    count, size = is_word.shape
    query, key, value = (
        xp.transpose(xp.reshape(x @ weights[name], (count, size, ATTENTION_HEADS, -1)), (0, 2, 1, 3))
        for name in ("query", "key", "value")
    )
    places = np.arange(size, dtype=np.float32)
    bias = np.float32(RULED_OUT) * ~is_word[:, None, None, :] - NEAR[:, None, None] * abs(places - places[:, None])
    scores = query @ xp.swapaxes(key, 2, 3) * (WIDTH / ATTENTION_HEADS) ** -0.5 + bias
    mixed = xp.exp(log_softmax(xp, scores)) @ value
    return xp.reshape(xp.transpose(mixed, (0, 2, 1, 3)), (-1, WIDTH)) @ weights["attended"]


def _normed(xp: Any, x: Any) -> Any:
    return x * (1 / xp.sqrt(xp.sum(x * x, axis=1, keepdims=True) / WIDTH + 1e-4))


def _relu(x: Any) -> Any:
    return x * (x > 0)
