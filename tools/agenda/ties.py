"""Which of several items that fit the user's words is meant."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from assistant.plugin import MOST_OPTIONS, Ref, When

from . import search, titles, vocabulary
from .entries import DAY, EVENT, Entry
from .store import Store
from .words import Words

DISTANT = 4 * DAY  # an event stands out if its rival comes this much later
A_WEEK = 7 * DAY


class Leaning(NamedTuple):
    narrowed: bool = False  # a day or an hour was said
    together: bool = False  # repeats of one title are all meant
    in_bulk: bool = False  # and so are separate items of that title
    new_time: When | None = None


def settle(store: Store, kind: str, text: str | None, found: Sequence[Entry], leaning: Leaning) -> list[Entry]:
    """One item's occurrences, or those of one title. Asks on a real tie."""
    said, named = set(titles.said(kind, text)), not search.is_loose(kind, text)
    found = closest(kind, text or "", found) if named else list(found)
    if kind == EVENT and not leaning.in_bulk:
        found = [entry for entry in found if not entry.is_over(store.now)] or found
    if said & vocabulary.FIRST:
        return [next((entry for entry in found if entry.at >= store.now), found[0])]
    if said & vocabulary.LAST and leaning.narrowed:
        return found[-1:]
    if not (said or leaning.narrowed):
        return [_ask(store, found, narrowed=False)]
    if not (leaning.narrowed or leaning.together) and (day := _named_day(leaning.new_time)):
        found = [entry for entry in found if not entry.undated and entry.day == day.date()] or found
    if len({entry.title.casefold() for entry in found}) > 1:
        firsts = search.once_each(found)
        obvious = kind == EVENT and named and not leaning.narrowed and _stands_out(store, said, firsts)
        chosen = firsts[0] if obvious else _ask(store, firsts, narrowed=True)
        found = [entry for entry in found if entry.series == chosen.series]
    if leaning.in_bulk or (leaning.together and all(entry.repeats for entry in found)):
        return found
    first, *rest = found
    apart = rest and (first.undated or rest[0].undated or rest[0].day != first.day or first.is_over(store.now))
    apart = apart and (kind != EVENT or first.repeats or first.is_over(store.now))  # two single events are a tie
    if not rest or (named and not leaning.narrowed and (apart or (kind != EVENT and first.repeats))):
        return [first]
    return [_ask(store, found, narrowed=True)]


def closest(kind: str, text: str, found: Sequence[Entry]) -> list[Entry]:
    fits = titles.fits(kind, text, (entry.record for entry in found), lenient=True)
    best = max(fits.values(), default=None)
    best_titles = {entry.title for entry in found if fits.get(entry.record.words) == best}
    return [entry for entry in found if entry.title in best_titles]


def _named_day(time: When | None) -> datetime | None:
    """The new time, where it names a day and an hour: an item of that day is then only changing its hour."""
    return time.start if time and time.names_day and not time.period and isinstance(time.start, datetime) else None


def _stands_out(store: Store, said: set[str], events: Sequence[Entry]) -> bool:
    """Of several games, "the game" is the next one."""
    is_game = {vocabulary.ACTIVITIES.get(word) for word in said} == {"game"}
    return is_game and events[0].at - store.now <= A_WEEK and events[1].at - events[0].at >= DISTANT


def _ask(store: Store, found: Sequence[Entry], *, narrowed: bool) -> Entry:
    words = Words(store.ctx)
    offered = {replace(words.item(entry), id=f"{entry.id}{entry.at}"): entry for entry in found[:MOST_OPTIONS]}
    key = f"item {found[0].title}" if narrowed else "item"  # one request may hold several ties
    return offered[store.ctx.pick(Ref(), list(offered), narrowed=narrowed, key=key)]
