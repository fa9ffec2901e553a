"""Whether anything is running that would show a notice when it falls due."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from assistant import environment
from assistant.errors import AssistantError
from assistant.storage import make_private_dir

if TYPE_CHECKING:
    from filelock import BaseFileLock

Listener = Literal["service", "chat"]

PROBE_SECONDS = 1  # whoever asks `is_listening` holds the lock for a moment


def is_listening(listener: Listener) -> bool:
    """True while the service, or some chat, is running. The system frees a lock whose process has died."""
    for path in _folder().glob(f"{listener}*.lock"):
        try:
            with _lock(path, 0):
                pass
        except TimeoutError:
            return True
    return False


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """There may be many chats, but only one service."""
    make_private_dir(_folder())
    path = _folder() / ("service.lock" if listener == "service" else f"chat-{os.urandom(4).hex()}.lock")
    lock = _lock(path, PROBE_SECONDS)
    try:
        lock.acquire()
    except TimeoutError as error:
        raise AssistantError("The service is already running.") from error
    try:
        yield
    finally:
        lock.release()
        if listener == "chat":
            with suppress(OSError):
                path.unlink()


def _folder() -> Path:
    return environment.state_dir() / "listeners"


def _lock(path: Path, timeout: float) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(path, timeout=timeout, mode=0o600, thread_local=False)
