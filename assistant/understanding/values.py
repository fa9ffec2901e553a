"""From words of the request to the value of an argument. No value has any other source."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assistant.plugin import Tool
from assistant.plugin.examples import Example
from assistant.plugin.matching import best_matches
from assistant.plugin.parameters import TIME_KINDS, Kind, Parameter
from assistant.text import is_han
from assistant.understanding.learning import has_few_examples
from assistant.understanding.likeness import nearest, number_in
from assistant.understanding.sentence import Indices, Sentence

Spans = Mapping[str, Indices]  # the words of each argument

EDGE_MARKS = frozenset(",.;:!?\"'“”‘’，。；：！？、「」—–-…")  # never the first or last word of a value
MOST_AFTER_DICTATION = 8  # words that may follow dictated text and be left out of it
NUMBER_KINDS = frozenset({Kind.INTEGER, Kind.NUMBER})
SHORT_KINDS = NUMBER_KINDS | {Kind.CHOICE, Kind.FLAG}
LONGEST_SHORT_VALUE = 6
_LEADS = ("before", "after")
_LIST_SEPARATOR = re.compile(r"\s*(?:[,，、;；]\s*(?:and\b)?|\band\b|以及|还有|和)\s*")


def marked_spans(tool: Tool, example: Example, sentence: Sentence) -> dict[str, Indices]:
    """An example's marks as words. A time takes the edges that the date grammar gives it."""
    spans: dict[str, Indices] = {}
    for mark in example.marks:
        if (name := mark.label.partition("=")[0]) in tool.parameters:
            spans[name] = spans.get(name, ()) + sentence.within(mark.start, mark.end)
    claimed: set[int] = set()
    for name in sorted(spans, key=lambda name: tool.parameters[name].kind not in TIME_KINDS):
        words = set(spans[name]) - claimed
        if tool.parameters[name].kind in TIME_KINDS:
            free = [set(value) for value in sentence.time_values if claimed.isdisjoint(value)]
            nearest = max(free, key=lambda value: len(value & words) / len(value | words), default=set())
            words = nearest if 2 * len(nearest & words) >= len(nearest | words) else words
        spans[name] = tuple(sorted(words))
        claimed |= words
    return {name: words for name, words in spans.items() if words}


def allowed_ranges(kind: Kind, sentence: Sentence, free: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each first and last word, whether a value of the kind may lie between them. Both must be `free`."""
    size = len(sentence)
    can_open: Any = free & [word.text not in EDGE_MARKS for word in sentence.words]
    can_close = can_open.copy()
    if kind is Kind.DICTATION:
        left_out = np.cumsum(can_open[::-1])[::-1] - can_open
        ends_quote = [index in sentence.quoted and index + 1 not in sentence.quoted for index in range(size)]
        can_close &= (left_out <= MOST_AFTER_DICTATION) | ends_quote
    lengths = np.arange(size) - np.arange(size)[:, None] + 1
    allowed: NDArray[np.bool_] = can_open[:, None] & can_close & (lengths > 0)
    if kind in SHORT_KINDS:
        allowed &= lengths <= LONGEST_SHORT_VALUE
    return allowed


def arguments_of(tool: Tool, sentence: Sentence, spans: Spans) -> dict[str, Any]:
    values = {name: value_of(tool, tool.parameters[name], sentence, words) for name, words in spans.items() if words}
    return {name: value for name, value in values.items() if value is not None}


def value_of(tool: Tool, parameter: Parameter, sentence: Sentence, words: Indices) -> Any:
    """None when the words are no value of that kind."""
    kind = parameter.kind
    if kind is Kind.TEXT:  # a lead time that is cut out leaves its last word: "pack [a day] before the trip"
        words = tuple(sorted({*words, *(index - 1 for index in words[1:] if sentence.folded[index - 1] in _LEADS)}))
    first, *others = sentence.runs(words)
    text = first + "".join(run if is_han(run) and kind not in TIME_KINDS else f" {run}" for run in others)
    if kind in NUMBER_KINDS:
        number = number_in(text)
        if number is not None and float(number).is_integer():
            return int(number)
        return number if kind is Kind.NUMBER else None
    if kind in {Kind.FLAG, Kind.CHOICE}:
        meanings = wordings(tool, parameter.name)
        known = {meanings[wording] for wording in best_matches(text, meanings, str)}
        if kind is Kind.FLAG:
            return known != {"false"}
        if not known and has_few_examples(tool):  # they cannot show every way to say it
            known = {meanings[wording] for wording in nearest(text, meanings)}
        return known.pop() if len(known) == 1 else None
    if kind is Kind.LIST:
        return [item for item in _LIST_SEPARATOR.split(text) if item] or None
    return text


@cache
def wordings(tool: Tool, name: str) -> dict[str, str]:
    """The words that stand for each value of a choice or a flag: its own name, and what examples mark with it."""
    parameter = tool.parameters[name]
    meanings = {choice.replace("_", " ").casefold(): choice for choice in parameter.choices}
    if parameter.choices or f"]({name}=false)".encode() in tool.examples.source:
        for example in tool.examples.taught:
            for mark in example.marks:
                key, _, value = mark.label.partition("=")
                if key == name and (value in parameter.choices or (value and not parameter.choices)):
                    meanings[example.value(mark).casefold()] = value
    return meanings
