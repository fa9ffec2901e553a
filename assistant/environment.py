"""Folders, the clock and the network switch, as the ASSISTANT_* variables set them."""

import os
from datetime import datetime
from pathlib import Path
from typing import Literal

from assistant.errors import UsageError

APP = "functiongemma-assistant"


def _folder(variable: str, subfolder: str, kind: Literal["config", "data", "state", "cache"]) -> Path:
    if chosen := os.environ.get(variable):
        return Path(chosen).expanduser().absolute() / subfolder
    import platformdirs

    default: Path = getattr(platformdirs.PlatformDirs(APP, appauthor=False), f"user_{kind}_path")
    return default / subfolder


def config_file() -> Path:
    return _folder("ASSISTANT_HOME", "", "config") / "config.toml"


def plugins_dir() -> Path:
    return _folder("ASSISTANT_HOME", "plugins", "config")


def data_dir() -> Path:
    """The user's own files: calendars and memos."""
    return _folder("ASSISTANT_HOME", "", "data")


def state_dir() -> Path:
    """Locks, the history, and the record of what has rung."""
    return _folder("ASSISTANT_HOME", "state", "state")


def history_dir() -> Path:
    """The journal, the log and saved conversations: all that `assistant purge` erases."""
    return state_dir() / "history"


def cache_dir() -> Path:
    """Indexes and forecasts, which may be deleted at any time."""
    return _folder("ASSISTANT_HOME", "cache", "cache")


def models_dir() -> Path:
    """Models, and the caches derived from them."""
    return _folder("ASSISTANT_MODELS", "" if os.environ.get("ASSISTANT_MODELS") else "models", "data")


def learnt_dir() -> Path:
    """What version 0.1 learnt from the examples. Nothing reads it, and it is trimmed with the caches."""
    return models_dir() / "learnt"


def offline() -> bool:
    return os.environ.get("ASSISTANT_OFFLINE", "") not in {"", "0"}


def now() -> datetime:
    """The present in the local IANA zone."""
    import tzlocal

    try:
        zone = tzlocal.get_localzone()
    except (KeyError, ValueError) as error:
        raise UsageError(f"Cannot tell the time zone ({error}). Set TZ to a name such as Europe/Paris.") from error
    if not (fixed := os.environ.get("ASSISTANT_NOW")):
        return datetime.now(zone)
    try:
        moment = datetime.fromisoformat(fixed)
    except ValueError as error:
        raise UsageError(f"ASSISTANT_NOW={fixed} is not an ISO time such as 2027-03-10T10:00.") from error
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
