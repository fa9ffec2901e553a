"""What is known of one plugin's tool, and how near a request is to its subject."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from assistant.plugin import Tool
from assistant.reading.likeness import FRAME, IN_TIME, Rows, Words, choices_of, unit
from assistant.reading.states import Basis

COMPARED = 8  # examples; of more, those nearest to the request
STRONGEST = 2  # words of a request that are each a clue of their own
SHRINKAGE = 0.4  # of the covariance, towards the identity


def gist_basis(messages: Sequence[Rows]) -> Basis:
    """Whitens the mean states of ordinary messages, so that what they all share counts for little."""
    sample = np.vstack([Words(rows).means for rows in messages])
    variances, axes = np.linalg.eigh(np.cov(sample, rowvar=False))
    shrunk = (1 - SHRINKAGE) * variances + SHRINKAGE * variances.mean() + 1e-6
    return Basis(sample.mean(axis=0), (axes / np.sqrt(shrunk)).astype(np.float32))


class Gist:
    """Each line of some words as a unit vector."""

    def __init__(self, words: Words, basis: Basis) -> None:
        self.words, self.lines = words, unit((words.means - basis.centre) @ basis.axes)


class Subject:
    def __init__(self, tool: Tool, lines: Sequence[Rows], basis: Basis) -> None:
        self.tool, self._lines = tool, lines
        self._gist = Gist(words := Words(np.concatenate(lines)), basis)
        worded = [role for role, each in enumerate(tool.parameters.values()) if choices_of(each)]
        self._in_frame = np.isin(words.rows["role"], [FRAME, *worded])
        self._declared = words.rows["declared"][words.starts]

    def known(self, request: Gist) -> Words:
        """The declared lines, the nearest examples, and the nearest that show each argument and choice."""
        order = self._nearest(request).tolist()
        shown = {pair: at for at in order[::-1] for pair in self._lines[at][["role", "choice"]].tolist()}
        chosen = sorted({*np.flatnonzero(self._declared).tolist(), *order[:COMPARED], *shown.values()})
        return Words(np.concatenate([self._lines[at] for at in chosen]))

    def nearness(self, request: Gist) -> float:
        """The cosine to the mean of its name, its description and the nearest examples."""
        return float(unit(self._gist.lines[[0, 1, *self._nearest(request)[:COMPARED]]].sum(axis=0)) @ request.lines[0])

    def clues(self, request: Gist, chances: Any) -> list[float]:
        """`chances` are the network's, for each of its intents."""
        near, own, said = self._nearest(request)[:COMPARED], self._gist.words, request.words
        each, likeness = self._gist.lines @ request.lines[0], said.by_wording(own)
        clues = [self.nearness(request), each[near].max(), each[near].mean(), each[0], each[1]]
        # How well each word is known to the tool, and how widely: in its wording, and in its values.
        for places in (~self._in_frame, self._in_frame):
            by_line = np.maximum.reduceat(likeness * places, own.starts, axis=1)[:, [0, 1, *near]]
            for known in (by_line.max(axis=1) * said.weight, by_line.mean(axis=1) * said.weight):
                clues += [*np.sort(known)[-STRONGEST:], known.sum() / (said.weight.sum() + 0.1)]
        foreign = said.leanings * (1 - by_line.max(axis=1, keepdims=True))
        clues += [*foreign.max(axis=0), *foreign[:3].max(axis=0)]
        for has, says in zip(*((w.rows["number"], w.rows["traits"][:, IN_TIME]) for w in (own, said)), strict=True):
            habit = np.logical_or.reduceat(has, own.starts)[near].mean()
            clues += [habit * (not says.any()), (1 - habit) * says.any()]
        # Where the network takes the examples for a built-in tool too, its verdict on the request says little.
        agreement = chances[own.rows["intent"][own.starts[near]]].mean()
        return [*clues, np.log1p(said.weight.sum()), agreement, np.sqrt(agreement)]

    def _nearest(self, request: Gist) -> Any:
        order = np.argsort(-self._gist.lines @ request.lines[0])
        return order[~self._declared[order]]
