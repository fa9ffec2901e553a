"""Setting, completing, moving and deleting reminders."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Annotated, Any

from assistant.plugin import Adjusted, Context, Needed, NewTime, NotFound, Period, Ref, Result, When, dates, tool

from . import reminder_changes, search
from .anchors import event_for_lead
from .entries import EVENT, REMINDER, Scope, Target, is_before
from .reminder_changes import wording
from .search import State
from .selection import from_day
from .store import Store
from .wishes import Wish, after_last
from .words import ask_time, one_time, warn_if_silent

NEAR = timedelta(hours=4)


def _needs_no_text(arguments: Mapping[str, Any]) -> bool:
    """An alarm has none, and a lead time takes its event's title."""
    time: When | None = arguments.get("time")
    return bool(arguments.get("alarm")) or (time is not None and time.start is None and time.shift is not None)


def _needs_no_time(arguments: Mapping[str, Any]) -> bool:
    return bool(arguments.get("todo"))


def _waking(time: When, arguments: Mapping[str, Any], now: datetime) -> When:
    """An alarm for a bare "six" is one to wake up to, unless that hour of today is meant and near."""
    time = replace(time, also=tuple(_waking(other, arguments, now) for other in time.also))
    start = time.start
    if not (arguments.get("alarm") and isinstance(start, datetime)) or time.names_half_day or start.hour < 16:
        return time
    morning = start - dates.HALF_DAY
    if morning > now:
        return replace(time, start=morning)
    return time if time.names_day or start - now < NEAR else replace(time, start=start + dates.HALF_DAY)


@tool(risk="add", proposes=True, kind="reminder", verb="add")
def create_reminder(
    ctx: Context,
    time: Annotated[When | None, Adjusted(_waking), Needed(unless=_needs_no_time)] = None,
    text: Annotated[str, Needed(unless=_needs_no_text)] = "",
    alarm: bool = False,
    todo: bool = False,
) -> Result:
    """Set a reminder, alarm or timer, or add a to-do.

    Args:
        time: when to ring
        text: what to remind of
        alarm: an alarm or timer
        todo: a task that needs no time
    """
    from . import tasks

    store, words, text = Store(ctx), wording(ctx), text.strip()
    if time is None and todo:
        change, task = tasks.add(store, text, None, When(), alarm=False)
        return words.outcome(words("todo_added", title=words.title(task)), [change], [(None, Target(task))])
    time = time or ask_time(ctx, words("create_reminder.time"))
    if todo and time.start and time.end and not (isinstance(time.end, datetime) or time.repeat):
        time = replace(time, start=time.end - dates.DAY, end=None)  # "this week" is a deadline
    if time.start is None and time.shift is not None:
        event = event_for_lead(store, text, words)
        text = event.title if search.is_loose(EVENT, text) else text
        times = [When(each.shifted(event.start)) for each in (time, *time.also)]
    else:
        times = [tasks.led(store, text, each) if each.shift is not None else each for each in (time, *time.also)]
    passed = [each for each in times if is_before(each.at_default_hour(ctx.now), ctx.now.replace(microsecond=0))]
    late = words.listed([words.span(each.at_default_hour(ctx.now)) for each in passed])
    if len(passed) == len(times):
        times, passed = [ask_time(ctx, words("has_passed", when=late))], []
    name = text or words("timer" if times[0].start is None else "alarm")
    dues = sorted(((each.at_default_hour(ctx.now), each) for each in times if each not in passed), key=lambda it: it[0])
    added = [tasks.add(store, name, due, each, alarm=alarm or not text) for due, each in dues]
    warn_if_silent(ctx, dues[0][0])
    when = words.schedules([reminder for _, reminder in added])
    reply = words("set" if text else "alarm_set", title=added[0][1].title, when=when)
    remark = words.join(words.peculiarities(time), words("left_out_passed", when=late) if passed else "")
    pairs = [(None, Target(reminder, Scope.ONWARD)) for _, reminder in added]
    result = words.outcome("\n".join(filter(None, [reply, remark])), [change for change, _ in added], pairs)
    return replace(result, views=())


@tool(risk="change", proposes=True, kind="reminder", verb="complete")
def complete_reminder(
    ctx: Context,
    text: Ref,
    title: str = "",
    date: Period | None = None,
    keep: str = "",
    all: bool = False,
    state: State | None = None,
) -> Result:
    """Mark a reminder, task or list item as done.

    Args:
        text: what is done
        title: the list that it is on
        date: its day or time
        keep: those that are not done
        all: all of them
        state: only those in this state
    """
    store = Store(ctx)
    if search.names_something(REMINDER, title):
        raise NotFound(wording(ctx)("no_such_list", title=title))
    wish = Wish(REMINDER, text, date, keep, None if state == "done" else state, all)
    try:
        chosen = reminder_changes.choose(store, wish)
    except NotFound:
        if not (date and wish.is_named and date.window(ctx.now)[0] <= ctx.now):
            raise
        chosen = reminder_changes.choose(store, replace(wish, period=None))  # the day is when it was done
    return reminder_changes.complete_all(store, chosen)


@tool(risk="change", proposes=True, kind="reminder", verb="move")
def reschedule_reminder(
    ctx: Context,
    text: Ref,
    time: NewTime,
    date: Period | None = None,
    keep: str = "",
    all: bool = False,
    series: bool = False,
    state: State | None = None,
) -> Result:
    """Move or snooze a reminder or alarm, or give a to-do a time.

    Args:
        text: which reminder
        time: the new time
        date: its old time
        keep: reminders or days to leave alone
        all: all of them
        series: every repeat
        state: only those in this state
    """
    store, time = Store(ctx), one_time(ctx, time)
    series = series or bool(time.repeat) or time.onward
    wish = Wish(REMINDER, text, date, keep, None if state == "done" else state, all, series, new_time=time)
    chosen = reminder_changes.choose(store, wish)
    if series or wish.names_days or state or text.items:
        targets = [reminder_changes.coming(store, target) for target in from_day(store, wish, chosen.targets)]
    else:
        targets = reminder_changes.with_reach(store, chosen.targets, time)
    earliest = dates.day_of(date.start) if date and date.start and date.onward else None
    return reminder_changes.reschedule(store, replace(chosen, targets=targets), time, earliest)


@tool(risk="change", proposes=True, kind="reminder", verb="delete")
def delete_reminder(
    ctx: Context,
    text: Ref,
    date: Period | None = None,
    keep: str = "",
    last: Period | None = None,
    all: bool = False,
    series: bool = False,
    state: State | None = None,
) -> Result:
    """Cancel or delete reminders, alarms or to-dos.

    Args:
        text: which reminder
        date: its day or time
        keep: reminders or days to leave alone
        last: the last day that stays
        all: all of them
        series: every repeat
        state: only those in this state
    """
    from . import tasks

    store = Store(ctx)
    wish = Wish(REMINDER, text, after_last(ctx, last, date), keep, state, all, series, lasting=True)
    chosen = reminder_changes.choose(store, wish)
    return wording(ctx).removal(chosen.targets, tasks.delete(store, chosen.targets), chosen.remark)
