"""Setting, listing, completing, moving and deleting reminders."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Annotated, Any

from assistant.dates.clocks import HALF_DAY
from assistant.plugin import (
    Adjusted,
    Context,
    Needed,
    NewTime,
    NotFound,
    Option,
    Period,
    Preview,
    Ref,
    Result,
    When,
    tool,
)
from assistant.plugin.context import MOST_OPTIONS

from . import finding
from .entries import EVENT, REMINDER, Entry, is_before
from .store import Store
from .wording import ask_time, warn_if_silent
from . import changing
from .changing import wording

NEAR = timedelta(hours=4)


def _needs_no_text(arguments: Mapping[str, Any]) -> bool:
    """An alarm has none, and a lead time takes its event's title."""
    time: When | None = arguments.get("time")
    return bool(arguments.get("alarm")) or (time is not None and time.start is None and time.shift is not None)


def _waking(time: When, arguments: Mapping[str, Any], now: datetime) -> When:
    """An alarm for a bare "six" is one to wake up to, unless that hour of today is meant and near."""
    start = time.start
    if not (arguments.get("alarm") and isinstance(start, datetime)) or time.names_half_day or start.hour < 16:
        return time
    morning = start - HALF_DAY
    if morning > now:
        return replace(time, start=morning)
    return time if time.names_day or start - now < NEAR else replace(time, start=start + HALF_DAY)


@tool(risk="add", proposes=True, kind="reminder", verb="add")
def create_reminder(
    ctx: Context,
    time: Annotated[
        When | None, Adjusted(_waking), Needed(unless=lambda arguments: bool(arguments.get("todo")))
    ] = None,
    text: Annotated[str, Needed(unless=_needs_no_text)] = "",
    alarm: bool = False,
    todo: bool = False,
) -> Result:
    """Set a reminder, alarm or timer.

    Args:
        time: when to ring
        text: what to remind of
        alarm: an alarm or timer
        todo: a task that needs no time
    """
    from . import tasks

    store, words = Store(ctx), wording(ctx)
    if time.start is None and time.shift is not None:
        event = _event_meant(store, text)
        text = event.title if finding.is_loose(EVENT, text) else text
        time = When(time.shifted(event.start))
    elif time.start and time.shift is not None:
        time = tasks.led(store, text, time)
    due = time.at_default_hour(ctx.now)
    if is_before(due, ctx.now.replace(microsecond=0)):
        time = ask_time(ctx, words("has_passed", when=words.span(due)))
        due = time.at_default_hour(ctx.now)
    name = text.strip() or words("timer" if time.start is None else "alarm")
    change, reminder = tasks.add(store, name, due, time.repeat_from(due), alarm=alarm or not text.strip())
    warn_if_silent(ctx, due)
    reply = words("set" if text.strip() else "alarm_set", title=reminder.title, when=words.schedule(reminder))
    return Result(reply, [], [words.item(reminder)], [change], [Preview(None, words.line(reminder))])


@tool(risk="change", proposes=True, kind="reminder", verb="complete")
def complete_reminder(
    ctx: Context,
    text: Ref,
    title: str = "",
    date: Period | None = None,
    keep: str = "",
    all: bool = False,
    state: finding.State | None = None,
) -> Result:
    """Mark a reminder, task or list item as done.

    Args:
        text: what is done
    """
    store = Store(ctx)
    return changing.complete(store, changing.choose(store, text))


@tool(risk="change", proposes=True, kind="reminder", verb="move")
def reschedule_reminder(
    ctx: Context,
    text: Ref,
    time: NewTime,
    date: Period | None = None,
    keep: str = "",
    all: bool = False,
    series: bool = False,
    state: finding.State | None = None,
) -> Result:
    """Move or snooze a reminder or alarm.

    Args:
        text: which reminder
        time: the new time
        date: its old time
    """
    store = Store(ctx)
    return changing.reschedule(store, changing.choose(store, text, date), time, once=bool(date and date.names_day))


@tool(risk="change", proposes=True, kind="reminder", verb="delete")
def delete_reminder(
    ctx: Context,
    text: Ref,
    date: Period | None = None,
    keep: str = "",
    last: Period | None = None,
    all: bool = False,
    series: bool = False,
    state: finding.State | None = None,
) -> Result:
    """Cancel or delete reminders or alarms.

    Args:
        text: which reminder
        date: its day or time
        all: all of them
    """
    from . import tasks

    store, words = Store(ctx), wording(ctx)
    found = finding.choose_all(store, REMINDER, text, date) if all else [finding.choose(store, REMINDER, text, date)]
    whole = not (date and date.names_day)  # "tomorrow's alarm" is one time of it, "the 7am alarm" is all of them
    reminders = finding.once_each(found) if whole else found
    reply = words("deleted_many", count=len(reminders))
    if len(reminders) == 1:
        reply = words("deleted", title=words.title(reminders[0]), when=words.schedule(reminders[0], whole=whole))
    return words.removal(reply, reminders, tasks.delete(store, reminders, whole=whole), whole=whole)


def _event_meant(store: Store, text: str) -> Entry:
    """The coming event that a lead time counts from: the one that the text names, or the one just spoken of."""
    ctx, words = store.ctx, wording(store.ctx)
    coming = [event for event in store.current(EVENT, store.now) if event.until > store.now]
    named = finding.containing(EVENT, text, coming) if finding.names_something(EVENT, text) else []
    focus = finding.pointed_at(store, EVENT, Ref(item=ctx.focus))
    if focus and (not named or focus.series in {event.series for event in named}):
        return focus
    if not named and ctx.focus:  # another reminder for the same event
        named = [event for event in coming if event.title == ctx.focus.title]
    if len(named) == 1:
        return named[0]
    if not coming:
        raise NotFound(words("no_event_to_count_from"))
    offered = {event.id: event for event in (named or coming)[:MOST_OPTIONS]}
    options = [Option(item.id, item.label, item.start) for item in map(words.item, offered.values())]
    return offered[ctx.ask("event", words("which_event"), options)]
