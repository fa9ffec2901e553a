"""What adding, moving and deleting an event does to its file."""

from collections.abc import Sequence
from copy import deepcopy
from datetime import date, datetime, timedelta
from pathlib import Path

from icalendar import Component, Event, vRecur

from assistant.dates.clocks import day_of
from assistant.plugin import Change

from . import documents, ics, rules
from .documents import Document, refusing, set_time
from .entries import Entry, after, aware, seconds
from .expanding import occurrences
from .store import Store

Span = tuple[date, date]


def add(
    store: Store, folder: Path, title: str, span: Span, location: str, rule: str | None, alarm: timedelta | None
) -> tuple[Change, Entry]:
    event = Event()
    event.add("SUMMARY", ics.one_line(title))
    set_time(event, "DTSTART", span[0])
    set_time(event, "DTEND", span[1])
    if location := ics.one_line(location):
        event.add("LOCATION", location)
    if rule:
        event.add("RRULE", vRecur.from_ical(rule))
    if alarm is not None:
        documents.add_alarm(event, alarm)
    document = Document.new(store, folder, event)
    with refusing(store, "cannot_add", title):
        return document.saved(at=seconds(span[0], store.zone))


def move(store: Store, entry: Entry, span: Span, *, whole: bool, rule: str | None = None) -> tuple[Change, Entry]:
    """Put one occurrence at `span`; with `whole`, the rest of its series follows. A new `rule` starts it afresh."""
    with Document.open(store, entry) as document:
        components = document.components(entry)
        main = ics.main_of(components)
        if rule:
            document.remove([each for each in components if each is not main])
            documents.set_rule(main, vRecur.from_ical(rule))
        if rule or not entry.repeats:
            _place(document, main, span)
        elif whole:
            _move_series(document, entry, span)
        else:
            exception = _exception(document, entry)
            if exception is None:
                exception = _copy_of_occurrence(document, entry)
                document.calendar.add_component(exception)
            elif "RANGE" in exception["RECURRENCE-ID"].params:
                raise ValueError("the later repeats hang on this one")
            _place(document, exception, span)
        return document.saved(entry.record.uid, seconds(span[0], store.zone))


def delete(store: Store, entries: Sequence[Entry], *, whole: bool) -> list[Change]:
    """Take out these occurrences or, with `whole`, their series."""

    def needless(document: Document, entry: Entry) -> list[Component]:
        return document.components(entry) if whole or not entry.repeats else _exclude(document, entry)

    return documents.delete(store, entries, needless)


def _exclude(document: Document, entry: Entry) -> list[Component]:
    """Add an EXDATE, and return the exception that it makes needless."""
    main, exception = ics.main_of(document.components(entry)), _exception(document, entry)
    if "RECURRENCE-ID" not in main:
        slot = _slot(main, entry) if exception is None else ics.moment(exception, "RECURRENCE-ID")
        main.add("EXDATE", slot if isinstance(ics.moment(main, "DTSTART"), datetime) else day_of(slot))
        document.touch(main)
    return [] if exception is None or "RANGE" in exception["RECURRENCE-ID"].params else [exception]


def _slot(main: Component, entry: Entry) -> date:
    """Where the rule puts the occurrence, written in the same way as the series' start."""
    start = ics.moment(main, "DTSTART")
    if not isinstance(start, datetime):
        return datetime.fromtimestamp(entry.slot, entry.zone).date()
    return _like(start, datetime.fromtimestamp(entry.slot, entry.zone))


def _like(model: date, moment: date) -> date:
    """A local time in the model's zone, or floating if the model is."""
    if not (isinstance(model, datetime) and isinstance(moment, datetime)):
        return moment
    return moment.astimezone(model.tzinfo) if model.tzinfo else moment.replace(tzinfo=None)


def _exception(document: Document, entry: Entry) -> Component | None:
    exceptions = [each for each in document.components(entry) if "RECURRENCE-ID" in each]
    own = [each for each in exceptions if seconds(ics.moment(each, "RECURRENCE-ID"), entry.zone) == entry.slot]
    return ics.main_of(own) if own else None


def _copy_of_occurrence(document: Document, entry: Entry) -> Component:
    start = aware(entry.start, entry.zone)
    found = occurrences(document.calendar, document.components(entry)).between(start, start + timedelta(seconds=1))
    [copy] = [each for each in found if seconds(ics.moment(each, "RECURRENCE-ID"), entry.zone) == entry.slot]
    own: Component = deepcopy(copy)
    return own


def _place(document: Document, event: Component, span: Span) -> None:
    zone = document.store.zone
    documents.move_fixed_alarms(event, seconds(span[0], zone) - seconds(ics.moment(event, "DTSTART"), zone))
    event.pop("DURATION", None)
    set_time(event, "DTSTART", span[0])
    set_time(event, "DTEND", span[1])
    document.touch(event)


def _move_series(document: Document, entry: Entry, span: Span) -> None:
    components, chosen = document.components(entry), _exception(document, entry)
    main = ics.main_of(components)
    if "RECURRENCE-ID" in main:
        raise ValueError("only some of its repeats are in your calendar; move them one by one")
    old, new = _slot(main, entry), _like(ics.moment(main, "DTSTART"), span[0])
    if chosen is not None and day_of(span[0]) == day_of(entry.start):  # only the hour was asked for
        new += day_of(old) - day_of(_like(ics.moment(main, "DTSTART"), entry.start))
    length = aware(span[1], entry.zone) - aware(span[0], entry.zone)
    [rule] = rules.rules_of(main) or [vRecur()]
    follow = rules.follow_move(rule, old, new, entry.zone)
    documents.move_moments(main, follow)
    for event in components:
        start = ics.moment(event, "DTSTART")
        slot = ics.moment(event, "RECURRENCE-ID") if "RECURRENCE-ID" in event else start
        if event is not main:
            set_time(event, "RECURRENCE-ID", follow(slot))
        if event is chosen:
            _place(document, event, span)
        elif seconds(slot, entry.zone) == seconds(start, entry.zone):  # one that was moved on its own stays put
            _place(document, event, (follow(start), after(follow(start), length)))
