"""Where the user types: several lines, history, slash commands with completion, and the keys of a pick list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.text import Text
from textual import events
from textual.content import Content
from textual.message import Message
from textual.widgets import TextArea

from assistant.text import printable
from assistant.tui import commands
from assistant.tui.controls import Choices
from assistant.tui.words import plain, say

if TYPE_CHECKING:
    from assistant.agent.foresight import Tint


class Prompt(TextArea):
    """Its keys are handled as they come, not through bindings, which would run after whatever is typed next."""

    COMPONENT_CLASSES = {"prompt--text", "prompt--time", "prompt--place", "prompt--unplaced"}  # noqa: RUF012

    @dataclass
    class Sent(Message):
        text: str

    def __init__(self, menu: Choices, open_choices: Callable[[], Choices | None]) -> None:
        """`menu` shows the slash commands, and `open_choices` gives the list that an empty prompt steers."""
        self._menu, self._open_choices = menu, open_choices
        self._history: list[str] = []  # the latest first
        self._recalled = -1
        self._draft = ""
        self._tinted = ""  # the text that the tints are of
        self._tints: Sequence[Tint] = ()
        super().__init__(placeholder=say("placeholder"), highlight_cursor_line=False)
        self.cursor_blink = False  # an idle chat draws nothing

    def remember(self, older: Sequence[str]) -> None:
        self._history = list(dict.fromkeys([*self._history, *older]))

    def forget(self) -> None:
        self._history, self._recalled = [], -1

    def fill(self, text: str) -> None:
        self.text = _typed(text)
        self.move_cursor(self.document.end)

    def extend(self, text: str) -> None:
        self.insert(_typed(text))

    def tint(self, tints: Sequence["Tint"]) -> None:
        self._tinted, self._tints = self.text, tints
        self.notify_style_update()  # drops the lines that Textual has drawn
        self.refresh()

    def get_line(self, line_index: int) -> Text:
        """Until an edit has been read, the words before it keep their tints."""
        line = super().get_line(line_index)
        if self._tints:
            pairs = enumerate(zip(self._tinted, self.text, strict=False))
            unchanged = next((place for place, (old, new) in pairs if old != new), len(self._tinted))
            offset = sum(len(each) + 1 for each in self.document.lines[:line_index])
            for start, end, part in self._tints:
                start, end = max(start - offset, 0), min(end, unchanged) - offset
                if start < end:
                    line.stylize(self.get_component_rich_style(f"prompt--{part}", partial=True), start, end)
        return line

    def take(self, choice: Choices.Chosen) -> None:
        self.focus()
        if not choice.sends:
            self.fill(choice.text)
            return
        if self._menu.display:
            self.fill("")
        self.post_message(self.Sent(choice.text))

    def update_suggestion(self) -> None:
        """Textual calls this after every edit."""
        name = commands.typed_name(self.text)
        found = [] if name is None or self._is_recalled else commands.starting(name)
        if self._menu.is_mounted and (found or self._menu.display):
            self._menu.display = bool(found)
            self._menu.offer([(f"/{command.name}", _menu_line(command)) for command in found])
            self._menu.action_first()

    async def _on_key(self, event: events.Key) -> None:
        if self._handle(event.key) or await self._edit(event.key):
            event.stop()
            event.prevent_default()

    async def _on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.text = _typed(event.text)

    def _handle(self, key: str) -> bool:
        choices = self._menu if self._menu.display else None if self.text else self._open_choices()
        choice = choices.choice if choices is not None else None
        row = self.wrapped_document.location_to_offset(self.cursor_location).y
        match key:
            case "enter" if choice:
                self.take(choice)
            case "enter":
                self._send()
            case "ctrl+j" | "shift+enter" | "alt+enter":
                self.insert("\n")
            case "tab" if choice and self._menu.display:
                self.fill(choice.text)
            case "escape" if self._menu.display:
                self.fill("")
            case "down" if choices is not None:
                choices.action_cursor_down()
            case "up" if choices is not None and choice:
                choices.action_cursor_up()
            case "up" if row == 0 or self._is_recalled:
                self._recall(self._recalled + 1)
            case "down" if self._recalled >= 0 and row == self.wrapped_document.height - 1:
                self._recall(self._recalled - 1)
            case _:
                return False
        return True

    async def _edit(self, key: str) -> bool:
        bindings = self._bindings.key_to_bindings.get(key)
        return await self.app.run_action(bindings[0].action, self) if bindings else False

    def _send(self) -> None:
        if text := self.text.strip():
            self._history = list(dict.fromkeys([text, *self._history]))
            self._recalled = -1
            self.fill("")
            self.post_message(self.Sent(text))

    @property
    def _is_recalled(self) -> bool:
        return self._recalled >= 0 and self.text == _typed(self._history[self._recalled])

    def _recall(self, place: int) -> None:
        if place < len(self._history):
            if self._recalled < 0:
                self._draft = self.text
            self._recalled = place
            self.fill(self._history[place] if place >= 0 else self._draft)


def _typed(text: str) -> str:
    """Terminals paste a line break as a carriage return."""
    return printable(text.replace("\r\n", "\n").replace("\r", "\n"))


def _menu_line(command: commands.Command) -> Content:
    return plain(f"/{command.name:<9}", "bold") + plain(command.title)
