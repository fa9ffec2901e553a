"""Which plugin's subject a request is on, by its nearness to the examples."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from assistant.plugin import Tool
from assistant.reading.heads import Heads
from assistant.reading.intents import ACTS, KEEP
from assistant.reading.likeness import FRAME, IN_TIME, Rows, Words, choices_of, fitted, unit
from assistant.reading.states import Basis

COMPARED = 8  # examples; of more, those nearest to the request
FITTED_AMONG = 60  # tools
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

    def clues(self, request: Gist, chances: Any) -> tuple[list[float], list[float]]:
        """That it is on the subject; and that it is no refusal, note or reminder of it. `chances` are the network's."""
        own, said, near = self._gist.words, request.words, self._nearest(request)[:COMPARED]
        compared = [0, 1, *near]  # with the name and the description
        lines = self._gist.lines[compared]
        nearness = unit(lines.sum(axis=0)) @ request.lines[0]
        tightness = (unit(lines.sum(axis=0) - lines) * lines).sum(axis=1).mean()
        length = np.log(said.weight.sum() + 0.3)
        in_frame = np.maximum.reduceat(said.by_wording(own) * self._in_frame, own.starts, axis=1)[:, compared]
        clues = [1, nearness, tightness, nearness * length, (in_frame.mean(axis=1) * said.weight).max()]
        for has, says in zip(
            *((each.rows["number"], each.rows["traits"][:, IN_TIME]) for each in (own, said)), strict=True
        ):
            habit = np.logical_or.reduceat(has, own.starts)[near].mean()
            clues += [habit * (not says.any()), (1 - habit) * says.any()]
        foreign = said.leanings * (1 - in_frame.max(axis=1, keepdims=True))
        # Where the network takes the examples for a built-in tool too, its verdict on the request says little.
        agreement = chances[own.rows["intent"][own.starts[near]]].mean()
        return clues, [np.sqrt(agreement), 1, *foreign.max(axis=0), *foreign[:3].max(axis=0)]

    def _nearest(self, request: Gist) -> Any:
        order = np.argsort(-self._gist.lines @ request.lines[0])
        return order[~self._declared[order]]


class Subjects:
    def __init__(self, heads: Heads, lines: Mapping[Tool, Sequence[Rows]]) -> None:
        self.tools, self._heads = {tool.name: tool for tool in lines}, heads
        self._subjects = {tool.name: Subject(tool, own, heads.gists) for tool, own in lines.items()}

    def gist(self, words: Words) -> Gist:
        return Gist(words, self._heads.gists)

    def known(self, name: str, request: Gist) -> Words:
        return self._subjects[name].known(request)

    def clues(self, request: Gist, chances: Mapping[str, float]) -> tuple[Any, Any]:
        """Both kinds, with a row for each tool."""
        ordered = np.array([chances.get(name, 0) for name in self._heads.labels.intents])
        near, meant = map(
            np.array, zip(*(each.clues(request, ordered) for each in self._subjects.values()), strict=True)
        )
        claimed = _claimed(chances)
        return near, np.column_stack(
            [meant, claimed * (1 - meant[:, 0]), np.tile([claimed, chances[KEEP]], (len(meant), 1))]
        )

    def chances(self, request: Gist, chances: Mapping[str, float]) -> dict[str, float]:
        """`chances` are the network's. The fewer the tools, the more each can expect of what it leaves unclaimed."""
        near, meant = self.clues(request, chances)
        share = (1 - _claimed(chances)) * np.log(FITTED_AMONG / (len(self.tools) + 6))
        own = chances_from(np, near @ fitted()["near"] + share, meant @ fitted()["meant"])
        return dict(zip(self.tools, own.tolist(), strict=True))


def chances_from(xp: Any, near: Any, meant: Any) -> Any:
    """From each tool's two log-odds. The tools compete with each other, and with there being none."""
    return xp.exp(near - xp.log(1 + xp.sum(xp.exp(near), axis=-1, keepdims=True)) - xp.logaddexp(0, -meant))


def _claimed(chances: Mapping[str, float]) -> float:
    return sum(chance for name, chance in chances.items() if name not in ACTS)
