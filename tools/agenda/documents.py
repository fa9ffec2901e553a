"""One item's file, opened for an edit that keeps every property which we do not know."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from itertools import groupby
from pathlib import Path
from typing import Any

from icalendar import Alarm, Calendar, Component, vDDDLists, vDDDTypes, vRecur

from assistant.plugin import AssistantError, Change

from . import ics
from .entries import EVENT, REMINDER, Entry
from .expansion import read_calendar
from .repairs import sequence
from .store import Store
from .subscriptions import refusal
from .words import say


class Document:
    def __init__(self, store: Store, path: Path, before: bytes | None, calendar: Calendar) -> None:
        self.store, self.path, self.before, self.calendar = store, path, before, calendar

    @classmethod
    def new(cls, store: Store, folder: Path, component: Component) -> "Document":
        component.add("UID", str(uuid.uuid4()))
        for name in ("CREATED", "DTSTAMP"):
            component.add(name, store.ctx.now.astimezone(UTC))
        return cls(store, folder / f"{component['UID']}.ics", None, ics.new_calendar([component]))

    @classmethod
    @contextmanager
    def open(cls, store: Store, entry: Entry) -> Iterator["Document"]:
        """Whatever turns out to be wrong with the file inside the block is told in one line."""
        if entry.record.is_subscribed:
            raise AssistantError(refusal(store.ctx, entry))
        path = store.folder / entry.record.path
        with refusing(store, "cannot_change", entry.title):
            before = ics.read_limited(path)
            document = cls(store, path, before, ics.parse(before))
            document.check_whole()
            yield document

    def check_whole(self) -> None:
        if any(name is None for component in self.calendar.walk() for name, _ in component.errors):
            raise ValueError(f"{self.path} has a malformed line, which would be lost")

    def components(self, entry: Entry) -> list[Component]:
        return ics.by_uid(self.calendar).get(entry.record.uid, [])

    def remove(self, components: list[Component]) -> None:
        gone = set(map(id, components))
        self.calendar.subcomponents = [each for each in self.calendar.subcomponents if id(each) not in gone]

    def touch(self, component: Component) -> None:
        """Mark it as revised, which is how servers and phones tell the newer copy."""
        replace(component, "SEQUENCE", sequence(component) + 1)
        for name in ("DTSTAMP", "LAST-MODIFIED"):
            replace(component, name, self.store.ctx.now.astimezone(UTC))

    def change(self) -> Change:
        """Deletes the file once nothing but zones is left in it."""
        if all(component.name == "VTIMEZONE" for component in self.calendar.subcomponents):
            return Change(self.path, self.before, None)
        return Change(self.path, self.before, ics.serialize(self.calendar, self.store.ctx.now.date()))

    def saved(self, uid: str | None = None, at: int | None = None) -> tuple[Change, Entry]:
        """The change, and the item as read back from it: its occurrence `at` a time, or else its next one."""
        store, change = self.store, self.change()
        window = store.horizon if at is None else (at, max(at + 1, store.horizon[1]))
        records = [
            record._replace(path=self.path.relative_to(store.folder).as_posix())
            for record in read_calendar(ics.parse(change.after or b"", to_rewrite=False), window, store.zone)
            if record.kind in {EVENT, REMINDER} and uid in {None, record.uid}
        ]
        if not records:
            raise ValueError("it would never occur")
        exact = [Entry(record, at, store.zone) for record in records if at is not None and at in record.starts]
        return change, (exact or store.nearest(records))[0]


@contextmanager
def refusing(store: Store, reply: str, title: str) -> Iterator[None]:
    try:
        with ics.malformed_as_value_error():
            yield
    except ValueError as error:
        raise AssistantError(say(store.ctx.language, reply, title=title, reason=error)) from error


def delete(
    store: Store, entries: Sequence[Entry], needless: Callable[[Document, Entry], list[Component]]
) -> list[Change]:
    """One change for each file, which loses the components that are `needless` without each of its entries."""
    changes = []
    for _, group in groupby(sorted(entries, key=lambda entry: entry.series), lambda entry: entry.record.path):
        in_file = list(group)
        with Document.open(store, in_file[0]) as document:
            document.remove([component for entry in in_file for component in needless(document, entry)])
            changes.append(document.change())
    return changes


def replace(component: Component, name: str, value: Any) -> None:
    component.pop(name, None)
    component.add(name, value)


def set_time(component: Component, name: str, moment: date) -> None:
    """Keeps the property's own parameters, but for those that describe the old value."""
    old = component.get(name)
    if isinstance(moment, datetime) and moment.fold:  # with a TZID, an hour that comes twice means the first
        moment = moment.astimezone(UTC)
    component[name] = vDDDTypes(moment)
    if old is not None:
        component[name].params.update({key: old.params[key] for key in old.params if key not in {"TZID", "VALUE"}})


def set_moments(component: Component, name: str, moments: list[date]) -> None:
    """A line each, since they may differ in zone."""
    component.pop(name, None)
    for moment in moments:
        component.add(name, vDDDLists([moment]))


def set_rule(component: Component, rule: vRecur) -> None:
    """The exceptions to the old rule go with it."""
    for name in ("EXDATE", "RDATE", "RECURRENCE-ID"):
        component.pop(name, None)
    replace(component, "RRULE", rule)


def move_moments(component: Component, move: Callable[[date], date]) -> None:
    for name in ("EXDATE", "RDATE"):
        set_moments(component, name, [move(moment) for moment in ics.moments(component, name)])


def add_alarm(component: Component, offset: timedelta, *, from_end: bool = False) -> None:
    alarm = Alarm()
    alarm.add("ACTION", "DISPLAY")
    alarm.add("DESCRIPTION", str(component["SUMMARY"]))
    alarm.add("TRIGGER", offset, {"RELATED": "END"} if from_end else {})
    component.add_component(alarm)


def move_fixed_alarms(component: Component, by: int) -> None:
    """An alarm that is given as a time, not as a lead, would otherwise stay behind."""
    for alarm in component.walk("VALARM"):
        if isinstance(moment := getattr(alarm.get("TRIGGER"), "dt", None), date):
            replace(alarm, "TRIGGER", moment + timedelta(seconds=by))
            alarm["TRIGGER"].params["VALUE"] = "DATE-TIME"
