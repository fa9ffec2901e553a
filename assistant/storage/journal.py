"""Commits changes, and keeps what is needed to undo them.

An entry is one JSON file, numbered in sequence. It is written before the files that it describes, so after a
crash each of those is wholly old or wholly new, and undo copes with either.
"""

import json
import os
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import takewhile
from pathlib import Path

from assistant import environment
from assistant.errors import AssistantError, Conflict, NotFound
from assistant.storage.files import Change, locked, read_or_none, write_atomic

FORMAT = 1


@dataclass(frozen=True)
class Entry:
    file: Path
    request: str
    summary: str
    changes: list[Change]


def new_request_id() -> str:
    return os.urandom(6).hex()


def folder() -> Path:
    return environment.history_dir() / "journal"


def commit(changes: Sequence[Change], summary: str, request: str, keep_days: int) -> None:
    """Make all of the changes or none. Entries that share a `request` id are undone together."""
    now = environment.now()
    record = {
        "format": FORMAT,
        "request": request,
        "summary": summary,
        "changes": [[str(change.path), _encode(change.before), _encode(change.after)] for change in changes],
    }
    with locked():
        for change in changes:
            if read_or_none(change.path) != change.before:
                raise Conflict(f"{change.path} has just been changed by something else, so I left it alone.")
        files = _files()
        number = int(files[-1].name.partition("_")[0]) + 1 if files else 1
        file = folder() / f"{number:09}_{now.date()}.json"
        write_atomic(file, json.dumps(record, ensure_ascii=False).encode())
        try:
            _apply_all(changes)
        except OSError:
            file.unlink()
            raise
        oldest_kept = str((now - timedelta(days=keep_days)).date())
        for expired in takewhile(lambda old: old.stem.partition("_")[2] < oldest_kept, files):
            expired.unlink()


def undo(*, only: str | None = None, skip: bool = False) -> list[str]:
    """Reverse the last request, and return the summaries of what it had done.

    `only` refuses unless that request is the last. `skip` forgets the request and leaves its files as they are.
    """
    with locked():
        entries = _last_request()
        if only and entries[0].request != only:
            raise Conflict("Something else has been changed since. Undo that first.")
        if not skip:
            _apply_all(_reversal(entries))
        for entry in entries:
            entry.file.unlink()
    return [entry.summary for entry in reversed(entries)]


def _reversal(entries: list[Entry]) -> list[Change]:
    """One change for each file, back to how it was before the request."""
    states: dict[Path, list[bytes | None]] = {}
    for entry in reversed(entries):
        for change in entry.changes:
            states.setdefault(change.path, [change.before]).append(change.after)
    reversal = []
    for path, known in states.items():
        current = read_or_none(path)
        if current not in known:
            raise Conflict(
                f"{path} has been edited since, so I will not undo over it. "
                "`assistant undo --skip` leaves it as it is and moves on to earlier changes."
            )
        reversal.append(Change(path, current, known[0]))
    return reversal


def _apply_all(changes: Sequence[Change]) -> None:
    for done, change in enumerate(changes):
        try:
            change.apply()
        except OSError:
            for applied in reversed(changes[:done]):
                applied.reversed().apply()
            raise


def _files() -> list[Path]:
    return sorted(folder().glob("[0-9]*_*.json"), key=lambda file: file.name)


def _last_request() -> list[Entry]:
    """Newest first."""
    files = _files()
    if not files:
        raise NotFound("There is nothing to undo.")
    last = _load(files[-1])
    if last is None:
        aside = files[-1].replace(files[-1].with_suffix(".damaged"))
        raise AssistantError(f"The record of the last change is damaged, so it cannot be undone. It is now {aside}.")
    entries = [last]
    for file in reversed(files[:-1]):
        if (entry := _load(file)) is None or entry.request != last.request:
            break
        entries.append(entry)
    return entries


def _load(file: Path) -> Entry | None:
    try:
        record = json.loads(file.read_bytes())
        changes = [Change(Path(path), _decode(before), _decode(after)) for path, before, after in record["changes"]]
        return Entry(file, record["request"], record["summary"], changes)
    except (ValueError, KeyError, TypeError):
        return None


def _encode(content: bytes | None) -> str | None:
    return None if content is None else b64encode(content).decode()


def _decode(text: str | None) -> bytes | None:
    return None if text is None else b64decode(text, validate=True)
