"""What setting, finishing and moving a reminder does to its VTODO.

A repeating one is a single task whose DUE moves on when it is ticked off. Ringing changes no file, so DUE may lag
behind: its times are always those of the rule from DUE on.
"""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta

from dateutil.rrule import rruleset
from icalendar import Component, Todo, vRecur

from assistant.plugin import Change, When

from . import documents, ics, rules
from .documents import Document, refusing, replace, set_time
from .entries import Entry, aware, seconds
from .expanding import ALARM_CATEGORY, SNOOZED, due_of, due_times
from .folders import destination
from .store import Store


def add(store: Store, text: str, due: datetime, rule: str | None, *, alarm: bool) -> tuple[Change, Entry]:
    task = Todo()
    task.add("SUMMARY", ics.one_line(text))
    task.add("STATUS", "NEEDS-ACTION")
    set_time(task, "DUE", due)
    if alarm:
        task.add("CATEGORIES", [ALARM_CATEGORY])
    documents.add_alarm(task, timedelta(), from_end=True)  # for phones; it follows DUE when another program moves that
    document = Document.new(store, destination(store.ctx, store.ctx.settings["reminder.collection"]), task)
    with refusing(store, "cannot_add", text):
        if rule:
            _repeat(store, task, rule, due)
        return document.saved(at=seconds(due, store.zone))


def led(store: Store, text: str, time: When) -> When:
    """A time with its lead applied: Friday at 3, a day before, is Thursday at 3. A repeat moves with it."""
    start = time.at_default_hour(store.ctx.now)
    due = aware(time.shifted(start), store.zone)
    if not time.repeat:
        return When(due)
    with refusing(store, "cannot_add", text):
        rule = vRecur.from_ical(time.repeat_from(start) or "")
        rules.follow_move(rule, start, due, store.zone)
        rules.check(rule, due, store.horizon[1])
        coming = rules.times(rule, due).after(store.ctx.now, inc=True)
    return When(coming or due, repeat=rule.to_ical().decode())


def complete(store: Store, entry: Entry) -> tuple[Change, Entry | None]:
    """Also returns the next time of one that repeats."""
    with Document.open(store, entry) as document:
        task, now = _task(document, entry), store.ctx.now
        task.pop(SNOOZED, None)
        if entry.repeats and _move_past(store, task, max(now, next(iter(_times(store, task)), now))):
            return document.saved(entry.record.uid)
        replace(task, "STATUS", "COMPLETED")
        replace(task, "COMPLETED", now.astimezone(UTC))
        replace(task, "PERCENT-COMPLETE", 100)
        return document.change(), None


def move(store: Store, entry: Entry, due: datetime, rule: str | None) -> tuple[Change, Entry]:
    """Give it a new time: with `rule` a new way to repeat, and otherwise its repeats follow."""
    with Document.open(store, entry) as document:
        task = _task(document, entry)
        if rule:
            _repeat(store, task, rule, due)
        elif entry.repeats:
            _end_by_date(store, task)
            [own] = rules.rules_of(task) or [vRecur()]
            documents.move_moments(task, rules.follow_move(own, entry.start, due, store.zone))
        task.pop(SNOOZED, None)
        _set_due(store, task, due)
        return document.saved(entry.record.uid, seconds(due, store.zone))


def move_once(store: Store, entry: Entry, due: datetime) -> tuple[Change, Entry]:
    """Make one time of a repeating reminder ring at `due`: again if it has rung, and otherwise instead."""
    with Document.open(store, entry) as document:
        task = _task(document, entry)
        if entry.at <= store.now:
            replace(task, SNOOZED, _in_utc(due))
        else:
            task.add("RDATE", [due])
            _skip(store, task, entry)
        return document.saved(entry.record.uid, seconds(due, store.zone))


def delete(store: Store, entries: Sequence[Entry], *, whole: bool) -> list[Change]:
    """Delete the reminders or, unless `whole`, only these times of those that repeat."""

    def needless(document: Document, entry: Entry) -> list[Component]:
        keeps_going = entry.repeats and not whole and _skip(store, _task(document, entry), entry)
        return [] if keeps_going else document.components(entry)

    return documents.delete(store, entries, needless)


def _task(document: Document, entry: Entry) -> Component:
    task = ics.main_of(document.components(entry))
    document.touch(task)
    return task


def _in_utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def _due(store: Store, task: Component) -> date:
    return due_of(task, store.zone) or store.ctx.now


def _times(store: Store, task: Component, *, extras: bool = True) -> rruleset:
    return due_times(task, _due(store, task), store.zone, extras=extras)


def _repeat(store: Store, task: Component, rule: str, due: datetime) -> None:
    parsed = vRecur.from_ical(rule)
    rules.check(parsed, due, store.horizon[1])
    documents.set_rule(task, rules.with_until(parsed, due, store.zone))
    replace(task, "DTSTART", ics.moment(task, "DUE") if "DUE" in task else due)  # RFC 5545 allows no RRULE without it


def _end_by_date(store: Store, task: Component) -> None:
    for rule in rules.rules_of(task)[:1]:
        replace(task, "RRULE", rules.with_until(rule, _due(store, task), store.zone))


def _skip(store: Store, task: Component, entry: Entry) -> bool:
    """Leave out one time. Returns whether any is left."""
    if ics.text_of(task, SNOOZED) == _in_utc(aware(entry.start, store.zone)):
        del task[SNOOZED]
        return True
    task.add("EXDATE", [entry.start])
    first = next(iter(_times(store, task)), None)
    return first is not None and _move_past(store, task, first - timedelta(seconds=1))


def _move_past(store: Store, task: Component, done: datetime) -> bool:
    """Make DUE the first time after `done`. Returns whether there is one."""
    _end_by_date(store, task)
    following = _times(store, task, extras=False).after(done)
    if following is None:
        following = _times(store, task).after(done)
        if following is None:
            return False
        task.pop("RRULE", None)
    all_day = not isinstance(_due(store, task), datetime)
    _set_due(store, task, following.date() if all_day else following)
    for name in ("EXDATE", "RDATE"):
        documents.set_moments(task, name, [each for each in ics.moments(task, name) if aware(each, store.zone) > done])
    return True


def _set_due(store: Store, task: Component, due: date) -> None:
    """A start and any fixed alarm keep their distance from it."""
    old = due_of(task, store.zone)
    start = ics.moment(task, "DTSTART") if "DTSTART" in task else None
    if old is not None:
        documents.move_fixed_alarms(task, seconds(due, store.zone) - seconds(old, store.zone))
    if start is not None:
        ahead = aware(old or due, store.zone) - aware(start, store.zone)
        set_time(task, "DTSTART", due - max(ahead, timedelta()))
    task.pop("DURATION", None)
    set_time(task, "DUE", due)
