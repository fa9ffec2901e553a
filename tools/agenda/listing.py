"""Lists of reminders."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Literal

from assistant.plugin import Context, Listing, Period, Result, Row, When, glance, tool

from . import finding
from .entries import REMINDER, Entry
from .store import Store
from .wording import MOST_LISTED
from .changing import wording

GLANCED = 5
MOST_OVERDUE = 10  # in a list that must be cut, so that old ones do not crowd out the coming ones


@tool(risk="read", kind="reminder", verb="find")
def list_reminders(
    ctx: Context,
    date: Period | None = None,
    query: str = "",
    state: Literal["past", "overdue", "open", "done"] | None = None,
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
    if reminders := listed(store, date, query):
        return show(store, reminders)
    return Result(str(finding.not_found(store, REMINDER, query, date)))


def listed(store: Store, period: When | None = None, query: str = "") -> list[Entry]:
    """In time order. A period that holds the present brings what is overdue with it."""
    if period is None:
        return finding.containing(REMINDER, query, finding.open_reminders(store))
    found, (start, end) = finding.during(store, REMINDER, period), period.window(store.ctx.now)
    if start <= store.ctx.now < end:
        earlier = [entry for entry in finding.open_reminders(store) if entry.at < start.timestamp()]
        found = [entry for entry in earlier if not entry.record.is_alarm] + found
    return finding.containing(REMINDER, query, found)


def show(store: Store, reminders: Sequence[Entry], most: int = MOST_LISTED, most_overdue: int = MOST_OVERDUE) -> Result:
    words = wording(store.ctx)
    overdue = bisect_left(reminders, store.now, key=lambda entry: entry.at)
    first = max(0, min(overdue - most_overdue, len(reminders) - most))
    shown = reminders[first : first + most]
    views = [words.listing(shown), *words.more(len(reminders) - len(shown))]
    return Result(words("reminders"), views, [words.item(entry) for entry in shown])


@glance(order=20)
def next_reminders(ctx: Context) -> Result:
    store, words = Store(ctx), wording(ctx)
    reminders = listed(store)
    views = show(store, reminders, GLANCED, GLANCED // 2).views if reminders else [Listing([Row(words("none"))])]
    return Result(words("heading"), views)
