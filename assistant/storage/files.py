"""Atomic, private writes, and the lock that processes share."""

import os
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from assistant import environment
from assistant.errors import AssistantError

LOCK_WAIT_SECONDS = 30
_TEMPORARY = re.compile(r"\.(?:assistant-[0-9a-f]{8}|[0-9a-f]{16})\.tmp")


@dataclass(frozen=True)
class Change:
    """A file's content as it was read, and as it should become. None means no file."""

    path: Path
    before: bytes | None
    after: bytes | None
    mode: int | None = None  # for a file that comes back: its permissions,
    link: str | None = None  # and where it pointed, if it was a link

    def inverse(self) -> "Change":
        return replace(self, before=self.after, after=self.before)


def read_or_none(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def make_private_dir(folder: Path) -> None:
    """Like `mkdir -p`, but every level that it makes is 0700."""
    if not folder.is_dir():
        make_private_dir(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


def write_atomic(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Replace a file in one step. A new one is 0600; an old one keeps its mode, and a link stays a link.

    A cache need not be `durable`, which saves waiting for the disk.
    """
    _replace(path, content, f".{os.urandom(8).hex()}.tmp", durable)
    if durable:
        _sync(path.parent)


def apply(changes: Sequence[Change]) -> None:
    """Write the changes, with the lock held. Deletions go last, so that a crash never loses a file being moved."""
    temporary_name = _locked_temporary_name()
    for change in sorted(changes, key=lambda change: change.after is None):
        if change.after is None:
            change.path.unlink(missing_ok=True)
        elif change.before is None and change.link and (change.path.parent / change.link).is_file():
            change.path.symlink_to(change.link)
        else:
            _replace(change.path, change.after, temporary_name, durable=True, mode=change.mode)
    for folder in {change.path.parent for change in changes}:
        (folder / temporary_name).unlink(missing_ok=True)
        _sync(folder)


def remove_leftovers(own: Iterable[Path], written_to: Iterable[Path]) -> None:
    """With the lock held, delete the copies that killed writers left: anywhere under our own folders, and in others."""
    left = [folder / _locked_temporary_name() for folder in written_to]
    left += [file for folder in own for file in folder.rglob(".*.tmp") if _TEMPORARY.fullmatch(file.name)]
    for file in left:
        with suppress(FileNotFoundError, NotADirectoryError):
            file.unlink()


def _locked_temporary_name() -> str:
    """The lock lets every write use one name, so what a killed process left is cleared by the next in that folder.

    It differs between homes, which may share a folder but not a lock.
    """
    return f".assistant-{zlib.crc32(bytes(environment.state_dir())):08x}.tmp"


def _replace(path: Path, content: bytes, temporary_name: str, durable: bool, mode: int | None = None) -> None:
    """The temporary name must not end in .ics: other vdir programs read every such file, hidden or not."""
    target = path.resolve()
    temporary = target.with_name(temporary_name)
    try:
        make_private_dir(target.parent)
        temporary.unlink(missing_ok=True)
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        with suppress(OSError):  # a disk without modes
            temporary.chmod(target.stat().st_mode if target.exists() else mode or 0o600)
        temporary.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _sync(folder: Path) -> None:
    """Make the folder's renames outlast a power cut, on systems that can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def locked(name: str = "write") -> Iterator[None]:
    """Exclude other processes and threads that take the lock of this name. Not re-entrant."""
    from filelock import FileLock, Timeout

    folder = environment.state_dir()
    make_private_dir(folder)
    try:
        with FileLock(folder / f"{name}.lock", timeout=LOCK_WAIT_SECONDS, mode=0o600):
            yield
    except Timeout as error:
        raise AssistantError("Another assistant process is still writing. Try again in a moment.") from error
