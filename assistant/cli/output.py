"""Results go to stdout and all else to stderr, both as plain text."""

import json
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from assistant.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one line of JSON.")]


def show(text: str, end: str = "\n") -> None:
    """A character that the locale lacks is shown by its code, as stderr does by itself."""
    print(_encodable(printable(text)), end=end, flush=True)


def show_json(data: Any) -> None:
    """A generator prints as a list, so a command need not build one unless JSON is asked for."""
    line = json.dumps(data, ensure_ascii=False, default=list)
    print(line if _encodable(printable(line)) == line else json.dumps(json.loads(line)), flush=True)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def _encodable(text: str) -> str:
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


class TerminalReporter:
    """Notes, and a progress bar for each task; where stderr is no terminal, just the task's name."""

    def __init__(self) -> None:
        self._task = ""
        self._bar: Progress | None = None

    def __enter__(self) -> "TerminalReporter":
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def note(self, message: str) -> None:
        self._stop()
        note(message)

    def progress(self, task: str, done: float, total: float) -> None:
        if task != self._task:
            self._stop()
            self._start(task)
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done, total=total)
        if done >= total:
            self._stop()

    def _start(self, task: str) -> None:
        self._task = task
        if not sys.stderr.isatty():
            note(f"{task}...")
            return
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        self._bar = Progress(console=Console(stderr=True), redirect_stdout=False, speed_estimate_period=120)
        self._bar.add_task(escape(printable(task)))
        self._bar.start()

    def _stop(self) -> None:
        if self._bar:
            self._bar.stop()
        self._task, self._bar = "", None
