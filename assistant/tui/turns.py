"""One request and its answer, drawn from the turn's events alone, whether they are arriving or were saved."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

from textual.app import ComposeResult
from textual.containers import Grid, HorizontalGroup, VerticalGroup
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from assistant.agent.conversations import Turn
from assistant.agent.events import Event, Finished, Note, Outcome, Planned, Status, Text
from assistant.plugin import Question
from assistant.tui.controls import Choices, Control
from assistant.tui.views import Views
from assistant.tui.words import duration, plain, say

ECHOED_LINES, ECHOED_CHARACTERS = 8, 600  # of a long paste
LONGEST_DETAIL = 2000


class Step(Grid):
    """The call, what the model wrote, and how long each took."""

    def __init__(self, planned: Planned | None, outcome: Outcome | None, is_open: bool) -> None:
        super().__init__()
        self._planned, self._outcome, self.display = planned, outcome, is_open

    def compose(self) -> ComposeResult:
        if self.display:
            for key, text in self._details():
                yield Static(plain(say(f"step.{key}")))
                yield Static(plain(text[:LONGEST_DETAIL], "$foreground"))

    def open(self, is_open: bool) -> None:
        self.display = is_open
        self.refresh(recompose=True)

    def _details(self) -> Iterator[tuple[str, str]]:
        planned, outcome = self._planned, self._outcome
        if outcome:
            values = (f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in outcome.arguments.items())
            yield "call", f"{outcome.call.tool}({', '.join(values)})"
        if planned and planned.raw:
            yield "raw", planned.raw
        if planned and planned.scores:
            yield "scores", ", ".join(f"{name} {score:.0%}" for name, score in list(planned.scores.items())[:3])
        model, tool = (duration(part.seconds if part else 0) for part in (planned, outcome))
        yield "time", say("step.times", model=model, tool=tool)


class Card(VerticalGroup):
    def __init__(self, *children: Widget, status: Status | None, changed: bool = False) -> None:
        super().__init__(*children, classes="-changed" if changed else status and f"-{status}")


class TurnView(VerticalGroup):
    @dataclass
    class UndoWanted(Message):
        request: str

    class EditWanted(Message):
        pass

    def __init__(
        self, turn: Turn, can_edit: Callable[[Turn], object], *, steps_open: bool, is_last: bool, can_undo: bool
    ) -> None:
        super().__init__()
        self._can_edit = can_edit
        self.turn, self._steps_open, self._is_last, self._can_undo = turn, steps_open, is_last, can_undo
        self._speech: Static | None = None  # the text that is still arriving

    @property
    def _finished(self) -> Finished | None:
        return next((event for event in self.turn.events[-1:] if isinstance(event, Finished)), None)

    def compose(self) -> ComposeResult:
        if self.turn.text:
            echo = _clipped(self.turn.text).replace("\n", "\n  ")
            yield Static(plain("› ", "$primary") + plain(echo), classes="request")
        yield from self._answer()

    async def follow(self, event: Event) -> None:
        """Show the event that has just been added to the turn."""
        if isinstance(event, Planned):
            self._speech = None
        elif isinstance(event, Text) and self._speech:
            self._speech.update(plain(self._spoken(self._blocks()[-1])))
        else:
            async with self.batch():
                await self.remove_children([child for child in self.children if not child.has_class("request")])
                await self.mount_all(list(self._answer()))

    def open_steps(self, is_open: bool) -> None:
        self._steps_open = is_open
        for step in self.query(Step):
            step.open(is_open)

    def allow_undo(self, can_undo: bool) -> None:
        self._can_undo = can_undo
        for buttons in self.query(".buttons"):
            buttons.display = can_undo

    def close_question(self) -> None:
        """Something else has been said since, so a number would no longer mean one of these."""
        self._is_last = False
        for choices in self.query(Choices):
            choices.disabled, choices.highlighted = True, None
        self.query(".hint").remove()

    def on_control_pressed(self, event: Control.Pressed) -> None:
        event.stop()
        if event.source.name == "edit":
            self.post_message(self.EditWanted())
        else:
            self.allow_undo(False)
            self.post_message(self.UndoWanted(self.turn.request))

    def _blocks(self) -> list[list[Event]]:
        """The events, with pieces of text that follow each other kept together."""
        runs = groupby(self.turn.events, lambda event: isinstance(event, Text) or id(event))
        return [list(run) for _, run in runs]

    def _answer(self) -> Iterator[Widget]:
        finished, planned = self._finished, None
        blocks = self._blocks()
        numbered = str(Question("", "", finished.options)) if finished else ""  # a pick list takes its place
        for block in blocks:
            self._speech = None
            match event := block[0]:
                case Planned():
                    planned = event
                case Outcome():
                    parts = [*self._reply(event.result.reply, numbered), *self._rest(event, planned)]
                    yield Card(*parts, status=event.status, changed=event.changed)
                case Text() if text := self._spoken(block):
                    parts = list(self._reply(text, numbered))
                    self._speech = next((part for part in parts if isinstance(part, Static)), None)
                    is_answer = not any(isinstance(each[0], Outcome) for each in blocks)
                    if is_answer and finished and planned:
                        parts.append(Step(planned, None, self._steps_open))
                    yield Card(*parts, status=finished.status if is_answer and finished else None)
        yield from (Static(plain(note.text), classes="note") for note in self.turn.events if isinstance(note, Note))
        if self.turn.text and not self.turn.events:
            yield Static("…", classes="waiting")

    def _spoken(self, block: list[Event]) -> str:
        return "".join(event.text for event in block if isinstance(event, Text)).strip()

    def _reply(self, text: str, numbered: str) -> Iterator[Widget]:
        before, found, after = text.partition(numbered) if numbered else (text, "", "")
        if before:
            yield Static(plain(before + after), classes="reply")
        if found and (finished := self._finished):
            labels = {str(number): option.label for number, option in enumerate(finished.options, 1)}
            choices = Choices().offer([(key, plain(f"{key}. {label}")) for key, label in labels.items()])
            choices.disabled = not self._is_last
            yield choices
            if self._is_last:
                yield Static(plain(say("pick_hint")), classes="hint")

    def _rest(self, outcome: Outcome, planned: Planned | None) -> Iterator[Widget]:
        if outcome.result.views:
            yield Views(outcome.result.views)
        yield Step(planned, outcome, self._steps_open)
        if outcome.changed:
            names = ("edit", "undo") if self._can_edit(self.turn) else ("undo",)
            buttons = HorizontalGroup(*(Control(say(name), name=name, classes="button") for name in names))
            buttons.display = self._can_undo
            yield buttons.add_class("buttons")


def _clipped(text: str) -> str:
    start = "\n".join(text[:ECHOED_CHARACTERS].split("\n")[:ECHOED_LINES])
    return text if start == text else f"{start}\n{say('clipped', count=len(text) - len(start))}"
