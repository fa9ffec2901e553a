"""What is on, and when the user is free."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Literal

from assistant.dates.clocks import DAY, HOUR, at, since_midnight
from assistant.plugin import Context, Listing, Period, Result, Row, View, When, glance, tool

from . import finding
from .entries import EVENT, REMINDER, Entry, aware
from .store import Store
from .wording import MOST_LISTED, Words

Ask = Literal[
    "next", "first", "final", "when", "where", "end", "length", "last", "count", "hours", "clashes", "busiest", "until"
]

SHORTEST_GAP = timedelta(minutes=15)
MOST_FREE_DAYS = 31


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
    store, words = Store(ctx), Words(ctx)
    period = date or When(ctx.now.date())
    if free:
        return _free_time(store, period)
    if not finding.names_something(EVENT, query):
        return _day(store, period, look_ahead=date is None)
    pool = finding.during(store, EVENT, date) if date else store.current(EVENT, store.now)
    if found := finding.containing(EVENT, query, pool):
        return _matches(words, words("found", query=query), found)
    missing = words("nothing_called_then" if date else "nothing_called", query=query, when=words.period(period))
    if finding.is_loose(EVENT, query):
        return _day(store, period, look_ahead=date is None, lead=missing)
    if coming := finding.containing(EVENT, query, store.current(EVENT, store.now)) if date else []:
        return _matches(words, words.join(missing, words("at_other_times")), coming)
    past = finding.ever_called(store, EVENT, query)[-1:]
    return _matches(words, words.join(missing, words("last_was") if past else ""), past)


@glance(order=10)
def today(ctx: Context) -> Result:
    words, day = Words(ctx), ctx.now.date()
    events = Store(ctx).between(EVENT, day, day + DAY)[:MOST_LISTED]
    rows = [words.row(event, day) for event in events] or [Row(words("no_events"))]
    return Result(words("today"), [Listing(rows)])


def _matches(words: Words, reply: str, found: Sequence[Entry]) -> Result:
    shown = found[:MOST_LISTED]
    views = [words.listing(shown), *words.more(len(found) - len(shown))] if shown else []
    return Result(reply, views, [words.item(entry) for entry in shown])


def _day(store: Store, period: When, *, look_ahead: bool, lead: str = "") -> Result:
    words, (start, end) = Words(store.ctx), period.window(store.ctx.now)
    events, reminders = finding.during(store, EVENT, period), store.between(REMINDER, start, end)
    shown = events[:MOST_LISTED]
    views: list[View] = [*words.by_day(shown, start.date()), *words.more(len(events) - len(shown))]
    reply = words.join(lead, "" if events else words("nothing_on", when=words.period(period)))
    if look_ahead and all(event.until <= store.now for event in events):
        following = [event for event in store.current(EVENT, store.now) if event.at >= store.now][:1]
        views += [words.listing(following, words("next"))] if following else []
        shown += following
    if reminders:
        views += [words.listing(reminders[:MOST_LISTED], words("reminders")), *words.more(len(reminders) - MOST_LISTED)]
    return Result(reply, views, [words.item(entry) for entry in [*shown, *reminders[:MOST_LISTED]]])


def _free_time(store: Store, period: When) -> Result:
    """Whether an hour is free, or the gaps in a period. All-day events, and those marked as free, take no time."""
    ctx, words = store.ctx, Words(store.ctx)
    start, end = period.window(ctx.now)
    events = store.between(EVENT, start, end)
    busy = [event for event in events if event.record.busy]
    shown = events[:MOST_LISTED]
    views: list[View] = []
    if not busy:
        reply = words("free_but" if events else "free", when=words.period(period))
    elif isinstance(period.start, datetime) and not period.end:
        reply = words("busy", when=words.period(period))
    else:
        views += _gaps_by_day(store, period, busy)
        reply = words("free_times" if views else "no_free_time", when=words.period(period))
    views += [words.listing(shown, words("booked")), *words.more(len(events) - len(shown))] if events else []
    return Result(reply, views, [words.item(event) for event in shown])


def _gaps_by_day(store: Store, period: When, busy: Sequence[Entry]) -> Iterator[Listing]:
    ctx, words = store.ctx, Words(store.ctx)
    start, end = period.window(ctx.now)
    if start < ctx.now < end:
        start = ctx.now.replace(second=0, microsecond=0)
    hours = [ctx.settings[f"calendar.day_{edge}"] * HOUR for edge in ("starts", "ends")]
    if period.part_of_day:
        hours = [since_midnight(edge) for edge in period.part_of_day]
    elif isinstance(period.start, datetime):
        hours = [0 * DAY, DAY]
    for number in range(min((end.date() - start.date()).days + 1, MOST_FREE_DAYS)):
        day = start.date() + number * DAY
        opens, closes = (at(day, hour, store.zone) for hour in hours)
        gaps = _gaps(
            max(opens, start), min(closes, end), busy, SHORTEST_GAP if period.end else period.duration or SHORTEST_GAP
        )
        if rows := [Row(words.hours(*gap)) for gap in gaps]:
            yield Listing(rows, words.span(day))


def _gaps(
    start: datetime, end: datetime, busy: Sequence[Entry], least: timedelta
) -> Iterator[tuple[datetime, datetime]]:
    for event in busy:
        if (closes := min(aware(event.start, event.zone), end)) - start >= least:
            yield start, closes
        start = max(start, aware(event.end, event.zone))
    if end - start >= least:
        yield start, end
