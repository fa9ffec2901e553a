"""The calls that a request can be read as, for one tool. All are grounded: each value is made of the user's words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assistant.plugin import Tool
from assistant.plugin.parameters import TIME_KINDS, Kind, Parameter
from assistant.understanding.pointers import is_mere_pointer
from assistant.understanding.sentence import Indices, Sentence
from assistant.understanding.tagger import Tagger
from assistant.understanding.values import EDGE_MARKS, Spans, arguments_of, value_of

BEAM = 16
SPANS_EACH = 6
NEGLIGIBLE = 0.01  # of the best proposal's probability
LONGEST_TAGGED = 400  # words
MOST_AFTER_DICTATION = 8  # words that may follow dictated text and be left out of it
SHORT_KINDS = frozenset({Kind.INTEGER, Kind.NUMBER, Kind.CHOICE, Kind.FLAG})
LONGEST_SHORT_VALUE = 6


@dataclass(frozen=True)
class Proposal:
    arguments: dict[str, Any]
    spans: Spans
    probability: float  # by the tagger; the sum falls short of 1 when it wants a value that cannot be had


def dictated_argument(tool: Tool) -> str | None:
    return next((name for name, each in tool.parameters.items() if each.kind is Kind.DICTATION), None)


def propose(tool: Tool, tagger: Tagger, whole: Sentence) -> list[Proposal]:
    """The likeliest first; never empty."""
    dictated = dictated_argument(tool)
    sentence = whole.head if dictated or len(whole) > LONGEST_TAGGED else whole
    if not (tagger.labels and sentence.words):
        return [Proposal({}, {}, 1.0)]
    tagger.read(sentence)
    beam: list[tuple[float, dict[str, Indices]]] = [(0.0, {})]
    # Times first, because text may flow around them; dictation last, because it takes what is left.
    for name in sorted(
        tagger.labels, key=lambda name: (tool.parameters[name].kind not in TIME_KINDS, name == dictated)
    ):
        odds = tagger.odds(name)
        grown = [
            (score + float(odds[list(words)].sum()), {**spans, name: words})
            for score, spans in beam
            for words in _candidates(tool, tool.parameters[name], sentence, odds, spans)
        ]
        beam = sorted(beam + grown, key=lambda state: -state[0])[:BEAM]
        beam = [state for state in beam if state[0] > beam[0][0] - 12]
    merged: dict[str, Proposal] = {}
    for _, spans in beam:
        probability = tagger.probability(spans) + 1e-30
        if dictated in spans:
            spans[dictated] = _to_its_end(spans[dictated], whole, sentence)
        arguments = arguments_of(tool, whole, spans)
        same = merged.setdefault(key := repr(sorted(arguments.items())), Proposal(arguments, spans, 0.0))
        merged[key] = replace(same, probability=same.probability + probability)
    ranked = sorted(merged.values(), key=lambda proposal: -proposal.probability)
    return [proposal for proposal in ranked if proposal.probability >= NEGLIGIBLE * ranked[0].probability]


def _candidates(
    tool: Tool, parameter: Parameter, sentence: Sentence, odds: NDArray[np.float64], taken: Spans
) -> Iterator[Indices]:
    claimed = {index for words in taken.values() for index in words}
    if parameter.kind in TIME_KINDS:
        yield from (words for words in sentence.time_values if claimed.isdisjoint(words))
        return
    flows_around = {
        index for name, words in taken.items() if tool.parameters[name].kind in TIME_KINDS for index in words
    }
    found = 0
    for first, last in _ranges_by_score(parameter.kind, sentence, odds, claimed, flows_around):
        words = tuple(index for index in range(first, last + 1) if index not in claimed)
        value = value_of(tool, parameter, sentence, words)
        if value is not None and (parameter.kind in SHORT_KINDS or not is_mere_pointer(str(value))):
            yield words
            if (found := found + 1) == SPANS_EACH:
                return


def _ranges_by_score(
    kind: Kind, sentence: Sentence, odds: NDArray[np.float64], claimed: set[int], flows_around: set[int]
) -> Iterator[tuple[int, int]]:
    """The first and last word of the best few ranges that the kind of value allows."""
    size = len(sentence)
    free = np.array([index not in claimed for index in range(size)])
    gains = np.where(free, odds, [0 if index in flows_around else -1e6 for index in range(size)])
    totals = np.concatenate([[0], np.cumsum(gains)])
    can_open = free & [word.text not in EDGE_MARKS for word in sentence.words]
    can_close = can_open.copy()
    if kind is Kind.DICTATION:
        left_out = np.cumsum(can_open[::-1])[::-1] - can_open
        ends_quote = [index in sentence.quoted and index + 1 not in sentence.quoted for index in range(size)]
        can_close &= (left_out <= MOST_AFTER_DICTATION) | ends_quote
    lengths = np.arange(size) - np.arange(size)[:, None] + 1
    allowed = can_open[:, None] & can_close & (lengths > 0)
    if kind in SHORT_KINDS:
        allowed &= lengths <= LONGEST_SHORT_VALUE
    scores = np.where(allowed, totals[1:] - totals[:-1, None], -1e6).ravel()
    for flat in np.argsort(-scores)[: 6 * SPANS_EACH].tolist():
        if scores[flat] > -1e5:
            yield divmod(flat, size)


def _to_its_end(words: Indices, whole: Sentence, tagged: Sentence) -> Indices:
    """Dictation keeps its closing full stop, and all that lies beyond the words that were tagged."""
    end = len(whole) if whole is not tagged else words[-1] + 1
    while end < len(whole) and whole.words[end].text in ".!?。！？…":
        end += 1
    return (*words, *range(words[-1] + 1, end))
