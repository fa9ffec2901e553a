"""Work that can be walked away from, and time that leaves out waiting."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event, Thread
from typing import Any, Generic, TypeVar

from assistant.errors import AssistantError
from assistant.streams import divert_threads

T = TypeVar("T")

GLANCE_SECONDS = 0.05  # how often a wait looks at the clock and for a cancel

_current: ContextVar["Task[Any] | None"] = ContextVar("task", default=None)


class Stopwatch:
    def __init__(self) -> None:
        self._start = time.monotonic()
        # One tuple, so that another thread never sees half of an update.
        self._pauses: tuple[float, float | None] = 0.0, None

    @property
    def seconds(self) -> float:
        ended, since = self._pauses
        return (since or time.monotonic()) - self._start - ended

    @property
    def paused_seconds(self) -> float:
        return time.monotonic() - self._start - self.seconds

    def excuse(self, seconds: float) -> None:
        ended, since = self._pauses
        self._pauses = ended + seconds, since

    @contextmanager
    def paused(self) -> Iterator[None]:
        ended, since = self._pauses
        self._pauses = ended, since or time.monotonic()
        try:
            yield
        finally:
            if since is None:
                self._pauses = self.paused_seconds, None


class Task(Generic[T]):
    """Starts at once. Python cannot kill a thread, but a daemon one does not hold up the program's exit."""

    def __init__(self, work: Callable[[], T]) -> None:
        self.stopwatch = Stopwatch()
        self.abandoned = False
        self.future: Future[T] = Future()
        divert_threads()
        Thread(target=self._run, args=[work], daemon=True).start()

    def ends_within(self, seconds: float) -> bool:
        return bool(wait([self.future], seconds).done)

    def ends_in_time(self, seconds: float, waiting_seconds: float, cancelled: Event | None = None) -> bool:
        """Wait until it has run for `seconds`, or has spent `waiting_seconds` off the clock."""
        while not self.ends_within(GLANCE_SECONDS):
            spent = self.stopwatch.seconds > seconds or self.stopwatch.paused_seconds > waiting_seconds
            if spent or (cancelled and cancelled.is_set()):
                return False
        return True

    def abandon(self) -> None:
        """Nobody will take its result, and it ends when it next comes back from `off_the_clock`."""
        self.abandoned = True

    def _run(self, work: Callable[[], T]) -> None:
        _current.set(self)
        try:
            self.future.set_result(work())
        except BaseException as error:  # also sys.exit(), which must not end the program of whoever waits
            self.future.set_exception(error)


@contextmanager
def off_the_clock() -> Iterator[None]:
    """For a tool's rightful long waits, such as building an index: they do not count towards its timeout.

    If the call has been given up meanwhile, the tool ends here.
    """
    if (task := _current.get()) is None:
        yield
        return
    with task.stopwatch.paused():
        yield
    if task.abandoned:
        raise AssistantError("The call was given up.")
