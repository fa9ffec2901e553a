"""`--help` in the user's language. A text with no translation, such as a plugin's, stays as it is."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import typer
from typer._click import HelpFormatter

T = TypeVar("T")


class Formatter(HelpFormatter):
    phrases: Mapping[str, str]

    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, args, prefix or self.phrases.get("Usage: "))

    def write_heading(self, heading: str) -> None:
        super().write_heading(self.phrases.get(heading, heading))

    def write_dl(self, rows: Sequence[tuple[str, str]], col_max: int = 30, col_spacing: int = 2) -> None:
        super().write_dl([(term, self._meaning(text)) for term, text in rows], col_max, col_spacing)

    def _meaning(self, text: str) -> str:
        """With what Typer has added to it."""
        own, gap, added = text.partition("  ")
        text = self.phrases.get(own, own) + gap + added
        for mark in "[default: ", "[required]":
            text = text.replace(mark, self.phrases.get(mark, mark))
        return text


class HelpContext(typer.Context):
    def make_formatter(self) -> Formatter:
        from assistant.cli.words import phrases  # it reads the settings, which only help and usage errors need

        formatter = Formatter(width=self.terminal_width, max_width=self.max_content_width)
        formatter.phrases = phrases()
        group: Any = self.command
        names = group.list_commands(self) if hasattr(group, "commands") else []
        for command in self.command, *(group.commands[name] for name in names):  # before Typer shortens their texts
            command.help = formatter.phrases.get(command.help or "", command.help)
        return formatter


def speak_locally(command: T) -> T:
    """Give it and its subcommands this help."""
    command.context_class = HelpContext  # type: ignore[attr-defined]
    for each in getattr(command, "commands", {}).values():
        speak_locally(each)
    return command
