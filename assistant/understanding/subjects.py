"""Says whether a request is on the subject of a tool with few examples, by comparing it with each of them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from assistant.plugin import Tool
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.understanding.learning import ACTS, KEEP, NONE
from assistant.understanding.likeness import NUMBER, Words, forms_of, judge
from assistant.understanding.sentence import Sentence
from assistant.understanding.spotter import Line, lines_of

FITTED_AMONG = 64  # tools
IMPOSSIBLE = -20.0  # nats
STRONGEST = 3  # words of a request that are each a clue of their own


class Subjects:
    """The words of all the tools lie in one row, so that fifty tools cost little more than one."""

    def __init__(self, tools: Sequence[Tool]) -> None:
        self.names = [tool.name for tool in tools]
        each_tool = [lines_of(tool) for tool in tools]
        lines = [line for own in each_tool for line in own]
        places = {form: place for place, form in enumerate(dict.fromkeys(f for forms, _ in lines for f in forms))}
        self._words = Words(places)
        self._places = np.array([places[form] for forms, _ in lines for form in forms])
        self._in_frame = np.array(
            [
                not role or tool.parameters[role].kind is Kind.CHOICE
                for tool, own in zip(tools, each_tool, strict=True)
                for _, roles in own
                for role in roles
            ]
        )
        self._line_starts = np.cumsum([0, *(len(forms) for forms, _ in lines[:-1])])
        self._counts = np.array([len(own) for own in each_tool])
        self._starts = np.cumsum(self._counts) - self._counts
        weights = self._words.weight[self._places] * np.where(self._in_frame, 1, 0.3)
        self._meanings = _unit(np.add.reduceat(weights[:, None] * self._words.vectors[self._places], self._line_starts))
        self._centres = _unit(np.add.reduceat(self._meanings, self._starts))
        self._weights = weights * self._in_frame + 1e-3
        self._pairs = [{pair for forms, _ in own for pair in _pairs(forms)} for own in each_tool]
        self._habits = np.array([_habits(tool, own[2:]) for tool, own in zip(tools, each_tool, strict=True)])

    def among(self, ranking: Mapping[str, float], sentence: Sentence) -> dict[str, float]:
        """The log-probabilities of the other classes, made to share with these tools."""
        if not sentence.words:
            return {**ranking, **dict.fromkeys(self.names, IMPOSSIBLE)}
        # The fewer such tools there are, the more each can expect of the requests that no other tool claims.
        unclaimed = 1 - np.exp(_rival(ranking))
        scores = judge("subject", self.clues(ranking, sentence))
        scores += unclaimed * np.log(FITTED_AMONG / (len(self.names) + 3))
        total = np.logaddexp.reduce([0, *scores])
        joined = {**ranking, **dict(zip(self.names, scores, strict=True))}
        return {name: float(joined[name] - total) for name in sorted(joined, key=lambda name: -joined[name])}

    def clues(self, ranking: Mapping[str, float], sentence: Sentence) -> Any:
        """A row for each tool."""
        forms = forms_of(sentence)
        said, pairs = Words(dict.fromkeys(forms)), _pairs(forms)
        likeness = (said.likeness(self._words) ** 2)[:, self._places]
        meaning = _unit(said.weight @ said.vectors)
        clues = [self._centres @ meaning]
        # How well each word is known to the tool, and how widely: in its wording, in its values, and to the letter.
        for part in (
            likeness * self._in_frame,
            likeness * ~self._in_frame,
            likeness**3 * self._words.rarity[self._places],
        ):
            by_line = np.maximum.reduceat(part, self._line_starts, axis=1)
            for known in self._best_and_mean(by_line):
                weighted = np.vstack([known * said.weight[:, None], np.zeros((STRONGEST, len(self.names)))])
                clues += [*np.sort(weighted, axis=0)[-STRONGEST:], weighted.sum(axis=0) / (said.weight.sum() + 0.1)]
        echoed = np.add.reduceat([likeness.max(axis=0) * self._weights, self._weights], self._line_starts, axis=1)
        for by_line in (echoed[0] / (echoed[1] + 0.1), self._meanings @ meaning):
            clues += [*self._best_and_mean(by_line), by_line[self._starts], by_line[self._starts + 1]]
        clues += [[len(pairs & own) / len(pairs) for own in self._pairs]]
        for habit, shown in zip(self._habits.T, (NUMBER in forms, bool(sentence.times)), strict=True):
            clues += [habit * (not shown), (1 - habit) * shown]
        others = np.array([ranking[NONE], ranking[KEEP], _rival(ranking)])
        shared = [*np.exp(others), *others.clip(-10) / 5, np.log1p(said.weight.sum()), sentence.language == "zh"]
        return np.hstack([np.transpose(clues), np.tile(shared, (len(self.names), 1))])

    def _best_and_mean(self, by_line: Any) -> tuple[Any, Any]:
        best, total = (each.reduceat(by_line, self._starts, axis=-1) for each in (np.maximum, np.add))
        return best, total / self._counts


def _rival(ranking: Mapping[str, float]) -> float:
    """The log-probability of the likeliest tool with many examples."""
    return max((score for name, score in ranking.items() if name not in ACTS), default=IMPOSSIBLE)


def _habits(tool: Tool, examples: Sequence[Line]) -> Any:
    """The shares of its examples with a number, and with a time."""
    times = {name for name, each in tool.parameters.items() if each.kind in TIME_KINDS}
    return np.mean([(NUMBER in forms, not times.isdisjoint(roles)) for forms, roles in examples], axis=0)


def _pairs(forms: Sequence[str]) -> set[tuple[str, str]]:
    return {(left, right) for left, right in pairwise(["^", *forms, "$"]) if left != right}


def _unit(vectors: Any) -> Any:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)
