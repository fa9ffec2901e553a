"""Will a reminder ring, and if not, what to do about it."""

import asyncio
import json
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from assistant import environment
from assistant.plugin.presence import is_listening
from assistant.service import startup
from assistant.service.desktop import Desktop
from assistant.settings import Settings
from assistant.storage import cache


@dataclass(frozen=True)
class Health:
    running: bool
    installed: Path | None  # the file that starts it at login
    desktop: bool  # whether notifications can be shown from here
    faults: Sequence[str] = ()  # of the settings, and of the jobs as they last ran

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
        if self.faults:
            return "\n".join(["The service is running, but not all is well:", *self.faults])
        if not self.installed:
            return "The service is running, but will not start again at login."
        return "The service is running, and starts at login."

    @property
    def fix(self) -> str:
        if not self.running and self.installed:
            return "Run `assistant service install` to start it again; `assistant service run` shows its errors."
        if self.running and not self.desktop:
            return "Log in to a desktop session, or start a notification server such as dunst or mako."
        if self.running and self.faults:
            return "Mend that; `assistant doctor` may say how."
        return "" if self.installed else "Run `assistant service install`."


def check() -> Health:
    running, faults = is_listening("service"), []
    if running:
        if wrong := Settings.usable()[1]:
            faults.append(f"{wrong} Reminders ring on the last good settings.")
        faults += json.loads(cache.load(_failures_file()) or "[]")
    return Health(running, startup.installed(), asyncio.run(Desktop().reachable()), faults)


def record(failures: Mapping[str, str]) -> None:
    """The service keeps its jobs' failures where `check` finds them."""
    cache.save(_failures_file(), json.dumps(list(dict.fromkeys(filter(None, failures.values())))).encode())


def trial() -> str:
    """Where delivery cannot be known, send a notification, and return what to do if the user did not see it."""
    if (desktop := Desktop()).confirms:
        return ""
    with suppress(OSError):
        asyncio.run(desktop.show("Assistant", "Reminders will appear like this."))
    sender = "Script Editor" if sys.platform == "darwin" else "Assistant"
    return (
        f"A test notification was sent. If none appeared, allow {sender} under Notifications in the system's settings. "
        "This system does not tell whether one was shown, so the next chat or `ask` repeats each."
    )


def _failures_file() -> Path:
    return environment.state_dir() / "service-failures"
