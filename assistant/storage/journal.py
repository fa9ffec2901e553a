"""Commits changes, and keeps what is needed to undo them.

An entry is one JSON file, numbered in sequence. It is written before the files that it describes, and is flagged as
unfinished until they all are. So after a crash each of those is wholly old or wholly new, and undo copes with either.
An undo or redo is an entry too: it holds no content, only a mark that names the changes which it turned.
"""

import json
import os
import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any, Literal, NamedTuple

from assistant import environment
from assistant.errors import AssistantError, Conflict
from assistant.storage.files import Change, apply, locked, make_private_dir, read_or_none

FORMAT = 2
_NAME = re.compile(r"\d{9}_\d{4}-\d\d-\d\d\.json")

State = Literal["done", "undone", "skipped"]


class Mark(NamedTuple):
    """What earlier changes have become."""

    state: State
    changes: Sequence[tuple[int, int]]  # each as its entry's number, and its place in that entry


@dataclass(frozen=True)
class Entry:
    number: int
    request: str
    summary: str
    changes: list[Change]
    count: int = 1  # of the items that the changes touch
    mark: Mark | None = None

    @property
    def finished(self) -> bool:
        """False when a crash cut short the writing of its files, or their undoing."""
        return not _flag(self.number).exists()


def new_request_id() -> str:
    return os.urandom(6).hex()


def folder() -> Path:
    return environment.history_dir() / "journal"


def commit(
    changes: Sequence[Change],
    summary: str,
    request: str,
    keep_days: int | None,
    *,
    count: int = 1,
    mark: Mark | None = None,
) -> None:
    """Make all of the changes or none. Entries that share a `request` id are undone together."""
    with _writing():
        for change in changes:
            _check(change)
        earlier, today = files(), environment.now().date()
        number = max(earlier, default=0) + 1
        file = folder() / f"{number:09}_{today}.json"
        rows = [] if mark else [_row(change) for change in changes]
        record = {"format": FORMAT, "request": request, "summary": summary, "count": count, "mark": mark}
        entry = Change(file, None, _sealed(json.dumps(record | {"changes": rows}).encode()))
        # Whichever way a crash falls, the changes then count as done, so that `undo` puts every file back.
        order = [changes, [entry]] if mark and mark.state != "done" else [[entry], changes]
        with _unfinished({each for each, _ in mark.changes} if mark else {number}) as unflag:
            _apply_all(order, on_rollback=unflag)
        if keep_days is not None:
            _expire(earlier, str(today - timedelta(days=min(keep_days, today.toordinal() - 1))))


def files() -> dict[int, Path]:
    """The entries' files by number, oldest first."""
    place = folder()
    names = sorted(filter(_NAME.fullmatch, os.listdir(place))) if place.is_dir() else []  # noqa: PTH208
    return {int(name[:9]): place / name for name in names}


def load(file: Path) -> Entry | None:
    """None when it is damaged or gone."""
    try:
        content = file.read_bytes()
        record = json.loads(content)
        # Damage that is still valid JSON would otherwise be "restored" into the user's file.
        if content != _sealed(content[: content.rindex(b', "crc": ')] + b"}"):
            return None
        changes = [Change(Path(path), _decode(old), _decode(new), *rest) for path, old, new, *rest in record["changes"]]
        mark = record.get("mark") and Mark(record["mark"][0], [tuple(each) for each in record["mark"][1]])
        return Entry(int(file.name[:9]), record["request"], record["summary"], changes, record.get("count", 1), mark)
    except (ValueError, KeyError, TypeError, FileNotFoundError):
        return None


def _check(change: Change) -> None:
    if change.before is None and change.path.is_symlink() and not change.path.exists():
        raise AssistantError(f"{change.path} is a link that leads nowhere, so I did not write through it.")
    if read_or_none(change.path) != change.before:
        raise Conflict(f"{change.path} has just been changed by something else, so I left it alone.")
    # Replacing a file needs only the folder's permission, which would defeat the file's own.
    if change.before is not None and not os.access(change.path, os.W_OK):
        raise AssistantError(f"{change.path} is read-only, so I left it alone.")


def _row(change: Change) -> list[Any]:
    path, mode, link = change.path, None, None
    if change.before is not None and change.after is None:
        mode, link = path.stat().st_mode, str(path.readlink()) if path.is_symlink() else None
    return [str(path.absolute()), _encode(change.before), _encode(change.after), mode, link]


@contextmanager
def _writing() -> Iterator[None]:
    try:
        with locked():
            yield
    except OSError as error:
        raise AssistantError(f"Could not write {error.filename or folder()}: {error.strerror}.") from error


@contextmanager
def _unfinished(numbers: set[int]) -> Iterator[Callable[[], None]]:
    """Flag these entries until the work succeeds. It yields a way to take back the flags that it set."""
    new = [flag for flag in map(_flag, numbers) if not flag.exists()]

    def unflag(flags: Sequence[Path] = new) -> None:
        for flag in flags:
            flag.unlink(missing_ok=True)

    make_private_dir(folder())
    for flag in new:
        flag.touch(mode=0o600)
    yield unflag
    unflag([*map(_flag, numbers)])


def _flag(number: int) -> Path:
    return folder() / f"{number:09}.unfinished"


def _apply_all(batches: Sequence[Sequence[Change]], on_rollback: Callable[[], None]) -> None:
    """After a fault or Ctrl-C the files are put back. If even that fails, the entry stays for `undo` to finish."""
    try:
        for batch in batches:
            apply(batch)
    except BaseException:
        for batch in reversed(batches):
            apply([change.inverse() for change in batch if read_or_none(change.path) == change.after])
        on_rollback()
        raise


def _expire(entries: Mapping[int, Path], oldest_kept: str) -> None:
    for number, file in entries.items():
        if file.stem.partition("_")[2] >= oldest_kept:
            break  # a later entry with an earlier date may hold a mark on this one
        with suppress(FileNotFoundError):
            file.unlink()
            _flag(number).unlink()


def _sealed(record: bytes) -> bytes:
    """A JSON object, with a checksum of itself added as its last key."""
    return b'%b, "crc": %d}' % (record[:-1], zlib.crc32(record))


def _encode(content: bytes | None) -> str | None:
    return None if content is None else b64encode(content).decode()


def _decode(text: str | None) -> bytes | None:
    return None if text is None else b64decode(text, validate=True)
