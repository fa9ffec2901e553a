"""Questions about the calendar."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from assistant.plugin import Context, Listing, NotFound, Period, Result, Row, View, When, dates, glance, tool

from . import lookup, search, subscriptions, tallies
from .almanac import describe_day
from .answers import Answers
from .availability import Availability
from .entries import EVENT, REMINDER, Entry
from .paraphrases import reworded
from .store import Store
from .words import MOST_LISTED, Words

Ask = Literal[
    "next", "first", "final", "when", "where", "end", "length", "last", "count", "hours", "clashes", "busiest", "until"
]

OF_ONE_ITEM = frozenset({"when", "where", "end", "length", "until"})


@tool(risk="read", kind="event", verb="find")
def query_schedule(
    ctx: Context,
    date: Period | None = None,
    query: str = "",
    length: When | None = None,
    free: bool = False,
    ask: Ask | None = None,
) -> Result:
    """Look up events or free time in the calendar.

    Args:
        date: day or period
        query: event to look for
        length: of the free slot that is wanted
        free: asks for free time
        ask: what is asked
    """
    words = Answers(Store(ctx))
    subscriptions.warn_if_stale(ctx)
    wanted, named = _duration(length), lookup.is_named(query)
    at_an_hour = ask == "clashes" and not named and date is not None and isinstance(date.start, datetime)
    if free or wanted or at_an_hour:
        if ask == "next" and not (date or wanted):
            wanted = timedelta(minutes=ctx.settings["calendar.event_minutes"])
        return Availability(words, date, wanted, query if named else "").answer(total=ask == "hours")
    if named:
        return about_named(words, EVENT, query, date, ask)
    return _about_any(words, query, date, ask)


@glance(order=10)
def today(ctx: Context) -> Result:
    words, day = Words(ctx), ctx.now.date()
    events = Store(ctx).between(EVENT, day, day + dates.DAY)[:MOST_LISTED]
    rows = [words.row(event, day) for event in events] or [Row(words("no_events"))]
    return Result(words("today"), [Listing(rows)])


def about_named(words: Answers, kind: str, query: str, period: When | None, ask: str | None) -> Result:
    """Raises NotFound when the words name nothing that is stored, nor a holiday."""
    store = words.store
    result = _tally(words, kind, query, period, ask) or lookup.answer(store, kind, query, period, ask)
    if result:
        return result
    try:
        return lookup.holiday(store, query, period, ask)
    except NotFound:
        if title := reworded(store, query):
            return about_named(words, kind, title, period, ask)
        if period is None or not search.during(store, kind, period):
            raise
    # The user's word for it may be nowhere in its title.
    day = overview(words, period)
    return replace(day, reply=words.join(words("unknown", query=query), day.reply))


def overview(words: Answers, period: When) -> Result:
    """The events by day, and then the reminders that are due."""
    store, (start, end) = words.store, period.window(words.ctx.now)
    events, reminders = (search.during(store, kind, period) for kind in (EVENT, REMINDER))
    if end - start > dates.DAY:
        reminders = search.once_each([each for each in reminders if not (each.repeats and each.is_over(store.now))])
    counts = {"events": words.counted(EVENT, len(events)), "reminders": words.counted(REMINDER, len(reminders))}
    key = ("both" if reminders else "events") if events else ("reminders" if reminders else "nothing")
    reply = words(f"day_{key}", when=words.period(period), **counts)
    over = sum(event.is_over(store.now) for event in events)
    shown = events[max(min(over, len(events) - MOST_LISTED), 0) :][:MOST_LISTED]
    days = words.by_day(shown, start.date())
    if len(days) == 1 and end - start <= dates.DAY and not (period.also or period.onward or period.repeat):
        days = [replace(days[0], heading="")]
    views: list[View] = [*days, *words.more(len(events) - len(shown)), *words.table(reminders, words("due"))]
    return Result(reply, views, list(map(words.item, [*shown, *reminders[:MOST_LISTED]])))


def _duration(length: When | None) -> timedelta | None:
    if length and length.start and length.end and not length.duration:
        return length.end - length.start
    return abs(found) if length and (found := length.duration or length.shift) else None


def _tally(words: Answers, kind: str, query: str, period: When | None, ask: str | None) -> Result | None:
    """A figure about what the words name, if one is asked for and they name something."""
    store = words.store
    if ask not in {"count", "hours", "clashes", "busiest"} or not (items := lookup.ever(store, kind, query)):
        return None
    if period is None and ask == "count":
        return tallies.count_ever(words, kind, query)
    if period is None and ask == "clashes":
        return tallies.clashes(words, None, items[:1]) if items[0].record.kind == EVENT else None
    if period is None and ask == "hours" and len(items) == 1 and not items[0].repeats:
        return words.one(items[0], "length")
    period = period or tallies.this_week(words)
    found = lookup.fitting(store, kind, query, period)
    if ask == "clashes":
        return tallies.clashes(words, period, found) if found else None
    return _figure(words, found, query, period, ask)


def _figure(words: Answers, found: Sequence[Entry], query: str, period: When, ask: str | None) -> Result:
    if ask == "busiest":
        return tallies.busiest(words, found, period)
    return (tallies.count if ask == "count" else tallies.hours)(words, found, query, period)


def _about_any(words: Answers, query: str, period: When | None, ask: Ask | None) -> Result:
    """The words, if any, say no more than "meetings"."""
    store, ctx = words.store, words.ctx
    if not search.is_loose(EVENT, query):
        from .listing import list_reminders

        return list_reminders(ctx, date=period, query=query, ask=ask if ask in {"next", "count"} else None)
    if ask == "clashes":
        return tallies.clashes(words, period)
    if ask in {"count", "hours", "busiest"}:
        period = period or (tallies.this_week(words) if ask == "busiest" else When(words.today))
        return _figure(words, lookup.fitting(store, EVENT, query, period), query, period, ask)
    if period is None and ask in OF_ONE_ITEM:
        if entry := lookup.in_focus(store):
            return words.one(entry, ask)
        if ctx.focus and ctx.focus.kind == "slot":
            return Result(ctx.focus.label, subject=ctx.focus)
        return _next(words, query, ask)
    if period is None and ask == "next":
        return _next(words, query, ask)
    if period is None and ask == "last":
        recent = When(words.today - 31 * dates.DAY, words.today + dates.DAY)
        past = [event for event in lookup.fitting(store, EVENT, query, recent) if event.is_over(store.now)]
        return lookup.pick(words, past, ask) if past else Result(words("nothing_lately"))
    if period and ask == "until" and not search.names_something(EVENT, query):
        return describe_day(ctx, period, "until")
    found = lookup.fitting(store, EVENT, query, period or When(words.today))
    if found and ask:
        return lookup.pick(words, found, "final" if ask == "end" and found[1:] else ask)
    day = overview(words, period or When(words.today))
    if period is None and all(event.is_over(store.now) for event in found) and (coming := _coming(store, "")[:1]):
        views = [*day.views, *words.table(coming, words("after_that"))]
        return replace(day, views=views, items=[*day.items, *map(words.item, coming)])
    return day


def _coming(store: Store, query: str) -> list[Entry]:
    """Each event at its next start. A series that is under way has a later one."""
    events = lookup.loosely(EVENT, query, store.current(EVENT, store.now))
    running = [event for event in events if event.at < store.now]
    later = [*lookup.every_time(store, running), *events]
    return sorted((event for event in later if event.at >= store.now), key=lambda event: event.at)


def _next(words: Answers, query: str, ask: Ask) -> Result:
    store = words.store
    now = When(words.ctx.now, words.ctx.now + timedelta(seconds=1))
    running = [event for event in lookup.fitting(store, EVENT, query, now) if event.record.busy]
    if running and ask in {"end", "length"}:
        return words.one(running[0], ask)
    coming = _coming(store, query)
    now_on = [words.about(event, "until") for event in running if event.at < store.now]
    if not coming:
        return Result(words.join(words("nothing_coming"), *now_on), items=list(map(words.item, running)))
    first = coming[0]
    timed = [event for event in coming if not event.record.all_day][:1] if first.record.all_day else []
    result = words.one(first, ask, timed)
    return replace(result, reply=words.join(result.reply, *now_on))
