"""The user's corrections, kept as plain text: `create_event: pencil in [pottery](title) [on Friday](time)`."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from assistant import environment
from assistant.agent.events import Call
from assistant.plugin import Tool
from assistant.plugin.examples import Example, Mark
from assistant.plugin.parameters import Kind
from assistant.reading.correction import Correction
from assistant.storage import locked, write_atomic
from assistant.storage.files import read_or_none

MOST_KEPT = 500
LONGEST_MESSAGE = 300  # characters


def file() -> Path:
    return environment.data_dir() / "corrections.txt"


def load() -> list[Correction]:
    """The oldest first. A line that cannot be read is passed over."""
    return list(filter(None, map(Correction.parse, _lines())))


def of(text: str, tool: Tool, call: Call) -> Correction | None:
    """None unless the message itself says all of the call: a value that was typed anew teaches nothing."""
    text, options, marks = " ".join(text.split()), [], []
    for name, value in call.said.items():
        kind = tool.parameters[name].kind
        if kind in {Kind.FLAG, Kind.CHOICE}:
            options.append(name if kind is Kind.FLAG else f"{name}={value}")
        elif isinstance(value, str) and (found := re.search(re.escape(value), text, re.IGNORECASE)):
            marks.append(Mark(name, *found.span()))
        else:
            return None
    correction = Correction(tool.name, tuple(options), Example(text, tuple(sorted(marks, key=lambda mark: mark.start))))
    is_whole = not call.points and len(text) <= LONGEST_MESSAGE
    return correction if is_whole and Correction.parse(str(correction)) == correction else None


def keep(correction: Correction) -> None:
    """In place of any earlier one of the same message."""
    with locked():
        same = [each for each in load() if each.example.text.casefold() == correction.example.text.casefold()]
        _write([*_without(same), str(correction)][-MOST_KEPT:])


def forget(corrections: Sequence[Correction]) -> None:
    with locked():
        _write(_without(corrections))


def _without(corrections: Sequence[Correction]) -> list[str]:
    return [line for line in _lines() if Correction.parse(line) not in corrections]


def _lines() -> list[str]:
    return (read_or_none(file()) or b"").decode("utf-8-sig", "replace").splitlines()


def _write(lines: Iterable[str]) -> None:
    write_atomic(file(), "".join(f"{line}\n" for line in lines).encode(errors="replace"))
