"""The one way into a plugin's code: it cannot hang its caller, write to stdout, or fail without being named."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from assistant import discovery
from assistant.errors import AssistantError, PluginFault, TimedOut
from assistant.settings import Settings
from assistant.tasks import Task

T = TypeVar("T")

QUICK_SECONDS = 0.05  # nearly every call has ended by then, so the settings need not be read
LEAST_SECONDS = 2  # that a hook gets, however short the tools' timeout is

_stuck: dict[str, Task[Any]] = {}


def guarded(function: Callable[..., T], *args: Any, seconds: float | None = None, name: str = "") -> T:
    """Call it on a thread of its own, for at most `seconds`, or else guards.hook_seconds.

    An AssistantError or OSError passes as it is. A bug becomes a PluginFault, and a hang TimedOut; both name the
    function, or the dotted `name` of the plugin's code that it leads to. What hangs is not called again until it ends.
    """
    name = name or name_of(function)
    if (earlier := _stuck.get(name)) and not earlier.future.done():
        raise TimedOut(f"{name} has still not finished its last run.")
    task = Task(partial(function, *args))
    if not task.ends_within(min(QUICK_SECONDS, seconds or QUICK_SECONDS)):
        limits = Settings.usable()[0]["guards"]
        seconds = seconds or min(limits["hook_seconds"], max(limits["timeout_seconds"], LEAST_SECONDS))
        if not task.ends_in_time(seconds, limits["waiting_seconds"]):
            task.abandon()
            _stuck[name] = task
            raise TimedOut(f"{name} did not finish in {seconds:g} s, so it was given up.")
    return returned(task, name)


def returned(task: Task[T], name: str) -> T:
    """What a task that has ended returned. A bug is raised with the line of the plugin that led to it."""
    error = task.future.exception()
    if error is None or isinstance(error, AssistantError | OSError):
        return task.future.result()
    raise PluginFault(discovery.describe(error, name)) from error


def name_of(function: Callable[..., Any]) -> str:
    while isinstance(function, partial):
        function = function.func
    with suppress(AttributeError):
        line = f":{function.__code__.co_firstlineno}" if function.__name__ == "<lambda>" else ""
        return f"{function.__module__}.{function.__name__}{line}"
    return f"{type(function).__module__}.{type(function).__name__}"
