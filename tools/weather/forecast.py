"""An Open-Meteo reply, read. Times are the place's own wall clock, and any value may be missing."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from statistics import fmean
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

DAYS_AHEAD = 16
HOUR = timedelta(hours=1)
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
    def mean(self) -> float | None:
        known = [each for each in (self.low, self.high) if each is not None]
        return fmean(known) if known else None

    @property
    def is_known(self) -> bool:
        return any(value is not None for value in self)


@dataclass(frozen=True)
class Forecast:
    fetched: datetime
    zone: tzinfo
    days: dict[date, Spell]
    hours: list[tuple[datetime, Hour]]  # each with its start; one comes twice when the clocks go back
    sun: dict[date, tuple[datetime, ...]]  # sunrise and sunset, on days that have both

    @classmethod
    def parse(cls, content: bytes, fetched: datetime) -> "Forecast":
        """Raises ValueError for anything but a forecast."""
        try:
            reply = json.loads(content)
            # One offset covers every stamp, even those after the clocks change.
            offset = timezone(timedelta(seconds=reply["utc_offset_seconds"]))
            zone = _zone(reply.get("timezone")) or offset

            def local(stamp: datetime) -> datetime:
                return stamp.replace(tzinfo=offset).astimezone(zone).replace(tzinfo=None)

            days = {stamp.date(): Spell(**values) for stamp, values in _rows(reply["daily"], DAILY)}
            rows = {stamp: Hour(**values) for stamp, values in _rows(reply["hourly"], HOURLY)}
            hours = [
                (local(stamp), hour._replace(chance=_chance(rows.get(stamp + HOUR), days.get(stamp.date()))))
                for stamp, hour in rows.items()
            ]
            sun = {}
            for day, *both in zip(days, *(reply["daily"].get(name, ()) for name in SUN), strict=False):
                stamps = [datetime.fromisoformat(each) for each in both if each]
                if len(stamps) == len(SUN) and any(each.time() != time() for each in stamps):  # midnights: polar
                    sun[day] = tuple(map(local, stamps))
        except (KeyError, TypeError, AttributeError, OverflowError) as error:
            raise ValueError("not a forecast") from error
        if not (known := {day: spell for day, spell in days.items() if spell.is_known}):
            raise ValueError("an empty forecast")
        return cls(fetched, zone, known, hours, sun)

    def wall_clock(self, moment: datetime) -> datetime:
        return moment.astimezone(self.zone).replace(tzinfo=None)

    def between(self, start: datetime, end: datetime) -> list[Hour]:
        return [hour for _, hour in self.timed(start, end)]

    def timed(self, start: datetime, end: datetime) -> list[tuple[datetime, Hour]]:
        """The hours that overlap the span, each with its start."""
        return [(begins, hour) for begins, hour in self.hours if start - HOUR < begins < end]


def _zone(name: str | None) -> tzinfo | None:
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(name) if name else None
    return None


def _chance(following: Hour | None, day: Spell | None) -> float | None:
    """A row's chance of rain is for the hour before its stamp. No hour is given more than its day as a whole."""
    if following is None or following.chance is None:
        return None
    return following.chance if day is None or day.chance is None else min(following.chance, day.chance)


def _rows(table: dict[str, list[Any]], fields: dict[str, str]) -> list[tuple[datetime, dict[str, Any]]]:
    times = [datetime.fromisoformat(stamp) for stamp in table["time"]]
    columns = [table.get(name) or [None] * len(times) for name in fields.values()]
    return [
        (stamp, {field: None if value is None else float(value) for field, value in zip(fields, values, strict=True)})
        for stamp, *values in zip(times, *columns, strict=True)
    ]
