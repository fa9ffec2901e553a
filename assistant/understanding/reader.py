"""Reads one clause as one call."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import exp
from typing import Any

import numpy as np

from assistant.dates.finding import parse
from assistant.plugin import Tool
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.reporting import Reporter
from assistant.understanding.calibration import Weights
from assistant.understanding.learning import ACTS, NONE, example_sets, has_few_examples
from assistant.understanding.proposals import Proposal, propose
from assistant.understanding.router import Router
from assistant.understanding.sentence import Sentence
from assistant.understanding.tagger import Tagger
from assistant.understanding.values import Spans
from assistant.understanding.voter import Voter

WORDING_KINDS = frozenset({Kind.TEXT, Kind.DICTATION, Kind.REFERENCE, Kind.LIST})
CLUMSY, MOST_SPARE_WORDS = 0.7, 4  # the worth of a text with up to so many words too many
UNMEANT = 0.3  # and of one where none was given
FEW_EXAMPLES_VOTE = 0.35  # the model's weight on the arguments of such a tool, which the self-test never meets
CLEAR_REQUEST = 0.9  # the probability from which a message counts as a request of its own


@dataclass(frozen=True)
class Reading:
    sentence: Sentence
    name: str  # of a tool, or of an act such as "none"
    chances: Mapping[str, float]  # of each class, best first
    arguments: dict[str, Any] = field(default_factory=dict)
    spans: Spans = field(default_factory=dict)
    confidence: float = 0.0  # that the tool is right, and every value that is more than a matter of wording
    near_miss: "Reading | None" = None  # the tool that lost to declining only by the margin

    def completes(self, tool: Tool) -> bool:
        return all(
            name in self.arguments for name, each in tool.parameters.items() if each.required and not each.waived
        )

    @property
    def is_request(self) -> bool:
        """A clear request has words of command beside its values; "milk and eggs" has none."""
        if self.name == NONE or self.chances[self.name] < CLEAR_REQUEST:
            return False
        valued = {index for words in self.spans.values() for index in words}
        return any(word.isalnum() for index, word in enumerate(self.sentence.folded) if index not in valued)


class Proposer:
    """The router and the taggers, which need no model and take about a millisecond."""

    def __init__(self, tools: Mapping[str, Tool], reporter: Reporter, dormant: Iterable[Tool] = ()) -> None:
        self.tools = tools
        self.sets = example_sets(tools, dormant)
        self.router = Router(self.sets, reporter)
        self._taggers: dict[str, Tagger] = {}
        if self.router.is_new:  # then so are the taggers, and no later request should wait for one
            for done, name in enumerate(tools, 1):
                self.tagger(name)
                reporter.progress("Learning their arguments", done, len(tools))

    def tagger(self, name: str) -> Tagger:
        if name not in self._taggers:
            self._taggers[name] = Tagger(self.tools[name])
        return self._taggers[name]

    def proposals(self, name: str, sentence: Sentence) -> list[Proposal]:
        return propose(self.tools[name], self.tagger(name), sentence)

    def chances(self, sentence: Sentence) -> dict[str, float]:
        return Weights().combine(self.router.rank(sentence), {})

    def glance(self, sentence: Sentence, *, may_decline: bool = True) -> Reading:
        """A reading without the model."""
        chances = self.chances(sentence)
        name = next(name for name in chances if may_decline or name != NONE)
        if name in ACTS:
            return Reading(sentence, name, chances)
        return choose(self.tools[name], sentence, chances, self.proposals(name, sentence), 0.0)


@dataclass(frozen=True)
class Reader:
    proposer: Proposer
    voter: Voter
    weights: Mapping[Any, Weights]  # by language

    def read(self, sentence: Sentence, *, only: str | None = None, may_decline: bool = True) -> Reading:
        """`only` names the tool, and leaves the model just the arguments."""
        weights = self.weights[sentence.language]
        if only:
            chances = {only: 1.0}
        else:
            ranking = with_margin(self.proposer.router.rank(sentence), weights, self.proposer.tools)
            chances = weights.combine(ranking, self.voter.on_tools(sentence, ranking, weights))
        name = next(name for name in chances if may_decline or name not in ACTS)
        if name not in ACTS:
            return self._as(name, sentence, chances, weights)
        nearest = next((other for other in chances if other not in ACTS), name)
        if name != NONE or nearest in ACTS or chances[nearest] * exp(weights.router * weights.margin) < chances[NONE]:
            return Reading(sentence, name, chances)
        near_miss = self._as(nearest, sentence, chances, weights)
        tool = self.proposer.tools[nearest]
        # Little that is off topic supplies all that an addition needs, down to the hour. Being unsure, it will ask.
        if tool.risk == "add" and near_miss.completes(tool) and "clock" in (parse(sentence.whole_time) or {}):
            return near_miss
        return Reading(sentence, name, chances, near_miss=near_miss)

    def _as(self, name: str, sentence: Sentence, chances: Mapping[str, float], weights: Weights) -> Reading:
        proposals = self.proposer.proposals(name, sentence)
        tool = self.proposer.tools[name]
        weight = FEW_EXAMPLES_VOTE if has_few_examples(tool) else weights.arguments
        votes = self.voter.on_calls(sentence, name, proposals, weight) if weight else 0.0
        return choose(tool, sentence, chances, proposals, weight * np.array(votes))


def with_margin(ranking: Mapping[str, float], weights: Weights, tools: Mapping[str, Tool]) -> dict[str, float]:
    """No examples can cover all that is off topic, so a fit to them underrates how often a request is."""
    scores, first = dict(ranking), tools.get(next(iter(ranking)))
    if first is None or not has_few_examples(first):  # such a tool is weighed against "none" by other means
        scores[NONE] += weights.margin
    return dict(sorted(scores.items(), key=lambda each: -each[1]))


def choose(
    tool: Tool, sentence: Sentence, chances: Mapping[str, float], proposals: Sequence[Proposal], votes: Any
) -> Reading:
    """The best proposal, once the model's weighted votes are added to the tagger's."""
    priors = np.array([proposal.probability for proposal in proposals])
    shares = priors * np.exp(votes - np.max(votes))
    shares /= shares.sum()
    best = max(proposals, key=lambda ours: shares @ [_worth(tool, ours, meant) for meant in proposals])
    agreeing = shares[[_essence(tool, proposal) == _essence(tool, best) for proposal in proposals]].sum()
    # Words that look like a time to the tagger, but not to the date grammar, leave probability unaccounted for.
    timed = any(parameter.kind in TIME_KINDS for parameter in tool.parameters.values())
    grounded = min(1.0, 2 * priors.sum()) if timed else 1.0
    return Reading(sentence, tool.name, chances, best.arguments, best.spans, chances[tool.name] * agreeing * grounded)


def _worth(tool: Tool, ours: Proposal, meant: Proposal) -> float:
    """How much use one reading is when another was meant. A word too many is clumsy; a word lost is a fault."""
    worth = 1.0
    for name in {*ours.spans, *meant.spans}:
        taken, wanted = ({*each.spans.get(name, ())} for each in (ours, meant))
        if taken != wanted:
            kind = tool.parameters[name].kind
            covers = kind in WORDING_KINDS and wanted < taken and len(taken - wanted) <= MOST_SPARE_WORDS
            # A name that was not meant finds nothing, but a name that is lost lets "it" stand for the item.
            worth *= covers * (CLUMSY if wanted or kind is Kind.REFERENCE else UNMEANT)
    return worth


def _essence(tool: Tool, proposal: Proposal) -> dict[str, Any]:
    """The values in which a mistake is more than a clumsy title."""
    essence = {}
    for name, value in proposal.arguments.items():
        kind = tool.parameters[name].kind
        if kind not in WORDING_KINDS and kind is not Kind.FLAG:
            essence[name] = value
    return essence
