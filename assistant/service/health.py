"""Will a reminder ring, and if not, what to do about it."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from assistant.plugin.presence import is_listening
from assistant.service import startup
from assistant.service.desktop import Desktop


@dataclass(frozen=True)
class Health:
    running: bool
    installed: Path | None  # the file that starts it at login
    desktop: bool  # whether notifications can be shown from here

    @property
    def ok(self) -> bool:
        return not self.fix

    @property
    def summary(self) -> str:
        if not self.running:
            return "The service is not running, so reminders ring only while the chat is open."
        if not self.desktop:
            return (
                "The service is running, but no notification server answers, so reminders wait for the chat or `ask`."
            )
        if not self.installed:
            return "The service is running, but will not start again at login."
        return "The service is running, and starts at login."

    @property
    def fix(self) -> str:
        if not self.running and self.installed:
            return "Run `assistant service install` to start it again; `assistant service run` shows its errors."
        if self.running and not self.desktop:
            return "Log in to a desktop session, or start a notification server such as dunst or mako."
        return "" if self.installed else "Run `assistant service install`."


def check() -> Health:
    return Health(is_listening("service"), startup.installed(), asyncio.run(Desktop().reachable()))
