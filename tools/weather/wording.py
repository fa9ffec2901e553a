"""A spell of weather in words, with what to take along."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from assistant.plugin import Context, Texts, UsageError

from .forecast import Spell

say = Texts(__file__)

FAHRENHEIT_TERRITORIES = {"US", "AS", "BS", "BZ", "FM", "GU", "KY", "LR", "MH", "MP", "PR", "PW", "VI"}
UMBRELLA_CHANCE = 40  # percent
COAT_BELOW, JACKET_BELOW = 10, 18  # °C, midway between low and high
FIRST_WET_CODE = 51
SNOW_CODES = {71, 73, 75, 77, 85, 86}
KM_IN_A_MILE = 1.609


@dataclass(frozen=True)
class Wording:
    ctx: Context

    def __call__(self, key: str, **values: object) -> str:
        return say(self.ctx.language, key, **values)

    @cached_property
    def unit(self) -> str:
        chosen = self.ctx.settings["weather.units"]
        if chosen not in {"auto", "celsius", "fahrenheit"}:
            raise UsageError(f"weather.units is {chosen!r}; it must be auto, celsius or fahrenheit.")
        by_locale = chosen == "auto" and self.ctx.conventions.territory in FAHRENHEIT_TERRITORIES
        return "°F" if by_locale or chosen == "fahrenheit" else "°C"

    def degrees(self, celsius: float) -> int:
        return round(celsius * 9 / 5 + 32 if self.unit == "°F" else celsius)

    def joined(self, parts: Iterable[str]) -> str:
        return self("comma").join(filter(None, parts))

    def sentence(self, text: str) -> str:
        return self("sentence", text=text[0].upper() + text[1:]) if text else ""

    def sky(self, spell: Spell) -> str:
        key = "" if spell.code is None else f"code_{spell.code:.0f}"
        return self(key) if key in say else ""

    def temperatures(self, spell: Spell) -> str:
        low, high = (None if each is None else self.degrees(each) for each in (spell.low, spell.high))
        if low is None and high is None:
            return ""
        key = "high" if low is None else "low" if high is None else "degrees" if low == high else "low_to_high"
        return self(key, low=low, high=high, unit=self.unit)

    def chance(self, spell: Spell) -> str:
        key = "snow_chance" if spell.code in SNOW_CODES else "rain_chance"
        return "" if spell.chance is None else self(key, chance=round(spell.chance))

    def summary(self, spell: Spell) -> str:
        return self.joined([self.sky(spell), self.temperatures(spell), self.chance(spell)])

    def wind(self, spell: Spell) -> str:
        if spell.wind is None:
            return ""
        in_miles = self.unit == "°F" or self.ctx.conventions.territory == "GB"
        return self("wind", speed=f"{spell.wind / KM_IN_A_MILE:.0f} mph" if in_miles else f"{spell.wind:.0f} km/h")

    def umbrella(self, spells: Sequence[Spell]) -> str:
        if any(map(is_wet, spells)):
            return self("umbrella")
        unknown = any(spell.chance is None and spell.code is None for spell in spells)
        return self("umbrella_unknown" if unknown else "no_umbrella")

    def coat(self, spells: Sequence[Spell]) -> str:
        coldest = min((spell.mean for spell in spells if spell.mean is not None), default=None)
        if coldest is None:
            return self("coat_unknown")
        return self("coat" if coldest < COAT_BELOW else "jacket" if coldest < JACKET_BELOW else "no_coat")

    def age(self, seconds: float) -> str:
        minutes = max(0, int(seconds // 60))
        if minutes < 2:
            return self("just_now")
        if minutes < 120:
            return self("minutes_ago", count=minutes)
        return self("hours_ago", count=minutes // 60) if minutes < 48 * 60 else self("days_ago", count=minutes // 1440)


def is_wet(spell: Spell) -> bool:
    return (spell.chance or 0) >= UMBRELLA_CHANCE or (spell.code or 0) >= FIRST_WET_CODE
