"""The local record of how each request was handled: a line of JSON each, in two files that take turns."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypedDict

from assistant import environment
from assistant.agent.events import Event, Finished, Note, Outcome, Planned, Request, Status, Text
from assistant.errors import AssistantError
from assistant.settings import Settings
from assistant.storage import locked, make_private_dir, read_or_none
from assistant.storage.shapes import fits

Record = dict[str, Any]

LONGEST_TEXT = 2000  # characters kept of any one text
HIDDEN = "[hidden]"
SHORTEST_SECRET = 4  # hiding every "1" would hide nothing but the meaning
_NAMES = r"pass(?:word|wd|code|phrase)|secret|token|api[ _-]?key|pin|密码|口令|密钥|验证码"
_SECRET_NAME = re.compile(rf"(?:^|_)(?:{_NAMES}|key)$", re.IGNORECASE)
_SECRET_VALUE = re.compile(
    rf"(?<![a-z])(?:{_NAMES})(?: (?:for|to|of)(?: \S+){{1,4}}?)?(?: is\b:?| ?[:=：是为]) *([^\s&，。]+)"
    r"|://[^/\s:@]+:([^/\s@]+)@",
    re.IGNORECASE,
)


class _Parsed(TypedDict):
    tool: str
    said: dict[str, Any]
    sure: bool


class _Plan(TypedDict):
    step: Literal["plan"]
    scores: list[tuple[str, float]]
    raw: str
    calls: list[_Parsed]
    seconds: float


class _Call(TypedDict):
    step: Literal["call"]
    tool: str
    arguments: dict[str, Any]
    missing: list[str]
    decision: str
    status: str
    fault: str
    reply: str
    changed: list[str]
    seconds: float


class _Note(TypedDict):
    step: Literal["note"]
    text: str


class _Record(TypedDict):
    """A line of any other shape is passed over."""

    id: str
    at: str
    model: str
    text: str
    steps: list[_Plan | _Call | _Note]
    reply: str
    status: str
    dry_run: bool
    seconds: float


class Figures(NamedTuple):
    tool: str
    calls: int
    success_rate: float
    argument_errors: int
    median_seconds: float
    slowest_seconds: float


def files() -> list[Path]:
    """The older, then the one being written."""
    return [environment.history_dir() / "log" / name for name in ("older.jsonl", "log.jsonl")]


def recorded(events: Iterator[Event], request: Request, settings: Settings) -> Iterator[Event]:
    """Pass a request's events on, and log them at its end."""
    steps, words = [], []
    for event in events:
        if isinstance(event, Planned | Outcome | Note):
            steps.append(_step(event))
        elif isinstance(event, Text):
            words.append(event.text)
        elif isinstance(event, Finished) and settings["log.enabled"]:
            try:
                record = _record(request, steps, "".join(words).strip(), event, settings)
                _append(record, settings["log.max_mb"] * 1_000_000)
            except (AssistantError, OSError) as error:
                yield Note(f"The request was not logged: {error}")
        yield event


def records() -> Iterator[Record]:
    """Newest first."""
    for file in reversed(files()):
        for line in reversed((read_or_none(file) or b"").splitlines()):
            with suppress(ValueError, RecursionError):  # cut short by a crash or a full disk
                if fits(record := json.loads(line), _Record):
                    yield record


def statistics() -> list[Figures]:
    """For each tool, of the calls that were done or failed: a question or a "no" says nothing about the tool."""
    from statistics import median

    calls: dict[str, list[Record]] = {}
    for record in records():
        for step in record["steps"]:
            if step["step"] == "call" and step["status"] in {Status.DONE, Status.FAILED}:
                calls.setdefault(step["tool"], []).append(step)
    return [
        Figures(
            tool,
            len(steps),
            sum(step["status"] == Status.DONE for step in steps) / len(steps),
            sum(step["fault"] == "arguments" for step in steps),
            median(step["seconds"] for step in steps),
            max(step["seconds"] for step in steps),
        )
        for tool, steps in sorted(calls.items())
    ]


def clear() -> None:
    with locked("log"):
        for file in files():
            file.unlink(missing_ok=True)


def _step(event: Planned | Outcome | Note) -> Record:
    if isinstance(event, Note):
        return {"step": "note", "text": event.text}
    if isinstance(event, Planned):
        calls = [{"tool": call.tool, "said": call.said, "sure": call.sure} for call in event.calls]
        scores = list(event.scores.items())  # as pairs, or the score of a tool called get_token would be hidden
        return {"step": "plan", "scores": scores, "raw": event.raw, "calls": calls, "seconds": event.seconds}
    # Views are left out: they hold what was read from the user's files.
    return {
        "step": "call",
        **event.to_json(),
        "decision": event.decision,
        "status": event.status,
        "fault": event.fault,
        "reply": event.result.reply,
        "changed": [str(change.path) for change in event.result.changes[:20]],
        "seconds": event.seconds,
    }


def _record(request: Request, steps: Sequence[Record], words: str, end: Finished, settings: Settings) -> Any:
    """`words` is what the assistant said beside the tools' replies."""
    content = {"text": request.text, "steps": steps, "reply": words}
    secrets = {*_secrets(content), *_secrets(settings.tables), *_secrets(os.environ)}
    head = {"id": request.id, "at": environment.now().isoformat(timespec="seconds"), "model": end.model}
    tail = {"status": end.status, "dry_run": request.dry_run, "seconds": end.seconds}
    return head | _cleaned(content, sorted(secrets, key=len, reverse=True)) | tail


def _secrets(value: Any, name: str = "") -> Iterator[str]:
    """Values under a name such as `api_key`, and those that a text introduces with such a word."""
    if isinstance(value, Mapping):
        for key, each in value.items():
            yield from _secrets(each, key)
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _secrets(each, name)
    elif isinstance(value, str):
        found = [(said or in_url).rstrip(".,;!?\"')”") for said, in_url in _SECRET_VALUE.findall(value)]
        named = [value] if _SECRET_NAME.search(name) else []
        yield from (secret for secret in found + named if len(secret) >= SHORTEST_SECRET)


def _cleaned(value: Any, secrets: Sequence[str]) -> Any:
    if isinstance(value, Mapping):
        return {key: HIDDEN if _SECRET_NAME.search(key) else _cleaned(each, secrets) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_cleaned(each, secrets) for each in value]
    if not isinstance(value, str):
        return value
    for secret in secrets:
        value = value.replace(secret, HIDDEN)
    return value if len(value) <= LONGEST_TEXT else f"{value[:LONGEST_TEXT]}…"


def _append(record: Record, most_bytes: float) -> None:
    # The newline comes first, so that a line that was cut short cannot spoil this one.
    line = b"\n" + json.dumps(record, ensure_ascii=False, default=str).encode(errors="replace")
    older, current = files()
    make_private_dir(current.parent)
    with suppress(FileNotFoundError):
        if current.stat().st_size + len(line) > most_bytes / 2:
            with locked("log"):  # taken only here, since loading the lock's library costs every request
                if current.stat().st_size + len(line) > most_bytes / 2:
                    current.replace(older)
    with open(current, "ab", buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(line)
