"""An Open-Meteo reply, read. Times are the place's own wall clock, and any value may be missing."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

DAYS_AHEAD = 16
HOURLY = {
    "temperature": "temperature_2m",
    "code": "weather_code",
    "chance": "precipitation_probability",
    "wind": "wind_speed_10m",
    "humidity": "relative_humidity_2m",
}
DAILY = {
    "low": "temperature_2m_min",
    "high": "temperature_2m_max",
    "code": "weather_code",
    "chance": "precipitation_probability_max",
    "wind": "wind_speed_10m_max",
    "uv": "uv_index_max",
}
SUN = ("sunrise", "sunset")


class Hour(NamedTuple):
    temperature: float | None
    code: float | None
    chance: float | None
    wind: float | None
    humidity: float | None


class Spell(NamedTuple):
    """The weather of a day or of some hours, in °C, percent and km/h."""

    low: float | None
    high: float | None
    code: float | None  # WMO; the higher, the more severe
    chance: float | None
    wind: float | None
    uv: float | None = None

    @classmethod
    def over(cls, hours: Sequence[Hour]) -> "Spell":
        def known(field: str) -> list[float]:
            return [value for hour in hours if (value := getattr(hour, field)) is not None]

        highest = (max(known(field), default=None) for field in ("temperature", "code", "chance", "wind"))
        return cls(min(known("temperature"), default=None), *highest)

    @property
    def is_known(self) -> bool:
        return any(value is not None for value in self)


@dataclass(frozen=True)
class Forecast:
    fetched: datetime
    utc_offset: timedelta
    days: dict[date, Spell]
    hours: dict[datetime, Hour]
    sun: dict[date, tuple[datetime, ...]]  # sunrise and sunset, on days that have both

    @classmethod
    def parse(cls, content: bytes, fetched: datetime) -> "Forecast":
        """Raises ValueError for anything but a forecast."""
        try:
            reply = json.loads(content)
            days = {time.date(): Spell(**values) for time, values in _rows(reply["daily"], DAILY)}
            hours = {time: Hour(**values) for time, values in _rows(reply["hourly"], HOURLY)}
            times = zip(days, *(reply["daily"].get(name, ()) for name in SUN), strict=False)
            sun = {day: tuple(map(datetime.fromisoformat, both)) for day, *both in times if all(both)}
            offset = timedelta(seconds=reply["utc_offset_seconds"])
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError("not a forecast") from error
        if not (known := {day: spell for day, spell in days.items() if spell.is_known}):
            raise ValueError("an empty forecast")
        return cls(fetched, offset, known, hours, sun)

    def wall_clock(self, moment: datetime) -> datetime:
        return moment.astimezone(UTC).replace(tzinfo=None) + self.utc_offset

    def between(self, start: datetime, end: datetime) -> list[Hour]:
        """The hours that overlap the span."""
        return [hour for time, hour in self.hours.items() if start - timedelta(hours=1) < time < end]


def _rows(table: dict[str, list[Any]], fields: dict[str, str]) -> list[tuple[datetime, dict[str, Any]]]:
    times = [datetime.fromisoformat(time) for time in table["time"]]
    columns = [table.get(name) or [None] * len(times) for name in fields.values()]
    return [
        (time, {field: None if value is None else float(value) for field, value in zip(fields, values, strict=True)})
        for time, *values in zip(times, *columns, strict=True)
    ]
