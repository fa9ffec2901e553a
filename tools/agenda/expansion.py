"""Turns a file into the index's records, with its repeats worked out for a window."""

from array import array
from collections.abc import Iterator, Sequence
from datetime import MAXYEAR, MINYEAR, UTC, date, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any

import recurring_ical_events
from dateutil.rrule import rruleset
from icalendar import Calendar, Component

from assistant.plugin import terms

from . import ics, rules
from .entries import CLOSED, DAY, DONE, EVENT, REMINDER, SERIES, UNDATED, Record, aware, seconds

SNOOZED = "X-MOZ-SNOOZE-TIME"  # Thunderbird's, so that it agrees with us
ALARM_CATEGORY = "Alarm"
RARE = 10 * 366 * DAY  # how far past the window to look for a yearly event, which may skip years

Window = tuple[int, int]


def read_file(path: Path, window: Window, zone: tzinfo | None) -> list[Record]:
    """Raises ValueError for a file that cannot be read. The records' `path` is left empty."""
    return read_calendar(ics.parse(ics.read_limited(path), to_rewrite=False), window, zone)


def read_calendar(calendar: Calendar, window: Window, zone: tzinfo | None) -> list[Record]:
    records = []
    with ics.malformed_as_value_error():
        for uid, components in ics.by_uid(calendar).items():
            main = ics.main_of(components)
            rule = rules.rule_text(main)
            if main.name == "VTODO":
                found = list(_reminder(Record("", REMINDER, uid, rule=rule), main, window, zone))
            else:
                if rule is None and any("RECURRENCE-ID" in other for other in components if other is not main):
                    rule = ""
                found = list(_events(Record("", EVENT, uid, rule=rule), calendar, components, window, zone))
            records += [_searchable(record) for record in found] or [Record("", CLOSED, uid)]
    return records


def _searchable(record: Record) -> Record:
    return record._replace(words=f" {' '.join(terms(f'{record.title} {record.location}'))} ")


def occurrences(calendar: Calendar, components: list[Component]) -> Any:
    """The library's query over one event and its exceptions."""
    alone = calendar.copy()
    alone.subcomponents = components
    return recurring_ical_events.of(alone)


def _events(
    blank: Record, calendar: Calendar, components: list[Component], window: Window, zone: tzinfo | None
) -> Iterator[Record]:
    main = ics.main_of(components)
    if ics.text_of(main, "STATUS").upper() == "CANCELLED" and "RECURRENCE-ID" not in main:
        return
    start = aware(ics.moment(main, "DTSTART"), zone)
    for rule in (rule for component in components for rule in rules.rules_of(component)):
        rules.check(rule, start, window[1])
    query = occurrences(calendar, components)
    if blank.rule is None:
        found = query.occurrences_between(start - timedelta(days=2), start + timedelta(days=2))
    else:
        yield Record(
            "", SERIES, blank.uid, min(seconds(ics.moment(each, "DTSTART"), zone) for each in components), window[1]
        )
        low, high, far = (datetime.fromtimestamp(each, zone) for each in (*window, window[1] + RARE))
        found = query.occurrences_between(low, high)
        if start >= high:
            found += sorted(query.occurrences_between(start, start + timedelta(days=1)))[:1]
        elif any(rule["FREQ"] == ["YEARLY"] for rule in rules.rules_of(main)):
            found += sorted(query.occurrences_between(high, far))[:1]
    alike: dict[tuple[Any, int], dict[int, Any]] = {}
    for each in found:
        at = seconds(each.start, zone)
        alike.setdefault((each.recurrence_ids, seconds(each.end, zone) - at), {})[at] = each
    for (_, length), by_start in alike.items():
        starts = sorted(by_start)
        event = by_start[starts[0]].as_component(False)
        if ics.text_of(event, "STATUS").upper() != "CANCELLED":
            yield _describe_event(_timed(blank, starts, length), event, zone)


def _describe_event(record: Record, event: Component, zone: tzinfo | None) -> Record:
    all_day = not isinstance(ics.moment(event, "DTSTART"), datetime)
    return record._replace(
        title=ics.text_of(event, "SUMMARY"),
        location=ics.text_of(event, "LOCATION"),
        all_day=all_day,
        length=record.length or DAY * all_day,
        last=record.last + DAY * (all_day and not record.length),
        displaced=record.first - seconds(ics.moment(event, "RECURRENCE-ID"), zone),
        attendees="ATTENDEE" in event,
        busy=not all_day and ics.text_of(event, "TRANSP").upper() != "TRANSPARENT",
        alarms=" ".join(map(str, sorted(set(_alarms(record, event, zone))))),
    )


def _alarms(record: Record, event: Component, zone: tzinfo | None) -> Iterator[int]:
    for alarm in event.walk("VALARM"):
        trigger = getattr(alarm.get("TRIGGER"), "dt", None)
        if ics.text_of(alarm, "ACTION").upper() in {"NONE", "EMAIL"}:
            continue
        if isinstance(trigger, timedelta):
            from_end = alarm["TRIGGER"].params.get("RELATED", "").upper() == "END"
            yield int(trigger.total_seconds()) + record.length * from_end
        elif isinstance(trigger, date) and not record.packed_starts:
            yield seconds(trigger, zone) - record.first


def _timed(blank: Record, starts: Sequence[int], length: int = 0) -> Record:
    packed = array("q", starts).tobytes() if len(starts) > 1 else b""
    return blank._replace(first=starts[0], last=starts[-1] + length, packed_starts=packed, length=length)


def _reminder(blank: Record, task: Component, window: Window, zone: tzinfo | None) -> Iterator[Record]:
    if (status := ics.text_of(task, "STATUS").upper()) == "CANCELLED":
        return
    if status == "COMPLETED" or "COMPLETED" in task:
        ticked = getattr(task.get("COMPLETED"), "dt", None)
        done = blank._replace(kind=DONE, title=ics.text_of(task, "SUMMARY"), rule=None)
        yield _timed(done, [seconds(ticked, zone) if isinstance(ticked, date) else UNDATED])
        return
    categories = {category for line in ics.values(task, "CATEGORIES") for category in line.cats}
    blank = blank._replace(title=ics.text_of(task, "SUMMARY"), is_alarm=ALARM_CATEGORY in categories)
    due = due_of(task, zone)
    if due is None:
        yield _timed(blank._replace(rule=None), [UNDATED])
        return
    starts = [due]
    if blank.rule is not None:
        for rule in rules.rules_of(task):
            rules.check(rule, aware(due, zone), window[1])
        yield Record("", SERIES, blank.uid, seconds(due, zone), window[1])
        low, high = (datetime.fromtimestamp(each, zone) for each in window)
        every = due_times(task, due, zone)
        starts = [*filter(None, [every.before(low), *every.between(low, high, inc=True), every.after(high)])]
    if starts:
        yield _timed(blank._replace(all_day=not isinstance(due, datetime)), [seconds(each, zone) for each in starts])
    if blank.rule is not None and (snoozed := ics.text_of(task, SNOOZED)):
        yield _timed(blank, [seconds(datetime.fromisoformat(snoozed), UTC)])


def due_of(task: Component, zone: tzinfo | None) -> date | None:
    """In a zone that its repeats can follow: todoman rewrites DUE in UTC, which would drift at daylight saving."""
    name = "DTSTART" if "RRULE" in task and "DUE" not in task else "DUE"
    due = ics.moment(task, name) if name in task else None
    if due is not None and due.year in {MINYEAR, MAXYEAR}:  # how some programs write "no date"
        return None
    if isinstance(due, datetime) and due.tzname() in {None, "UTC"}:
        return aware(due, zone).astimezone(zone)
    return due


def due_times(task: Component, due: date, zone: tzinfo | None, *, extras: bool = True) -> rruleset:
    """A repeating task's times from DUE on; the `extras` are those that were moved off the rule."""
    first = aware(due, zone)
    every = rruleset(cache=True)
    every.rdate(first)
    for rule in rules.rules_of(task):
        every.rrule(rules.times(rule, first))
    for moment in ics.moments(task, "RDATE") if extras else ():
        every.rdate(aware(moment, zone))
    for moment in ics.moments(task, "EXDATE"):
        every.exdate(aware(moment, zone))
    return every
