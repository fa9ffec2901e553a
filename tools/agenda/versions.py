"""Merges an imported item into the stored one with its UID, as when an invitation is moved or cancelled."""

import re
from datetime import UTC, date, tzinfo
from typing import Literal

from icalendar import Component

from . import ics
from .documents import replace
from .entries import seconds
from .repairs import look, sequence

Outcome = Literal["known", "older", "updated", "cancelled"]

_STAMPS = re.compile(rb"(?m)^(?:DTSTAMP|LAST-MODIFIED|CREATED)[:;].*\n")


def merge(
    stored: list[Component], incoming: list[Component], zone: tzinfo | None, *, cancels: bool
) -> tuple[list[Component], Outcome]:
    """The newer of each part: of the series, and of each occurrence that is an exception to it."""
    parts = _by_slot(stored, zone)
    outcomes: set[Outcome] = set()
    for slot, new in sorted(_by_slot(incoming, zone).items(), key=lambda part: part[0] is not None):
        old = parts.get(slot)
        if old is not None and (substance(old) == substance(new) or (cancels and is_cancelled(old))):
            outcomes.add("known")
        elif old is not None and _is_older(new, old):
            outcomes.add("older")
        elif cancels:
            parts[slot] = _cancelled(old or new, new)
            outcomes.add("cancelled")
        else:
            if old is not None and slot is None and _timing(old) != _timing(new):
                parts.clear()  # the exceptions were to other times
            if old is not None and not new.walk("VALARM"):
                new.subcomponents += old.walk("VALARM")
            parts[slot] = new
            outcomes.add("cancelled" if is_cancelled(new) else "updated")
    order: tuple[Outcome, ...] = ("updated", "cancelled", "older", "known")
    return list(parts.values()), next(outcome for outcome in order if outcome in outcomes)


def is_another_item(stored: list[Component], incoming: list[Component]) -> bool:
    """Whether they merely share a UID: neither is a later revision, and they agree in neither title nor time."""
    old, new = ics.main_of(stored), ics.main_of(incoming)
    if any(name in each for name in ("RECURRENCE-ID", "LAST-MODIFIED") for each in (old, new)):
        return False
    return sequence(old) == sequence(new) and all(one != other for one, other in zip(look(old), look(new), strict=True))


def is_cancelled(component: Component) -> bool:
    return ics.text_of(component, "STATUS").upper() == "CANCELLED"


def substance(component: Component) -> bytes:
    """Its text without the stamps, which an export renews each time."""
    return unstamped(component.to_ical())


def unstamped(content: bytes) -> bytes:
    return _STAMPS.sub(b"", content)


def _by_slot(components: list[Component], zone: tzinfo | None) -> dict[int | None, Component]:
    return {
        seconds(ics.moment(each, "RECURRENCE-ID"), zone) if "RECURRENCE-ID" in each else None: each
        for each in sorted(components, key=sequence)
    }


def _is_older(new: Component, old: Component) -> bool:
    if sequence(new) != sequence(old):
        return sequence(new) < sequence(old)
    for name in ("LAST-MODIFIED", "DTSTAMP"):
        if name in new and name in old:
            return seconds(ics.moment(new, name), UTC) < seconds(ics.moment(old, name), UTC)
    return False


def _timing(component: Component) -> tuple[date | None, list[bytes]]:
    start = ics.moment(component, "DTSTART") if "DTSTART" in component else None
    return start, [rule.to_ical() for rule in ics.values(component, "RRULE")]


def _cancelled(part: Component, notice: Component) -> Component:
    """It is kept and marked, so that an earlier invitation cannot bring it back. A notice may hold little else."""
    if "DTSTART" not in part and "RECURRENCE-ID" in part:
        part.add("DTSTART", ics.moment(part, "RECURRENCE-ID"))
    replace(part, "STATUS", "CANCELLED")
    replace(part, "SEQUENCE", sequence(notice))
    if "DTSTAMP" in notice:
        part["DTSTAMP"] = notice["DTSTAMP"]
    return part
