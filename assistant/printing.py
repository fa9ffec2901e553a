"""Keeps what a plugin prints out of stdout, which holds only results."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TextIO

_aside = ContextVar("aside", default=False)


class _Switch:
    """Stands in for stdout. `redirect_stdout` would not do: it acts on every thread, and a stuck tool outlives it."""

    def __init__(self, stdout: TextIO) -> None:
        self._stdout = stdout

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr if _aside.get() else self._stdout, name)


@contextmanager
def aside() -> Iterator[None]:
    """What this thread prints goes to stderr."""
    stdout: Any = sys.stdout
    if not isinstance(stdout, _Switch):
        sys.stdout = _Switch(stdout)
    token = _aside.set(True)
    try:
        yield
    finally:
        _aside.reset(token)
