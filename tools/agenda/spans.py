"""Where an item starts and ends, from what the user said and what they left as it was."""

from dataclasses import replace
from datetime import date, datetime, timedelta

from assistant.plugin import Context, When, dates

from .entries import Entry, Span, after, aware

WEEK = 7 * dates.DAY
SHORT_PART = 3 * dates.HOUR  # a part of the day that is no longer, such as noon, only hints at the start
EVENING = 17 * dates.HOUR, 22 * dates.HOUR
SATURDAY = 5
OVERNIGHT = 18 * dates.HOUR


def of_new(ctx: Context, time: When) -> Span:
    start = time.start
    if start is None or time.part_of_day or (time.duration and time.duration % dates.DAY):
        start = time.at_default_hour(ctx.now)
    if time.part_of_day and isinstance(start, datetime) and not time.duration:
        first, last = map(dates.since_midnight, time.part_of_day)
        if last - first > SHORT_PART:
            return _whole_part(ctx, start, first, last)
    return start, _end(ctx, time, start)


def _whole_part(ctx: Context, usual: datetime, first: timedelta, last: timedelta) -> Span:
    """A morning or an afternoon is taken whole, within the hours of the user's day."""
    opens, closes = (ctx.settings[f"calendar.day_{edge}"] * dates.HOUR for edge in ("starts", "ends"))
    if first >= EVENING[0]:
        opens, closes = dates.since_midnight(usual), EVENING[1]
    start, end = (dates.at(usual.date(), each, usual.tzinfo) for each in (max(first, opens), min(last, closes)))
    start = start if start > ctx.now else usual
    return start, end if end > start else _end(ctx, When(), start)


def moved(ctx: Context, time: When, old: Entry, earliest: date | None = None) -> Span:
    """`earliest` is the first day that a weekday or a new repeat may fall on."""
    time = settled(ctx, time, old, earliest)
    start = time.moved(old.start)
    return start, _end(ctx, time, start, old)


def without_old_time(time: When, old: Entry) -> When:
    """For a short item, a long range from its own day names the old time and the new: "from the 4th to the 6th"."""
    if not (time.start and time.end) or time.period or time.repeat or time.duration or old.end - old.start > OVERNIGHT:
        return time
    if dates.day_of(time.start) != old.day or time.end - time.start <= OVERNIGHT:
        return time
    return When(time.end if isinstance(time.end, datetime) else time.end - dates.DAY)


def settled(ctx: Context, time: When, old: Entry, earliest: date | None = None) -> When:
    """A new time in the light of the item: a weekday or "the 5th" is the nearest one, and a bare length puts it off."""
    if time.start is None:
        return When(shift=time.duration) if time.shift is None else time
    if old.undated:
        return time
    if earliest is None and "WEEKLY" in (time.repeat or "") and not time.onward:  # it begins in the item's own week
        earliest = old.day - (old.day.weekday() - ctx.conventions.week_start) % 7 * dates.DAY
    said, earliest = dates.day_of(time.start), max(earliest or date.min, ctx.now.date())
    if time.repeat:
        return _on(time, _first_of_repeat(ctx, time, old, earliest))
    if time.monthday and said >= earliest:
        days = (dates.add_months(said, months) for months in range(max((old.day - said).days, 0) // 28 + 2))
        return _on(time, min((day for day in days if day.day == said.day), key=lambda day: abs(day - old.day)))
    if not time.weekday:
        return replace(time, names_day=False) if time.onward and isinstance(time.start, datetime) else time
    nearest = old.day + ((said - old.day).days + 3) % 7 * dates.DAY - 3 * dates.DAY
    day = max(nearest, earliest + (said - earliest) % WEEK)
    start = _on(time, day).moved(old.start)
    return _on(time, day + WEEK if isinstance(start, datetime) and start < ctx.now and day != old.day else day)


def _first_of_repeat(ctx: Context, time: When, old: Entry, earliest: date) -> date:
    from dateutil.rrule import rrulestr

    said, rule = dates.day_of(time.start or earliest), (time.repeat or "").partition(";UNTIL=")[0]
    if "BY" not in rule and not (time.onward or time.lunar) and said <= ctx.now.date() + dates.DAY:
        return max(old.day, said, earliest)  # "every week" keeps the item's day
    if said >= earliest:
        return said
    return next(iter(rrulestr(rule, dtstart=aware(earliest, None)))).date()


def _on(time: When, day: date) -> When:
    days = day - dates.day_of(time.start or day)
    return replace(time, start=time.start and time.start + days, end=time.end and time.end + days)


def _end(ctx: Context, time: When, start: date, old: Entry | None = None) -> date:
    """As it was said, or else as long as before, or else the usual length."""
    timed = isinstance(start, datetime)
    if time.start and time.end and not (old and _only_bounds(time, old)):
        if isinstance(time.end, datetime) == timed:
            return start + (time.end - time.start)
        if old and isinstance(old.end, datetime):
            return dates.at(time.end - dates.DAY, dates.since_midnight(old.end), old.zone)
    if time.duration and (timed or not time.duration % dates.DAY):
        return after(start, time.duration)
    if old and old.record.all_day != timed:
        return after(start, timedelta(seconds=old.record.length) if timed else old.end - old.start)
    return after(start, timedelta(minutes=max(ctx.settings["calendar.event_minutes"], 0)) if timed else dates.DAY)


def _only_bounds(time: When, old: Entry) -> bool:
    """Whether a range of days says when an item may be ("next week", "the weekend"), and not how long it is."""
    if time.period or not (time.start and time.end) or isinstance(time.end, datetime):
        return bool(time.period) and not isinstance(time.end, datetime)
    is_weekend = time.start.weekday() == SATURDAY and time.end - time.start == 2 * dates.DAY
    return old.end - old.start <= dates.DAY and (is_weekend or not old.record.all_day)


def length_of(said: When) -> timedelta:
    if said.start and said.end and not said.duration:
        return said.end - said.start
    return said.duration or abs(said.shift or timedelta())


def with_length(old: Entry, length: timedelta) -> Span:
    """Hours make an event of whole days a timed one, and whole days do the reverse."""
    if not length % dates.DAY:
        return old.day, old.day + length
    start = old.start if isinstance(old.start, datetime) else dates.at(old.day, dates.usual_clock(None), old.zone)
    return start, after(start, length)


def with_end(ctx: Context, old: Entry, said: When) -> Span:
    """A bare hour is in the half of the day nearest to the old end, and a day is the last one that it takes."""
    if said.start is None:
        return old.start, after(old.end, said.shift or said.duration or timedelta())
    # "Until 6" is read as a range from now, whose half of the day is only a guess.
    point = said.start if said.end is None else said.end if isinstance(said.end, datetime) else said.end - dates.DAY
    last_day = dates.day_of(old.end - dates.DAY if old.record.all_day else old.end)
    day = dates.day_of(point)
    if said.weekday:
        day = old.day + (day - old.day) % WEEK
    if not isinstance(point, datetime):
        if isinstance(old.end, datetime):
            return old.start, dates.at(day, dates.since_midnight(old.end), old.zone)
        return old.start, day + dates.DAY
    start = old.start if isinstance(old.start, datetime) else dates.at(old.day, dates.usual_clock(None), old.zone)
    clock = dates.since_midnight(point)
    is_bare = not said.names_half_day or (said.end is not None and said.end - said.start < dates.HALF_DAY)
    clocks = [clock % dates.HALF_DAY, clock % dates.HALF_DAY + dates.HALF_DAY] if is_bare else [clock]
    names_day = said.names_day and day > old.day and (said.end is None or day > ctx.now.date() + dates.DAY)
    days = [day] if names_day else [old.day, last_day, last_day + dates.DAY]
    ends = [dates.at(each, hour, old.zone) for each in days for hour in clocks]
    # An end that has to cross midnight lies in the small hours.
    ends = [end for end in ends if end > start and (names_day or end.date() <= last_day or end.hour < 6)] or ends[:1]
    return start, min(ends, key=lambda end: abs(end - aware(old.end, old.zone)))


def lead_of(ctx: Context, said: When, start: date) -> timedelta:
    """From an event's start to its alarm. Whole days before an all-day event, that rings at the usual hour."""
    zone = ctx.now.tzinfo
    if said.shift is None:
        said = said if said.start else When(shift=-length_of(said))
    rings = said.moved(start) if said.shift is None else said.shifted(start)
    return (rings if isinstance(rings, datetime) else dates.at(rings, dates.usual_clock(None), zone)) - aware(
        start, zone
    )
