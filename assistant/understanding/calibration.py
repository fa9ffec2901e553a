"""How far a model's vote counts, and how sure a reading must be. The self-test sets both."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from assistant.text import Language
from assistant.understanding.learning import ACTS, KEEP

USELESS_BELOW = 0.65  # a coin scores 0.5
LOW_BELOW = 0.85


@dataclass(frozen=True)
class Weights:
    """A class scores `router * its log-probability + model * (the model's log-odds for it + bias)`."""

    router: float = 1.0
    model: float = 0.0
    bias: float = 0.0  # makes up for a model that declines too readily, or too seldom
    arguments: float = 0.0  # the model's weight beside the tagger's, which is 1

    @property
    def margin(self) -> float:
        """The nats by which a tool must beat "none". A vote spreads the scores, and so leaves room for more."""
        return 1 + 1.25 * min(1, self.model / 0.7)

    def combine(self, ranking: Mapping[str, float], votes: Mapping[str, float]) -> dict[str, float]:
        """The probability of each class.

        Votes only move probability among the classes that were voted on, and never away from "keep": a small model
        overlooks a negation more often than the router imagines one.
        """
        names = list(ranking)
        scores = self.router * np.array([ranking[name] for name in names])
        voted = np.array([name in votes for name in names])
        keeping = np.array([name == KEEP for name in names])
        kept = np.exp(scores - np.logaddexp.reduce(scores))[keeping].sum()
        if voted.any():
            share = np.logaddexp.reduce(scores[voted])
            scores[voted] += [
                self.model * (votes[name] + self.bias * (name not in ACTS)) for name in names if name in votes
            ]
            scores[voted] += share - np.logaddexp.reduce(scores[voted])
        chances = np.exp(scores - np.logaddexp.reduce(scores))
        if (left := chances[keeping].sum()) < kept:
            chances = np.where(keeping, kept, chances * (1 - kept) / (1 - left))
        return {names[index]: float(chances[index]) for index in np.argsort(-chances, kind="stable")}


@dataclass(frozen=True)
class Calibration:
    weights: Mapping[Language, Weights]
    sure_above: float  # the confidence from which an addition runs unasked; above 1, none does
    score: float  # how often the model alone prefers the right reading to the likeliest wrong one
    accuracy: float  # the share of examples that router, tagger and model together got wholly right
    examples: int

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Calibration":
        data = data | {"weights": {language: Weights(**each) for language, each in data["weights"].items()}}
        return cls(**data)
