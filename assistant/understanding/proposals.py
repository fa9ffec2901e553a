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
from assistant.understanding.spotter import Spotter
from assistant.understanding.tagger import Tagger
from assistant.understanding.values import SHORT_KINDS, Spans, allowed_ranges, arguments_of, value_of

BEAM = 16
SPANS_EACH = 6
HOPELESS = 12  # nats below the best
NEGLIGIBLE = 0.01  # of the best proposal's probability
LONGEST_TAGGED = 400  # words

Beam = list[tuple[float, dict[str, Indices]]]  # ways to share the words out among the arguments, each with a score


@dataclass(frozen=True)
class Proposal:
    arguments: dict[str, Any]
    spans: Spans
    probability: float  # by the tagger; the sum falls short of 1 when it wants a value that cannot be had


def propose(tool: Tool, tagger: Tagger, whole: Sentence) -> list[Proposal]:
    """The likeliest first; never empty."""
    dictated = tool.argument_of(Kind.DICTATION)
    sentence = whole.head if dictated or len(whole) > LONGEST_TAGGED else whole
    if not ((tagger.spotter or tagger).labels and sentence.words):
        return [Proposal({}, {}, 1.0)]
    merged: dict[str, Proposal] = {}
    beam = _spotted(tool, tagger.spotter, sentence) if tagger.spotter else _tagged(tool, tagger, sentence)
    for probability, spans in beam:
        if dictated in spans:
            spans[dictated] = _to_its_end(spans[dictated], whole, sentence)
        arguments = arguments_of(tool, whole, spans)
        same = merged.setdefault(key := repr(sorted(arguments.items())), Proposal(arguments, spans, 0.0))
        merged[key] = replace(same, probability=same.probability + probability)
    ranked = sorted(merged.values(), key=lambda proposal: -proposal.probability)
    return [proposal for proposal in ranked if proposal.probability >= NEGLIGIBLE * ranked[0].probability]


def _tagged(tool: Tool, tagger: Tagger, sentence: Sentence) -> Beam:
    tagger.read(sentence)
    beam: Beam = [(0.0, {})]
    dictated = tool.argument_of(Kind.DICTATION)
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
        beam = _best(beam + grown)
    return [(tagger.probability(spans) + 1e-30, spans) for _, spans in beam]


def _spotted(tool: Tool, spotter: Spotter, sentence: Sentence) -> Beam:
    spotter.read(sentence)
    beam: Beam = [(0.0, {})]
    for name in spotter.labels:
        scored = spotter.scored(name)[: 2 * BEAM]
        likely = [(score, words) for score, words in scored if score > scored[0][0] - HOPELESS]
        usable = [(score, words) for score, words in likely if _is_value(tool, tool.parameters[name], sentence, words)]
        grown = [
            (score + own, {**spans, name: words})
            for score, spans in beam
            for own, words in usable
            if all(set(words).isdisjoint(taken) for taken in spans.values())
        ]
        beam = _best(beam + grown, 4 * BEAM)
    beam = _best([(score + spotter.together(spans), spans) for score, spans in beam])
    total = np.logaddexp.reduce([score for score, _ in beam])
    return [(float(np.exp(score - total)), spans) for score, spans in beam]


def _best(beam: Beam, size: int = BEAM) -> Beam:
    beam = sorted(beam, key=lambda state: -state[0])[:size]
    return [state for state in beam if state[0] > beam[0][0] - HOPELESS]


def _is_value(tool: Tool, parameter: Parameter, sentence: Sentence, words: Indices) -> bool:
    value = value_of(tool, parameter, sentence, words)
    return value is not None and (parameter.kind in SHORT_KINDS | TIME_KINDS or not is_mere_pointer(str(value)))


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
        if _is_value(tool, parameter, sentence, words):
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
    scores = np.where(allowed_ranges(kind, sentence, free), totals[1:] - totals[:-1, None], -1e6).ravel()
    for flat in np.argsort(-scores)[: 6 * SPANS_EACH].tolist():
        if scores[flat] > -1e5:
            yield divmod(flat, size)


def _to_its_end(words: Indices, whole: Sentence, tagged: Sentence) -> Indices:
    """Dictation keeps its closing full stop, and all that lies beyond the words that were tagged."""
    end = len(whole) if whole is not tagged else words[-1] + 1
    while end < len(whole) and whole.words[end].text in ".!?。！？…":
        end += 1
    return (*words, *range(words[-1] + 1, end))
