"""Saved conversations: one file each, with a line of JSON for each turn."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from assistant import environment
from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Event, Outcome, Planned, Request, Text
from assistant.plugin import Listing, Markdown, Row, Series, Table, View
from assistant.storage import make_private_dir

FORMAT = 1
_VIEWS = {view.__name__: view for view in (Listing, Table, Series, Markdown)}


def folder() -> Path:
    return environment.history_dir() / "conversations"


@dataclass
class Conversation:
    file: Path = field(default_factory=lambda: folder() / f"{time.time_ns()}-{os.urandom(3).hex()}.jsonl")
    dialogue: Dialogue = field(default_factory=Dialogue)

    @classmethod
    def open(cls, file: Path) -> "Conversation":
        for record in _records(file, newest_first=True):
            with suppress(KeyError, TypeError):
                return cls(file, Dialogue.from_json(record["dialogue"]))
        return cls(file)

    @classmethod
    def latest(cls) -> "Conversation":
        files = saved_files()
        return cls.open(files[0]) if files else cls()

    def turns(self) -> Iterator[dict[str, Any]]:
        return _records(self.file)

    def record(self, request: Request, events: list[Event]) -> None:
        turn = {
            "format": FORMAT,
            "request": request.id,
            "text": request.text,
            "events": [_event_json(event) for event in events if isinstance(event, Planned | Outcome | Text)],
            "dialogue": self.dialogue.to_json(),
        }
        make_private_dir(self.file.parent)
        with open(self.file, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            # The newline comes first, so that a line that was cut short cannot spoil this one.
            file.write(b"\n" + json.dumps(turn).encode())


def saved_files() -> list[Path]:
    """The one last used comes first."""
    return sorted(folder().glob("*.jsonl"), key=lambda file: (file.stat().st_mtime_ns, file.name), reverse=True)


def view_from_json(data: dict[str, Any]) -> View:
    fields = {name: value for name, value in data.items() if name != "view"}
    if data["view"] == Listing.__name__:
        fields["rows"] = [Row(*row) for row in fields["rows"]]
    view: View = _VIEWS[data["view"]](**fields)
    return view


def _records(file: Path, *, newest_first: bool = False) -> Iterator[dict[str, Any]]:
    lines = file.read_bytes().splitlines() if file.exists() else []
    for line in reversed(lines) if newest_first else lines:
        with suppress(ValueError):
            yield json.loads(line)


def _event_json(event: Planned | Outcome | Text) -> dict[str, Any]:
    if isinstance(event, Text):
        return {"event": "text", "text": event.text}
    if isinstance(event, Planned):
        return {"event": "planned", "raw": event.raw, "scores": event.scores, "seconds": event.seconds}
    views = [{"view": type(view).__name__, **asdict(view)} for view in event.result.views]
    shown = {"status": event.status, "reply": event.result.reply, "views": views, "seconds": event.seconds}
    return {"event": "outcome", **event.to_json(), **shown}
