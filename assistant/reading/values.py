"""From words of the message to the value of an argument. No value has any other source."""

import re
from itertools import combinations, pairwise
from typing import Any

from assistant.dates.numbers import read_number
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.reading.lexicon import CLAUSE_ENDS, EDGE_MARKS, LIST_SEPARATOR
from assistant.reading.sentence import Indices, Sentence
from assistant.text import is_han

_UNIT = re.compile(r"(?<=\d)(?!k$)[a-z]+$|-[a-z]+$", re.IGNORECASE)  # "k" may be a thousand
_MINUS = re.compile(r"(?:(?<![0-9A-Za-z-])[-−]|\bminus |零下)$")
LONGEST_ANSWER = 12  # words


def value_of(kind: Kind, sentence: Sentence, words: Indices) -> Any:
    """None when the words are no value of that kind."""
    inner = [index for index in words if sentence.words[index].text not in EDGE_MARKS]
    if not inner:
        return None
    if kind is Kind.DICTATION and inner[-1] + 1 in words and sentence.words[inner[-1] + 1].text in ".!?。！？":
        inner.append(inner[-1] + 1)
    if kind not in TIME_KINDS:  # a mark between two of its words is its own
        chosen = set(words)
        words = (*words, *(at + 1 for at in words if at + 2 in chosen and not sentence.stems[at + 1]))
    kept = sorted({index for index in words if inner[0] <= index <= inner[-1]})
    text, *others = sentence.runs(kept)
    gaps = (range(left + 1, right + 1) for left, right in pairwise(kept) if right > left + 1)
    for gap, run in zip(gaps, others, strict=True):
        text += _joiner(kind, sentence, gap, run) + run
    if kind in {Kind.INTEGER, Kind.NUMBER}:
        number = number_in(text)
        if number and _MINUS.search(sentence.text[: sentence.words[inner[0]].start]):
            number = -number
        if number is not None and float(number).is_integer():
            return int(number)
        return number if kind is Kind.NUMBER else None
    if kind is Kind.LIST:
        return [item for item in LIST_SEPARATOR.split(text) if item] or None
    return text


def _joiner(kind: Kind, sentence: Sentence, gap: range, run: str) -> str:
    """Between two pieces of a value. Pieces from different clauses stay apart: "rang the bank, and fed the cat"."""
    if kind in TIME_KINDS:
        return " "
    apart = any(sentence.folded[index] in CLAUSE_ENDS or (is_han(run) and sentence.gaps[index]) for index in gap)
    if is_han(run):
        return "，" if apart else ""
    return ", " if apart else " "


def number_in(text: str) -> float | None:
    """A unit may be joined to it: "5kg", "twelve-sided"."""
    number = read_number(text)
    return read_number(_UNIT.sub("", text)) if number is None and _UNIT.search(text) else number


def whole_value(kind: Kind, text: str) -> Any:
    """The value of a message that holds nothing else."""
    sentence = Sentence(text)
    return value_of(kind, sentence, tuple(range(len(sentence))))


def sole_number(kind: Kind, text: str) -> Any:
    """The one number in a short message, whatever words stand around it."""
    sentence = Sentence(text)
    pairs = combinations(range(min(len(sentence), LONGEST_ANSWER) + 1), 2)
    ranges = (range(*pair) for pair in pairs if sentence.folded[pair[1] - 1] not in {"a", "an", *EDGE_MARKS})
    numbers = [{*words} for words in ranges if value_of(Kind.NUMBER, sentence, tuple(words)) is not None]
    whole = [words for words in numbers if not any(words < other for other in numbers)]
    return value_of(kind, sentence, tuple(sorted(whole[0]))) if len(whole) == 1 else None
