"""What setting, finishing and moving a reminder does to its VTODO.

A repeating one is a single task whose DUE moves on when it is ticked off. Ringing changes no file, so DUE may lag
behind: its times are always those of the rule from DUE on.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from icalendar import Component, Todo, vRecur

from assistant.plugin import Change, When, dates

from . import documents, ics, rules
from .batches import Batch, Outcome, apply
from .documents import Document, refusing, set_time
from .entries import Entry, Scope, Target, aware, seconds
from .expansion import ALARM_CATEGORY, SNOOZED
from .folders import task_destination
from .recurrence import set_repeat
from .series import Series
from .store import Store


def new_task(text: str, due: datetime | None) -> Component:
    task = Todo()
    task.add("SUMMARY", ics.one_line(text))
    task.add("STATUS", "NEEDS-ACTION")
    if due:
        set_time(task, "DUE", due)
        _ring_on_phones(task)
    return task


def add(store: Store, text: str, due: datetime | None, time: When, *, alarm: bool) -> tuple[Change, Entry]:
    task = new_task(text, due)
    if alarm:
        task.add("CATEGORIES", [ALARM_CATEGORY])
    document = Document.new(store, task_destination(store.ctx), task)
    with refusing(store, "cannot_add", text):
        series = Series(document, str(task["UID"]))
        if time.repeat:
            set_repeat(series, time)
        return document.saved(at=seconds(series.start, store.zone))


def led(store: Store, text: str, time: When) -> When:
    """A time with its lead applied: Friday at 3, a day before, is Thursday at 3. A repeat moves with it."""
    start = time.at_default_hour(store.ctx.now)
    due = aware(time.shifted(start), store.zone)
    if not time.repeat:
        return When(due)
    if time.lunar:
        return replace(time, start=due, shift=None)
    with refusing(store, "cannot_add", text):
        rule = vRecur.from_ical(time.repeat_from(start) or "")
        rules.follow_move(rule, start, due, store.zone)
        rules.check(rule, due, store.horizon[1])
        coming = rules.times(rule, due).after(store.ctx.now, inc=True)
    days = due.date() - start.date()
    skips = tuple((first + days, end + days) for first, end in time.skips)
    return When(coming or due, repeat=rule.to_ical().decode(), skips=skips, workdays=time.workdays and not days)


def complete(store: Store, targets: Sequence[Target]) -> Outcome:
    """Of one that repeats only the time that is meant, and the result is the first that is left."""

    def finish(batch: Batch, series: Series, target: Target) -> tuple[Series, None] | None:
        task, entry = series.main, target.entry
        batch.touch(series, task)
        if entry.repeats:
            all_owed = target.scope is not Scope.ONE and entry.at <= store.now
            if series.begin_at(store.now + 1) if all_owed else _settle(series, entry):
                task.pop(SNOOZED, None)
                return series, None
        documents.replace(task, "STATUS", "COMPLETED")
        documents.replace(task, "COMPLETED", store.ctx.now.astimezone(UTC))
        documents.replace(task, "PERCENT-COMPLETE", 100)
        return None

    return apply(store, targets, finish)


def move(store: Store, dues: Mapping[Target, datetime], time: When) -> Outcome:
    """Give each its new time. With `time.repeat` it repeats anew, and otherwise any later repeats follow."""

    def place(batch: Batch, series: Series, target: Target) -> tuple[Series, int]:
        entry, due = target.entry, dues[target]
        batch.touch(series, series.main)
        series.main.pop(SNOOZED, None)
        if entry.repeats and target.scope is not Scope.ONWARD:
            _move_once(series, entry, due)
            return series, seconds(due, store.zone)
        if entry.repeats and (target.weekdays or _has_coming_time_before(series, entry)):
            series = batch.divide(series, target)
        elif entry.repeats:
            series.begin_at(entry.at)
        if entry.repeats and not time.repeat:
            [own] = rules.rules_of(series.main) or [vRecur()]
            # The rule's days are those of the zone in which it was set.
            documents.move_moments(series.main, rules.follow_move(own, series.written(entry.at), due, store.zone))
        if entry.undated and not series.main.walk("VALARM"):
            _ring_on_phones(series.main)
        series.set_start(due)
        if time.repeat:
            set_repeat(series, time)
        return series, seconds(series.start, store.zone)

    return apply(store, list(dues), place)


def rename(store: Store, targets: Sequence[Target], text: str) -> Outcome:
    def reword(batch: Batch, series: Series, target: Target) -> tuple[Series, int]:
        old = ics.text_of(series.main, "SUMMARY")
        for alarm in (each for each in series.main.walk("VALARM") if ics.text_of(each, "DESCRIPTION") == old):
            documents.replace(alarm, "DESCRIPTION", ics.one_line(text))
        documents.replace(series.main, "SUMMARY", ics.one_line(text))
        batch.touch(series, series.main)
        return series, target.entry.at

    return apply(store, targets, reword)


def delete(store: Store, targets: Sequence[Target]) -> list[Change]:
    def remove(batch: Batch, series: Series, target: Target) -> None:
        if not (target.entry.repeats and target.scope is Scope.ONE):
            batch.delete(series, target)
        elif _skip(series, target.entry):
            batch.touch(series, series.main)
        else:
            series.remove()

    return apply(store, targets, remove).changes


def _ring_on_phones(task: Component) -> None:
    """The alarm follows DUE when another program moves that."""
    task.setdefault("SUMMARY", "")
    documents.add_alarm(task, timedelta(), from_end=True)


def _has_coming_time_before(series: Series, entry: Entry) -> bool:
    coming = series.times().after(series.document.store.ctx.now)
    return coming is not None and coming.timestamp() < entry.at


def _move_once(series: Series, entry: Entry, due: datetime) -> None:
    """As an added date in place of the old one, which other programs understand too."""
    if not _settle(series, entry):
        for name in ("RRULE", "RDATE", "EXDATE"):
            series.main.pop(name, None)
        series.set_start(due)
        return
    if not isinstance(series.start, datetime):  # a rule of whole days has no room for an hour
        _give_hour(series)
    left_out = [each for each in ics.moments(series.main, "EXDATE") if aware(each, series.zone) != due]
    documents.set_moments(series.main, "EXDATE", left_out)
    series.main.add("RDATE", [due])


def _settle(series: Series, entry: Entry) -> bool:
    """Take out a time that is dealt with. Of a daily one, that covers all that were missed."""
    now = series.document.store.now
    if entry.at <= now and (entry.is_frequent or entry.record.is_alarm):
        return series.begin_at(now + 1)
    return _skip(series, entry)


def _skip(series: Series, entry: Entry) -> bool:
    """Leave out one time. Returns whether any is left."""
    task = series.main
    if ics.text_of(task, SNOOZED) == f"{datetime.fromtimestamp(entry.at, UTC):%Y%m%dT%H%M%SZ}":
        del task[SNOOZED]
        return True
    task.add("EXDATE", [entry.start])
    first = next(iter(series.times()), None)
    return first is not None and series.begin_at(first.timestamp())


def _give_hour(series: Series) -> None:
    """The one at which a task of a whole day rings."""
    start = dates.at(series.start, dates.usual_clock(None), series.zone)
    [rule] = rules.rules_of(series.main) or [vRecur()]
    documents.move_moments(series.main, rules.follow_move(rule, series.start, start, series.zone))
    series.set_start(start)
