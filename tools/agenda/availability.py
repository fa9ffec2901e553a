"""When the user is free. All-day events, and those marked as free, take no time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import groupby
from typing import NamedTuple

from assistant.plugin import Item, Listing, Result, Row, View, When, dates

from .answers import Answers
from .entries import EVENT, Entry, after, aware
from .store import in_order
from .words import MOST_LISTED

QUARTER = timedelta(minutes=15)  # the shortest gap worth naming, and the step at which a slot starts
WEEK = 7 * dates.DAY
MOST_DAYS = 31
MOST_SLOTS = 8
FEW_DAYS = 3  # for this many, the events are shown beside the gaps


class Gap(NamedTuple):
    start: datetime
    end: datetime

    @property
    def length(self) -> timedelta:
        return timedelta(seconds=self.end.timestamp() - self.start.timestamp())

    def meets(self, event: Entry) -> bool:
        return event.at < self.end.timestamp() and self.start.timestamp() < event.until


class Availability:
    """One question about free time. The `purpose` becomes the title of the slot that is found."""

    def __init__(self, words: Answers, period: When | None, length: timedelta | None, purpose: str = "") -> None:
        if period and not period.end and period.duration:
            length = length or period.duration
        if period is None or (period.start is None and period.shift is None):
            period = When(words.today, words.today + WEEK if length else None)
        elif period.repeat and period.start:
            period = _first_repeats(period, period.start, words.store.zone)
        elif period.onward and period.start:
            period = replace(period, end=period.start + WEEK, onward=False)
        self.words, self.store, self.period, self.length, self.purpose = words, words.store, period, length, purpose
        now = words.ctx.now
        self.is_hour = period.end is None and not period.also and not _is_day(period.start)
        self.windows = [part.window(now) for part in (period, *period.also)]
        if self.is_hour and length:
            self.windows = [(self.windows[0][0], after(self.windows[0][0], length))]
        self.events = in_order({event for window in self.windows for event in self.store.between(EVENT, *window)})
        if period.part_of_day:  # a window of several days holds the other parts of them too
            hours = self._all_hours()
            self.events = [event for event in self.events if any(each.meets(event) for each in hours)]
        self.busy = [event for event in self.events if event.record.busy and event.record.length]
        self.when = words.period(period)

    def answer(self, *, total: bool = False) -> Result:
        if self.is_hour:
            return self._at_an_hour()
        hours = self._all_hours()
        gaps = [
            gap
            for each in hours
            for gap in self._gaps(each)
            if gap.length >= (self.length or min(QUARTER, each.length))
        ]
        result = self._first_slot(gaps, self.length) if self.length else self._in_a_period(hours, gaps)
        amount = self.words.amount(sum(gap.length.total_seconds() for gap in gaps))
        is_cut = any(end - start > MOST_DAYS * dates.DAY for start, end in self.windows)
        lead = self.words("free_total", amount=amount) if total else ""
        note = self.words("first_days_only", count=MOST_DAYS) if is_cut and not self.length else ""
        return replace(result, reply=self.words.join(lead, result.reply, note))

    def _at_an_hour(self) -> Result:
        words, (start, end) = self.words, self.windows[0]
        midnight = aware(start.date() + dates.DAY, self.store.zone)
        when = words.span(start, end if self.length else None)
        in_the_way = self.busy
        self.busy = [event for event in self.store.between(EVENT, start, midnight) if event.record.busy]
        gaps = [gap for gap in self._gaps(Gap(start, max(midnight, end))) if gap.length >= (self.length or timedelta())]
        if in_the_way:
            then = words("free_again", time=words.hours(gaps[0].start)) if gaps else ""
            reply = words.join(words("busy_at", when=when), *map(words.about, in_the_way[:MOST_SLOTS]), then)
            return Result(reply, items=list(map(words.item, in_the_way)))
        gap = gaps[0] if gaps else Gap(start, end)
        until = words("free_until", time=words.hours(gap.end)) if gap.end < midnight else ""
        usual = timedelta(minutes=words.ctx.settings["calendar.event_minutes"])
        slot = self._slot(start, after(start, self.length or min(usual, gap.length)))
        return Result(words.join(words("free_at", when=when), until), self._not_blocking(), subject=slot)

    def _in_a_period(self, hours: Sequence[Gap], gaps: Sequence[Gap]) -> Result:
        words, period = self.words, self.period
        if not self.busy and period.start:
            whole = gaps[0] if len(gaps) == 1 and (period.part_of_day or not _is_day(period.start)) else None
            slot = self._slot(*whole) if whole else self._slot(period.start, period.end)
            return Result(words("free_at", when=self.when), self._not_blocking(), subject=slot)
        is_short = len({each.start.date() for each in hours}) <= FEW_DAYS
        shown = self.events[:MOST_LISTED] if is_short or not gaps else []
        views: list[View] = []
        if not gaps:
            reply = words("no_free_time", when=self.when)
        elif len(hours) == 1:
            times = words.listed([words.hours(*gap) for gap in gaps])
            reply = words("free_between", when=self.when, times=times)
        else:
            taken = {event.day for event in self.busy}
            clear = [words.span(each.start.date()) for each in hours if each in gaps and each.start.date() not in taken]
            reply = words("clear_days", days=words.listed(clear)) if clear else words("no_clear_day")
            views.append(self._by_day(gaps, words("free_times")))
        views += words.table(shown, words("booked")) or self._not_blocking()
        only = self._slot(*gaps[0]) if len(gaps) == 1 else None
        return Result(reply, views, list(map(words.item, shown)), subject=only)

    def _first_slot(self, gaps: Sequence[Gap], length: timedelta) -> Result:
        words, amount = self.words, self.words.amount(length.total_seconds())
        if not gaps:
            reply = words("no_slot", amount=amount, when=self.when)
            return words.several(reply, self.busy, MOST_SLOTS)
        slots = [self._slot(gap.start, after(gap.start, length)) for gap in gaps[:MOST_SLOTS]]
        rows = [Row(words.span(*gap)) for gap in gaps[:MOST_SLOTS]]
        views: list[View] = [Listing(rows, words("free_times"))] if gaps[1:] or gaps[0].length > length else []
        that_day = [event for event in self.events if event.at <= gaps[0].start.timestamp() < event.until]
        views += words.table(that_day, words("meanwhile"))
        return Result(words("slot", amount=amount, when=slots[0].detail), views, slots, subject=slots[0])

    def _all_hours(self) -> list[Gap]:
        return [each for part in (self.period, *self.period.also) for each in self._open_hours(part)]

    def _open_hours(self, period: When) -> Iterator[Gap]:
        """The hours to look in on each day: those that were said, or else the usual ones; never those gone by."""
        now, zone = self.words.ctx.now, self.store.zone
        start, end = period.window(now)
        opens, closes = (self.words.ctx.settings[f"calendar.day_{edge}"] * dates.HOUR for edge in ("starts", "ends"))
        if period.part_of_day:
            first, closes = (dates.since_midnight(edge) for edge in period.part_of_day)
            opens = max(first, opens) if opens < closes else first
        elif not _is_day(period.start):
            is_from_midnight = start.time() == time() and dates.at(start.date(), opens, zone) < end
            opens, closes = opens if is_from_midnight else timedelta(), dates.DAY
        if start < now < end:
            start = dates.at(now.date(), -(-dates.since_midnight(now) // QUARTER) * QUARTER, zone)
        for number in range(min((end.date() - start.date()).days + 1, MOST_DAYS)):
            day = start.date() + number * dates.DAY
            hours = Gap(max(dates.at(day, opens, zone), start), min(dates.at(day, closes, zone), end))
            if hours.start < hours.end and not period.leaves_out(day):
                yield hours

    def _gaps(self, hours: Gap) -> Iterator[Gap]:
        start, end = hours
        for event in self.busy:
            if start < (closes := min(aware(event.start, event.zone), end)):
                yield Gap(start, closes)
            start = max(start, aware(event.end, event.zone))
        if start < end:
            yield Gap(start, end)

    def _by_day(self, gaps: Sequence[Gap], heading: str) -> Listing:
        words = self.words
        days = groupby(gaps, lambda gap: gap.start.date())
        rows = [Row(words.listed([words.hours(*gap) for gap in own]), words.span(day)) for day, own in days]
        return Listing(rows, heading)

    def _not_blocking(self) -> list[View]:
        others: list[Entry] = [event for event in self.events if not (event.record.busy and event.record.length)]
        return self.words.table(others, self.words("meanwhile"))

    def _slot(self, start: date, end: date | None) -> Item:
        title, first = self.purpose or self.words("slot_title"), start.isoformat()
        return Item("slot", first, title, first, self.words.span(start, end), end.isoformat() if end else None)


def _first_repeats(period: When, start: date, zone: tzinfo | None) -> When:
    """The times of a repeat such as "evenings next week", as far as they are looked at."""
    from dateutil.rrule import rrulestr

    first = aware(start, zone)
    times = rrulestr(period.repeat_from(first) or "", dtstart=first).between(first, first + MOST_DAYS * dates.DAY, True)
    shifts = [each.date() - first.date() for each in times] or [timedelta()]
    parts = [replace(period, start=start + by, end=period.end and period.end + by, repeat=None) for by in shifts]
    return replace(parts[0], also=tuple(parts[1:]))


def _is_day(start: date | None) -> bool:
    return start is not None and not isinstance(start, datetime)
