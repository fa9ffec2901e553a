"""Keeps the service small: whatever a job imports or allocates goes away with a child process."""

import asyncio
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from assistant.errors import AssistantError
from assistant.tasks import Task

T = TypeVar("T")

LONGEST_LIFE = 900  # seconds, for a child that is stuck where its own guard cannot see it


async def isolated(work: Callable[[], T]) -> T:
    """Any failure comes back as an AssistantError. Only Linux can fork safely; elsewhere a thread does the work."""
    if sys.platform == "linux":
        outcome = await _in_child(work)
    else:
        outcome = await asyncio.wrap_future(Task(partial(_attempt, work)).future)
    if isinstance(outcome, AssistantError):
        raise outcome
    return outcome


def _attempt(work: Callable[[], T]) -> T | AssistantError:
    try:
        return work()
    except Exception as error:
        return AssistantError(str(error) or type(error).__name__)


async def _in_child(work: Callable[[], T]) -> T | AssistantError:
    read_end, write_end = os.pipe()
    if (child := os.fork()) == 0:
        try:
            with os.fdopen(write_end, "wb") as pipe:
                pickle.dump(_attempt(work), pipe)
        finally:
            os._exit(0)
    os.close(write_end)
    reader = asyncio.StreamReader()
    with os.fdopen(read_end, "rb") as source:
        await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), source)
        answer = b""
        with suppress(TimeoutError):
            answer = await asyncio.wait_for(reader.read(), LONGEST_LIFE)
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    outcome: T | AssistantError = (
        pickle.loads(answer) if answer else AssistantError("A plugin's process died, or was stuck.")
    )
    return outcome
