"""Mends what other programs write against the standard, so that it reads as they meant it."""

import hashlib
import re
from codecs import BOM_UTF8
from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import Any

from icalendar import Calendar, Component, vDDDLists, vDDDTypes

from assistant.plugin import environment

ITEMS = frozenset({"VEVENT", "VTODO"})

_FREE_TEXT = (b"SUMMARY", b"DESCRIPTION", b"LOCATION", b"COMMENT", b"UID", b"X-")  # kept to the last space
_FOLD = re.compile(rb"\r?\n[ \t]")
_RULE = re.compile(rb"^RRULE:.*", re.MULTILINE)
_FOR_EVER = re.compile(rb";UNTIL=9999[\dTZ]*|UNTIL=9999[\dTZ]*;")
_NEVER_ENDS = re.compile(rb"^(DTEND\b.*:)9999", re.MULTILINE)
_DAYS = re.compile(rb"^(DTSTART|DTEND|DUE|EXDATE|RDATE|RECURRENCE-ID)(;.*)?:(\d{8}(?:,\d{8})*)$", re.MULTILINE)
_TYPE_OR_ZONE = re.compile(rb';(?:TZID|VALUE)=(?:"[^"]*"|[^;]*)')


def tidy(content: bytes) -> bytes:
    """Some programs fold a line inside a character, Exchange puts spaces into rules, and mail adds them to lines.

    Others give a whole day a zone, or write "for ever" as the calendar's last day, which no sum survives.
    """
    content = content if b"\n" in content else content.replace(b"\r", b"\n")
    lines = _FOLD.sub(b"", content.removeprefix(BOM_UTF8).lstrip()).split(b"\n")
    content = b"\n".join(line if line.startswith(_FREE_TEXT) else line.rstrip() for line in lines)
    content = _DAYS.sub(
        lambda day: b"%b%b;VALUE=DATE:%b" % (day[1], _TYPE_OR_ZONE.sub(b"", day[2] or b""), day[3]), content
    )
    content = _NEVER_ENDS.sub(rb"\g<1>2999", content)
    return _RULE.sub(lambda rule: _FOR_EVER.sub(b"", rule[0].replace(b" ", b"")), content)


def mend(calendar: Calendar) -> None:
    sharing: dict[str, list[Component]] = {}
    for component in calendar.subcomponents:
        if component.name in ITEMS and component.get("UID"):
            sharing.setdefault(str(component["UID"]), []).append(component)
    for components in sharing.values():
        mains = [each for each in components if "RECURRENCE-ID" not in each]
        if len(mains) > 1:
            _tell_apart(mains, has_exceptions=len(mains) < len(components))
        start = _time(mains[0].get("DTSTART")) if mains and mains[0].name == "VEVENT" else None
        if start and not isinstance(start, datetime):
            _convert_exceptions(components, _as_day)
        elif start and not start.tzinfo and "X-WR-TIMEZONE" not in calendar:
            _convert_exceptions(components, _as_floating)


def sequence(component: Component) -> int:
    found = component.get("SEQUENCE")
    return int(found) if isinstance(found, int) else 0


def look(component: Component) -> tuple[str, ...]:
    """Its title and time, by which a person tells it from another."""
    return str(component.get("SUMMARY", "")), str(_time(component.get("DTSTART") or component.get("DUE")))


def own_uid(component: Component) -> str:
    """A UID for an item whose own is in use by another; the same each time that it is read."""
    return f"{component['UID']}-{hashlib.sha256(repr(look(component)).encode()).hexdigest()[:12]}"


def _tell_apart(mains: list[Component], *, has_exceptions: bool) -> None:
    """Some generators give every item one UID. Only those that differ in SEQUENCE are versions of one item."""
    if len(set(map(sequence, mains))) > 1 or len(set(map(look, mains))) == 1:
        return
    keeps = max(mains, key=lambda each: "RRULE" in each) if has_exceptions else None
    for component in mains:
        if component is not keeps:
            component["UID"] = own_uid(component)


def _convert_exceptions(components: list[Component], convert: Callable[[Any], date]) -> None:
    """Give them the type of the start. Otherwise the whole series is read in the type and zone of an exception."""

    def converted(moment: Any) -> Any:
        return convert(moment) if isinstance(moment, datetime) else moment

    for component in components:
        slot = component.get("RECURRENCE-ID")
        if isinstance(old := _time(slot), datetime) and (new := convert(old)) is not old:
            component["RECURRENCE-ID"] = vDDDTypes(new)
            component["RECURRENCE-ID"].params.update({"RANGE": slot.params["RANGE"]} if "RANGE" in slot.params else {})
        for name in ("EXDATE", "RDATE"):
            found = component.get(name, [])
            lines = found if isinstance(found, list) else [found]
            if all(isinstance(line, vDDDLists) for line in lines):
                moments = [each.dt for line in lines for each in line.dts]
                if any(converted(moment) is not moment for moment in moments):
                    component[name] = [vDDDLists([converted(moment)]) for moment in moments]


def _as_day(moment: datetime) -> date:
    """A time in UTC stands for some zone's midnight, which is the nearest one."""
    return (moment + timedelta(hours=12) if moment.tzname() == "UTC" and moment.hour > 12 else moment).date()


def _as_floating(moment: datetime) -> datetime:
    return moment.astimezone(environment.now().tzinfo).replace(tzinfo=None) if moment.tzinfo else moment


def _time(value: object) -> Any:
    return value.dt if isinstance(value, vDDDTypes) else None
