"""Small controls that leave the keyboard with the prompt, and what every dialog shares."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from textual import events
from textual.await_complete import AwaitComplete
from textual.binding import Binding
from textual.content import Content
from textual.message import Message
from textual.screen import ModalScreen, Screen
from textual.widgets import OptionList, Static

from assistant.tui.words import plain

T = TypeVar("T")


class ClosesOnce(Screen[T]):
    def dismiss(self, result: T | None = None) -> AwaitComplete:
        """A second Enter or Esc, pressed before it has closed, would close the screen beneath it too."""
        return super().dismiss(result) if self.is_active else AwaitComplete()


class Dialog(ModalScreen[T], ClosesOnce[T]):
    BINDINGS = [Binding("escape", "dismiss")]  # noqa: RUF012


class Control(Static, can_focus=True):
    """A button of one line. Tab reaches it, but a click does not move the focus."""

    FOCUS_ON_CLICK = False
    ALLOW_SELECT = False

    @dataclass
    class Pressed(Message):
        source: "Control"

    def __init__(self, label: str, *, name: str | None = None, classes: str | None = None) -> None:
        super().__init__(plain(label), name=name, classes=classes, markup=False)

    def on_click(self) -> None:
        self.press()

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            event.stop()
            self.press()

    def press(self) -> None:
        self.post_message(self.Pressed(self))


class Tick(Control):
    """A box that its dialog toggles when it is pressed. Unlike Textual's, it needs no colour to show its state."""

    def __init__(self, label: str, value: bool = False, *, name: str | None = None) -> None:
        super().__init__(label, name=name)
        self._label, self.value = label, value

    def render(self) -> Content:
        return plain(f"{'☑' if self.value else '☐'} {self._label}")

    def key_space(self) -> None:
        self.press()

    def toggle(self) -> None:
        self.value = not self.value
        self.refresh(layout=True)


class Choices(OptionList, can_focus=False):
    """A pick list that the prompt's arrow keys steer. Each choice stands for some text that could have been typed."""

    @dataclass
    class Chosen(Message):
        text: str
        sends: bool

    def __init__(self, *, sends: bool = True, id: str | None = None) -> None:
        """Unless it `sends`, a choice is only put in the prompt."""
        super().__init__(id=id, markup=False, compact=True)
        self._sends = sends
        self._texts: list[str] = []

    def offer(self, choices: Sequence[tuple[str, Content]]) -> "Choices":
        self._texts = [text for text, _ in choices]
        self.set_options([label for _, label in choices])
        self.highlighted = None
        return self

    @property
    def choice(self) -> "Choices.Chosen | None":
        return None if self.highlighted is None else self.Chosen(self._texts[self.highlighted], self._sends)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self.post_message(self.Chosen(self._texts[event.option_index], self._sends))
