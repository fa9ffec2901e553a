"""How the user writes dates, from the settings and the locale."""

import locale
import os
import sys
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from assistant import environment

if TYPE_CHECKING:
    from assistant.settings import Settings
    from assistant.text import Language

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


@dataclass(frozen=True)
class Conventions:
    language: "Language" = "en"
    territory: str = ""  # ISO 3166 code; empty in the C locale
    day_first: bool = False
    twelve_hour: bool = False
    week_start: int = 0  # Monday
    country: str = ""  # whose holidays count, if the settings name one

    @classmethod
    def of(cls, settings: "Settings") -> "Conventions":
        language, order, clock = (settings[f"locale.{key}"] for key in ("language", "date_order", "clock"))
        name = _system_locale("LC_TIME")
        day_first, twelve_hour = _habits(name) if name and "auto" in (order, clock) else (False, False)
        return cls(
            "zh" if (_system_locale("LC_MESSAGES") if language == "auto" else language).startswith("zh") else "en",
            name.rpartition("_")[2] if "_" in name else "",
            day_first if order == "auto" else order == "day-first",
            twelve_hour if clock == "auto" else clock == "12h",
            _WEEKDAYS.index(settings["locale.week_start"]),
            "" if settings["locale.country"] == "auto" else settings["locale.country"].upper(),
        )


def _system_locale(category: str) -> str:
    """A name such as en_GB, or nothing in the C locale."""
    name = os.environ.get("LC_ALL") or os.environ.get(category) or os.environ.get("LANG") or ""
    if not name and sys.platform == "win32":
        import ctypes

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultLCID(), "")
    name = name.partition(".")[0].partition("@")[0].replace("-", "_")
    return "" if name in ("C", "POSIX") else name


@cache
def _habits(name: str) -> tuple[bool, bool]:
    """Whether the locale puts the day first, and whether it keeps a 12-hour clock."""
    from assistant.storage.cache import cache_file, load_or_make

    # Saved, since loading Babel takes longer than all the rest of reading a date.
    habits = load_or_make(cache_file(environment.cache_dir(), "locale", name), lambda: bytes(_look_up(name)))
    return bool(habits[0]), bool(habits[1])


def _look_up(name: str) -> tuple[bool, bool]:
    from babel import Locale, UnknownLocaleError

    try:
        known = Locale.parse(name)
    except (ValueError, UnknownLocaleError):
        return False, False
    day = known.date_formats["short"].pattern
    return day.find("d") < day.find("M"), "%(h" in known.time_formats["short"].format
