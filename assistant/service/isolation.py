"""Keeps the service small: whatever a job imports or allocates goes away with a child process."""

import asyncio
import os
import pickle
import sys
from collections.abc import Callable
from typing import TypeVar

from assistant.errors import AssistantError

T = TypeVar("T")


async def isolated(work: Callable[[], T]) -> T:
    """Any failure comes back as an AssistantError. Only Linux can fork safely; elsewhere a thread does the work."""
    if sys.platform == "linux":
        outcome = await _in_child(work)
    else:
        outcome = await asyncio.to_thread(_attempt, work)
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
        answer = await reader.read()
    os.waitpid(child, 0)
    outcome: T | AssistantError = pickle.loads(answer) if answer else AssistantError("A job's process was killed.")
    return outcome
