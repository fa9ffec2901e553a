"""What has rung and what is waiting to be shown, shared by every process.

A notice waits until some process has taken it and shown it, and only then counts as rung. One that is taken by a
process which dies is offered again when the lease runs out. Leases go by the real clock, whatever ASSISTANT_NOW says.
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
CLOCK_SLACK = 60  # seconds that the clock may be set back without anything ringing again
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


def post(job: str, rings: Sequence[Ring], *, standing: bool) -> None:
    """Queue those of a job's notices that have not rung. A `standing` job's other notices leave the queue."""
    if _posted(job, rings, standing) != (_load(_rung_file()), _load(_waiting_file())):
        with locked("ledger"):
            rung, waiting = _posted(job, rings, standing)
            _save(_waiting_file(), waiting)
            _save(_rung_file(), rung)


def _posted(job: str, rings: Sequence[Ring], standing: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    """What rang later than the present did so on a clock that was ahead, and is to ring again."""
    now = environment.now().timestamp()
    rung = {digest: at for digest, at in _load(_rung_file()).items() if -CLOCK_SLACK < now - at < KEEP_SECONDS}
    keys = {ring.key for ring in rings}
    waiting = {
        key: entry
        for key, entry in _load(_waiting_file()).items()
        if key in keys or not (standing and entry["ring"]["job"] == job)
    }
    for ring in rings:
        if ring.key in waiting or _digest(ring) not in rung:
            waiting[ring.key] = waiting.get(ring.key, {"posted": time.time(), "taken": 0}) | {"ring": asdict(ring)}
    return rung, waiting


def anything_waiting() -> bool:
    return _waiting_file().exists()


def take(older_than: float = 0, *, for_desktop: bool = False) -> list[Ring]:
    """Lease what has waited for so many seconds, in time order. Follow with `shown` or `give_back`."""
    with locked("ledger"):
        now, waiting = time.time(), _load(_waiting_file())
        free = [
            entry
            for entry in waiting.values()
            if abs(now - entry["taken"]) > LEASE_SECONDS
            and abs(now - entry["posted"]) >= older_than
            and not (for_desktop and entry.get("sent"))
        ]
        for entry in free:
            entry["taken"] = now
        if free or not waiting:
            _save(_waiting_file(), waiting)
    return sorted((Ring(**entry["ring"]) for entry in free), key=lambda ring: ring.due)


def still_waiting(rings: Iterable[Ring]) -> list[Ring]:
    """Those that have not been withdrawn, as they now read."""
    waiting = _load(_waiting_file())
    return [Ring(**waiting[ring.key]["ring"]) for ring in rings if ring.key in waiting]


def shown(rings: Iterable[Ring], *, surely: bool = True) -> None:
    """Where a desktop does not tell whether it showed them, they stay for the next chat or `ask`."""
    if not (by_key := {ring.key: ring for ring in rings}):
        return
    with locked("ledger"):
        now, waiting = environment.now().timestamp(), _load(_waiting_file())
        _save(_rung_file(), _load(_rung_file()) | {_digest(ring): now for ring in by_key.values()})
        for key in waiting.keys() & by_key.keys():
            if surely:
                del waiting[key]
            else:
                waiting[key] |= {"sent": True, "taken": 0, "posted": 0}
        _save(_waiting_file(), waiting)


def give_back(rings: Iterable[Ring]) -> None:
    """They could not be shown here, so anyone may have them at once."""
    with locked("ledger"):
        waiting = _load(_waiting_file())
        for key in waiting.keys() & {ring.key for ring in rings}:
            waiting[key] |= {"taken": 0, "posted": 0}
        _save(_waiting_file(), waiting)


def _digest(ring: Ring) -> str:
    return hashlib.sha256(ring.key.encode()).hexdigest()[:20]


def _rung_file() -> Path:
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
