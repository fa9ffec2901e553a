"""Ringing inside an open chat, and telling a one-off command what was missed."""

import time
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial

from assistant.plugin import Result, presence, registry
from assistant.plugin.hooks import Job
from assistant.service import jobs, ledger
from assistant.service.ledger import Ring
from assistant.tasks import Task

PATIENCE_SECONDS = 5  # a slower job goes on beside the others
SERVICE_FIRST_SECONDS = 20  # the desktop is seen even when the chat's window is not, so the service gets a head start


class Ringer:
    """Enter it while the chat is open, and call `poll` about once a second from a worker thread."""

    def __init__(self) -> None:
        loaded = registry.load(Job)
        self._last_run = dict.fromkeys(loaded.found, 0.0)
        self._faults = dict.fromkeys(loaded.faults, False)  # whether each has been told
        self._running: dict[Job, Task[jobs.Run]] = {}
        self._presence = ExitStack()

    def __enter__(self) -> "Ringer":
        self._presence.enter_context(presence.listening("chat"))
        return self

    def __exit__(self, *_: object) -> None:
        self._presence.close()

    def poll(self) -> list[Ring]:
        """Run the jobs whose turn it is, and return the notices to show. Pass them to `shown` once they are."""
        for job, last in self._last_run.items():
            # The wall clock goes on during sleep.
            if job not in self._running and abs(time.time() - last) >= job.every:
                self._last_run[job], self._running[job] = time.time(), Task(partial(jobs.run, job))
                self._running[job].ends_within(PATIENCE_SECONDS)
        for job in [job for job, task in self._running.items() if task.future.done()]:
            self._faults = dict.fromkeys(self._running.pop(job).future.result().faults, False) | self._faults
        return _take()

    def shown(self, rings: Iterable[Ring]) -> None:
        ledger.shown(rings)

    def act(self, ring: Ring, action: int) -> Result:
        """Press the button at this place in `ring.actions`. Raises AssistantError when that fails."""
        return jobs.act(ring, action)

    def new_faults(self) -> list[str]:
        """Each broken job or skipped file, once."""
        new = [fault for fault, told in self._faults.items() if not told]
        self._faults = dict.fromkeys(self._faults, True)
        return new


def missed() -> list[str]:
    """A line for each notice that could not be shown, which then counts as shown. With none, it costs one `stat`."""
    rings = _take()
    ledger.shown(rings)
    return [" · ".join([ring.title, *ring.body.splitlines()]) for ring in rings]


def _take() -> list[Ring]:
    if not ledger.anything_waiting():
        return []
    return jobs.take(SERVICE_FIRST_SECONDS if presence.is_listening("service") else 0)
