"""What has rung and what is waiting to be shown, shared by every process.

A notice is posted once. It then waits until some process has taken it and shown it; one that is taken by a process
which dies is offered again when the lease runs out. Times here are the real clock's, whatever ASSISTANT_NOW says.
"""

import hashlib
import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from assistant import environment
from assistant.storage import cache, locked, write_atomic

LEASE_SECONDS = 60
KEEP_SECONDS = 90 * 86400  # a job must have stopped yielding a key by then


@dataclass(frozen=True)
class Ring:
    """A notice as plain data, which can wait on disk or pass between processes."""

    key: str
    title: str
    body: str
    due: str  # ISO
    job: str
    actions: Sequence[str]  # the labels of its buttons


def post(rings: Sequence[Ring]) -> None:
    """Put those that have never been posted in the queue."""
    if not _new(rings):
        return
    with locked("ledger"):
        now, new = time.time(), _new(rings)
        waiting = {ring.key: {"ring": asdict(ring), "posted": now, "taken": 0} for ring in new}
        _save(_waiting_file(), waiting | _load(_waiting_file()))
        kept = {digest: posted for digest, posted in _load(_posted_file()).items() if now - posted < KEEP_SECONDS}
        _save(_posted_file(), kept | {_digest(ring): now for ring in new})


def anything_waiting() -> bool:
    return _waiting_file().exists()


def take(older_than: float = 0) -> list[Ring]:
    """Lease what has waited for so many seconds, in time order. Follow with `shown` or `give_back`."""
    with locked("ledger"):
        now, waiting = time.time(), _load(_waiting_file())
        free = [
            entry
            for entry in waiting.values()
            if abs(now - entry["taken"]) > LEASE_SECONDS and abs(now - entry["posted"]) >= older_than
        ]
        for entry in free:
            entry["taken"] = now
        if free or not waiting:
            _save(_waiting_file(), waiting)
    return sorted((Ring(**entry["ring"]) for entry in free), key=lambda ring: ring.due)


def shown(rings: Iterable[Ring]) -> None:
    if keys := {ring.key for ring in rings}:
        with locked("ledger"):
            _save(_waiting_file(), {key: entry for key, entry in _load(_waiting_file()).items() if key not in keys})


def give_back(rings: Iterable[Ring]) -> None:
    """They could not be shown here, so anyone may have them at once."""
    with locked("ledger"):
        waiting = _load(_waiting_file())
        for key in waiting.keys() & {ring.key for ring in rings}:
            waiting[key] |= {"taken": 0, "posted": 0}
        _save(_waiting_file(), waiting)


def _new(rings: Sequence[Ring]) -> list[Ring]:
    posted = _load(_posted_file()) if rings else {}
    return [ring for ring in rings if _digest(ring) not in posted]


def _digest(ring: Ring) -> str:
    return hashlib.sha256(ring.key.encode()).hexdigest()[:20]


def _posted_file() -> Path:
    return environment.state_dir() / "rung"


def _waiting_file() -> Path:
    """It holds the user's words, so it lies where `purge` reaches it."""
    return environment.history_dir() / "waiting"


def _load(path: Path) -> dict[str, Any]:
    """A damaged file counts as empty: ringing twice is better than never again."""
    content: dict[str, Any] = json.loads(cache.load(path) or "{}")
    return content


def _save(path: Path, content: dict[str, Any]) -> None:
    if content:
        write_atomic(path, cache.sealed(json.dumps(content).encode()))
    else:
        path.unlink(missing_ok=True)
