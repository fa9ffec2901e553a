"""How the user writes dates, from the settings and the locale."""

from dataclasses import dataclass

from assistant.settings import Settings
from assistant.text import Language


@dataclass(frozen=True)
class Conventions:
    language: Language = "en"
    territory: str = ""  # ISO 3166 code; empty in the C locale
    day_first: bool = False
    twelve_hour: bool = False
    week_start: int = 0  # Monday

    @classmethod
    def of(cls, settings: Settings) -> "Conventions":
        return cls()
