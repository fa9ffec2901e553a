"""Commits changes, and keeps what is needed to undo them.

An entry is one JSON file, numbered in sequence. It is written before the files that it describes, so after a
crash each of those is wholly old or wholly new, and undo copes with either.
"""

import json
import os
import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from assistant import environment
from assistant.errors import AssistantError, Conflict, NotFound
from assistant.storage.files import Change, apply, locked, read_or_none

FORMAT = 1
_NAME = re.compile(r"\d{9}_\d{4}-\d\d-\d\d\.json")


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
    today = environment.now().date()
    rows = [[str(change.path.absolute()), _encode(change.before), _encode(change.after)] for change in changes]
    record = json.dumps({"format": FORMAT, "request": request, "summary": summary, "changes": rows}).encode()
    with _writing():
        for change in changes:
            if read_or_none(change.path) != change.before:
                raise Conflict(f"{change.path} has just been changed by something else, so I left it alone.")
            # Replacing a file needs only the folder's permission, which would defeat the file's own.
            if change.before is not None and not os.access(change.path, os.W_OK):
                raise AssistantError(f"{change.path} is read-only, so I left it alone.")
        names = _names()
        number = int(names[-1].partition("_")[0]) + 1 if names else 1
        file = folder() / f"{number:09}_{today}.json"
        apply([Change(file, None, _sealed(record))])
        _apply_all(changes, on_rollback=file.unlink)
        oldest_kept = str(today - timedelta(days=min(keep_days, today.toordinal() - 1)))
        for name in names:
            if name.removesuffix(".json").partition("_")[2] < oldest_kept:
                (folder() / name).unlink()


def undo(*, only: str | None = None, skip: bool = False) -> list[str]:
    """Reverse the last request, and return the summaries of what it had done.

    `only` refuses unless that request is the last. `skip` forgets the request and leaves its files as they are.
    """
    with _writing():
        entries = _last_request()
        if only and entries[0].request != only:
            raise Conflict("Something else has been changed since. Undo that first.")
        if not skip:
            _apply_all(_reversal(entries))
        apply([Change(entry.file, b"", None) for entry in entries])
    return [entry.summary for entry in reversed(entries)]


@contextmanager
def _writing() -> Iterator[None]:
    try:
        with locked():
            yield
    except OSError as error:
        raise AssistantError(f"Could not write {error.filename or folder()}: {error.strerror}.") from error


def last_summaries() -> list[str]:
    """What `undo` would reverse."""
    with locked():
        return [entry.summary for entry in reversed(_last_request())]


def last_request_id() -> str | None:
    """The request that `undo` would reverse. It takes no lock, so that it may be asked often."""
    with suppress(FileNotFoundError):
        if (names := _names()) and (entry := _load(folder() / names[-1])):
            return entry.request
    return None


def _reversal(entries: list[Entry]) -> list[Change]:
    """One change for each file, back to how it was before the request."""
    histories: dict[Path, list[Change]] = {}
    for entry in entries:
        for change in entry.changes:
            histories.setdefault(change.path, []).append(change)
    reversal = []
    for path, history in histories.items():
        state = current = read_or_none(path)
        if current == history[-1].before:  # the write never happened, or an undo was cut short
            continue
        for change in history:
            if state not in (change.after, change.before):
                raise Conflict(
                    f"{path} has been edited since, so I will not undo over it. "
                    "`assistant undo --skip` leaves it as it is and moves on to earlier changes."
                )
            state = change.before
        reversal.append(Change(path, current, state))
    return reversal


def _apply_all(changes: Sequence[Change], on_rollback: Callable[[], None] = lambda: None) -> None:
    """After a fault or Ctrl-C the files are put back. If even that fails, the entry stays for `undo` to finish."""
    try:
        apply(changes)
    except BaseException:
        made = [change for change in changes if read_or_none(change.path) == change.after]
        apply([Change(change.path, change.after, change.before) for change in made])
        on_rollback()
        raise


def _names() -> list[str]:
    """The entries' file names, oldest first."""
    return sorted(filter(_NAME.fullmatch, os.listdir(folder()))) if folder().is_dir() else []  # noqa: PTH208


def _last_request() -> list[Entry]:
    """Newest first."""
    files = [folder() / name for name in _names()]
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
        content = file.read_bytes()
        record = json.loads(content)
        # Damage that is still valid JSON would otherwise be "restored" into the user's file.
        if content != _sealed(content[: content.rindex(b', "crc": ')] + b"}"):
            return None
        changes = [Change(Path(path), _decode(before), _decode(after)) for path, before, after in record["changes"]]
        return Entry(file, record["request"], record["summary"], changes)
    except (ValueError, KeyError, TypeError):
        return None


def _sealed(record: bytes) -> bytes:
    """A JSON object, with a checksum of itself added as its last key."""
    return b'%b, "crc": %d}' % (record[:-1], zlib.crc32(record))


def _encode(content: bytes | None) -> str | None:
    return None if content is None else b64encode(content).decode()


def _decode(text: str | None) -> bytes | None:
    return None if text is None else b64decode(text, validate=True)
