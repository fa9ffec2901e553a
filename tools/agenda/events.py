"""Adding, moving and deleting events."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from assistant.dates.clocks import DAY
from assistant.plugin import Context, NewTime, Option, Period, Preview, Ref, Result, When, tool

from . import finding
from .entries import EVENT, Entry, after, aware
from .folders import destination
from .store import Store
from .wording import Words, ask_time, warn_if_silent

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
    from . import editing

    store, words = Store(ctx), Words(ctx)
    if time.start is None:
        time = replace(ask_time(ctx, words("create_event.time")), duration=time.duration, shift=time.shift)
    start = time.start
    if start is None or time.part_of_day or (time.duration and time.duration % DAY):
        start = time.at_default_hour(ctx.now)
    end = _end(ctx, time, start)
    rings = None if time.shift is None else When(time.shifted(start)).at_default_hour(ctx.now)
    lead = rings - aware(start, store.zone) if rings else None
    rule = time.repeat_from(start)
    change, event = editing.add(store, destination(ctx), title, (start, end), location, rule, lead)
    place = event.record.location
    reply = words.join(
        words("added_at" if place else "added", title=words.title(event), when=words.schedule(event), place=place),
        words("alarm_rings", when=words.span(rings)) if rings else "",
        _remarks(store, event, whole=True),
    )
    if rings:
        warn_if_silent(ctx, rings)
    return Result(reply, [], [words.item(event, whole=True)], [change], [Preview(None, words.line(event))])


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
    from . import editing

    store, words = Store(ctx), Words(ctx)
    old = finding.choose(store, EVENT, title, date)
    whole = series or bool(time.repeat) or _means_series(ctx, old, title, date)
    start = time.moved(old.start)
    span = start, _end(ctx, time, start, old)
    if span == (old.start, old.end) and not time.repeat:
        return Result(words("already_then", title=words.title(old), when=words.when(old)), items=[words.item(old)])
    change, new = editing.move(store, old, span, whole=whole, rule=time.repeat_from(start))
    reply = words("moved", title=words.title(new), when=words.schedule(new, whole=whole))
    return Result(
        words.join(reply, _remarks(store, new, whole=whole)),
        items=[words.item(new, whole=whole)],
        changes=[change],
        previews=[Preview(words.line(old, whole=whole), words.line(new, whole=whole))],
        caution=_caution(words, [old]),
    )


@tool(risk="change", proposes=True, kind="event", verb="delete")
def delete_event(
    ctx: Context,
    title: Ref = Ref(),
    date: Period | None = None,
    keep: str = "",
    last: Period | None = None,
    all: bool = False,
    series: bool = False,
    state: finding.State | None = None,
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
    from . import editing

    store, words = Store(ctx), Words(ctx)
    if all:
        events, whole = finding.choose_all(store, EVENT, title, date), series or date is None
    else:
        events = [finding.choose(store, EVENT, title, date)]
        whole = series or _means_series(ctx, events[0], title, date)
    if whole:
        events = finding.once_each(events)
    reply = words("deleted_many", count=len(events))
    if len(events) == 1:
        reply = words("deleted", title=words.title(events[0]), when=words.schedule(events[0], whole=whole))
    changes = editing.delete(store, events, whole=whole)
    return words.removal(reply, events, changes, whole=whole, caution=_caution(words, events))


def _end(ctx: Context, time: When, start: date, old: Entry | None = None) -> date:
    """As it was said, or else as long as before, or else the usual length."""
    timed = isinstance(start, datetime)
    if time.start and time.end and isinstance(time.end, datetime) == timed and not (old and time.period):
        return start + (time.end - time.start)
    if time.duration and (timed or not time.duration % DAY):
        return after(start, time.duration)
    if old and old.record.all_day != timed:
        return after(start, timedelta(seconds=old.record.length) if timed else old.end - old.start)
    return after(start, timedelta(minutes=max(ctx.settings["calendar.event_minutes"], 0)) if timed else DAY)


def _means_series(ctx: Context, event: Entry, title: Ref, period: When | None) -> bool:
    """A day, or pointing at a listed occurrence, means that one; "it" after adding a series means the series."""
    words, pointed = Words(ctx), title.item.id if title.item else None
    if not event.repeats or period or pointed == event.id:
        return False
    if pointed == event.series_id and not title.text:
        return True
    options = [
        Option("one", words("only_this", when=words.when(event)), event.start.isoformat()),
        Option("series", words("every_repeat", repeat=words.repeat(event))),
    ]
    return ctx.ask("scope", words("which_repeats", title=words.title(event)), options) == "series"


def _remarks(store: Store, event: Entry, *, whole: bool) -> str:
    """That the time has passed, and what else takes it."""
    words, record = Words(store.ctx), event.record
    starts = [at for at in record.starts if 0 <= at - event.at < CLASHES_AHEAD.total_seconds()] if whole else [event.at]
    last = Entry(record, starts[-1] if starts else event.at, event.zone)
    clashes = [
        other
        for other in (store.between(EVENT, event.start, last.end) if record.busy else [])
        if other.record.busy and (other.id != event.id and not (whole and other.series == event.series))
        if bisect_left(starts, other.until) > bisect_right(starts, other.at - record.length)
    ]
    named = [words.item(other).label for other in finding.once_each(clashes)[:MOST_CLASHES]]
    return words.join(
        words("in_the_past") if event.until < store.now and not event.repeats else "",
        words("clashes", others=", ".join(named)) if named else "",
    )


def _caution(words: Words, events: Sequence[Entry]) -> str:
    shared = [words.title(event) for event in events if event.record.attendees]
    return words("has_attendees", title=shared[0]) if shared else ""
