"""Keeps a tool from hanging, flooding or hammering: timeout, retries, circuit breaker and result size."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from threading import Event as Flag
from typing import TypeVar

from assistant import environment
from assistant.errors import AssistantError, TimedOut, Transient, Uncertain
from assistant.plugin import Result, Series, Texts, Tool
from assistant.plugin.guard import name_of, returned
from assistant.settings import Settings
from assistant.storage import write_atomic
from assistant.tasks import Stopwatch, Task
from assistant.text import Language

say = Texts(__file__)

T = TypeVar("T")

PASSING = Transient, ConnectionError, TimeoutError
GRACE_SECONDS = 2  # after a cancel, for an effect that is under way to say how it ended


class Resting(AssistantError):
    """The circuit breaker is open."""


class Cancelled(Exception):
    pass


@dataclass(frozen=True)
class Guards:
    settings: Settings
    language: Language
    cancelled: Flag
    stopwatch: Stopwatch  # the request's

    def check_breaker(self, tool: Tool) -> None:
        """Once the rest is over a call is let through: its success closes the breaker, its failure opens it again."""
        failures, last = _failures(tool)
        rest, since = self.settings["guards.breaker_seconds"], time.time() - last
        if failures >= self.settings["guards.breaker_failures"] and 0 <= since < rest:
            raise Resting(say(self.language, "resting", tool=tool.name, count=failures, seconds=ceil(rest - since)))

    def run(self, tool: Tool, work: Callable[[], Result], started: Task[Result] | None = None) -> Result:
        """`started` is the first try, if that is already under way."""
        try:
            result = self._with_retries(tool, work, started)
        except (*PASSING, TimedOut, Uncertain):
            if not self.cancelled.is_set():
                with suppress(OSError):
                    record = f"{_failures(tool)[0] + 1} {time.time()}"
                    write_atomic(_breaker_file(tool), record.encode(), durable=False)
            raise
        with suppress(OSError):
            _breaker_file(tool).unlink()
        return self._within_size(result)

    def wait(self, tool: Tool, task: Task[T], *, effects: bool = False) -> T:
        """What the task returns. `effects` says that it may be changing something by itself."""
        limit = self.settings["guards.timeouts"].get(tool.name, self.settings["guards.timeout_seconds"])
        try:
            ended = task.ends_in_time(limit, self.settings["guards.waiting_seconds"], self.cancelled)
        except KeyboardInterrupt:
            if not effects:
                raise
            self.cancelled.set()
            ended = False
        if not ended and effects and self.cancelled.is_set():
            ended = task.ends_within(GRACE_SECONDS)
        self.stopwatch.excuse(task.stopwatch.paused_seconds)
        if ended:
            return returned(task, name_of(tool.function))
        task.abandon()
        if effects:
            key = "uncertain_cancel" if self.cancelled.is_set() else "uncertain_timeout"
            raise Uncertain(say(self.language, key, tool=tool.name, seconds=limit))
        if self.cancelled.is_set():
            raise Cancelled
        raise TimedOut(say(self.language, "timed_out", tool=tool.name, seconds=limit))

    def cut(self, text: str) -> str:
        limit = self.settings["guards.result_characters"]
        return text if len(text) <= limit else f"{text[:limit]}\n{say(self.language, 'cut', limit=limit)}"

    def _with_retries(self, tool: Tool, work: Callable[[], Result], started: Task[Result] | None) -> Result:
        for attempt in range(0 if tool.has_effects else self.settings["guards.retries"]):
            with suppress(*PASSING):
                return self.wait(tool, started or Task(work))
            started = None
            if self.cancelled.wait(self.settings["guards.retry_seconds"] * 2**attempt):
                raise Cancelled
        return self.wait(tool, started or Task(work), effects=tool.has_effects)

    def _within_size(self, result: Result) -> Result:
        """Too large a result keeps its changes and the start of its text. Its list is no longer the one shown."""
        text = result.text
        numbers = sum(len(view.values) for view in result.views if isinstance(view, Series))
        if max(len(text), numbers, len(result.items)) <= self.settings["guards.result_characters"]:
            return result
        return replace(result, reply=self.cut(text), views=(), items=())


def _breaker_file(tool: Tool) -> Path:
    return environment.state_dir() / "breakers" / tool.name


def _failures(tool: Tool) -> tuple[int, float]:
    """How many in a row, and when the last was by the real clock, which ASSISTANT_NOW does not stop."""
    with suppress(OSError, ValueError):
        count, last = _breaker_file(tool).read_bytes().split()
        return int(count), float(last)
    return 0, 0.0
