"""Asks before a change, showing the very items."""

from collections.abc import Callable, Iterator

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Static

from assistant.agent.events import Confirmation, Consent
from assistant.tui.controls import ClosesOnce
from assistant.tui.words import plain, say

QUIET_SECONDS = 0.4  # sooner than this after it opens, or after typing, a key or click was not meant for the question


class Answer(Button):
    FOCUS_ON_CLICK = False  # or a click that came too early would leave Yes under the next Enter


class Confirm(ModalScreen[Consent], ClosesOnce[Consent]):
    """No single key approves: the focus starts on No, and must be moved."""

    AUTO_FOCUS = "#NO"
    BINDINGS = [  # noqa: RUF012
        Binding("escape,ctrl+c", "decline"),
        Binding("left", "app.focus_previous"),
        Binding("right", "app.focus_next"),
        Binding("up,pageup", "scroll_items(-1)"),
        Binding("down,pagedown", "scroll_items(1)"),
    ]

    def __init__(self, confirmation: Confirmation, typed: Callable[[str], object] = lambda _: None) -> None:
        """`typed` is given the text that the user goes on typing, so that it is not lost."""
        super().__init__()
        self._confirmation, self._typed = confirmation, typed
        self._quiet_from = float("inf")

    def compose(self) -> ComposeResult:
        confirmation = self._confirmation
        with VerticalGroup(classes="dialog -grave" if confirmation.personal else "dialog"):
            yield Static(plain(confirmation.prompt), classes="title")
            with VerticalScroll(id="items", can_focus=False):
                yield Static(Content("\n").join(self._lines()))
            with HorizontalGroup(id="answers"):
                for consent in [Consent.NO, Consent.YES, *[Consent.ALWAYS] * confirmation.may_be_always]:
                    yield Answer(plain(say(consent.name.lower())), id=consent.name, compact=True)
            yield Static(plain(say("confirm_hint")), classes="hint")

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        self._quiet_from = event.time + QUIET_SECONDS

    def on_key(self, event: events.Key) -> None:
        is_early = event.time < self._quiet_from
        if event.is_printable or (is_early and event.key == "enter"):
            self._keep_typing(event.character if event.is_printable else "", event.time)
        if is_early and event.key != "escape":
            event.stop()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self._keep_typing(event.text, event.time)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.time >= self._quiet_from:
            self.dismiss(Consent[str(event.button.id)])

    def action_decline(self) -> None:
        self.dismiss(Consent.NO)

    def action_scroll_items(self, direction: int) -> None:
        items = self.query_one("#items")
        items.scroll_relative(y=direction * max(1, items.size.height - 1), animate=False)

    def _keep_typing(self, text: str | None, time: float) -> None:
        self._typed(text or "")
        self._quiet_from = time + QUIET_SECONDS
        self.set_focus(self.query_one("#NO"))

    def _lines(self) -> Iterator[Content]:
        for before, after in self._confirmation.previews:
            if before is not None:
                yield plain("− ", "bold $error") + plain(before.replace("\n", "\n  "), "$error")
            if after is not None:
                yield plain("+ ", "bold $success") + plain(after.replace("\n", "\n  "), "$success")
