"""What a conversation remembers between requests."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from typing import Any

from assistant.agent.events import Call, Outcome, Status
from assistant.plugin import Item, Option, Tool
from assistant.text import Language, language_of

IDLE_LIMIT = timedelta(hours=1)


@dataclass(frozen=True)
class Pending:
    """An open question. Its key is a missing argument of the first call, or one that the tool chose."""

    key: str
    prompt: str
    options: Sequence[Option]
    calls: Sequence[Call]  # the one that asked, then those that wait behind it
    fills_argument: bool = False


@dataclass
class Dialogue:
    at: str = ""  # of the last request
    language: Language = "en"
    focus: Item | None = None  # "it"
    shown: Sequence[Item] = ()  # the last list, as it was shown: "the second one"
    last: Call | None = None  # for "and on Friday?"
    pending: Pending | None = None
    memory: list[Any] = field(default_factory=list)  # a planner's own record of earlier turns, as JSON
    own_changes: Sequence[str] = ()  # the last requests here that changed something: "undo" reverses those unasked

    def begin(self, now: datetime, text: str = "") -> None:
        if self.at and abs(now - datetime.fromisoformat(self.at)) > IDLE_LIMIT:
            self.focus, self.shown, self.last, self.pending = None, (), None, None
        self.at, opening = now.isoformat(), text[:500]
        # An answer such as "2" or "Paris" does not change the language.
        if any(map(str.isalpha, opening)) and not (self.pending and len(opening.split()) < 3 and opening.isascii()):
            self.language = language_of(opening)

    def observe(self, tool: Tool, outcome: Outcome) -> None:
        items = outcome.result.items
        if tool.condition:
            return
        if outcome.status is Status.DONE:
            self.last = outcome.call
            self.focus = outcome.result.subject or (items[0] if len(items) == 1 else None)
            if tool.risk == "read":
                self.shown = items
        elif outcome.status is not Status.QUESTION:
            self.focus = None  # else "it" would silently mean something older

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Dialogue":
        if pending := data["pending"]:
            options, calls = [Option(*each) for each in pending["options"]], [Call(**each) for each in pending["calls"]]
            pending = Pending(**pending | {"options": options, "calls": calls})
        parts = {
            "focus": data["focus"] and Item(**data["focus"]),
            "shown": [Item(**item) for item in data["shown"]],
            "last": data["last"] and Call(**data["last"]),
            "pending": pending,
        }
        return cls(**data | parts)
