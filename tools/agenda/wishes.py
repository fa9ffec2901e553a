"""What the user said of the items to change, and those that fit it: by words, period, state and pointers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from assistant.plugin import Context, NotFound, Ref, When, dates

from . import search, ties, titles
from .entries import DAY, DONE, EVENT, REMINDER, WEEKDAYS, Entry
from .store import Store
from .words import Words

RECENT = 7 * DAY  # an event that was missed may be moved for this long without naming its day


@dataclass(frozen=True)
class Wish:
    """What the user said of the items."""

    kind: str
    ref: Ref
    period: When | None = None
    keep: str = ""
    state: search.State | None = None
    every: bool = False
    series: bool = False
    lasting: bool = False  # where no day is named, a repeating item means its later repeats too
    new_time: When | None = None
    deletes: bool = False

    @property
    def is_named(self) -> bool:
        return not search.is_loose(self.kind, self.ref.text)

    @property
    def takes_many(self) -> bool:
        return self.every or bool(self.keep) or (self.state is not None and not self.is_named)

    @property
    def names_days(self) -> bool:
        return self.period is not None and self.period.names_day


def after_last(ctx: Context, last: When | None, period: When | None) -> When | None:
    """The part of a period that lies after the `last` day that stays."""
    if last is None:
        return period
    ends = max(each.window(ctx.now)[1] for each in (last, *last.also))
    first = (ends - timedelta.resolution).date() + dates.DAY
    if period and period.start and (period.weekday or period.repeat):  # "the Friday ones end in May"
        rule = period.repeat or f"FREQ=WEEKLY;BYDAY={WEEKDAYS[period.start.weekday()]}"
        return When(first, repeat=rule)
    return When(first, onward=True)


def entries_for(store: Store, wish: Wish) -> list[Entry]:
    kind, ref = wish.kind, wish.ref
    if ref.items:
        return _those(store, wish)
    is_pointer = ref.item and ref.item.kind == kind and not search.names_something(kind, ref.text)
    pointed = search.pointed_at(store, kind, ref)
    if is_pointer and not wish.period and (wish.series or not wish.takes_many):
        if pointed is None:
            raise NotFound(Words(store.ctx)("gone", title=ref.item.title if ref.item else ""))
        return [pointed]
    found = _fitting(store, wish)
    same = [entry for entry in found if pointed and entry.title == pointed.title]
    if pointed and same and wish.period and wish.period.count == 1:  # "just this one"
        return [pointed]
    counts_any = wish.period and wish.period.count and not (wish.is_named or same) and ref.text
    if counts_any or (wish.takes_many and not (same and wish.series and is_pointer)):
        return found
    if pointed and same and not wish.period and not wish.series:
        return [pointed]
    return ties.settle(store, kind, ref.text, same or found, _leaning(store, wish))


def _leaning(store: Store, wish: Wish) -> ties.Leaning:
    period = wish.period if wish.names_days else None
    run = period and (period.also or period.onward or period.repeat or period.end)
    together = bool(run) or wish.series or (wish.lasting and not period)
    return ties.Leaning(
        wish.period is not None, together, bool(period and (period.also or period.onward)), wish.new_time
    )


def _those(store: Store, wish: Wish) -> list[Entry]:
    found = []
    for item in (item for item in wish.ref.items if item.kind == wish.kind):
        entry = store.find(item) or store.find(replace(item, kind=DONE))
        if entry and entry.repeats and wish.kind == REMINDER:
            entry = next((each for each in store.occurrences(entry) if each.start.isoformat() == item.start), entry)
        found += [entry] if entry else []
    if wish.period or wish.state:
        allowed = {entry.id for entry in search.pool(store, wish.kind, wish.period, wish.state)}
        found = [entry for entry in found if entry.id in allowed]
    if found := search.among(wish.kind, wish.ref.text, found):
        return found
    raise NotFound(Words(store.ctx)("none_of_those"))


def _fitting(store: Store, wish: Wish) -> list[Entry]:
    kind, text, period = wish.kind, wish.ref.text, wish.period
    pool = search.pool(store, kind, period, wish.state)
    if not wish.is_named:
        loosely = kind == EVENT and period and wish.takes_many and search.names_something(kind, text)
        found = search.appointments(text, pool) if loosely else search.among(kind, text, pool)
        if period and wish.takes_many:
            found = _wholly_within(store, found, period)
    else:
        found = _named(store, wish, pool)
    if not wish.state and (period or wish.takes_many):  # what is over stays, unless nothing else can be meant
        over_matters = kind == EVENT and not (period and period.also)
        found = [entry for entry in found if not (over_matters and entry.is_over(store.now))] or found
    if found:
        return found
    raise _not_found(store, wish)


def _named(store: Store, wish: Wish, pool: list[Entry]) -> list[Entry]:
    kind, text = wish.kind, wish.ref.text or ""
    if not (wish.period or wish.state) and kind == EVENT and wish.new_time and not search.containing(kind, text, pool):
        pool = store.current(kind, store.now - RECENT)
    if wish.period and kind == REMINDER and not wish.state and wish.period.window(store.ctx.now)[0] <= store.ctx.now:
        owed = [entry for entry in search.open_reminders(store) if entry.undated or entry.is_over(store.now)]
        pool = pool if search.containing(kind, text, pool) else owed
    # The best of one day is not taken where another item fits better.
    everything = [*pool, *search.in_play(store, kind)] if wish.period else pool
    best = {entry.record.words for entry in search.containing(kind, text, everything, lenient=wish.period is not None)}
    found = [entry for entry in pool if entry.record.words in best]
    other = REMINDER if kind == EVENT else EVENT
    if found and not _fits_wholly(kind, text, found) and _fits_wholly(other, text, search.in_play(store, other)):
        return []
    return found


def _fits_wholly(kind: str, text: str, entries: Sequence[Entry]) -> bool:
    return any(
        fit.complete for fit in titles.fits(kind, text, (entry.record for entry in entries), lenient=True).values()
    )


def _wholly_within(store: Store, entries: Sequence[Entry], period: When) -> list[Entry]:
    """Clearing a day spares the trip that runs through it, and clearing an afternoon spares a birthday."""
    if period.also or period.onward or period.repeat:
        return list(entries)
    start, end = (edge.timestamp() for edge in period.window(store.ctx.now))
    long = [entry for entry in entries if entry.record.length > dates.HALF_DAY.total_seconds()]
    return [entry for entry in entries if entry not in long or (start <= entry.at and entry.until <= end)]


def _not_found(store: Store, wish: Wish) -> NotFound:
    """Says when it is, if the words fit an item at another time."""
    words, kind, text = Words(store.ctx), wish.kind, wish.ref.text
    if wish.state not in {None, "open"} and not wish.is_named and not wish.period:
        return NotFound(
            words("no_past_event" if kind == EVENT else f"no_{'done' if wish.state == 'done' else 'overdue'}")
        )
    missing = search.not_found(store, kind, text, wish.period)
    elsewhere = search.candidates(store, kind, text, None)[:1] if wish.is_named else []
    hints = [words("it_is_on", title=words.title(entry), when=words.when(entry)) for entry in elsewhere]
    return NotFound(words.join(str(missing), *hints))
