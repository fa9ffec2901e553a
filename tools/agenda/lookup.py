"""Answers a question about what the user's words name, be it an event or a reminder."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from assistant.plugin import NotFound, Ref, Result, When, dates

from . import search, titles
from .almanac import describe_day
from .answers import Answers
from .entries import DONE, EVENT, REMINDER, Entry, seconds
from .store import Store, in_order

ONE_ANSWER = frozenset({"next", "first", "final", "last", "until"})
MOST_OTHERS = 5
YEAR = 366 * dates.DAY


def is_named(query: str) -> bool:
    return not (search.is_loose(EVENT, query) or search.is_loose(REMINDER, query))


def in_focus(store: Store) -> Entry | None:
    """The very occurrence that was last spoken of."""
    focus = store.ctx.focus
    entry = search.pointed_at(store, focus.kind, Ref(item=focus)) if focus and focus.kind in {EVENT, REMINDER} else None
    if focus and entry and entry.repeats and entry.record.kind == REMINDER:
        return next((each for each in store.occurrences(entry) if each.start.isoformat() == focus.start), entry)
    return entry


def open_reminders(store: Store) -> list[Entry]:
    return as_of_today(store, search.open_reminders(store))


def as_of_today(store: Store, reminders: list[Entry]) -> list[Entry]:
    """One that comes round daily stands at today's time or its next, since earlier ones are no longer owed."""
    midnight = seconds(store.ctx.now.date(), store.zone)

    def current(entry: Entry) -> Entry:
        if not (entry.repeats and entry.is_frequent and entry.at < midnight):
            return entry
        return next((each for each in store.occurrences(entry) if each.at >= midnight), entry)

    return in_order(map(current, reminders)) if any(entry.repeats for entry in reminders) else reminders


def fitting(store: Store, kind: str, query: str, period: When) -> list[Entry]:
    """Every occurrence in the period that the words mean. "Meetings" are all that could be one."""
    if is_named(query):
        return _best(query, (search.during(store, each, period) for each in _kinds(kind)))
    return loosely(kind, query, search.during(store, kind, period))


def loosely(kind: str, query: str, pool: Sequence[Entry]) -> list[Entry]:
    found = search.containing(kind, query, pool)
    return in_order({*found, *search.appointments(query, pool)}) if kind == EVENT else found


def ever(store: Store, kind: str, query: str, *, past_first: bool = False) -> list[Entry]:
    """Each item that the words mean, at its nearest time: those to come, or else those gone by."""

    def pools() -> Iterator[list[Entry]]:
        for each in [] if past_first else _kinds(kind):
            yield search.in_play(store, each) if each == EVENT else open_reminders(store)
        for each in (EVENT, DONE, REMINDER) if kind == EVENT else (DONE, REMINDER, EVENT):
            yield store.mentioning(each, titles.leads(_spoken_as(each), query))

    return _best(query, pools())


def every_time(store: Store, items: Sequence[Entry]) -> list[Entry]:
    return in_order(each for item in items for each in (store.occurrences(item) if item.repeats else [item]))


def is_endless(entry: Entry) -> bool:
    return bool(entry.record.rule) and not any(part in (entry.record.rule or "") for part in ("UNTIL", "COUNT"))


def answer(store: Store, kind: str, query: str, period: When | None, ask: str | None) -> Result | None:
    """None when nothing is called that, at any time."""
    words = Answers(store)
    if period and (found := fitting(store, kind, query, period)):
        return pick(words, found, ask)
    lead = words("not_then", query=query, when=words.period(period)) if period else ""
    if not (items := ever(store, kind, query, past_first=ask == "last")):
        return None
    if ask == "final" and not any(map(is_endless, items)):
        return words.one(every_time(store, items)[-1], ask, lead=lead)
    if ask in {"last", "final"}:
        if past := _begun(store, items):
            return words.one(past[-1], "last", lead=lead)
        return words.one(items[0], lead=words.join(lead, words("never_before")))
    if ask in {"next", "until"}:
        items = every_time(store, items)
    if all(item.is_over(store.now) for item in items) and items[0].record.kind != REMINDER:
        lead = lead or (words("none_coming", query=query) if ask in {"next", "until"} else "")
        return words.one(items[-1], None if ask == "next" else ask, lead=lead)
    return pick(words, [item for item in items if item.record.kind != EVENT or not item.is_over(store.now)], ask, lead)


def pick(words: Answers, found: Sequence[Entry], ask: str | None, lead: str = "") -> Result:
    """The one of these that the question is about, with the others where any of them may be meant."""
    now = words.store.now
    timed = [entry for entry in found if not entry.record.all_day] or found
    left = [entry for entry in found if not entry.is_over(now)]
    match ask:
        case "first":
            return words.one(timed[0], ask, lead=lead)
        case "last" if over := [entry for entry in timed if entry.is_over(now)]:
            return words.one(over[-1], ask, lead=lead)
        case "last" | "final":
            return words.one(max(timed, key=lambda entry: entry.until), "final", lead=lead)
        case "next" if coming := [entry for entry in found if entry.at >= now and not entry.undated]:
            return words.one(coming[0], ask, lead=lead)
    first = (left or found)[0]
    others = [] if ask in ONE_ANSWER else [entry for entry in found if entry != first]
    return words.one(first, None if ask == "next" else ask, others[:MOST_OTHERS] if ask else others, lead)


def holiday(store: Store, query: str, period: When | None, ask: str | None) -> Result:
    """The day that the words name by themselves. Raises NotFound when they name none."""
    ctx = store.ctx
    day = dates.read(query, ctx.now, ctx.conventions, past=ask == "last")
    if day is None or day.start is None:
        words = Answers(store)
        raise NotFound(words("unknown", query=query))
    if period and period.start and day.start.year != period.start.year:
        day = dates.read(query, ctx.now.replace(period.start.year, 1, 1), ctx.conventions) or day
    return describe_day(ctx, replace(day, repeat=None), "until" if ask in {"until", "count"} else "date")


def _kinds(kind: str) -> tuple[str, str]:
    return (EVENT, REMINDER) if kind == EVENT else (REMINDER, EVENT)


def _spoken_as(kind: str) -> str:
    return EVENT if kind == EVENT else REMINDER


def _best(query: str, pools: Iterable[Sequence[Entry]]) -> list[Entry]:
    """The matches in the first pool that has one for all the words, or else in the first that has any."""
    partial: list[Entry] = []
    for pool in filter(None, pools):
        kind = _spoken_as(pool[0].record.kind)
        found = search.containing(kind, query, pool)
        if any(fit.complete for fit in titles.fits(kind, query, (entry.record for entry in found)).values()):
            return found
        partial = partial or found
    return partial


def _begun(store: Store, items: Sequence[Entry]) -> list[Entry]:
    """Their times that are over. The last one of a rare repeat may lie before those that are indexed."""
    past = [entry for entry in every_time(store, items) if entry.is_over(store.now) or entry.record.kind == DONE]
    series = {item.series for item in items if item.repeats}
    if past or not series:
        return past
    year = store.between(items[0].record.kind, store.ctx.now - YEAR, store.ctx.now)
    return [entry for entry in year if entry.series in series and entry.is_over(store.now)]
