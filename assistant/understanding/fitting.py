"""Fits the router. Imported only when the examples have changed."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from assistant.plugin.examples import ExampleSet
from assistant.reporting import Reporter
from assistant.storage import cache
from assistant.understanding.learning import learnt_file
from assistant.understanding.router import Floats, features, pack, unpack
from assistant.understanding.sentence import Sentence

TASK = "Learning the tools' examples"
EPOCHS, BATCH = 8, 128
SPARSE_RATE, DENSE_RATE = 1.0, 0.5
DROPOUT = 0.5


def fit_router(sets: Mapping[str, ExampleSet], reporter: Reporter) -> dict[str, Any]:
    parts = []
    for done, examples in enumerate(sets.values()):
        reporter.progress(TASK, done, len(sets) + 1)
        parts.append(_featured(examples))
    labels = np.repeat(np.arange(len(parts)), [len(part["sizes"]) for part in parts])
    sizes, meanings, all_keys = (
        np.concatenate([part[name] for part in parts]) for name in ("sizes", "meanings", "keys")
    )
    keys, columns, counts = np.unique(all_keys, return_inverse=True, return_counts=True)
    rarity = np.log(len(labels) / counts).astype(np.float32) ** 0.5
    grams = sparse.csr_array((rarity[columns], columns, np.concatenate([[0], np.cumsum(sizes)])))
    grams.data /= np.repeat(np.sqrt(grams.power(2).sum(axis=1)), sizes)
    kept = np.flatnonzero(counts > 1)
    sparse_weights, dense_weights = _descend(grams[:, kept], meanings.astype(np.float32), labels, len(parts))
    reporter.progress(TASK, 1, 1)
    return {
        "keys": keys[kept],
        "rarity": rarity[kept],
        "sparse": sparse_weights.astype(np.float16),
        "dense": dense_weights,
    }


def _featured(examples: ExampleSet) -> dict[str, Any]:
    """Kept for each set apart, so that a change to one plugin costs little."""

    def make() -> bytes:
        keys, meanings = zip(*(features(Sentence(example.text)) for example in examples.taught), strict=True)
        sizes = [len(each) for each in keys]
        return pack({"keys": np.concatenate(keys), "sizes": sizes, "meanings": np.array(meanings, np.float16)})

    return unpack(cache.load_or_make(learnt_file("features", examples.digest), make))


def _descend(grams: Any, meanings: Floats, labels: Any, classes: int) -> tuple[Floats, Floats]:
    """Softmax regression by AdaGrad. Dropping n-grams at random stops it from leaning on any one wording."""
    rng = np.random.default_rng(0)
    weights = np.zeros((grams.shape[1], classes), np.float32)
    dense = np.zeros((meanings.shape[1], classes), np.float32)
    squares, dense_squares = np.full(len(weights), 1e-3, np.float32), np.full(len(dense), 1e-3, np.float32)
    for _ in range(EPOCHS):
        order = rng.permutation(len(labels))
        for rows in np.array_split(order, max(1, len(order) // BATCH)):
            batch = grams[rows]
            touched, columns = np.unique(batch.indices, return_inverse=True)
            values = batch.data * (rng.random(batch.nnz) > DROPOUT) / np.float32(1 - DROPOUT)
            batch = sparse.csr_array((values, columns, batch.indptr), shape=(len(rows), len(touched)))
            scores = batch @ weights[touched] + meanings[rows] @ dense
            errors = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
            errors[np.arange(len(rows)), labels[rows]] -= 1
            gradient = batch.T @ errors
            squares[touched] += np.square(gradient).sum(axis=1)
            weights[touched] -= gradient * (SPARSE_RATE / np.sqrt(squares[touched]))[:, None]
            gradient = meanings[rows].T @ errors
            dense_squares += np.square(gradient).sum(axis=1)
            dense -= gradient * (DENSE_RATE / np.sqrt(dense_squares))[:, None]
    return weights, dense
