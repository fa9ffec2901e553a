"""Adding, moving and deleting events."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from assistant.plugin import AssistantError, Context, NewTime, Option, Period, Ref, Result, When, dates, tool

from . import search, spans
from .entries import EVENT, Entry, Scope, Span, Target, after, aware
from .folders import destination
from .search import State
from .selection import from_day, select
from .store import Store
from .wishes import Wish, after_last
from .words import Words, ask_time, one_time, warn_if_silent

MOST_CLASHES = 3
CLASHES_AHEAD = timedelta(days=60)  # how far a new series is checked


@tool(risk="add", proposes=True, kind="event", verb="add")
def create_event(ctx: Context, title: str, time: When, location: str = "", link: str = "") -> Result:
    """Add an event or meeting to the calendar.

    Args:
        title: what the event is
        time: when it happens
        location: where it happens
        link: its web address
    """
    from . import revisions

    store, words = Store(ctx), Words(ctx)
    if time.place.casefold() not in f"{title} {location}".casefold():
        location = f"{location} {time.place}".strip()
    if time.start is None:
        time = replace(ask_time(ctx, words("create_event.time")), duration=time.duration, shift=time.shift)
    _check_is_meant(words, time)
    folder, changes, added, rings = destination(ctx), [], [], []
    for each in map(_day_by_day, (time, *time.also)):
        span = spans.of_new(ctx, each)
        lead = None if time.shift is None else spans.lead_of(ctx, time, span[0])
        revision = revisions.Revision(title, location, link, lead=lead, repeat=each if each.repeat else None)
        change, event = revisions.add(store, folder, revision, span)
        changes.append(change)
        added.append(Target(event, Scope.ONWARD if event.repeats else Scope.ONE))
        rings += [] if lead is None else [after(aware(event.start, store.zone), lead)]
    first = added[0].entry
    place, when = first.record.location, words.schedules([target.entry for target in added])
    reply = words.join(
        words("added_at" if place else "added", title=words.title(first), when=when, place=place),
        words.peculiarities(time),
        words("alarm_rings", when=words.listed(list(map(words.span, rings)))) if rings else "",
        remark := remarks(store, added),
    )
    if rings:
        warn_if_silent(ctx, rings[0])
    return replace(words.outcome(reply, changes, [(None, target) for target in added]), views=(), remark=remark)


@tool(risk="change", proposes=True, kind="event", verb="move")
def move_event(
    ctx: Context,
    title: Ref,
    time: NewTime,
    date: Period | None = None,
    location: str = "",
    keep: str = "",
    all: bool = False,
    series: bool = False,
) -> Result:
    """Move a calendar event to another time.

    Args:
        title: which event
        time: the new time
        date: its old time
        location: its new place
        keep: events or days to leave alone
        all: all of them
        series: every repeat
    """
    from . import revisions

    store, words, time = Store(ctx), Words(ctx), one_time(ctx, time)
    if series and not date and isinstance(time.start, datetime) and time.names_day and time.start.day == 1:
        time = replace(time, onward=not (time.weekday or time.repeat) or time.onward)  # "at 7 starting in May"
    series = series or bool(time.repeat) or time.onward
    wish = Wish(EVENT, title, date, keep, every=all, series=series, new_time=time)
    chosen = select(store, wish)
    targets = from_day(store, wish, chosen.targets)
    time = time if targets[1:] else spans.without_old_time(time, targets[0].entry)
    if not (date or title.items or wish.takes_many) and wish.is_named:
        targets = [_occurrence_near(store, target, time) for target in targets]
    planned = {
        target: revisions.Revision(location=location, span=span, repeat=time if time.repeat else None)
        for target, span in _new_spans(store, wish, targets, time).items()
        if location or time.repeat or span != (target.entry.start, target.entry.end) or _is_stray(target)
    }
    if not planned:
        old = targets[0].entry
        return Result(words("already_then", title=words.title(old), when=words.when(old)), items=[words.item(old)])
    changes, results = revisions.revise(store, planned)
    moved = {old: old._replace(entry=results[old], weekdays=frozenset()) for old in planned}
    moved = {old: new._replace(scope=Scope.ONWARD) if time.repeat else new for old, new in moved.items()}
    first, *rest = moved.values()
    reply = words(
        "moved_at" if location else "moved", title=words.title(first.entry), when=words.reach(first), place=location
    )
    reply = words("moved_many", count=len(moved)) if rest else reply
    remark = remarks(store, list(moved.values()), list(moved))
    return replace(words.outcome(words.join(reply, chosen.remark, remark), changes, list(moved.items())), remark=remark)


@tool(risk="change", proposes=True, kind="event", verb="delete")
def delete_event(
    ctx: Context,
    title: Ref = Ref(),
    date: Period | None = None,
    keep: str = "",
    last: Period | None = None,
    all: bool = False,
    series: bool = False,
    state: State | None = None,
) -> Result:
    """Cancel or delete events from the calendar.

    Args:
        title: which event
        date: its day or time
        keep: events or days to leave alone
        last: the last day that stays
        all: all of them
        series: every repeat
        state: only those in this state
    """
    from . import revisions

    store, words = Store(ctx), Words(ctx)
    chosen = select(store, Wish(EVENT, title, after_last(ctx, last, date), keep, state, all, series, deletes=True))
    return words.removal(chosen.targets, revisions.delete(store, chosen.targets), chosen.remark)


def _check_is_meant(words: Words, time: When) -> None:
    """A day gone by, with no hour, is more often part of a remark than something to put down."""
    ctx = words.ctx
    if (
        isinstance(time.start, datetime)
        or time.repeat
        or time.also
        or time.window(ctx.now)[1] > ctx.now
        or time.part_of_day
    ):
        return
    options = [Option("add", words("add_anyway")), Option("leave", words("leave_out"))]
    if ctx.ask("past", words("day_has_passed", when=words.period(time)), options) != "add":
        raise AssistantError(words("not_added"))


def _day_by_day(time: When) -> When:
    """A run of days that has gaps, or of which only a part of each day is meant, is a daily repeat."""
    if time.repeat or not (time.start and time.end) or isinstance(time.end, datetime):
        return time
    if not (time.skips or (time.part_of_day and time.end - time.start > dates.DAY)):
        return time
    return replace(time, end=None, duration=None, repeat=f"FREQ=DAILY;UNTIL={time.end - dates.DAY:%Y%m%d}")


def _is_stray(target: Target) -> bool:
    """Whether the series is asked to follow an occurrence that was moved on its own."""
    return target.scope is Scope.ONWARD and bool(target.entry.record.displaced)


def _occurrence_near(store: Store, target: Target, time: When) -> Target:
    """In "choir is at 7 next week", the new time also says which occurrence is meant."""
    if time.repeat or time.onward or not target.entry.repeats or not (time.start and time.names_day):
        return target
    if time.weekday and target.scope is Scope.ONWARD:
        return target
    day, timed = dates.day_of(time.start), isinstance(time.start, datetime)
    coming = [each for each in store.occurrences(target.entry) if each.at >= target.entry.at]
    if time.period:
        first = day - day.weekday() * dates.DAY if time.period == "week" else day.replace(day=1)
        found = [each for each in coming if timed and each.day >= first]
    elif day - store.ctx.now.date() >= spans.WEEK or any(each.day == day for each in coming):
        found = sorted((each for each in coming if timed or each.day != day), key=lambda each: abs(each.day - day))
        found = found if timed or not any(each.day == day for each in coming) else []
    else:
        found = []
    return target._replace(entry=found[0]) if found else target


def _new_spans(store: Store, wish: Wish, targets: Sequence[Target], time: When) -> dict[Target, Span]:
    ctx, period = store.ctx, wish.period
    earliest: date | None = dates.day_of(period.start) if period and period.start and period.onward else None
    new = {target: spans.moved(ctx, time, target.entry, earliest) for target in targets}
    if len({span[0] for span in new.values()}) == len({target.entry.at for target in targets}):
        return new
    # They would pile up, so the first goes to the new time and the others keep their distance from it.
    first = min(targets, key=lambda target: (target.entry.record.all_day, target.entry.at))
    by = aware(new[first][0], store.zone) - aware(first.entry.start, store.zone)
    days = dates.day_of(new[first][0]) - first.entry.day
    shifts = {target: When(shift=days if target.entry.record.all_day else by) for target in targets}
    return {target: spans.moved(ctx, shift, target.entry) for target, shift in shifts.items()}


def remarks(store: Store, targets: Sequence[Target], gone: Sequence[Target] = ()) -> str:
    """That the time has passed, and what else takes it. The `gone` are those that make way."""
    words = Words(store.ctx)
    whole = {target.entry.series for target in gone if target.scope is not Scope.ONE}
    moved = {target.entry.id for target in gone}
    clashes = [other for target in targets for other in _clashes(store, target)]
    clashes = [other for other in clashes if other.id not in moved and other.series not in whole]
    named = [words.item(other).label for other in search.once_each(clashes)[:MOST_CLASHES]]
    is_past = any(target.entry.until < store.now and not target.entry.repeats for target in targets)
    return words.join(
        words("in_the_past") if is_past else "", words("clashes", others=words.listed(named)) if named else ""
    )


def _clashes(store: Store, target: Target) -> list[Entry]:
    event, record = target.entry, target.entry.record
    if not record.busy:
        return []
    later = [at for at in record.starts if 0 < at - event.at < CLASHES_AHEAD.total_seconds()]
    starts = [event.at] if target.scope is Scope.ONE else [event.at, *later]
    return [
        other
        for other in store.between(EVENT, event.start, Entry(record, starts[-1], event.zone).end)
        if other.record.busy and bisect_left(starts, other.until) > bisect_right(starts, other.at - record.length)
    ]
