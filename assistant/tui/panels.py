"""What surrounds the conversation: the side panel, the pop-up for notices, and the status line."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Static

from assistant.plugin import Result
from assistant.service.ledger import Ring
from assistant.tui.controls import Control
from assistant.tui.views import Views
from assistant.tui.words import plain, say

BAR_WIDTH = 16


class SidePanel(VerticalScroll, can_focus=False):
    sections: reactive[Sequence[Result]] = reactive((), recompose=True)

    def compose(self) -> ComposeResult:
        for section in self.sections:
            yield Static(plain(section.reply), classes="heading")
            if section.views:
                yield Views(section.views)


class Notices(HorizontalGroup):
    """Shows the latest notice above the prompt. It never takes the keyboard, so typing cannot press its buttons."""

    @dataclass
    class Shown(Message):
        ring: Ring

    @dataclass
    class Answered(Message):
        ring: Ring
        action: int

    def __init__(self) -> None:
        super().__init__()
        self._rings: dict[str, Ring] = {}
        self.display = False

    def compose(self) -> ComposeResult:
        if not self._rings:
            return
        *others, ring = self._rings.values()
        more = say("more_notices", count=len(others)) if others else ""
        details = " · ".join(filter(None, [*ring.body.splitlines(), more]))
        gap = " · " if self.has_class("-folded") else "\n"
        yield Static(plain(ring.title, "bold") + plain(details and gap + details, "$text-muted"), classes="text")
        for action, label in enumerate(ring.actions):
            yield Control(label, name=str(action), classes="button")
        yield Control("×", classes="button")

    async def add(self, rings: Sequence[Ring]) -> None:
        """One that still waits behind another is offered again now and then, since it has not been shown."""
        if new := {ring.key: ring for ring in rings if ring.key not in self._rings}:
            self._rings |= new
            self.remove_class("-folded")
            self.app.bell()
            await self._show_latest()

    async def fold(self) -> None:
        """The user has gone on to something else, so it takes one line until it is answered."""
        if self._rings and not self.has_class("-folded"):
            await self.add_class("-folded").recompose()

    async def on_control_pressed(self, event: Control.Pressed) -> None:
        event.stop()
        if event.source.is_attached:  # else this is a second press, meant for the notice before
            _, ring = self._rings.popitem()
            if event.source.name:
                self.post_message(self.Answered(ring, int(event.source.name)))
            await self._show_latest()

    async def _show_latest(self) -> None:
        if self.has_focus_within:
            self.screen.query_one("Prompt").focus()
        await self.recompose()
        self.display = bool(self._rings)
        if self._rings:
            self.post_message(self.Shown(next(reversed(self._rings.values()))))


class StatusLine(Widget):
    label = reactive("")  # NAME:LEVEL
    device = reactive("")
    learning = reactive("")  # how far the model has come with the examples
    unanswered = reactive(0)
    activity = reactive("")  # what loading is doing
    share: reactive[float | None] = reactive(None)

    def render(self) -> Content:
        if self.activity:
            state = plain(self.activity) + self._bar()
            colour = "$warning"
        elif self.label:
            facts = [*self.label.split(":"), self.device, self.learning]
            state = plain(" · ".join(filter(None, facts)))
            colour = "$primary" if self.unanswered else "$success"
        else:
            state, colour = plain(say("no_model")), "$error"
        doing = say("working") if self.label else say("waiting", count=self.unanswered)
        right = plain(doing if self.unanswered else say("cancel_hint") if self.share is not None else "")
        left = (plain("● ", colour) + state).truncate(max(0, self.size.width - right.cell_length - 1), ellipsis=True)
        return left.pad_right(self.size.width - left.cell_length - right.cell_length) + right

    def _bar(self) -> Content:
        if self.share is None:
            return Content()
        done = round(self.share * BAR_WIDTH)
        return plain(f" {self.share:4.0%} ") + plain("━" * done, "$primary") + plain("─" * (BAR_WIDTH - done))
