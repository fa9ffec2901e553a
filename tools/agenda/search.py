"""Which events or reminders the user's words and times refer to."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time
from typing import Literal

from assistant.plugin import NotFound, Ref, When, dates

from . import titles, vocabulary
from .entries import DONE, EVENT, REMINDER, Entry, aware, seconds
from .store import Store, in_order
from .words import Words

State = Literal["past", "overdue", "open", "done"]


def names_something(kind: str, text: str | None) -> bool:
    return bool(titles.said(kind, text))


def is_loose(kind: str, text: str | None) -> bool:
    """Whether the words say no more than "a meeting"."""
    return vocabulary.LOOSE_WORDS[kind].issuperset(titles.said(kind, text))


def containing(kind: str, text: str | None, entries: Sequence[Entry], *, lenient: bool = False) -> list[Entry]:
    """All whose title or place fits the words as well as any does."""
    said = set(titles.said(kind, text)) - vocabulary.FIRST - vocabulary.LAST
    if not said:
        return list(entries)
    fits = titles.fits(kind, text or "", (entry.record for entry in entries), lenient=lenient)
    best = max(fits.values(), default=None)
    # "Dentist" is as much a dentist's appointment as "Dentist appointment" is, and "Team lunch" no team meeting.
    fitting = {own for own, fit in fits.items() if best and fit[:2] == best[:2] and (fit.exact or fit[2] == best[2])}
    alarms = said <= vocabulary.ALARM
    return [entry for entry in entries if entry.record.words in fitting or (alarms and entry.record.is_alarm)]


def ever_called(store: Store, kind: str, text: str | None) -> list[Entry]:
    """As `containing`, over all the years."""
    pool = store.current(kind) if is_loose(kind, text) else store.mentioning(kind, titles.leads(kind, text or ""))
    return containing(kind, text, pool)


def during(store: Store, kind: str, period: When) -> list[Entry]:
    """What a day or a period holds, or what starts at an hour or else runs through it."""
    if period.also or period.skips:
        parts = [replace(period, also=(), skips=()), *period.also]
        found = {entry for part in parts for entry in during(store, kind, part)}
        return in_order(entry for entry in found if entry.undated or not period.leaves_out(entry.day))
    if period.start and (period.onward or period.repeat):
        return _from_then_on(store, kind, period, period.start)
    if not isinstance(period.start, datetime) or period.end:
        return store.between(kind, *period.window(store.ctx.now))
    said, hours = period.start, _hours(period, period.start)
    day = said.date() if period.names_day else store.ctx.now.date()
    nearby = store.between(kind, day, day + dates.DAY)
    if not period.names_day:
        later = [entry for entry in store.current(kind, store.now) if not entry.undated]
        coming = _starting_at(hours, [entry for entry in nearby if entry.until >= store.now])
        nearby = coming or _starting_at(hours, later) or nearby
    at = seconds(said, store.zone)
    return _starting_at(hours, nearby) or [
        entry for entry in nearby if entry.record.busy and entry.at <= at < entry.until
    ]


def _from_then_on(store: Store, kind: str, period: When, start: date) -> list[Entry]:
    """As far as the index reaches; of a repeat such as "Fridays", only what falls on its days."""
    from dateutil.rrule import rrulestr

    first = aware(start, store.zone)
    end = max(datetime.fromtimestamp(store.horizon[1], store.zone), first + 366 * dates.DAY)
    if not period.repeat:
        return [entry for entry in store.between(kind, first, end) if entry.at >= first.timestamp()]
    days = {each.date() for each in rrulestr(period.repeat_from(first) or "", dtstart=first).between(first, end, True)}
    found = [entry for entry in store.between(kind, first.date(), end) if entry.day in days]
    return _starting_at(_hours(period, start), found) if isinstance(start, datetime) else found


def _hours(period: When, said: datetime) -> set[time]:
    return {said.time()} if period.names_half_day else {said.time(), (said + dates.HALF_DAY).time()}


def _starting_at(hours: set[time], entries: Sequence[Entry]) -> list[Entry]:
    timed = (entry for entry in entries if not entry.record.all_day)
    return [entry for entry in timed if aware(entry.start, entry.zone).time().replace(second=0) in hours]


def in_play(store: Store, kind: str) -> list[Entry]:
    """Each event of today or later, or each open reminder."""
    if kind == EVENT:
        return store.current(kind, seconds(store.ctx.now.date(), store.zone) + 1)
    return open_reminders(store)


def pool(store: Store, kind: str, period: When | None = None, state: State | None = None) -> list[Entry]:
    """All of a period and in a state. With no period, each item counts once."""
    if kind == REMINDER and state == "done":
        return during(store, DONE, period) if period else store.current(DONE)
    if state in {None, "open"}:
        return during(store, kind, period) if period else in_play(store, kind)
    if period:
        return [entry for entry in during(store, kind, period) if entry.is_over(store.now)]
    firsts = (Entry(record, record.first, store.zone) for record in store.records("kind = ?", kind))
    return once_each(in_order(entry for entry in firsts if entry.is_over(store.now)))


def among(kind: str, text: str | None, entries: Sequence[Entry], *, lenient: bool = False) -> list[Entry]:
    """As `containing`; but any event may be called an appointment, while "my alarms" are never other reminders."""
    found = containing(kind, text, entries, lenient=lenient)
    return found or (appointments(text, entries) if kind == EVENT and is_loose(kind, text) else [])


def appointments(text: str | None, events: Sequence[Entry]) -> list[Entry]:
    """Those that have an hour, and for "meetings" only those that could be one."""
    meetings = not vocabulary.MEETING.isdisjoint(titles.said(EVENT, text))
    timed = [event for event in events if not event.record.all_day]
    return [event for event in timed if not meetings or titles.could_be_meeting(event.record)]


def candidates(
    store: Store, kind: str, text: str | None, period: When | None, state: State | None = None
) -> list[Entry]:
    """Everything that fits. With no period each item counts once, and those gone by only if nothing else fits."""
    found = among(kind, text, pool(store, kind, period, state))
    if found or period or state or is_loose(kind, text):
        return found
    return ever_called(store, kind, text)[::-1]


def open_reminders(store: Store) -> list[Entry]:
    """An alarm or timer needs no ticking off: some hours after it rang, it is out of the way."""
    spent = store.now - dates.HALF_DAY.total_seconds()
    return store.nearest(store.records("kind = ? AND NOT (is_alarm AND last < ?)", REMINDER, spent))


def pointed_at(store: Store, kind: str, ref: Ref) -> Entry | None:
    return store.find(ref.item) if ref.item and ref.item.kind == kind else None


def not_found(store: Store, kind: str, text: str | None, period: When | None) -> NotFound:
    words, named = Words(store.ctx), "_called" if names_something(kind, text) else ""
    when = words.period(period) if period else ""
    return NotFound(words(f"no_{kind}{named}{'_then' if period else ''}", text=text, when=when))


def once_each(entries: Sequence[Entry]) -> list[Entry]:
    """The first occurrence of each item."""
    first: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        first.setdefault(entry.series, entry)
    return list(first.values())
