"""What the reader is given beside a message, and what it makes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Step:
    """One request of a message."""

    intent: str  # a tool or an act
    text: str
    values: Mapping[str, Any] = field(default_factory=dict)  # by slot or option; words are as the user typed them
    unplaced: Sequence[str] = ()  # words that bear on it, and that no argument holds
    chances: Mapping[str, float] = field(default_factory=dict)  # of the likeliest intents, best first
    place: int | str | None = None  # "the second one" is 1, "the last" -1; or "other", or "it"
    spans: Mapping[str, Sequence[tuple[int, int]]] = field(default_factory=dict)  # each slot's ranges of characters


@dataclass(frozen=True)
class Plan:
    steps: Sequence[Step]
    confidence: float  # calibrated: the chance that every step is wholly right
