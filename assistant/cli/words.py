"""The commands' own words, in the language of the user's settings or locale."""

import tomllib
from functools import cache
from pathlib import Path

from assistant.dates import Conventions
from assistant.plugin import Texts
from assistant.settings import Settings
from assistant.text import Language

_texts = Texts(__file__)


def language() -> Language:
    return Conventions.of(Settings.usable()[0]).language


def say(key: str, /, **values: object) -> str:
    return _texts(language(), key, **values)


def phrases() -> dict[str, str]:
    """Fixed phrases, by their English."""
    return _chinese() if language() == "zh" else {}


def translated(phrase: str) -> str:
    return phrases().get(phrase, phrase)


@cache
def _chinese() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("chinese.toml").read_text(encoding="utf-8"))
