"""Saved conversations: one file each, with a line of JSON for each turn."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from assistant import environment
from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Call, Event, Finished, Outcome, Planned, Request, Status, Text
from assistant.plugin import Listing, Markdown, Option, Result, Row, Series, Table, View
from assistant.storage import make_private_dir
from assistant.storage.shapes import fits

FORMAT = 1
DAMAGE = KeyError, TypeError, ValueError, AttributeError, RecursionError
_VIEWS = {view.__name__: view for view in (Listing, Table, Series, Markdown)}


def folder() -> Path:
    return environment.history_dir() / "conversations"


@dataclass(eq=False)
class Turn:
    """A request, and what the loop has told of it so far."""

    request: str  # its id
    text: str
    events: list[Event] = field(default_factory=list)


@dataclass(frozen=True)
class _SavedOutcome(Outcome):
    changed: bool = False  # the changes themselves are kept only in the journal


class _Record(TypedDict):
    request: str
    text: str


class Summary(NamedTuple):
    file: Path
    title: str  # the first request
    turns: int
    used: float  # when it was last written to, as a timestamp


@dataclass
class Conversation:
    file: Path = field(default_factory=lambda: folder() / f"{time.time_ns()}-{os.urandom(3).hex()}.jsonl")
    dialogue: Dialogue = field(default_factory=Dialogue)

    @classmethod
    def open(cls, file: Path) -> "Conversation":
        for record in _records(file, newest_first=True):
            with suppress(*DAMAGE):
                dialogue = Dialogue.from_json(record["dialogue"])
                if fits(dialogue, Dialogue) and _can_go_on(dialogue):
                    return cls(file, dialogue)
        return cls(file)

    @classmethod
    def latest(cls) -> "Conversation":
        files = saved_files()
        return cls.open(files[0]) if files else cls()

    def turns(self) -> Iterator[dict[str, Any]]:
        return _records(self.file)

    def replay(self) -> list[Turn]:
        """The saved turns, with their events as the loop first told them. A damaged turn is left out."""
        turns = []
        for record in self.turns():
            with suppress(*DAMAGE):
                events = [_event_from_json(event) for event in record["events"]]
                if end := record.get("finished"):
                    options = [Option(*option) for option in end["options"]]
                    events.append(Finished(Status(end["status"]), "", (), options, end["model"], end["seconds"]))
                if all(fits(event, Event) for event in events):
                    turns.append(Turn(record["request"], record["text"], events))
        return turns

    def record(self, request: Request, events: list[Event]) -> None:
        turn = {
            "format": FORMAT,
            "request": request.id,
            "text": request.text,
            "events": [_event_json(event) for event in events if isinstance(event, Planned | Outcome | Text)],
            "finished": next((_finished_json(event) for event in events if isinstance(event, Finished)), None),
            "dialogue": self.dialogue.to_json(),
        }
        make_private_dir(self.file.parent)
        with open(self.file, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            # The newline comes first, so that a line that was cut short cannot spoil this one.
            file.write(b"\n" + json.dumps(turn).encode())


def saved_files() -> list[Path]:
    """The one last used comes first."""
    return sorted(folder().glob("*.jsonl"), key=lambda file: (file.stat().st_mtime_ns, file.name), reverse=True)


def summary(file: Path) -> Summary:
    return Summary(file, next(_texts(file), ""), file.read_bytes().count(b"\n"), file.stat().st_mtime)


def past_requests() -> Iterator[str]:
    """What the user has asked in any conversation, the latest first."""
    for file in saved_files():
        yield from _texts(file, newest_first=True)


def view_from_json(data: dict[str, Any]) -> View:
    fields = {name: value for name, value in data.items() if name != "view"}
    if data["view"] == Listing.__name__:
        fields["rows"] = [Row(*row) for row in fields["rows"]]
    view: View = _VIEWS[data["view"]](**fields)
    return view


def _records(file: Path, *, newest_first: bool = False) -> Iterator[dict[str, Any]]:
    lines = file.read_bytes().splitlines() if file.exists() else []
    for line in reversed(lines) if newest_first else lines:
        with suppress(*DAMAGE):
            if fits(record := json.loads(line), _Record):
                yield record


def _texts(file: Path, *, newest_first: bool = False) -> Iterator[str]:
    return (record["text"] for record in _records(file, newest_first=newest_first))


def _can_go_on(dialogue: Dialogue) -> bool:
    dated = not dialogue.at or datetime.fromisoformat(dialogue.at).tzinfo is not None
    return dated and (dialogue.pending is None or bool(dialogue.pending.calls))


def _event_json(event: Planned | Outcome | Text) -> dict[str, Any]:
    if isinstance(event, Text):
        return {"event": "text", "text": event.text}
    if isinstance(event, Planned):
        return {"event": "planned", "raw": event.raw, "scores": event.scores, "seconds": event.seconds}
    views = [{"view": type(view).__name__, **asdict(view)} for view in event.result.views]
    shown = {"status": event.status, "reply": event.result.reply, "views": views, "seconds": event.seconds}
    return {"event": "outcome", **event.to_json(), **shown, "changed": event.changed}


def _finished_json(event: Finished) -> dict[str, Any]:
    return {"status": event.status, "options": event.options, "model": event.model, "seconds": event.seconds}


def _event_from_json(data: dict[str, Any]) -> Event:
    if data["event"] == "text":
        return Text(data["text"])
    if data["event"] == "planned":
        return Planned((), data["raw"], data["scores"], data["seconds"])
    return _SavedOutcome(
        Call(data["tool"], {}),
        Status(data["status"]),
        Result(data["reply"], [view_from_json(view) for view in data["views"]]),
        data["arguments"],
        seconds=data["seconds"],
        changed=data.get("changed", False),
    )
