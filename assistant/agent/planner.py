"""What the loop needs of a planner."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Protocol

from assistant.agent.dialogue import Dialogue, Pending
from assistant.agent.events import Outcome, Planned, Request, Status, Text
from assistant.plugin import Context


@dataclass(frozen=True)
class Stop:
    """End the request with these words, and perhaps wait for an answer."""

    status: Status
    reply: str
    pending: Pending | None = None


# A planner is sent the outcomes of each `Planned` that it yields, and nothing for the others.
Plan = Generator[Planned | Text | Stop, Sequence[Outcome], None]


class Planner(Protocol):
    def plan(self, request: Request, dialogue: Dialogue, pending: Pending | None, ctx: Context) -> Plan:
        """`pending` is the question that was open."""
