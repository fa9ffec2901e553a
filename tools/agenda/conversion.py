"""What turning an event into a reminder, or back, does to the files."""

from datetime import datetime
from pathlib import Path

from icalendar import Component, Event, vRecur

from assistant.plugin import Change, When

from . import documents, ics, revisions, rules, tasks
from .documents import Document, set_time
from .entries import Entry, Span, Target, seconds
from .folders import destination, task_destination
from .recurrence import set_repeat
from .series import Series
from .store import Store

CARRIED = ("DESCRIPTION", "LOCATION", "URL", "CLASS", "PRIORITY", "ATTACH")


def to_event(store: Store, target: Target, span: Span, time: When) -> tuple[list[Change], Entry]:
    event = Event()
    event.add("SUMMARY", target.entry.title)
    set_time(event, "DTSTART", span[0])
    set_time(event, "DTEND", span[1])
    change, new = _successor(store, target.entry, event, destination(store.ctx), time)
    return [change, *tasks.delete(store, [target])], new


def to_reminder(store: Store, target: Target, due: datetime, time: When) -> tuple[list[Change], Entry]:
    task = tasks.new_task(target.entry.title, due)
    change, new = _successor(store, target.entry, task, task_destination(store.ctx), time)
    return [change, *revisions.delete(store, [target])], new


def _successor(store: Store, old: Entry, component: Component, folder: Path, time: When) -> tuple[Change, Entry]:
    """It takes over the notes, the place and the repeats."""
    new = Series(Document.new(store, folder, component), str(component["UID"]))
    with Document.open(store, old) as source:
        series = Series(source, old.record.uid)
        component.update({name: series.main[name] for name in CARRIED if name in series.main})
        if time.repeat:
            set_repeat(new, time)
        elif old.repeats and series.begin_at(old.slot):
            component.update({name: series.main[name] for name in ("RRULE", "EXDATE", "RDATE") if name in series.main})
            [rule] = rules.rules_of(component) or [vRecur()]
            documents.move_moments(component, rules.follow_move(rule, series.written(old.slot), new.start, store.zone))
            set_time(component, "DTSTART", ics.moment(component, "DUE") if "DUE" in component else new.start)
        return new.document.saved(at=seconds(new.start, store.zone))
