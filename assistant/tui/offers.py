"""Things to do next, each one key away, and the one offer that is made only once."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Static

from assistant import environment
from assistant.storage import write_atomic
from assistant.tui.controls import Control
from assistant.tui.words import plain

KEYS = "f5", "f6", "f7"
SERVICE_COMMAND = "`assistant service install`"  # the chat has a button in place of a warning that names this


class Offer(NamedTuple):
    label: str
    take: Callable[[], object]


class Offers(VerticalGroup):
    """They stand above the prompt until one is taken, or something else is sent."""

    def __init__(self) -> None:
        super().__init__()
        self._text = ""
        self._offers: Sequence[Offer] = ()
        self.display = False

    def compose(self) -> ComposeResult:
        yield Static(plain(self._text), classes="hint")
        for place, offer in enumerate(self._offers):
            yield Control(f"{KEYS[place].upper()} {offer.label}", name=str(place), classes="button")

    def show(self, text: str = "", offers: Sequence[Offer] = ()) -> None:
        if offers or self._offers:
            self._text, self._offers, self.display = text, offers[: len(KEYS)], bool(offers)
            self.refresh(recompose=True)

    def take(self, place: int) -> None:
        for offer in self._offers[place : place + 1]:
            self.screen.query_one("Prompt").focus()
            self.show()
            offer.take()

    def on_control_pressed(self, event: Control.Pressed) -> None:
        event.stop()
        self.take(int(event.source.name or 0))


def is_first_offer_of_service() -> bool:
    marker = environment.state_dir() / "service-offered"
    if marker.exists():
        return False
    with suppress(OSError):
        write_atomic(marker, b"", durable=False)
    return True
