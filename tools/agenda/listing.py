"""Lists of reminders and to-dos, and questions about them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from assistant.plugin import Context, Listing, Period, Result, Row, When, dates, glance, tool

from . import lookup, search
from .answers import Answers
from .entries import EVENT, REMINDER, UNDATED, Entry
from .schedule import about_named
from .store import Store
from .words import MOST_LISTED

GLANCED = 5
MOST_OVERDUE = 10  # in a list that must be cut, so that old ones do not crowd out the coming ones


@tool(risk="read", kind="reminder", verb="find")
def list_reminders(
    ctx: Context,
    date: Period | None = None,
    query: str = "",
    state: search.State | None = None,
    ask: Literal["when", "next", "count"] | None = None,
) -> Result:
    """Show reminders, alarms and to-dos.

    Args:
        date: day or period
        query: reminder to look for
        state: only those in this state
        ask: what is asked about them
    """
    store = Store(ctx)
    words = Answers(store)
    query = query if search.names_something(EVENT, query) else ""
    named = not search.is_loose(REMINDER, query)
    if named and state in {None, "open"}:
        return about_named(words, REMINDER, query, date, ask)
    if ask == "when" and not (date or state or named) and (entry := lookup.in_focus(store)):
        return words.one(entry)
    found = search.containing(REMINDER, query, listed(store, date, state))
    if named and not found:
        return about_named(words, REMINDER, query, None, None)
    if not found and search.names_something(REMINDER, query):
        return Result(str(search.not_found(store, REMINDER, query, date)))
    if named and not found[1:]:
        return words.one(found[0])
    if ask == "next":
        coming = [entry for entry in lookup.every_time(store, found) if not (entry.undated or entry.is_over(store.now))]
        if coming:
            return words.one(coming[0], ask)
    result = show(store, found[-MOST_LISTED:] if state == "done" else found)
    return replace(result, reply=_summary(words, found, date, state))


@glance(order=20)
def next_reminders(ctx: Context) -> Result:
    store = Store(ctx)
    dated = [entry for entry in listed(store) if not entry.undated]
    words = Answers(store)
    views = show(store, dated, GLANCED, GLANCED // 2).views if dated else [Listing([Row(words("glance_none"))])]
    return Result(words("glance_reminders"), views)


@glance(order=25)
def open_todos(ctx: Context) -> Result:
    store = Store(ctx)
    words, found = Answers(store), todos(store)
    rows = [Row(words.title(entry)) for entry in found[:GLANCED]] or [Row(words("glance_none"))]
    return Result(words("glance_todos"), [Listing(rows), *words.more(len(found) - GLANCED)])


def todos(store: Store) -> list[Entry]:
    return store.current(REMINDER, UNDATED)


def overdue(store: Store) -> list[Entry]:
    """An alarm that has rung is owed to nobody."""
    begun = store.nearest(store.records("kind = ? AND first <= ? AND NOT is_alarm", REMINDER, store.now))
    return [entry for entry in lookup.as_of_today(store, begun) if entry.is_over(store.now)]


def listed(store: Store, period: When | None = None, state: search.State | None = None) -> list[Entry]:
    """In time order. A period that holds the present brings what is overdue with it."""
    start, end = period.window(store.ctx.now) if period else (store.ctx.now, store.ctx.now)
    holds_now = start <= store.ctx.now < end
    if state == "overdue" and (period is None or holds_now):
        return overdue(store)
    if period is None and state in {None, "open"}:
        return lookup.open_reminders(store)
    found = search.pool(store, REMINDER, period, state)
    if state not in {None, "open"} or not holds_now:
        return found
    return [entry for entry in overdue(store) if entry.at < start.timestamp()] + found


def show(store: Store, reminders: Sequence[Entry], most: int = MOST_LISTED, most_overdue: int = MOST_OVERDUE) -> Result:
    words = Answers(store)
    late = bisect_left(reminders, store.now, key=lambda entry: entry.at)
    first = max(0, min(late - most_overdue, len(reminders) - most))
    shown = reminders[first : first + most]
    views = [*words.table(shown, most=most), *words.more(len(reminders) - len(shown))]
    return Result(words("heading_reminders"), views, [words.item(entry) for entry in shown])


def _summary(words: Answers, found: Sequence[Entry], period: When | None, state: search.State | None) -> str:
    store = words.store
    when = words("for_period", when=words.period(period)) if period else ""
    if state not in {None, "open"}:
        return words(f"{state}_{'some' if found else 'none'}", count=words.counted(REMINDER, len(found)), when=when)
    start, end = period.window(words.ctx.now) if period else (None, None)
    earlier = sum(entry.at < start.timestamp() for entry in found) if start else 0
    late = sum(entry.is_over(store.now) and not entry.record.is_alarm for entry in found)
    undated = len(todos(store)) if start and end and start <= words.ctx.now < end and end - start >= dates.DAY else 0
    count = words.counted(REMINDER, len(found) - earlier)
    return words.join(
        words("open_some" if len(found) > earlier else "open_none", count=count, when=when),
        words("overdue_earlier", count=earlier) if earlier else words("overdue_among", count=late) if late else "",
        words("undated_besides", count=words.counted("todo", undated)) if undated else "",
    )
