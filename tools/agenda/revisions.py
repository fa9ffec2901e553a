"""What adding, changing and deleting an event does to its file."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

from icalendar import Component, Event, vRecur

from assistant.plugin import Change, When, dates

from . import documents, ics, rules
from .batches import Batch, Outcome, apply
from .documents import Document, refusing, set_time
from .entries import Entry, Scope, Span, Target, after, aware, seconds
from .expansion import occurrences
from .recurrence import set_repeat
from .series import Series
from .store import Store


@dataclass(frozen=True)
class Revision:
    """What is empty stays as it is."""

    title: str = ""
    location: str = ""
    link: str = ""
    notes: str = ""  # added to those that it has
    lead: timedelta | None = None  # of its alarm, from the start
    span: Span | None = None
    only_length: bool = False  # of the span
    repeat: When | None = None


def add(store: Store, folder: Path, revision: Revision, span: Span) -> tuple[Change, Entry]:
    event = Event()
    set_time(event, "DTSTART", span[0])
    set_time(event, "DTEND", span[1])
    _describe(event, revision)
    document = Document.new(store, folder, event)
    with refusing(store, "cannot_add", revision.title):
        series = Series(document, str(event["UID"]))
        if revision.repeat:
            set_repeat(series, revision.repeat)
        return document.saved(at=seconds(series.start, store.zone))


def revise(store: Store, revisions: dict[Target, Revision]) -> Outcome:
    def act(batch: Batch, series: Series, target: Target) -> tuple[Series, int]:
        revision, entry = revisions[target], target.entry
        if not entry.repeats:
            events = [series.main]
        elif target.scope is Scope.ONE:
            events = [_own_component(series, entry)]
        else:
            series = batch.divide(series, target)
            events = series.components
        for event in events:
            _describe(event, revision)
        if revision.span and revision.repeat:
            _repeat_afresh(series, revision.span, revision.repeat)
            return series, seconds(series.start, store.zone)
        if revision.span and entry.repeats and target.scope is not Scope.ONE:
            _move_series(series, entry, revision.span, only_length=revision.only_length)
        elif revision.span:
            _place(series, events[0], revision.span)
        for event in events:
            batch.touch(series, event)
        return series, seconds(revision.span[0], store.zone) if revision.span else entry.at

    return apply(store, list(revisions), act)


def delete(store: Store, targets: Sequence[Target]) -> list[Change]:
    def act(batch: Batch, series: Series, target: Target) -> None:
        if target.entry.repeats and target.scope is Scope.ONE:
            _exclude(series, target.entry)
            batch.touch(series, series.main)
        else:
            batch.delete(series, target)

    return apply(store, targets, act).changes


def _describe(event: Component, revision: Revision) -> None:
    for name, text in (("SUMMARY", revision.title), ("LOCATION", revision.location), ("URL", revision.link)):
        if line := ics.one_line(text):
            documents.replace(event, name, line)
    if notes := "\n".join(filter(None, map(ics.one_line, revision.notes.splitlines()))):
        earlier = [str(each) for each in ics.values(event, "DESCRIPTION")]
        documents.replace(event, "DESCRIPTION", "\n".join([*filter(None, earlier), notes]))
    if revision.lead is not None:
        rings = [each for each in event.walk("VALARM") if ics.text_of(each, "ACTION").upper() != "EMAIL"]
        event.subcomponents = [each for each in event.subcomponents if each not in rings]
        event.setdefault("SUMMARY", "")
        documents.add_alarm(event, revision.lead)


def _exclude(series: Series, entry: Entry) -> None:
    main, exception = series.main, _exception(series, entry)
    if "RECURRENCE-ID" not in main:
        main.add("EXDATE", [series.written(entry.slot)])
    if exception is not None and "RANGE" not in exception["RECURRENCE-ID"].params:
        series.document.remove([exception])


def _exception(series: Series, entry: Entry) -> Component | None:
    exceptions = [each for each in series.components if "RECURRENCE-ID" in each]
    own = [each for each in exceptions if seconds(ics.moment(each, "RECURRENCE-ID"), entry.zone) == entry.slot]
    return ics.main_of(own) if own else None


def _own_component(series: Series, entry: Entry) -> Component:
    """The exception for one occurrence, which is made if there is none."""
    if (exception := _exception(series, entry)) is not None:
        if "RANGE" in exception["RECURRENCE-ID"].params:
            raise ValueError("the later repeats hang on this one")
        return exception
    calendar, start = series.document.calendar, aware(entry.start, entry.zone)
    found = occurrences(calendar, series.components).between(start, start + timedelta(seconds=1))
    [copy] = [each for each in found if seconds(ics.moment(each, "RECURRENCE-ID"), entry.zone) == entry.slot]
    own: Component = deepcopy(copy)
    calendar.add_component(own)
    return own


def _place(series: Series, event: Component, span: Span) -> None:
    zone = series.zone
    documents.move_fixed_alarms(event, seconds(span[0], zone) - seconds(ics.moment(event, "DTSTART"), zone))
    event.pop("DURATION", None)
    set_time(event, "DTSTART", span[0])
    set_time(event, "DTEND", span[1])


def _repeat_afresh(series: Series, span: Span, time: When) -> None:
    """The new rule ends when the old one did, unless it has an end of its own."""
    series.end_by_date()
    untils = [rule["UNTIL"][0] for rule in rules.rules_of(series.main) if "UNTIL" in rule]
    lasts = [dates.day_of(aware(until, series.zone).astimezone(series.zone)) for until in untils]
    if (
        lasts
        and lasts[0] >= dates.day_of(span[0])
        and not {"UNTIL", "COUNT"} & set(vRecur.from_ical(time.repeat or ""))
    ):
        time = replace(time, repeat=f"{time.repeat};UNTIL={lasts[0]:%Y%m%d}")
    series.document.remove([each for each in series.components if each is not series.main])
    _place(series, series.main, span)
    set_repeat(series, time)
    series.document.touch(series.main)


def _move_series(series: Series, entry: Entry, span: Span, *, only_length: bool) -> None:
    main, chosen = series.main, _exception(series, entry)
    old: date = series.written(entry.slot)
    new = series.like_start(span[0])
    if only_length and type(old) is type(new):
        new = old
    elif chosen is not None and dates.day_of(span[0]) == entry.day:  # only the hour was asked for
        new += dates.day_of(old) - dates.day_of(series.like_start(entry.start))
    length = aware(span[1], entry.zone) - aware(span[0], entry.zone)
    [rule] = rules.rules_of(main) or [vRecur()]
    follow = rules.follow_move(rule, old, new, entry.zone)
    documents.move_moments(main, follow)
    for event in series.components:
        start = ics.moment(event, "DTSTART")
        slot = ics.moment(event, "RECURRENCE-ID") if "RECURRENCE-ID" in event else start
        if event is not main:
            set_time(event, "RECURRENCE-ID", follow(slot))
        if event is chosen:
            _place(series, event, span)
        elif seconds(slot, entry.zone) == seconds(start, entry.zone):  # one that was moved on its own stays put
            _place(series, event, (follow(start), after(follow(start), length)))
