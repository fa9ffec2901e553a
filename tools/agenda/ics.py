"""Parsing and writing iCalendar text. Import this module only when a file must really be opened."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

import icalendar
from icalendar import Calendar, Component

MOST_ITEM_MB = 10
PRODUCT = "-//functiongemma-assistant//EN"
ZONE_YEARS = 30  # how far ahead the VTIMEZONE of a repeating item reaches

_FREE_TEXT = (b"SUMMARY", b"DESCRIPTION", b"LOCATION", b"COMMENT", b"UID", b"X-")  # kept to the last space
_CONTROL = re.compile("[\x00-\x1f\x7f]")
_FOLD = re.compile(rb"\r?\n[ \t]")
_RULE = re.compile(rb"^RRULE:.*", re.MULTILINE)
_ZONE = re.compile(
    rb"^BEGIN:VTIMEZONE\r?\n(?:(?!BEGIN:).*\n)*?TZID:([^\r\n]*)(?s:.*?)^END:VTIMEZONE\r?\n", re.MULTILINE
)
_custom_zones: dict[bytes, bytes] = {}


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
    content = _tidy(content)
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
    return calendar


def _tidy(content: bytes) -> bytes:
    """Some programs fold a line inside a character, Exchange puts spaces into rules, and mail adds them to lines."""
    content = content if b"\n" in content else content.replace(b"\r", b"\n")
    lines = _FOLD.sub(b"", content.removeprefix(BOM_UTF8).lstrip()).split(b"\n")
    content = b"\n".join(line if line.startswith(_FREE_TEXT) else line.rstrip() for line in lines)
    return _RULE.sub(lambda rule: rule[0].replace(b" ", b""), content)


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
    for place, component in enumerate(each for each in calendar.subcomponents if each.name in {"VEVENT", "VTODO"}):
        items.setdefault(str(component.get("UID") or f"#{place}"), []).append(component)
    return items


def main_of(components: list[Component]) -> Component:
    """The one that holds the rule, or else the only occurrence that the user was invited to."""
    return max(components, key=lambda each: ("RECURRENCE-ID" not in each, each.get("SEQUENCE", 0)))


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
    found = getattr(component.get(name), "dt", None)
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
    """With a VTIMEZONE for each zone in use, just long enough for the times in the file."""
    items = [component for components in by_uid(calendar).values() for component in components]
    years = [moment(item, name).year for item in items for name in ("DTSTART", "DTEND", "DUE") if name in item] or [
        today.year
    ]
    last = max(*years, today.year) + ZONE_YEARS if any("RRULE" in item for item in items) else max(years)
    # The ones that icalendar generated for earlier times may not reach the new ones.
    calendar.subcomponents = [each for each in calendar.subcomponents if not _is_generated_zone(each)]
    calendar.add_missing_timezones(date(max(min(years), 1970), 1, 1), date(min(max(last, 1970) + 1, 2200), 1, 1))
    content: bytes = calendar.to_ical()
    return content


def _is_generated_zone(component: Component) -> bool:
    return component.name == "VTIMEZONE" and text_of(component, "COMMENT").startswith("This timezone only works")
