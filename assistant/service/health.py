"""Will a reminder ring, and if not, what to do about it."""

import asyncio
import json
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from assistant import environment
from assistant.plugin import Texts
from assistant.plugin.presence import is_listening
from assistant.service import startup
from assistant.service.desktop import Desktop
from assistant.settings import Settings
from assistant.storage import cache
from assistant.text import Language

say = Texts(__file__)


@dataclass(frozen=True)
class Health:
    running: bool
    installed: Path | None  # the file that starts it at login
    desktop: bool  # whether notifications can be shown from here
    faults: Sequence[str] = ()  # of the settings, and of the jobs as they last ran
    language: Language = "en"

    @property
    def ok(self) -> bool:
        return not self.fix

    @property
    def summary(self) -> str:
        if not self.running:
            return say(self.language, "stopped")
        if not self.desktop:
            return say(self.language, "no_desktop")
        if self.faults:
            return "\n".join([say(self.language, "faulty"), *self.faults])
        return say(self.language, "well" if self.installed else "not_at_login")

    @property
    def fix(self) -> str:
        if not self.running and self.installed:
            return say(self.language, "stopped.fix")
        if self.running and not self.desktop:
            return say(self.language, "no_desktop.fix")
        if self.running and self.faults:
            return say(self.language, "faulty.fix")
        return "" if self.installed else say(self.language, "not_at_login.fix")


def check(language: Language = "en") -> Health:
    running, faults = is_listening("service"), []
    if running:
        if wrong := Settings.usable()[1]:
            faults.append(say(language, "last_good_settings", fault=wrong))
        faults += json.loads(cache.load(_failures_file()) or "[]")
    return Health(running, startup.installed(), asyncio.run(Desktop().reachable()), faults, language)


def record(failures: Mapping[str, str]) -> None:
    """The service keeps its jobs' failures where `check` finds them."""
    cache.save(_failures_file(), json.dumps(list(dict.fromkeys(filter(None, failures.values())))).encode())


def trial(language: Language = "en") -> str:
    """Where delivery cannot be known, send a notification, and return what to do if the user did not see it."""
    if (desktop := Desktop()).confirms:
        return ""
    with suppress(OSError):
        asyncio.run(desktop.show("Assistant", say(language, "trial")))
    sender = "Script Editor" if sys.platform == "darwin" else "Assistant"
    return say(language, "trial_sent", sender=sender)


def _failures_file() -> Path:
    return environment.state_dir() / "service-failures"
