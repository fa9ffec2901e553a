"""The application: its themes, its palette and its one main screen."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from textual import events
from textual.app import App, SystemCommand
from textual.command import CommandPalette
from textual.screen import Screen

from assistant.dates import Conventions
from assistant.settings import Settings
from assistant.tui import runner, themes
from assistant.tui.chat import ChatScreen
from assistant.tui.commands import COMMANDS
from assistant.tui.controls import ClosesOnce
from assistant.tui.threads import Threads
from assistant.tui.words import say


class Palette(CommandPalette, ClosesOnce[None]):
    def on_key(self, event: events.Key) -> None:
        if event.key in {"pageup", "pagedown"}:  # Textual crashes on these while the list is being filled
            event.stop()


class ChatApp(App[None]):
    TITLE = "assistant"
    CSS_PATH = "chat.tcss"

    def __init__(self, opener: runner.Opener = runner.open_session) -> None:
        settings = Settings.load()
        theme = themes.chosen(settings)
        super().__init__(ansi_color=theme == themes.COLOURLESS)  # or NO_COLOR would paint black on black
        say.language = Conventions.of(settings).language
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        self.theme = theme
        self.threads = Threads()
        self._opener, self._reads_live = opener, bool(settings["chat.live_reading"])

    def get_default_screen(self) -> ChatScreen:
        self.chat = ChatScreen(self.threads, self._opener, reads_live=self._reads_live)
        return self.chat

    async def on_event(self, event: events.Event) -> None:
        """Typing always goes to the prompt. The focus moves here, before a later Enter can be sent to a button."""
        is_text = isinstance(event, events.Paste) or (isinstance(event, events.Key) and event.is_printable)
        if is_text and self.chat.is_active:
            self.chat.set_focus(self.chat.prompt)
        await super().on_event(event)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for command in COMMANDS:
            ways = " · ".join(filter(None, [f"/{command.name}", command.key]))
            yield SystemCommand(command.title, ways, partial(self.chat.run_action, command.name))

    def action_command_palette(self) -> None:
        if self.screen is self.chat:
            self.push_screen(Palette(placeholder=say("palette_placeholder")))
