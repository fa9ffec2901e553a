"""The day in short: events, what is due and overdue, and the weather."""

from dataclasses import replace

from assistant.plugin import Context, Listing, Period, Result, Row, When, command, glance, tool

from . import listing, search, subscriptions, tallies
from .answers import Answers
from .entries import EVENT, REMINDER
from .schedule import overview
from .store import Store

MOST_OWED = 10
MOST_TODOS = 5


@tool(risk="read")
def brief_day(ctx: Context, date: Period | None = None) -> Result:
    """Give a rundown of the day: events, tasks and weather.

    Args:
        date: the day
    """
    subscriptions.warn_if_stale(ctx)
    return _briefing(ctx, date, may_fetch=True)


@glance(order=10, opening=True)
def day_at_a_glance(ctx: Context) -> Result:
    return replace(_briefing(ctx, None, may_fetch=False), data=None)


def _briefing(ctx: Context, date: When | None, *, may_fetch: bool) -> Result:
    from ..weather.briefing import summary

    store = Store(ctx)
    words = Answers(store)
    period = date or When(words.today)
    start, end = period.window(ctx.now)
    day, events = overview(words, period), search.during(store, EVENT, period)
    views, items = list(day.views), list(day.items)
    first = start.timestamp()
    owed = [entry for entry in listing.overdue(store) if entry.at < first] if end > ctx.now else []
    views += words.table(owed[::-1], words("heading_overdue"), MOST_OWED)
    todos = listing.todos(store) if start <= ctx.now < end else []
    if todos:
        rows = [Row(words.title(entry)) for entry in todos[:MOST_TODOS]]
        views += [Listing(rows, words("heading_todos")), *words.more(len(todos) - MOST_TODOS)]
    items += map(words.item, [*owed[::-1][:MOST_OWED], *todos[:MOST_TODOS]])
    if pairs := tallies.overlapping(events)[:MOST_OWED]:
        views.append(tallies.clash_listing(words, pairs, words("heading_clashes")))
    weather = summary(ctx, max(start.date(), words.today), may_fetch=may_fetch) if end > ctx.now else ""
    if weather:
        views.append(Listing([], weather))
    data = {
        "events": [entry.data for entry in events],
        "due": [entry.data for entry in search.during(store, REMINDER, period)],
        "overdue": (entry.data for entry in owed),
        "todos": [entry.data for entry in todos],
        "weather": weather or None,
    }
    return replace(day, views=views, items=items, data=data)


@command("today")
def today(ctx: Context) -> Result:
    """Show today's events, what is due and overdue, and the weather."""
    return brief_day(ctx)
