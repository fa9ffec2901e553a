"""What the loop is asked, and what it tells. The chat, `ask`, `--json` and the log only display these."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from threading import Event as Flag
from typing import Any, Literal

from assistant.errors import Exit
from assistant.plugin import Option, Preview, Question, Result, Risk
from assistant.reading.plan import Step
from assistant.storage.journal import new_request_id

Fault = Literal["", "arguments", "timeout", "uncertain", "breaker", "error"]


class Status(StrEnum):
    DONE = auto()
    PLANNED = auto()
    QUESTION = auto()
    NEEDS_CONFIRMATION = auto()
    DECLINED = auto()
    NOT_FOUND = auto()
    UNSUPPORTED = auto()
    FAILED = auto()

    @property
    def exit_code(self) -> Exit:
        if self in {Status.DONE, Status.PLANNED}:
            return Exit.DONE
        return Exit.FAILED if self is Status.FAILED else Exit.NOTHING_DONE


class Consent(Enum):
    YES = auto()
    ALWAYS = auto()  # yes, and save "allow" for this tool
    NO = auto()
    UNANSWERED = auto()  # there is nobody to ask


@dataclass(frozen=True)
class Confirmation:
    prompt: str
    previews: Sequence[Preview]
    tool: str = ""
    risk: Risk | None = None
    personal: bool = False  # only a person may approve it: not `--yes`, and not for always
    once: bool = False  # "Always allow" would not have covered it, so it is not offered
    call: "Call | None" = None  # whoever is asked may answer with another call, to be made in its place

    @property
    def may_be_always(self) -> bool:
        return self.risk == "change" and not (self.personal or self.once)


@dataclass(frozen=True)
class Request:
    text: str
    confirm: Callable[[Confirmation], "Consent | Call"] = lambda _: Consent.UNANSWERED
    dry_run: bool = False
    tool: str = "auto"  # or "required", "none", or a tool's name
    cancelled: Flag = field(default_factory=Flag)  # set it from any thread; nothing more is then changed
    id: str = field(default_factory=new_request_id)  # also the journal's name for its changes
    call: "Call | None" = None  # made as it stands, and the text is not read
    is_draft: bool = False  # it is still being typed, so it is only read: the model writes nothing


@dataclass(frozen=True)
class Call:
    tool: str
    said: Mapping[str, Any]  # the arguments in the user's words, before times and references are resolved
    sure: bool = False  # the planner trusts this reading enough for an addition to run unasked
    text: str = ""  # the clause that it came from, which may point at an item
    rivals: Sequence[str] = ()  # other tools that the clause might have meant
    answers: Mapping[str, str] = field(default_factory=dict)  # to the questions that the tool has asked
    must_ask: bool = False  # any change asks first, whatever the settings allow
    id: str = field(default_factory=new_request_id)
    caveat: str = ""  # a sentence on what is doubtful in the reading; the call asks, and shows it first
    # What it leans on: an item (anchor, from_it, from_end, those, place), other requests (beside), a condition (if).
    points: Mapping[str, Any] = field(default_factory=dict)
    is_corrected: bool = False  # the user made it out, in a form


@dataclass(frozen=True)
class Planned:
    """The planner's next calls."""

    calls: Sequence[Call]
    raw: str = ""  # as the model wrote them; empty for the reader, which writes nothing
    scores: Mapping[str, float] = field(default_factory=dict)  # the likeliest classes
    seconds: float = 0.0
    tokens: int = 0  # that the model wrote for this move; they count against the request's budget
    steps: Sequence[Step] = ()  # how the reader took the message


@dataclass(frozen=True)
class Outcome:
    """What became of one call."""

    call: Call
    status: Status
    result: Result
    arguments: Mapping[str, Any] = field(default_factory=dict)  # resolved, as JSON
    missing: Sequence[str] = ()
    asks: bool = False
    question: Question | None = None
    seconds: float = 0.0
    decision: str = ""  # of the permission table, with the user's answers
    fault: Fault = ""  # why it failed

    @property
    def changed(self) -> bool:
        """Whether there is something to undo."""
        undoes = self.result.reverses and self.result.reverses.state != "done"
        return self.status is Status.DONE and bool(self.result.changes) and not undoes

    def to_json(self) -> dict[str, Any]:
        return {"tool": self.call.tool, "arguments": self.arguments, "missing": self.missing, "asks": self.asks}


@dataclass(frozen=True)
class Text:
    """The next piece of what the assistant says in its own words."""

    text: str
    tokens: int = 0  # as for Planned


@dataclass(frozen=True)
class Note:
    """A warning beside the answer."""

    text: str


@dataclass(frozen=True)
class Finished:
    """Always the last event. The reply holds every Text and every outcome's text, in order."""

    status: Status
    reply: str
    outcomes: Sequence[Outcome]
    options: Sequence[Option]  # of an open question; send one's number, from 1, as the next request
    model: str
    seconds: float

    def to_json(self) -> dict[str, Any]:
        calls = [outcome.to_json() for outcome in self.outcomes]
        return {"status": self.status, "reply": self.reply, "model": self.model, "calls": calls}


Event = Planned | Outcome | Text | Note | Finished
