"""Finds a plugin's arguments in a request, by their likeness to the marked words and to the words around those."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from assistant.dates.pieces import parse
from assistant.plugin import Tool
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.reading.lexicon import CLOCK
from assistant.reading.likeness import FRAME, NUMBER_KINDS, Words, choices_of, judge
from assistant.reading.sentence import Indices, Sentence
from assistant.reading.values import value_of

FAMILIES = (NUMBER_KINDS, TIME_KINDS, {Kind.CHOICE}, {Kind.FLAG}, {Kind.LIST}, {Kind.DICTATION})
LONGEST, LONGEST_CHOICE = 16, 5  # words; a longer text ends within as many of the request's end
TRIED, BEAM = 6, 24  # values of one argument, and ways to fill them all
RIDGE = 0.5
USUAL_ORDER = 1.5  # nats for two arguments that come in the order of all the examples
SPARE_NUMBER, SPARE_TIME = 2.0, 1.0  # and against each number, and each word of a time, that could be taken and is not
DICTATED = 3.0  # and for each telling word that dictation keeps, since losing one is the worse fault


class Span(NamedTuple):
    words: Indices
    choice: int = 0


Filling = dict[str, Span]


class Spans:
    """Serves one request, which is the words `within` the sentence. `known` are a few of the tool's examples."""

    def __init__(self, tool: Tool, known: Words, sentence: Sentence, within: range, said: Words) -> None:
        self._tool, self._known, self._sentence, self._within, self._said = tool, known, sentence, within, said
        self._roles = roles = known.rows["role"]
        self._likenesses = said.by_wording(known), said.by_state(known)
        # Kernel ridge regressions from a word, and from those beside it, to whatever is true of the examples' words.
        views = [
            [np.roll(each, (shift, shift), (0, 1)) for each in pair]
            for shift in (0, 1, -1)
            for pair in zip(self._likenesses, (known.by_wording(known), known.by_state(known)), strict=True)
        ]
        views.append([sum(side) / 3 for side in zip(*views, strict=True)])
        inner = ~known.is_end
        ridge = RIDGE * np.eye(inner.sum(), dtype=np.float32)
        self._inner = inner
        self._regressions = [np.linalg.solve(own[inner][:, inner] + ridge, new[:, inner].T).T for new, own in views]
        self._fresh = said.weight * (1 - self._like(roles == FRAME)[0])  # what the examples' wording does not explain
        self.names = [name for role, name in enumerate(tool.parameters) if role in roles]

    def best(self) -> tuple[Filling, float]:
        """The arguments, and the chance that they are all right."""
        beam: list[tuple[float, Filling]] = [(0, {})]
        for name in self.names:
            tried = self._tried(name)
            beam += [
                (score + odds, filling | {name: span})
                for score, filling in beam
                for odds, span in tried
                if all({*span.words}.isdisjoint(other.words) for other in filling.values())
            ]
            beam = sorted(beam, key=lambda each: -each[0] - self._together(each[1]))[:BEAM]
        scores = np.array([score + self._together(filling) for score, filling in beam])
        agreeing = [self._gist(filling) == self._gist(beam[0][1]) for _, filling in beam]
        return beam[0][1], float(np.average(agreeing, weights=np.exp(scores - scores[0])))

    def clues(self, name: str) -> tuple[list[Span], Any]:
        """A row for each candidate: of its inside, its edges, the words beyond those, its size and its argument."""
        parameter, known, said = self._tool.parameters[name], self._known, self._said
        own = self._roles == list(self._tool.parameters).index(name)
        spans = list(self._candidates(parameter.kind))
        members = np.zeros((len(spans), len(said.rows)), np.float32)
        for row, words in zip(members, spans, strict=True):
            row[np.array(words) - self._within.start] = 1
        sizes = members.sum(axis=1)
        first, last = (np.array([words[end] for words in spans], int) - self._within.start for end in (0, -1))
        shares, each = members / sizes[:, None], self._of_words(own)
        stretch = np.log(sizes.clip(max=LONGEST) * max(1, (own & ~np.roll(own, 1)).sum()) / own.sum())
        in_examples = np.logical_or.reduceat(own, known.starts)[~known.rows["declared"][known.starts]]
        argument = [
            *(parameter.kind in family for family in FAMILIES),
            *(parameter.required, in_examples.mean(), len(self.names) > 1, known.weight[own].mean()),
            *known.rows["traits"][own].mean(axis=0),
        ]
        columns = [shares @ each, each[first], each[last], each[first - 1], each[last + 1]]
        columns += [np.log(sizes.clip(max=LONGEST)), stretch, abs(stretch), np.log1p((1 - members) @ self._fresh)]
        clues = np.column_stack([*columns, np.tile(argument, (len(spans), 1))]).astype(np.float32)
        # For each choice, how like its wordings the candidate is, and how that compares with the other choices.
        choices = [index for index in range(len(choices_of(parameter))) if index in known.rows["choice"][own]] or [0]
        fits = np.array([shares @ np.transpose(self._like(own & (known.rows["choice"] == at))) for at in choices])
        by_choice = [np.hstack([clues, fit, fit - fits.max(axis=0), fit - fits.mean(axis=0)]) for fit in fits]
        return [Span(words, choice) for choice in choices for words in spans], np.vstack(by_choice)

    def _of_words(self, own: Any) -> Any:
        roles, said = self._roles, self._said
        frame, other = roles == FRAME, (roles != FRAME) & ~own
        begins, ends = roles != np.roll(roles, 1), roles != np.roll(roles, -1)
        targets = [(own, other), (own & begins, other & begins), (own & ends, other & ends)]
        targets = [*(pair for pair in targets for _ in self._likenesses), targets[0]]
        columns = [
            regression @ np.transpose([*pair, frame])[self._inner]
            for regression, pair in zip(self._regressions, targets, strict=True)
        ]
        # The words before and after this argument and the others, near and far, are its units and prepositions.
        beside = [frame & (np.roll(each, step) | np.roll(each, 2 * step)) for each in (own, other) for step in (1, -1)]
        columns += [clue for places in (own, other, frame) for clue in self._like(places)]
        near = np.array([self._like(places & self._known.is_word)[0] for places in beside]).T
        columns += [near, np.roll(near[:, ::2], -1, axis=0), np.roll(near[:, 1::2], 1, axis=0)]
        return np.column_stack([*columns, self._fresh, said.usage, said.rows["number"], said.rows["traits"]])

    def _like(self, places: Any) -> list[Any]:
        """For each word, its best likeness to those at these places of the examples: by wording, and by state."""
        return [likeness[:, places].max(axis=1, initial=0) for likeness in self._likenesses]

    def _candidates(self, kind: Kind) -> Iterator[Indices]:
        sentence, within = self._sentence, self._within
        if kind in TIME_KINDS:
            phrases = [phrase for phrase in sentence.times if {*phrase} <= {*within}][:TRIED]
            wholes = phrases + [first + second for first, second in combinations(phrases, 2)]
            parts = dict.fromkeys(
                part for own in wholes for cut in range(len(own)) for part in (own[cut:], own[:cut]) if part
            )
            yield from (words for words in parts if parse(" ".join(sentence.runs(words))))
            return
        edges = [index for index, is_word in zip(within, self._said.is_word, strict=False) if is_word]
        pairs = ((first, last) for first in edges for last in edges if first <= last)
        if kind in NUMBER_KINDS:
            numbers = {index for index, number in zip(within, self._said.rows["number"], strict=False) if number}
            numbers = {index for index in numbers if not CLOCK.match(sentence.text, sentence.words[index].end)}
            pairs = ((first, last) for first, last in pairs if last in numbers and last - first < LONGEST_CHOICE + 2)
            spans = [tuple(range(first, last + 1)) for first, last in pairs]
            spans = [words for words in spans if value_of(Kind.NUMBER, sentence, words) is not None]
            whole = (words for words in spans if not any({*words} < {*other} for other in spans))
            yield from (words for words in whole if value_of(kind, sentence, words) is not None)
        elif kind in {Kind.CHOICE, Kind.FLAG}:
            yield from (tuple(range(first, last + 1)) for first, last in pairs if last - first < LONGEST_CHOICE)
        else:
            yield from (tuple(range(a, b + 1)) for a, b in pairs if min(b - a, within.stop - b) < LONGEST)

    def _tried(self, name: str) -> list[tuple[float, Span]]:
        """The likeliest values, with their log-odds against the argument's being absent."""
        spans, clues = self.clues(name)
        scores = judge(clues)
        if self._tool.parameters[name].kind is Kind.DICTATION:
            scores += [DICTATED * self._fresh[np.array(words) - self._within.start].sum() for words, _ in spans]
        return [(float(scores[index]), spans[index]) for index in np.argsort(-scores)[:TRIED]]

    def _together(self, filling: Filling) -> float:
        """How much likelier the arguments are for their order, and for leaving no number or piece of a time over."""
        score, taken = 0.0, np.zeros(len(self._said.rows), bool)
        for span in filling.values():
            taken[np.array(span.words) - self._within.start] = True
        for first, second in combinations(filling, 2):
            score += USUAL_ORDER * self._precedes(first, second) * (1 if filling[first] < filling[second] else -1)
        kinds, (numbers, times) = {self._tool.parameters[name].kind for name in self.names}, self._said.marks
        if kinds & NUMBER_KINDS:
            score -= SPARE_NUMBER * (numbers & ~np.roll(numbers, 1) & ~taken).sum()
        if kinds & TIME_KINDS:
            score -= SPARE_TIME * (times & ~taken).sum()
        return score

    def _precedes(self, first: str, second: str) -> float:
        """From -1 to 1: whether the one argument comes before the other in the examples."""
        one, other = map(list(self._tool.parameters).index, (first, second))
        lines = (line.tolist() for line in np.split(self._roles, self._known.starts[1:]))
        orders = [line.index(one) < line.index(other) for line in lines if one in line and other in line]
        return (2 * sum(orders) - len(orders)) / (len(orders) + 1)

    def _gist(self, filling: Filling) -> dict[str, Any]:
        """What the tool gets, whichever words say it."""
        gist: dict[str, Any] = {}
        for name, span in filling.items():
            kind = self._tool.parameters[name].kind
            if kind in TIME_KINDS:
                gist[name] = parse(" ".join(self._sentence.runs(span.words)))
            else:
                gist[name] = span.choice if kind in {Kind.CHOICE, Kind.FLAG} else span.words
        return gist
