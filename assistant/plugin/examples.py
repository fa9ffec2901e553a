"""Example requests, with the arguments marked in place: `wake me [at six](time)`, `[all](all=true) of them`."""

import hashlib
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

_MARK = re.compile(r"\[([^\[\]]+)\]\((\?|\w+(?:=[^()]+)?)\)")
HELD_OUT_ONE_IN = 12
FEWEST_TO_HOLD_OUT = 48  # a tool with fewer examples needs every one


class Mark(NamedTuple):
    label: str  # an argument's name, or name=value where the words only imply the value
    start: int
    end: int


@dataclass(frozen=True)
class Example:
    text: str
    marks: tuple[Mark, ...] = ()

    @classmethod
    def parse(cls, line: str) -> "Example":
        text, marks, position = "", [], 0
        for found in _MARK.finditer(line):
            text += line[position : found.start()]
            marks.append(Mark(found[2], len(text), len(text) + len(found[1])))
            text += found[1]
            position = found.end()
        return cls(text + line[position:], tuple(marks))

    def value(self, mark: Mark) -> str:
        return self.text[mark.start : mark.end]

    def is_sole(self, mark: Mark) -> bool:
        """Whether the mark holds all of a value, so that another value could take its place."""
        return "=" not in mark.label and sum(other.label == mark.label for other in self.marks) == 1

    def replaced(self, values: Iterable[str]) -> "Example":
        """The same pattern with another value in each mark."""
        text, marks, position = "", [], 0
        for mark, value in zip(self.marks, values, strict=True):
            text += self.text[position : mark.start]
            marks.append(Mark(mark.label, len(text), len(text) + len(value)))
            text += value
            position = mark.end
        return Example(text + self.text[position:], tuple(marks))

    def between(self, before: str, after: str) -> "Example":
        marks = (Mark(label, start + len(before), end + len(before)) for label, start, end in self.marks)
        return Example(before + self.text + after, tuple(marks))

    @property
    def pattern(self) -> str:
        """The wording apart from the values, case and punctuation."""
        return "".join(re.findall(r"\w+", self.replaced(mark.label for mark in self.marks).text.casefold()))


@dataclass(frozen=True)
class ExampleSet:
    """The examples of one tool or dialogue act: those given in code, and those in FOLDER/NAME.*.txt."""

    name: str
    folder: Path
    inline: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return next(self._lines(), None) is not None

    @cached_property
    def source(self) -> bytes:
        files = sorted(self.folder.glob(f"{self.name}.*.txt"))
        return b"\n".join([*(line.encode() for line in self.inline), *(file.read_bytes() for file in files)])

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.source).hexdigest()[:12]

    @cached_property
    def all(self) -> list[Example]:
        return [Example.parse(line) for line in self._lines()]

    @cached_property
    def held_out(self) -> list[Example]:
        """Whole patterns that nothing learns from, kept for measuring."""
        if len(self.all) < FEWEST_TO_HOLD_OUT:
            return []
        return [each for each in self.all if zlib.crc32(each.pattern.encode()) % HELD_OUT_ONE_IN == 0]

    @cached_property
    def taught(self) -> list[Example]:
        held_out = set(self.held_out)
        return [each for each in self.all if each not in held_out]

    def _lines(self) -> Iterator[str]:
        lines = (line.decode().strip("\ufeff \t") for line in self.source.splitlines())
        return (line for line in lines if line and not line.startswith("#"))
