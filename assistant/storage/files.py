"""Atomic, private writes, and the lock that processes share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from assistant import environment
from assistant.errors import AssistantError

LOCK_WAIT_SECONDS = 30


@dataclass(frozen=True)
class Change:
    """A file's content as it was read, and as it should become. None means no file."""

    path: Path
    before: bytes | None
    after: bytes | None

    def reversed(self) -> "Change":
        return Change(self.path, self.after, self.before)

    def apply(self) -> None:
        if self.after is None:
            self.path.unlink(missing_ok=True)
        else:
            write_atomic(self.path, self.after)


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
    path = path.resolve()
    make_private_dir(path.parent)
    # Other vdir programs read every name that ends in .ics, hidden or not.
    temporary = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            temporary.chmod(path.stat().st_mode)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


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
