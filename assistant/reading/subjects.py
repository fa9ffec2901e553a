"""Which plugin's subject a request is on, by its nearness to the examples."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from assistant.plugin import Tool
from assistant.reading.heads import Heads
from assistant.reading.intents import ACTS, KEEP
from assistant.reading.likeness import FRAME, Rows, Words, choices_of, fitted, unit
from assistant.reading.states import Basis

COMPARED = 8  # examples; of more, those nearest to the request
OPENING = 3  # words
EVEN_AMONG = 25  # tools; with fewer each is likelier than was fitted, and with more less so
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
    def __init__(self, tool: Tool, lines: Sequence[Rows], heads: Heads) -> None:
        self._lines, self._intents = lines, [heads.labels.intents[rows["intent"][0]] for rows in lines]
        self._gist = Gist(words := Words(np.concatenate(lines)), heads.gists)
        worded = [role for role, each in enumerate(tool.parameters.values()) if choices_of(each)]
        self._in_frame = np.isin(words.rows["role"], [FRAME, *worded])
        self._declared = words.rows["declared"][words.starts]

    def known(self, request: Gist) -> Words:
        """The declared lines, the nearest examples, and the nearest that show each argument and choice."""
        order = self._nearest(request).tolist()
        shown = {pair: at for at in order[::-1] for pair in self._lines[at][["role", "choice"]].tolist()}
        chosen = sorted({*np.flatnonzero(self._declared).tolist(), *order[:COMPARED], *shown.values()})
        return Words(np.concatenate([self._lines[at] for at in chosen]))

    def clues(self, request: Gist, chances: Mapping[str, float]) -> tuple[list[float], list[float]]:
        """That it is on the subject; and that it is no refusal, note or reminder of it. `chances` are the network's."""
        own, said, nearest = self._gist.words, request.words, self._nearest(request)[:COMPARED]
        lines = self._gist.lines[[0, 1, *nearest]]  # with the name and the description
        nearness = unit(lines.sum(axis=0)) @ request.lines[0]
        tightness = (unit(lines.sum(axis=0) - lines) * lines).sum(axis=1).mean()
        likeness = said.by_wording(own) * self._in_frame
        key_word = (likeness * own.weight * said.weight[:, None]).max()
        near = [1, nearness, tightness, nearness * np.log(said.weight.sum() + 0.3), key_word]
        for has, says in zip(own.marks, said.marks, strict=True):
            habit = np.logical_or.reduceat(has, own.starts)[nearest].mean()
            near += [habit * (not says.any()), (1 - habit) * says.any()]
        # Where the network takes the examples for a built-in tool too, its verdict on the request says little.
        agreement = np.sqrt(np.mean([chances.get(self._intents[at], 0) for at in nearest]))
        contested = _claimed(chances) * (1 - agreement)
        near += [agreement, contested, np.log(1.02 - max(chances.values()))]
        foreign = said.leanings * (1 - likeness.max(axis=1, keepdims=True))
        return near, [1, *foreign.max(axis=0), foreign[:OPENING, 0].max(), contested, chances[KEEP]]

    def _nearest(self, request: Gist) -> Any:
        order = np.argsort(-self._gist.lines @ request.lines[0])
        return order[~self._declared[order]]


class Subjects:
    def __init__(self, heads: Heads, lines: Mapping[Tool, Sequence[Rows]]) -> None:
        self.tools, self._heads = {tool.name: tool for tool in lines}, heads
        self._subjects = {tool.name: Subject(tool, own, heads) for tool, own in lines.items()}

    def gist(self, words: Words) -> Gist:
        return Gist(words, self._heads.gists)

    def known(self, name: str, request: Gist) -> Words:
        return self._subjects[name].known(request)

    def clues(self, request: Gist, chances: Mapping[str, float]) -> tuple[Any, Any]:
        """Both kinds, with a row for each tool."""
        near, meant = zip(*(each.clues(request, chances) for each in self._subjects.values()), strict=True)
        return np.array(near), np.array(meant)

    def chances(self, request: Gist, chances: Mapping[str, float]) -> dict[str, float]:
        """`chances` are the network's. The fewer the tools, the more each can expect of what it leaves unclaimed."""
        near, meant = self.clues(request, chances)
        share = (1 - _claimed(chances)) * np.log(EVEN_AMONG / (len(self.tools) + 2))
        own = chances_from(np, near @ fitted()["near"] + share, meant @ fitted()["meant"])
        return dict(zip(self.tools, own.tolist(), strict=True))


def chances_from(xp: Any, near: Any, meant: Any) -> Any:
    """From each tool's two log-odds. The tools compete with each other, and with there being none."""
    return xp.exp(near - xp.log(1 + xp.sum(xp.exp(near), axis=-1, keepdims=True)) - xp.logaddexp(0, -meant))


def _claimed(chances: Mapping[str, float]) -> float:
    return max((chance for name, chance in chances.items() if name not in ACTS), default=0)
