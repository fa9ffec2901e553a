"""Keeps what a plugin prints out of stdout, which holds only results."""

import os
import sys
from contextlib import suppress
from threading import current_thread, main_thread
from typing import Any, TextIO


class _Switch:
    """Stands in for stdout. `redirect_stdout` would not do: it acts on every thread, and a stuck tool outlives it."""

    def __init__(self, stdout: TextIO) -> None:
        self.results = stdout

    def __getattr__(self, name: str) -> Any:
        return getattr(self.results if current_thread() is main_thread() else sys.stderr, name)


def divert_threads() -> _Switch:
    """Plugins never run on the main thread, so what any other thread prints goes to stderr."""
    stdout: Any = sys.stdout
    switch = stdout if isinstance(stdout, _Switch) else _Switch(stdout)
    sys.stdout = switch
    return switch


def divert_programs() -> None:
    """Results move to a descriptor of their own, so that programs and C libraries that a plugin uses get stderr."""
    switch = divert_threads()
    if (stdout := switch.results) is not None and stdout is sys.__stdout__:
        with suppress(OSError, ValueError):  # one of the two is closed
            stdout.flush()
            switch.results = os.fdopen(os.dup(1), "w", encoding=stdout.encoding, errors=stdout.errors)
            os.dup2(2, 1)
