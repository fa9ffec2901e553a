"""Splits an exported calendar into vdir items, and joins them into one again."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import x_wr_timezone
from icalendar import Calendar, Component

from assistant.plugin import AssistantError, Change

from . import ics
from .expanding import read_calendar
from .store import Store
from .wording import say

MOST_IMPORT_MB = 50


@dataclass
class Imported:
    changes: list[Change] = field(default_factory=list)
    known: int = 0
    skipped: int = 0


def split(store: Store, file: Path, folder: Path) -> Imported:
    """A new file for each UID that no collection holds yet. An item that cannot be read is named and left out."""
    ctx, imported = store.ctx, Imported()
    try:
        source = ics.parse(ics.read_limited(file, MOST_IMPORT_MB))
        with ics.malformed_as_value_error():
            source = x_wr_timezone.to_standard(source)
    except ValueError as error:
        raise AssistantError(say(ctx.language, "cannot_import", name=file, reason=error)) from error
    zones = {str(zone.get("TZID")): zone for zone in source.timezones}
    # In this order, a file that another import writes meanwhile is either known or makes the commit refuse.
    taken = set(folder.glob("*.ics"))
    known = store.uids()
    for uid, components in ics.by_uid(source).items():
        if not components[0].get("UID"):
            uid = components[0]["UID"] = _derived_uid(components[0])
        if uid in known:
            imported.known += 1
            continue
        try:
            content = _item(store, components, zones)
        except ValueError as error:
            name = ics.text_of(components[0], "SUMMARY") or uid
            ctx.warn(say(ctx.language, "skipped", name=f"“{name}”", reason=error))
            imported.skipped += 1
        else:
            known.add(uid)
            imported.changes.append(Change(_free_path(folder, uid, taken), None, content))
    return imported


def _item(store: Store, components: list[Component], zones: dict[str, Component]) -> bytes:
    item = ics.new_calendar(components)
    read_calendar(item, (store.now, store.now + 1), store.zone)
    with ics.malformed_as_value_error():
        item.subcomponents[:0] = [zones[name] for name in sorted(item.get_used_tzids()) if name in zones]
        for component in components:
            if "DTSTAMP" not in component:
                component.add("DTSTAMP", store.ctx.now.astimezone(UTC))
            for name in _unknown_zones(component):
                store.ctx.warn(say(store.ctx.language, "unknown_zone", name=name))
        content = ics.serialize(item, store.ctx.now.date())
    ics.check_size(len(content))
    return content


def _unknown_zones(component: Component) -> Iterator[str]:
    for name in ("DTSTART", "DUE"):
        for found in ics.values(component, name):
            if "TZID" in found.params and isinstance(found.dt, datetime) and found.dt.tzinfo is None:
                yield found.params["TZID"]


def _derived_uid(component: Component) -> str:
    """The same on every import of the same event, though DTSTAMP is the time of the export."""
    return hashlib.sha256(re.sub(rb"(?m)^DTSTAMP.*\n", b"", component.to_ical())).hexdigest()[:32]


def _free_path(folder: Path, uid: str, taken: set[Path]) -> Path:
    """A UID may hold anything, so it never becomes the name."""
    path = folder / f"{hashlib.sha256(uid.encode()).hexdigest()[:32]}.ics"
    return _free_path(folder, f"{uid}+", taken) if path in taken else path


def join(store: Store) -> tuple[Calendar, int]:
    """Every readable event and task of every collection, and how many there are."""
    zones: dict[str, Component] = {}
    items: list[list[Component]] = []
    for path in sorted({record.path for record in store.records("TRUE")}):
        calendar = ics.parse(ics.read_limited(store.folder / path))
        items += ics.by_uid(calendar).values()
        zones |= {str(zone.get("TZID")): zone for zone in calendar.timezones}
    return ics.new_calendar([*zones.values(), *(each for item in items for each in item)]), len(items)
