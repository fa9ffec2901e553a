"""Finds the arguments of a tool with few examples, by likeness to their values and to the words around those."""

import marshal
from collections.abc import Iterator
from itertools import pairwise, permutations
from typing import Any

import numpy as np

from assistant.plugin import Tool
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.storage import cache
from assistant.text import is_han
from assistant.understanding.learning import learnt_file
from assistant.understanding.likeness import NUMBER, Words, forms_of, is_numeral, judge, number_in
from assistant.understanding.sentence import Indices, Sentence
from assistant.understanding.values import NUMBER_KINDS, Spans, allowed_ranges, marked_spans

Line = tuple[list[str], list[str]]  # the form of each word, and the argument that it lies in or ""

FAMILIES = (NUMBER_KINDS, {Kind.CHOICE}, {Kind.FLAG}, {Kind.LIST}, TIME_KINDS)
USUAL_ORDER = 1.5  # nats for two arguments that come in the order of all the examples
SPARE_NUMBER, SPARE_TIME = 3.5, 1.5  # and against each number, and each word of a time, that could be taken and is not
DICTATED = 4.0  # and for each telling word that dictation keeps, since losing one is the worse fault
LONG = 12  # words; more count the same
LONGEST_INNER_VALUE = 24  # words; a longer one ends within as many of the request's end
INFLECTIONS = ("ed", "ing", "ly")


def lines_of(tool: Tool) -> list[Line]:
    """Its name, its description, and then its examples."""

    def make() -> bytes:
        lines = [_line(Sentence(text), {}) for text in (tool.name.replace("_", " "), tool.description)]
        for example in tool.examples.taught:
            sentence = Sentence(example.text)
            lines.append(_line(sentence, marked_spans(tool, example, sentence)))
        return marshal.dumps(lines)

    file = learnt_file("lines", tool.version, [each.kind for each in tool.parameters.values()], tool.examples.digest)
    lines: list[Line] = marshal.loads(cache.load_or_make(file, make))
    return lines


def _line(sentence: Sentence, spans: Spans) -> Line:
    roles = {index: name for name, words in spans.items() for index in words}
    return ["^", *forms_of(sentence), "$"], ["", *(roles.get(index, "") for index in range(len(sentence))), ""]


def _declared_lines(tool: Tool) -> Iterator[Line]:
    """The name of a number is often its unit, and that of a flag or a choice is a way to say it."""
    for name, parameter in tool.parameters.items():
        for said in parameter.choices or [name]:
            forms = forms_of(Sentence(said.replace("_", " ")))
            if parameter.kind in NUMBER_KINDS:
                yield [" ", NUMBER, *forms, " "], ["", name, *[""] * len(forms), ""]
            elif parameter.kind in {Kind.FLAG, Kind.CHOICE}:
                yield [" ", *forms, " "], ["", *[name] * len(forms), ""]


class Spotter:
    """Holds one sentence at a time: `read` it, then ask about it."""

    def __init__(self, tool: Tool) -> None:
        self._tool, lines = tool, lines_of(tool)
        self._examples = [roles for _, roles in lines[2:]]
        lines += _declared_lines(tool)
        self._known = Words(form for forms, _ in lines for form in forms)
        self._roles = np.array([role for _, roles in lines for role in roles])
        self._kinds = [each.kind for each in tool.parameters.values()]
        self.labels = [name for name, each in tool.parameters.items() if each.required or name in self._roles]
        self._portraits = {name: self._portrait(name) for name in self.labels}

    def read(self, sentence: Sentence) -> None:
        self._sentence, self._said = sentence, (said := Words(["^", *forms_of(sentence), "$"]))
        self._likeness = said.likeness(self._known) ** 2
        self._as_frame = self._like(self._roles == "")[0]
        self._fresh = said.weight * (1 - self._as_frame)  # what the wording of the examples does not explain
        self._timed = {index for phrase in sentence.times for index in phrase}
        joined = [left == right for left, right in pairwise(said.forms)]  # within a Chinese word, or a number
        own = [
            (*_looks(word.text, index), index in self._timed, index in sentence.quoted, *joined[index : index + 2])
            for index, word in enumerate(sentence.words)
        ]
        marks = [(form == NUMBER, form in {"^", "$"}, form.endswith(INFLECTIONS)) for form in said.forms]
        general = [*said.habits, said.spread, said.frequency, said.rarity, said.known, said.is_word]
        self._traits = np.column_stack([*general, marks, np.pad(own, ((1, 1), (0, 0)))])

    def scored(self, name: str) -> list[tuple[float, Indices]]:
        """The words that may be the argument, best first, with their log-odds against its being absent."""
        spans, clues = self.clues(name)
        scores = judge("span", clues)
        if self._tool.parameters[name].kind is Kind.DICTATION:
            scores += [DICTATED * self._fresh[1:][list(span)].sum() for span in spans]
        return [(float(scores[index]), spans[index]) for index in np.argsort(-scores)]

    def together(self, spans: Spans) -> float:
        """How much likelier the arguments are for their order, and for leaving no number or piece of a time over."""
        order = 0.0
        for first, second in permutations(spans, 2):
            both = [roles.index(first) < roles.index(second) for roles in self._examples if {first, second} <= {*roles}]
            order += (spans[first] < spans[second]) * (2 * sum(both) - len(both)) / (len(both) + 1)
        taken, forms = set().union(*spans.values()), self._said.forms
        numbers = {index for index, pair in enumerate(pairwise(forms)) if pair[0] != pair[1] == NUMBER}
        return (
            USUAL_ORDER * order
            - SPARE_NUMBER * len(numbers - taken) * (not NUMBER_KINDS.isdisjoint(self._kinds))
            - SPARE_TIME * len(self._timed - taken) * (not TIME_KINDS.isdisjoint(self._kinds))
        )

    def clues(self, name: str) -> tuple[list[Indices], Any]:
        """A row for each span: of its edges, of the words beyond them, of its inside and outside, and of its size."""
        spans, is_chinese = self._spans(self._tool.parameters[name].kind), self._sentence.language == "zh"
        first, last, size = np.array([(span[0] + 1, span[-1] + 1, len(span)) for span in spans], int).reshape(-1, 3).T
        as_value, as_values = self._like(self._roles == name)
        as_other, as_frame, fresh = self._like(~np.isin(self._roles, ("", name)))[0], self._as_frame, self._fresh
        each = np.column_stack([fresh, as_value, as_values, as_other, as_frame, as_frame == 1, self._traits])
        totals = np.cumsum(each, axis=0)
        mean = (totals[last] - totals[first - 1]) / (last - first + 1)[:, None]
        beside = [clue[edge] for step, edge in ((-1, first), (1, last)) for clue in self._beside(name, step)]
        usual_sizes, portrait = self._portraits[name]
        length = np.log(size.clip(max=LONG))
        stretch = length - usual_sizes[is_chinese]
        outside = [np.log1p(abs(fresh.sum() - mean[:, 0] * size)), (as_value * self._said.is_word).max() - mean[:, 1]]
        columns = [each[first - 1], each[first], mean, each[last], each[last + 1], *beside, *outside]
        columns += [length, stretch, abs(stretch), np.tile([*portrait, is_chinese], (len(spans), 1))]
        return spans, np.column_stack(columns).astype(np.float32)

    def _spans(self, kind: Kind) -> list[Indices]:
        if kind in TIME_KINDS:
            return self._sentence.time_values
        size = len(self._sentence)
        spans = [
            tuple(range(first, last + 1))
            for first, last in np.argwhere(allowed_ranges(kind, self._sentence, np.ones(size, bool))).tolist()
            if min(last - first, size - last) < LONGEST_INNER_VALUE
        ]
        if kind not in NUMBER_KINDS:
            return spans
        numerals = {index for index, word in enumerate(self._sentence.folded) if is_numeral(word)}
        numbers = [span for span in spans if numerals & {*span} and number_in(*self._sentence.runs(span)) is not None]
        return [span for span in numbers if not any({*span} < {*other} for other in numbers)]  # never half of one

    def _like(self, places: Any) -> tuple[Any, Any]:
        """For each word, its best and its mean likeness to those at these places of the examples."""
        chosen = self._likeness[:, places]
        return chosen.max(axis=1, initial=0), chosen.sum(axis=1) / (places.sum() or 1)

    def _beside(self, name: str, step: int) -> Iterator[Any]:
        """For each word as an edge: how like the next words are to those beside this argument, and beside others."""
        edges = (self._roles != "") & (self._roles != np.roll(self._roles, -step))
        own, others = edges & (self._roles == name), edges & (self._roles != name)
        windows = []
        for values in (own, others):
            near, far = np.roll(values, step), np.roll(values, 2 * step)
            windows.append(self._like((near | far) & (self._roles == ""))[0] ** 2)
            for clue in (*self._like(near), *self._like(far)):
                yield from (np.roll(clue, -distance * step) for distance in (1, 2))
        yield from (np.roll((windows[0] - windows[1]) * others.any(), -distance * step) for distance in (1, 2, 3))

    def _portrait(self, name: str) -> tuple[list[float], list[Any]]:
        """The log-size of its values in English and in Chinese, and what else is true of it in any sentence."""
        parameter, inside = self._tool.parameters[name], self._roles == name
        values = [
            Sentence(example.value(mark))
            for example in self._tool.examples.taught
            for mark in example.marks
            if mark.label.partition("=")[0] == name
        ]
        sizes = ([len(value) or 1 for value in values if is_han(value.text) == han] for han in (False, True))
        looks = [_looks(word.text, 1) for value in values for word in value.words if not is_han(word.text)]
        return [np.log([2, *each]).mean() for each in sizes], [
            *(parameter.kind in family for family in FAMILIES),
            parameter.required,
            np.mean([name in roles for roles in self._examples]),
            *np.mean(looks or [(0, False)], axis=0),
            *(trait[inside].sum() / (inside.sum() or 1) for trait in (self._known.spread, self._known.rarity)),
            not TIME_KINDS.isdisjoint(self._kinds),
            sum(kind in NUMBER_KINDS for kind in self._kinds) > 1,
        ]


def _looks(word: str, index: int) -> tuple[float, bool]:
    """Whether it has a capital, which says less at the start, and whether it is like a code or a file's name."""
    capital = word[0].isupper() and word.partition("'")[0] != "I"
    return capital * (1 if index else 0.3), len(word) > 1 and not word.replace("'", "").isalpha()
