"""What the chat can be told to do. One table feeds the slash commands, the keys, the palette and the help."""

from typing import NamedTuple

from assistant.tui.words import say


class Command(NamedTuple):
    name: str  # also that of the chat screen's action
    key: str = ""
    hinted: bool = False  # its key shows at the foot of the screen

    @property
    def title(self) -> str:
        return say(f"command.{self.name}")


COMMANDS = [
    Command("new", "ctrl+n", hinted=True),
    Command("resume", "ctrl+r", hinted=True),
    Command("undo"),
    Command("redo"),
    Command("edit", "f2"),
    Command("model", "ctrl+l", hinted=True),
    Command("panel", "ctrl+t", hinted=True),
    Command("steps", "ctrl+o"),
    Command("theme"),
    Command("service"),
    Command("help", "f1", hinted=True),
    Command("quit", "ctrl+q", hinted=True),
]


def typed_name(text: str) -> str | None:
    """The name after the slash, if the text is meant as a command: "/etc/hosts is full" is a request."""
    name = text.removeprefix("/").rstrip().lower()
    return name if text.startswith("/") and (name.isalpha() or not name) else None


def starting(name: str) -> list[Command]:
    return [command for command in COMMANDS if command.name.startswith(name)]
