import asyncio
import time
from contextlib import asynccontextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest
from rich.cells import cell_len
from scripted import scripted_session
from textual import events

from assistant.agent.guided_planner import GuidedPlanner
from assistant.reading.plan import Plan, Step
from assistant.reading.store import Store
from assistant.tui import confirm, runner, watcher
from assistant.tui.app import ChatApp

PATIENCE = 60  # seconds, for a loaded machine


class ScriptedReader:
    """Reads each message as the script says: an intent, and the words of its slots. Any other is declined."""

    def __init__(self, script, tools):
        self.script, self.tools = script, tools
        self.heads = SimpleNamespace(complete=False)

    def read(self, text, context, store, among):
        intent, slots, confidence = self.script.get(text, ("none", {}, 1))
        if callable(intent):
            intent = intent(among)
        spans = {slot: [(text.index(words), text.index(words) + len(words))] for slot, words in slots.items()}
        unplaced = [words for slot, words in slots.items() if slot == "?"]
        chances = {intent: 0.9, "create_event": 0.05, "create_memo": 0.03}
        return Plan([Step(intent, text, slots, unplaced, chances, spans=spans)], confidence)


class Person:
    """Sits at the chat: reads the screen, types and clicks."""

    def __init__(self, pilot):
        self.pilot, self.app, self.chat = pilot, pilot.app, pilot.app.chat

    @property
    def screen(self):
        with self.app._context():
            strips = self.app.screen._compositor.render_strips()
        return "".join(strip.text.rstrip() + "\n" for strip in strips)

    @property
    def is_asked(self):
        return isinstance(self.app.screen, confirm.Confirm) and self.app.focused is not None

    async def until(self, condition, seconds=PATIENCE):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"It never happened. The screen:\n{self.screen}"
            await asyncio.sleep(0.02)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.screen for text in texts))

    async def sees_no(self, text):
        await self.until(lambda: text not in self.screen)

    def types(self, text):
        """All at once, as a terminal delivers what was typed ahead."""
        for character in text:
            name = {"\r": "enter", "\t": "tab", " ": "space"}.get(character, character)
            self.app.post_message(events.Key(name, character))

    async def presses(self, *keys):
        await self.pilot.press(*keys)

    def style_of(self, text):
        """Where it is last on the screen."""
        with self.app._context():
            strips = self.app.screen._compositor.render_strips()
        return [segment.style for strip in strips for segment in strip if text in segment.text][-1]

    async def clicks(self, text):
        await self.sees(text)
        await self.pilot.pause()
        y, line = [(y, line) for y, line in enumerate(self.screen.splitlines()) if text in line][-1]
        await self.pilot.click(offset=(cell_len(line[: line.index(text)] + text) - 1, y))

    async def sends(self, text):
        """Returns once it is answered, or a confirmation is open."""
        before = len(self.chat.transcript.turns)
        self.types(text + "\r")
        await self.until(lambda: len(self.chat.transcript.turns) > before)
        await self.waits()

    async def waits(self):
        await self.until(lambda: not self.chat.status.unanswered or self.is_asked)
        await self.pilot.pause()

    async def answers(self, *keys):
        dialog = self.app.screen
        await self.presses(*keys)
        await self.until(lambda: self.app.screen is not dialog)
        await self.waits()


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(confirm, "QUIET_SECONDS", 0)
    monkeypatch.setattr(runner, "LEARNING_CHECK_SECONDS", 0.1)
    monkeypatch.setattr(watcher, "POLL_SECONDS", 0.1)
    monkeypatch.setattr(watcher, "GLANCE_SECONDS", 0.1)
    monkeypatch.setattr(watcher, "LONGEST_GLANCE_PAUSE", 0.2)


@pytest.fixture
def chat():
    """Opens the chat on real tools and a script, or with none on the real model. `loading` runs before a load.

    With `reads`, the script is the reader's and not the planner's.
    """

    @asynccontextmanager
    async def opened(script=None, *, size=(80, 24), loading=None, reads=False, school=None, **options):
        def open_scripted(reporter, spec):
            label = loading(reporter, spec) if loading else None
            model = SimpleNamespace(engine=SimpleNamespace(device="CPU"), close=lambda: None)
            session = scripted_session(script, **options)
            if reads:
                reader = ScriptedReader(script, session.tools)
                planner = GuidedPlanner(reader, lambda _: Store(), lambda _: None)
                session = replace(session, planner=planner, reader=reader, school=school)
            return replace(session, label=label or "tiny:q8_0", model=model)

        app = ChatApp() if script is None else ChatApp(open_scripted)
        async with app.run_test(size=size, notifications=True) as pilot:
            person = Person(pilot)
            if not loading:
                await person.until(lambda: not app.chat.status.activity, seconds=900)
            yield person
        assert app.threads.ended(within=PATIENCE)

    return opened
