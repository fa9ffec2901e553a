"""Questions about many events at once: how many, how many hours, clashes and the busiest day."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime

from assistant.plugin import Listing, Result, Row, When, dates

from . import lookup, search
from .answers import Answers
from .entries import EVENT, Entry, seconds
from .words import MOST_LISTED

FORTNIGHT = 14 * dates.DAY


def this_week(words: Answers) -> When:
    first = words.today - (words.today.weekday() - words.ctx.conventions.week_start) % 7 * dates.DAY
    return When(first, first + 7 * dates.DAY)


def count(words: Answers, found: Sequence[Entry], query: str, period: When, kind: str = EVENT) -> Result:
    """In a period that has begun, also how many are left."""
    noun = "time" if lookup.is_named(query) else kind
    values = {"count": words.counted(noun, len(found)), "when": words.period(period), "query": query}
    left = sum(not entry.is_over(words.store.now) for entry in found)
    reply = words.join(
        words(("count_of" if found else "not_then") if lookup.is_named(query) else "count", **values),
        words("count_left", left=words.counted(noun, left), over=words.counted(noun, len(found) - left))
        if 0 < left < len(found)
        else "",
    )
    return words.figure(reply, found)


def count_ever(words: Answers, kind: str, query: str) -> Result | None:
    """Those to come, and those so far this year. Of a repeat with no end, this month's."""
    store, today = words.store, words.today
    if not (items := lookup.ever(store, kind, query)):
        return None
    if any(map(lookup.is_endless, items)):
        month = When(today.replace(day=1), dates.add_months(today.replace(day=1), 1))
        result = count(words, lookup.fitting(store, kind, query, month), query, month)
        return replace(result, reply=words.join(result.reply, words.about(items[0])))
    left = [entry for entry in lookup.every_time(store, items) if not entry.is_over(store.now)]
    year = lookup.fitting(store, kind, query, When(date(today.year, 1, 1), today + dates.DAY))
    over = [entry for entry in year if entry.is_over(store.now)]
    if len(left) + len(over) <= 1:
        return words.one((left or over or items)[-1], "until", lead=words("only_one"))
    reply = words(
        "count_ever", query=query, left=words.counted("time", len(left)), over=words.counted("time", len(over))
    )
    return words.figure(reply, left or over)


def hours(words: Answers, found: Sequence[Entry], query: str, period: When) -> Result:
    timed = [entry for entry in found if entry.record.length and not entry.record.all_day]
    start, end = (edge.timestamp() for edge in period.window(words.ctx.now))
    if period.onward or period.also or period.repeat:
        end = max((entry.until for entry in timed), default=end)
    total, left = _taken(timed, start, end), _taken(timed, max(start, words.store.now), end)
    added = sum(_taken([entry], start, end) for entry in timed)
    amount = words("decimal", amount=words.amount(total), hours=f"{total / 3600:.2f}".rstrip("0"))
    values = {"amount": amount if total > 3600 and total % 3600 else words.amount(total), "query": query}
    reply = words.join(
        words("hours_of" if lookup.is_named(query) else "hours", when=words.period(period), **values),
        words("hours_left", amount=words.amount(left)) if 0 < left < total else "",
        words("hours_added", amount=words.amount(added)) if added > total else "",
        words("hours_all_day") if any(entry.record.all_day for entry in found) else "",
    )
    return words.figure(reply, timed)


def overlapping(events: Iterable[Entry]) -> list[tuple[Entry, Entry]]:
    """Each pair of events that take the same time. They must be in time order."""
    busy = [event for event in events if event.record.busy]
    starts = [event.at for event in busy]
    return [(one, other) for at, one in enumerate(busy, 1) for other in busy[at : bisect_left(starts, one.until)]]


def clashes(words: Answers, period: When | None, involving: Sequence[Entry] = ()) -> Result:
    """With no period, in the coming fortnight or on the days of the events that they must involve."""
    store = words.store
    if period is None and involving:
        period = When(involving[0].day, max(dates.day_of(event.end) for event in involving) + dates.DAY)
    period = period or When(words.today, words.today + FORTNIGHT)
    pairs = overlapping(search.during(store, EVENT, period))
    pairs = [pair for pair in pairs if not involving or any(event in involving for event in pair)]
    pairs = [pair for pair in pairs if not all(event.is_over(store.now) for event in pair)] or pairs
    if not pairs:
        reply = words("no_clash_with", title=words.title(involving[0])) if involving else ""
        return Result(reply or words("no_clashes", when=words.period(period)), items=list(map(words.item, involving)))
    shown = pairs[:MOST_LISTED]
    reply = words("clash_count", count=words.counted("overlap", len(pairs)), when=words.period(period))
    items = list(dict.fromkeys(words.item(event) for pair in shown for event in pair))
    return Result(reply, [clash_listing(words, shown), *words.more(len(pairs) - len(shown))], items)


def clash_listing(words: Answers, pairs: Sequence[tuple[Entry, Entry]], heading: str = "") -> Listing:
    def brief(event: Entry) -> str:
        hours = [datetime.fromtimestamp(moment, event.zone) for moment in (event.at, event.until)]
        return words("with_hours", title=words.title(event), hours=words.hours(*hours))

    rows = [Row(words("clash", one=brief(one), other=brief(other)), words.span(other.day)) for one, other in pairs]
    return Listing(rows, heading)


def busiest(words: Answers, found: Sequence[Entry], period: When) -> Result:
    """By the hours taken. It names the lightest weekday too, which is asked for in the same way."""
    start, end = period.window(words.ctx.now)
    days: dict[date, list[Entry]] = {
        start.date() + number * dates.DAY: [] for number in range((end.date() - start.date()).days or 1)
    }
    for event in found:
        if event.day in days and not event.record.all_day:
            days[event.day].append(event)
    if not any(days.values()):
        return Result(words("no_busy_day", when=words.period(period)))

    def load(day: date) -> tuple[float, int]:
        midnight = seconds(day + dates.DAY, words.store.zone)
        return sum(min(event.until, midnight) - event.at for event in days[day]), len(days[day])

    def told(key: str, day: date) -> str:
        taken, number = load(day)
        return words(key, day=words.span(day), count=words.counted(EVENT, number), amount=words.amount(taken))

    top = max(days, key=load)
    left = [day for day in days if day >= words.today] or list(days)
    top_left = max(left, key=load)
    fullest = max(days, key=lambda day: (len(days[day]), day == top))
    light = min([day for day in left if day.weekday() < 5] or left, key=load)
    reply = words.join(
        told("busiest", top),
        told("busiest_left", top_left) if top not in left and days[top_left] else "",
        told("most_events", fullest) if fullest != top else "",
        told("lightest" if days[light] else "emptiest", light) if load(light) < load(top_left) else "",
    )
    return words.several(reply, days[top])


def _taken(events: Iterable[Entry], start: float, end: float) -> float:
    """The seconds that at least one of them takes. They must be in time order."""
    total = 0.0
    for event in events:
        total += max(min(event.until, end) - max(event.at, start), 0)
        start = max(start, event.until)
    return total
