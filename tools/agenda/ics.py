"""Parsing and writing iCalendar text. Import this module only when a file must really be opened."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

import icalendar
from icalendar import Calendar, Component, vDDDTypes
from icalendar.timezone import tzp

from . import repairs, vtimezone

MOST_ITEM_MB = 10
PRODUCT = "-//functiongemma-assistant//EN"
ZONE_YEARS = 12  # how far ahead a zone is followed, to tell its rules
FIRST_ZONE_YEAR = 1971

_CONTROL = re.compile("[\x00-\x1f\x7f]")
_ZONE = re.compile(
    rb"^BEGIN:VTIMEZONE\r?\n(?:(?!BEGIN:).*\n)*?TZID:([^\r\n]*)(?s:.*?)^END:VTIMEZONE\r?\n", re.MULTILINE
)
_custom_zones: dict[bytes, bytes] = {}

Component.ignore_exceptions = True  # a malformed value then spoils its own item, and not the whole file
warnings.filterwarnings("ignore", "Timezone .* is a globally unique TZID")  # the guess is the name's own last part


def check_size(size: int, most_mb: int = MOST_ITEM_MB) -> None:
    if size > most_mb * 1_000_000:
        raise ValueError(f"it is larger than {most_mb} MB")


def read_limited(path: Path, most_mb: int = MOST_ITEM_MB) -> bytes:
    check_size(path.stat().st_size, most_mb)
    return path.read_bytes()


@contextmanager
def malformed_as_value_error() -> Iterator[None]:
    """The libraries meet a missing, doubled or mistyped property with whatever error it happens to cause."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, OverflowError, AssertionError, RecursionError) as error:
        raise ValueError(f"a property is missing or malformed ({error})") from error


def parse(content: bytes, *, to_rewrite: bool = True) -> Calendar:
    """Raises ValueError with the reason. Unless it is `to_rewrite`, zones that the system knows are not parsed."""
    content = repairs.tidy(content)
    try:
        text = content.decode()
    except UnicodeDecodeError as error:
        raise ValueError("it is not UTF-8 text; save it as UTF-8") from error
    if not text[:15].upper().startswith("BEGIN:VCALENDAR"):
        raise ValueError("it is not an iCalendar file, which starts with BEGIN:VCALENDAR")
    if not text.rstrip()[-13:].upper().endswith("END:VCALENDAR"):
        raise ValueError("it is cut short: it does not end with END:VCALENDAR")
    lean = _ZONE.sub(_custom_zone, content)
    with malformed_as_value_error():
        calendar, *others = Calendar.from_ical(content if to_rewrite else lean, multiple=True)
        for other in others:
            calendar.subcomponents += other.subcomponents
        repairs.mend(calendar)
    return calendar


def _custom_zone(zone: re.Match[bytes]) -> bytes:
    """The definition, unless the system has its own."""
    definition, name = zone[0], zone[1]
    if name.decode() in _system_zones():
        return b""
    # icalendar keeps the first zone of each name for good, and Outlook calls many "Customized Time Zone".
    if _custom_zones.setdefault(name, definition) != definition:
        _custom_zones[name] = definition
        icalendar.use_zoneinfo()
    return definition


_system_zones = cache(available_timezones)


def by_uid(calendar: Calendar) -> dict[str, list[Component]]:
    """Each event or task with its exceptions. One that has no UID is known by its place in the file."""
    items: dict[str, list[Component]] = {}
    for place, component in enumerate(each for each in calendar.subcomponents if each.name in repairs.ITEMS):
        items.setdefault(str(component.get("UID") or f"#{place}"), []).append(component)
    return items


def main_of(components: list[Component]) -> Component:
    """The one that holds the rule, or else the only occurrence that the user was invited to."""
    return max(components, key=lambda each: ("RECURRENCE-ID" not in each, repairs.sequence(each)))


def values(component: Component, name: str) -> list[Any]:
    """A property that may be absent, single or repeated."""
    found = component.get(name, [])
    return found if isinstance(found, list) else [found]


def one_line(text: str) -> str:
    """Without control characters, which iCalendar forbids and servers refuse."""
    return " ".join(_CONTROL.sub(" ", text).split())


def text_of(component: Component, name: str) -> str:
    return " ".join(str(next(iter(values(component, name)), "")).split())


def moment(component: Component, name: str) -> date:
    value = component.get(name)
    found = value.dt if isinstance(value, vDDDTypes) else None
    if not isinstance(found, date):
        raise ValueError(f"its {name} is missing, doubled or not a time")
    return found


def moments(component: Component, name: str) -> list[Any]:
    """All the times in its EXDATE or RDATE lines."""
    return [each.dt for line in values(component, name) for each in line.dts]


def new_calendar(components: Iterable[Component]) -> Calendar:
    calendar = Calendar()
    calendar.add("VERSION", "2.0")
    calendar.add("PRODID", PRODUCT)
    calendar.subcomponents = list(components)
    return calendar


def serialize(calendar: Calendar, today: date) -> bytes:
    """With a VTIMEZONE for each zone in use. Those that were generated for earlier times may not reach the new ones."""
    items = [component for components in by_uid(calendar).values() for component in components]
    times = (each for item in items for name in ("DTSTART", "DTEND", "DUE") for each in values(item, name))
    years = [each.dt.year for each in times if isinstance(each, vDDDTypes) and isinstance(each.dt, date)]
    first = max(min([*years, today.year]), FIRST_ZONE_YEAR)
    calendar.subcomponents = [each for each in calendar.subcomponents if not _is_generated_zone(each)]
    for name in sorted(undefined_zones(calendar), reverse=True):
        if zone := tzp.timezone(name):
            calendar.subcomponents.insert(0, vtimezone.definition(name, zone, first, today.year + ZONE_YEARS))
    content: bytes = calendar.to_ical()
    return content


def undefined_zones(calendar: Calendar) -> set[str]:
    return calendar.get_used_tzids() - {str(zone.get("TZID")) for zone in calendar.timezones}


def rename_zone(calendar: Calendar, name: str, new_name: str) -> None:
    for component in calendar.walk():
        if component.get("TZID") == name:
            component["TZID"] = new_name
        for value in (value for key in component for value in values(component, key)):
            if getattr(value, "params", {}).get("TZID") == name:
                value.params["TZID"] = new_name


def _is_generated_zone(component: Component) -> bool:
    """By us, or by icalendar, whose own list dates and give the spring change an hour late."""
    by_library = text_of(component, "COMMENT").startswith("This timezone only works")
    return component.name == "VTIMEZONE" and (by_library or vtimezone.MARK in component)
