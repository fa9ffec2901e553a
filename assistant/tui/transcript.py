"""The conversation. Only the turns near the viewport exist as widgets, so its length costs nothing."""

from asyncio import Lock
from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.containers import VerticalGroup, VerticalScroll
from textual.geometry import Region
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Static

from assistant.agent.conversations import Turn
from assistant.agent.events import Event, Finished, Status
from assistant.plugin import Result
from assistant.tui.controls import Choices
from assistant.tui.turns import Card, TurnView
from assistant.tui.views import Views
from assistant.tui.words import plain, say

TURNS_AT_ONCE = 4
SPARE_SCREENS = 2  # turns are built within one screen of the viewport, and dropped beyond this many


class Briefing(VerticalGroup):
    sections: reactive[Sequence[Result]] = reactive((), recompose=True)

    def compose(self) -> ComposeResult:
        for section in self.sections:
            views = [Views(section.views)] if section.views else []
            yield Card(Static(plain(section.reply, "bold")), *views, status=Status.DONE)


class Welcome(VerticalGroup):
    def compose(self) -> ComposeResult:
        yield Briefing()
        yield Static(plain(say("welcome")), classes="title")
        yield Static(plain(say("welcome_hint")), classes="hint")
        yield Choices(sends=False)

    def brief(self, sections: Sequence[Result]) -> None:
        self.query_one(Briefing).sections = sections

    def suggest(self, requests: Sequence[str]) -> None:
        self.query_one(Choices).offer([(text, plain("› ", "$primary") + plain(text)) for text in requests])


class Transcript(VerticalScroll, can_focus=False):
    def __init__(self, can_edit: Callable[[Turn], object]) -> None:
        super().__init__()
        self._can_edit = can_edit
        self.welcome = Welcome()
        self.turns: list[Turn] = []
        self._views: list[TurnView] = []
        self._first = 0  # the place of the first view's turn
        self._steps_open = False
        self.undoable: str | None = None
        self._rebuilding = Lock()

    def compose(self) -> ComposeResult:
        yield Static(id="strut")  # under less than a screenful, the anchor would scroll to above the top
        yield self.welcome

    @property
    def open_choices(self) -> Choices | None:
        """The answers to the open question, or else the things to try."""
        places: Sequence[Widget] = [self.welcome] if self.welcome.display else self._views
        return next((each for place in places for each in place.query(Choices) if not each.disabled), None)

    async def show(self, turns: list[Turn], *, at_start: bool = False) -> None:
        """Replace what is shown, and go to its end or its start."""
        async with self._rebuilding, self.batch():
            await self.remove_children(self._views)
            self.turns, self._first = turns, 0 if at_start else max(0, len(turns) - TURNS_AT_ONCE)
            self._views = [self._view(turn) for turn in turns[self._first : self._first + TURNS_AT_ONCE]]
            await self.mount_all(self._views)
            self._settle()
            if at_start:
                self.anchor(False)
                self.scroll_home(animate=False, immediate=True)

    async def add(self, turn: Turn) -> None:
        if turn.text:
            for view in self._views:
                view.close_question()
        if not self._reaches_end:
            await self.show([*self.turns, turn])
            return
        async with self._rebuilding:
            self.turns.append(turn)
            self._views.append(self._view(turn))
            await self.mount(self._views[-1])
            self._settle()

    async def follow(self, turn: Turn, event: Event) -> None:
        async with self._rebuilding:
            turn.events.append(event)
            for view in self._views:
                if view.turn is turn:
                    await view.follow(event)
                    if isinstance(event, Finished) and not event.options:
                        self.call_after_refresh(self._show_start, view)

    def toggle_steps(self) -> None:
        self._steps_open = not self._steps_open
        for view in self._views:
            view.open_steps(self._steps_open)

    def offer_undo(self, request: str | None) -> None:
        self.undoable = request
        for view in self._views:
            view.allow_undo(view.turn.request == request)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.call_later(self._slide)

    def on_resize(self) -> None:
        self.call_later(self._slide)

    @property
    def _reaches_end(self) -> bool:
        return self._first + len(self._views) == len(self.turns)

    def _view(self, turn: Turn) -> TurnView:
        is_last = turn is next((each for each in reversed(self.turns) if each.text), None)
        can_undo = turn.request == self.undoable
        return TurnView(turn, self._can_edit, steps_open=self._steps_open, is_last=is_last, can_undo=can_undo)

    def _show_start(self, view: TurnView) -> None:
        """The last answer, if it is longer than the screen, opens at its start."""
        if self._views[-1:] == [view] and (region := self._regions()[view]).height > self.size.height:
            self.anchor(False)
            self.scroll_to(y=region.y, animate=False, immediate=True)

    def _settle(self) -> None:
        self.welcome.display = not any(turn.text for turn in self.turns)
        self.anchor(bool(self.turns))
        if not self.turns:
            self.scroll_home(animate=False)
        self.call_after_refresh(self._slide)

    def _regions(self) -> dict[Widget, Region]:
        """Where the next frame will put each view."""
        return {each.widget: each.region for each in self.arrange(self.scrollable_content_region.size).placements}

    async def _slide(self) -> None:
        """Build turns at the edge that the viewport nears and drop far ones, while what is on screen stays put."""
        async with self._rebuilding:
            top, height = self.scroll_y, self.size.height
            end = self._first + len(self._views)
            earlier = self.turns[max(0, self._first - TURNS_AT_ONCE) : self._first] if top < height else []
            later = self.turns[end : end + TURNS_AT_ONCE] if self.max_scroll_y - top < height else []
            spare = SPARE_SCREENS * height
            regions = self._regions()
            above = [view for view in self._views[:-1] if regions[view].bottom < top - spare]
            below = [view for view in self._views[1:] if regions[view].y > top + height + spare]
            if self._reaches_end and not self.is_anchored and self.turns and top >= self.max_scroll_y:
                self.anchor()
            if not (earlier or later or above or below) or not height:
                return
            kept = self._views[len(above) : len(self._views) - len(below)]
            before, after = [self._view(turn) for turn in earlier], [self._view(turn) for turn in later]
            with self.app.batch_update():
                await self.mount_all(before, before=kept[0])
                await self.mount_all(after)
                await self.remove_children([*above, *below])
                self._views, self._first = [*before, *kept, *after], self._first + len(above) - len(before)
                if not self._reaches_end:
                    self.anchor(False)
                self.set_scroll(None, self.scroll_y + self._regions()[kept[0]].y - regions[kept[0]].y)
                self.set_reactive(Widget.scroll_target_y, self.scroll_y)
                self.vertical_scrollbar.position = self.scroll_y
        self.call_after_refresh(self._slide)
