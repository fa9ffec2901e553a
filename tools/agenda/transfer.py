"""Splits an exported calendar into vdir items, and joins them into one again."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import x_wr_timezone
from icalendar import Calendar, Component

from assistant.plugin import AssistantError, Change, Texts

from . import ics, repairs, versions
from .documents import Document
from .expansion import read_calendar
from .store import Store
from .words import Words

say = Texts(__file__, "commands.toml")

MOST_IMPORT_MB = 50
OUTCOMES = ("added", "updated", "cancelled", "known", "older", "skipped")
ANSWERS = frozenset({"REPLY", "COUNTER", "DECLINECOUNTER", "REFRESH"})  # these methods carry no version of the item


class Source:
    """A calendar from another program. Raises ValueError when the content is not one."""

    def __init__(self, store: Store, content: bytes) -> None:
        self.store, self.words = store, Words(store.ctx, say)
        self.calendar = ics.parse(content)
        self.zones = {str(zone.get("TZID")): zone for zone in self.calendar.timezones}
        self.items: dict[str, list[Component]] = {}
        for uid, components in ics.by_uid(self.calendar).items():
            if not components[0].get("UID"):
                uid = components[0]["UID"] = _derived_uid(components[0])
            self.items[uid] = components

    def standard(self, components: list[Component]) -> list[Component]:
        """In the zone that Google gives the whole calendar, without which a repeat would drift."""
        with ics.malformed_as_value_error():
            alone = self.calendar.copy()
            alone.subcomponents = components
            converted: list[Component] = x_wr_timezone.to_standard(alone).subcomponents
        return converted

    def content(self, components: list[Component], calendar: Calendar | None = None) -> bytes:
        """A file of the item, or the calendar with it added. Raises ValueError for an item that cannot be read."""
        store, calendar = self.store, calendar or ics.new_calendar([])
        read_calendar(ics.new_calendar(components), (store.now, store.now + 1), store.zone)
        with ics.malformed_as_value_error():
            calendar.subcomponents += components
            lacking = sorted(ics.undefined_zones(calendar) & self.zones.keys())
            calendar.subcomponents[:0] = [self.zones[name] for name in lacking]
            for component in components:
                if "DTSTAMP" not in component:
                    component.add("DTSTAMP", store.ctx.now.astimezone(UTC))
                for name in _unknown_zones(component):
                    store.ctx.warn(self.words("unknown_zone", name=name))
            content = ics.serialize(calendar, store.ctx.now.date())
        ics.check_size(len(content))
        return content

    def skip(self, components: list[Component], reason: object) -> None:
        self.store.ctx.warn(self.words("skipped", name=f"“{_name(components)}”", reason=reason))


class Import:
    """A new file for each new UID, and a merge for each stored one. What cannot be read is named and left out."""

    def __init__(self, store: Store, file: Path, folder_for: Callable[[str], Path]) -> None:
        """`folder_for` gives the collection for a VEVENT or a VTODO, and is asked only when one is new."""
        self.store, self.folder_for, self.words = store, cache(folder_for), Words(store.ctx, say)
        try:
            self.source = Source(store, ics.read_limited(file, MOST_IMPORT_MB))
            self.method = ics.text_of(self.source.calendar, "METHOD").upper()
            if self.method in ANSWERS:
                raise ValueError(self.words("only_an_answer"))
        except ValueError as error:
            raise AssistantError(self.words("cannot_import", name=file, reason=error)) from error
        self.counts = Counter(dict.fromkeys(OUTCOMES, 0))
        self.revised: list[tuple[str, str]] = []  # the outcome and title of each item that was replaced
        self.changes: dict[Path, Change] = {}
        # In this order, a file that another import writes meanwhile is either known or makes the commit refuse.
        self._taken = {*store.folder.glob("*.ics"), *store.folder.glob("*/*.ics")}
        self._paths = {record.uid: store.folder / record.path for record in store.own_records()}
        for uid, components in self.source.items.items():
            try:
                self.counts[self._take(uid, self.source.standard(components))] += 1
            except ValueError as error:
                self.source.skip(components, error)
                self.counts["skipped"] += 1

    def _take(self, uid: str, components: list[Component]) -> str:
        if uid in self._paths:
            return self._merge(uid, components)
        if self.method == "CANCEL":
            raise ValueError(self.words("cancels_nothing"))
        path = _free_path(self.folder_for(components[0].name or ""), uid, self._taken)
        self.changes[path] = Change(path, None, self.source.content(components))
        return "added"

    def _merge(self, uid: str, incoming: list[Component]) -> str:
        path, cancels = self._paths[uid], self.method == "CANCEL"
        earlier = self.changes.get(path)  # one file may hold several items
        before = earlier.before if earlier else ics.read_limited(path)
        document = Document(self.store, path, before, ics.parse((earlier and earlier.after) or before or b""))
        with ics.malformed_as_value_error():
            stored = ics.by_uid(document.calendar)[uid]
            if not self.method and versions.is_another_item(stored, incoming):
                other = repairs.own_uid(ics.main_of(incoming))
                for component in incoming:
                    component["UID"] = other
                return self._take(other, incoming)
            merged, outcome = versions.merge(stored, incoming, self.store.zone, cancels=cancels)
        if outcome == "older":
            self.store.ctx.warn(self.words("older", title=_name(stored)))
        elif outcome != "known":
            document.check_whole()
            document.remove(stored)
            self.changes[path] = Change(path, before, self.source.content(merged, document.calendar))
            self.revised.append((outcome, _name(merged)))
        return outcome


def _name(components: list[Component]) -> str:
    main = ics.main_of(components)
    return ics.text_of(main, "SUMMARY") or ics.text_of(main, "UID")


def _unknown_zones(component: Component) -> Iterator[str]:
    for name in ("DTSTART", "DUE"):
        for found in ics.values(component, name):
            if "TZID" in found.params and isinstance(found.dt, datetime) and found.dt.tzinfo is None:
                yield found.params["TZID"]


def _derived_uid(component: Component) -> str:
    """The same on every import of the same event, though DTSTAMP is the time of the export."""
    return hashlib.sha256(re.sub(rb"(?m)^DTSTAMP.*\n", b"", component.to_ical())).hexdigest()[:32]


def file_stem(uid: str) -> str:
    """A UID may hold anything, so it never becomes the name."""
    return hashlib.sha256(uid.encode()).hexdigest()[:32]


def _free_path(folder: Path, uid: str, taken: set[Path]) -> Path:
    path = folder / f"{file_stem(uid)}.ics"
    return _free_path(folder, f"{uid}+", taken) if path in taken else path


def join(store: Store) -> tuple[bytes, int]:
    """Every readable event and task of every collection as one calendar, and how many there are."""
    zones: dict[str, Component] = {}
    items: list[list[Component]] = []
    for path in sorted({record.path for record in store.own_records()}):
        calendar = ics.parse(ics.read_limited(store.folder / path), to_rewrite=False)
        items += ics.by_uid(calendar).values()
        for zone in calendar.timezones:
            name = str(zone.get("TZID"))
            if zones.setdefault(name, zone) != zone:  # Outlook calls many zones "Customized Time Zone"
                other = f"{name} {file_stem(zone.to_ical().decode())[:8]}"
                ics.rename_zone(calendar, name, other)
                zones[other] = zone
    whole = ics.new_calendar([*zones.values(), *(each for item in items for each in item)])
    return ics.serialize(whole, store.ctx.now.date()), len(items)
