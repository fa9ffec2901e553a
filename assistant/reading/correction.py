"""A message, with the call that the user said it meant."""

import re
from typing import NamedTuple

from assistant.plugin.examples import Example


class Correction(NamedTuple):
    tool: str
    options: tuple[str, ...]  # flags, and choices as "name=value"
    example: Example

    @classmethod
    def parse(cls, line: str) -> "Correction | None":
        found = re.fullmatch(r"(\w+)((?: [\w=]+)*): +(\S.*)", line.strip())
        return cls(found[1], tuple(found[2].split()), Example.parse(found[3])) if found else None

    def __str__(self) -> str:
        marked = self.example.replaced(f"[{self.example.value(mark)}]({mark.label})" for mark in self.example.marks)
        return f"{' '.join([self.tool, *self.options])}: {marked.text}"
