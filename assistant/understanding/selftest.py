"""Runs held-out examples through a model, to learn how far it can be trusted."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import log
from typing import get_args

import numpy as np

from assistant.plugin import Tool
from assistant.plugin.examples import Example
from assistant.plugin.matching import terms
from assistant.plugin.parameters import Kind
from assistant.reporting import Reporter
from assistant.text import Language
from assistant.understanding.calibration import USELESS_BELOW, Calibration, Weights
from assistant.understanding.learning import ACTS
from assistant.understanding.proposals import Proposal
from assistant.understanding.reader import Proposer, choose, with_margin
from assistant.understanding.sentence import Sentence
from assistant.understanding.values import arguments_of, marked_spans
from assistant.understanding.voter import Voter

QUICK = 72  # examples, when a model is first used
PROBE = Weights(router=0.5, model=1.0, arguments=1.0)
MODEL_WEIGHTS = (0.0, 0.1, 0.2, 0.35, 0.5, 0.7, 1.0)
ROUTER_WEIGHTS = (0.5, 0.65, 0.8, 1.0)
THRESHOLDS = (0.7, 0.8, 0.9, 0.95, 0.99)  # none lower: people's requests are harder than the examples
TOLERATED = 0.03  # the share of sure readings that may have the wrong tool
NEVER_SURE = 2.0


@dataclass(frozen=True)
class Trial:
    sentence: Sentence
    wanted: str
    ranking: Mapping[str, float]
    votes: Mapping[str, float]
    duel: float  # 1 when the model alone prefers the wanted class to the likeliest wrong one, 0.5 when torn
    proposals: Sequence[Proposal] = ()
    call_votes: Sequence[float] = ()
    right: Sequence[bool] = ()  # for each proposal


def held_out(proposer: Proposer, count: int) -> list[tuple[str, Example]]:
    """The same sample every time, each with its class."""
    examples = [(name, example) for name, each in proposer.sets.items() for example in each.held_out]
    return random.Random(0).sample(examples, min(count, len(examples)))


def self_test(proposer: Proposer, voter: Voter, reporter: Reporter, count: int = QUICK) -> Calibration:
    examples = held_out(proposer, count)
    trials = []
    for done, (name, example) in enumerate(examples, 1):
        trials.append(_try(name, example, proposer, voter))
        reporter.progress("Testing the model", done, len(examples))
    score = float(np.mean([trial.duel for trial in trials]))
    weights = {
        language: _fit([trial for trial in trials if trial.sentence.language == language])
        for language in get_args(Language)
    }
    if score < USELESS_BELOW:  # any weight that fits would be luck
        weights = {language: replace(each, model=0.0, bias=0.0) for language, each in weights.items()}
    graded = [_grade(trial, weights[trial.sentence.language], proposer.tools) for trial in trials]
    confidences, tool_right, wholly_right = (np.array(column) for column in zip(*graded, strict=True))
    safe = (
        limit
        for limit in THRESHOLDS
        if (~tool_right[confidences >= limit]).sum() <= TOLERATED * (confidences >= limit).sum()
    )
    sure_above = next(safe, NEVER_SURE) if score >= USELESS_BELOW else NEVER_SURE
    return Calibration(weights, sure_above, round(score, 3), round(float(wholly_right.mean()), 3), len(trials))


def same_arguments(tool: Tool, wanted: Mapping[str, object], got: Mapping[str, object]) -> bool:
    """Apart from case, punctuation and articles. A flag that is not set equals one that is absent."""

    def essence(arguments: Mapping[str, object]) -> dict[str, list[str]]:
        kept = {
            name: value for name, value in arguments.items() if value or tool.parameters[name].kind is not Kind.FLAG
        }
        return {
            name: [word for word in terms(str(value)) if word not in {"a", "an", "the", "my"}]
            for name, value in kept.items()
        }

    return essence(wanted) == essence(got)


def _try(name: str, example: Example, proposer: Proposer, voter: Voter) -> Trial:
    sentence = Sentence(example.text)
    ranking = proposer.router.rank(sentence)
    votes = voter.on_tools(sentence, ranking, PROBE)
    wrong = next(other for other in ranking if other != name and not {other, name} <= ACTS.keys())
    known = dict.fromkeys(ACTS, 0.0) | votes
    ours, theirs = (known[each] if each in known else voter.accepts(sentence, each) for each in (name, wrong))
    trial = Trial(sentence, name, ranking, votes, (1 + float(np.sign(ours - theirs))) / 2)
    if name in ACTS:
        return trial
    tool, proposals = proposer.tools[name], proposer.proposals(name, sentence)
    wanted = arguments_of(tool, sentence, marked_spans(tool, example, sentence))
    right = [same_arguments(tool, wanted, proposal.arguments) for proposal in proposals]
    return replace(
        trial, proposals=proposals, call_votes=voter.on_calls(sentence, name, proposals, PROBE.arguments), right=right
    )


def _fit(trials: Sequence[Trial]) -> Weights:
    """The weights under which the right answers are likeliest. Each has to earn its distance from the default."""
    odds = [vote for trial in trials for name, vote in trial.votes.items() if name not in ACTS]
    biases = {0.0, -float(np.median(odds))} if odds else {0.0}

    def tool_loss(weights: Weights) -> float:
        chances = (_chance(weights.combine(trial.ranking, trial.votes), trial.wanted) for trial in trials)
        return _loss(chances) + weights.model + 2 * (1 - weights.router) + bool(weights.bias)

    def argument_loss(weight: float) -> float:
        usable = [trial for trial in trials if any(trial.right)]
        shares = (
            np.array([proposal.probability for proposal in trial.proposals])
            * np.exp(weight * np.array(trial.call_votes))
            for trial in usable
        )
        return _loss(each[trial.right].sum() / each.sum() for trial, each in zip(usable, shares, strict=True)) + weight

    best = min((Weights(*each) for each in product(ROUTER_WEIGHTS, MODEL_WEIGHTS, sorted(biases))), key=tool_loss)
    return replace(best, arguments=min(MODEL_WEIGHTS, key=argument_loss))


def _chance(chances: Mapping[str, float], wanted: str) -> float:
    return sum(chances[act] for act in ACTS) if wanted in ACTS else chances[wanted]


def _loss(chances: Iterable[float]) -> float:
    return -sum(log(chance + 0.001) for chance in chances)


def _grade(trial: Trial, weights: Weights, tools: Mapping[str, Tool]) -> tuple[float, bool, bool]:
    """The confidence, whether the class is right, and whether the arguments are too."""
    chances = weights.combine(with_margin(trial.ranking, weights, tools), trial.votes)
    name = next(iter(chances))
    if name in ACTS:
        return 0.0, trial.wanted in ACTS, trial.wanted in ACTS
    if name != trial.wanted:
        return chances[name], False, False
    votes = weights.arguments * np.array(trial.call_votes)
    reading = choose(tools[name], trial.sentence, chances, trial.proposals, votes)
    right = any(
        good and each.arguments == reading.arguments for good, each in zip(trial.right, trial.proposals, strict=True)
    )
    return reading.confidence, True, right
