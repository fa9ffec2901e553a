"""A phrase, read against the clock."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from assistant.dates import repeats
from assistant.dates.clocks import DAY, HALF_DAY, HOUR, WAKING, Clock, Length, at, day_of, since_midnight, usual_clock
from assistant.dates.conventions import Conventions
from assistant.dates.days import Days, NoSuchDay, days_named, first_day, in_order
from assistant.dates.finding import parse
from assistant.dates.said import DAY_KEYS, Said, join, names_day, offset_unit, only, settled_clock, without
from assistant.dates.when import When

_NIGHT_ENDS = 4  # before this hour, "tomorrow" may mean the day that has just begun
_LATE = 21  # from this hour, "half past twelve" is tonight's


def read(text: str, now: datetime, conventions: Conventions = Conventions(), *, past: bool = False) -> When | None:  # noqa: B008
    """What the text names, if all of it is a date phrase. `past` is for look-ups, which may also look behind."""
    if (said := parse(text)) is None or "unknown" in said:
        return None
    try:
        return _in_zone(in_order(said, conventions), now, conventions, past)
    except (ValueError, OverflowError):  # no such day, or one beyond the calendar
        return None


def _in_zone(said: Said, now: datetime, conventions: Conventions, past: bool) -> When:
    if "zone" not in said:
        return _Reader(now, conventions, past).read(said)
    zone = ZoneInfo(said["zone"]) if isinstance(said["zone"], str) else said["zone"]
    when = _Reader(now.astimezone(zone), conventions, past).read(said)
    start, end = (it.astimezone(now.tzinfo) if isinstance(it, datetime) else it for it in (when.start, when.end))
    return replace(when, start=start, end=end, other_start=None)


def _start_clock(said: Said) -> Clock | None:
    """The hour at which it starts. In "2 to 4pm", that is the reading just before the end."""
    clock, end = settled_clock(said), said.get("end_clock")
    if clock is None:
        return Clock(said["part"].first * HOUR, True) if end and "part" in said else None
    if clock.certain or end is None or "last" in said:
        return clock
    if not end.certain:  # "9 to 5" crosses noon sooner than midnight
        crosses = max(WAKING, end.elapsed) <= clock.elapsed < HALF_DAY
        return Clock(clock.elapsed, True) if crosses else clock
    return Clock(min(clock.readings(), key=lambda reading: (end.elapsed - reading) % DAY or DAY), True)


def _with_shift(when: When, said: Said, hour: Said | None) -> When:
    if "shift" not in said:
        return when
    if hour is None:
        raise NoSuchDay
    shifted_clock = None
    if hour:
        clock = settled_clock(hour)
        elapsed = clock.readings()[0] if clock else usual_clock(hour["part"].hours())
        shifted_clock = (datetime.min + elapsed).time()
    shift = said["shift"].roughly()
    return replace(when, shift=shift, shift_months=said["shift"].months, shifted_clock=shifted_clock)


class _Reader:
    def __init__(self, now: datetime, conventions: Conventions, past: bool) -> None:
        self.now, self.today, self.conventions, self.past = now, now.date(), conventions, past

    def read(self, said: Said) -> When:
        hour = said.get("shifted", {})
        duration = said["duration"].roughly() if "duration" in said else None
        if "every" in said:
            return _with_shift(self._repeating(said), said, hour)
        if not names_day(said) and not said.keys() & {"last", "end_clock", "this_time"}:
            own_hour = only(said, {"clock", "part"})
            if not own_hour or ("shift" in said and not said["shift"].seconds):
                return _with_shift(When(duration=duration), said, join(hour, own_hour))
        when = self._once({**without(said, {"since"}), **in_order(said.get("since", {}), self.conventions)})
        weekday = only(said, DAY_KEYS).keys() == {"weekday"}
        return _with_shift(replace(when, duration=duration, weekday=weekday), said, hour)

    def _days(self, said: Said, today: date | None = None) -> Days:
        return days_named(said, today or self.today, self.conventions, past=self.past and today is None)

    def _at(self, day: date, clock: timedelta) -> datetime:
        return at(day, clock, self.now.tzinfo)

    def _is_ahead(self, moment: datetime) -> bool:
        return moment.timestamp() > self.now.timestamp()

    def _once(self, said: Said) -> When:
        if said.get("stretch", Length()).seconds:
            start, end = sorted([self.now, said["stretch"].after(self.now)], key=datetime.timestamp)
            return When(start, end)
        clock = _start_clock(said)
        if instant := self._instant(said):
            when = When(instant, self._end(said, instant))
        elif clock:
            start = self._timed_start(said, clock)
            if "plus" in said and said["plus"].seconds:
                start = said["plus"].after(start)
            when = When(start, self._end(said, start), names_day(said), clock.certain, period=_period(said))
        else:
            when = self._whole_days(said)
        if self.past and "side" in said:
            return self._open_ended(when, said)
        return self._with_other_start(when, said)

    def _instant(self, said: Said) -> datetime | None:
        """A start that takes its hour from the present."""
        if said.get("ahead", Length()).seconds:
            return said["ahead"].after(self.now)
        if "this_time" in said:
            day = self._days(said)[0]
            if unit := _period(said):
                steps = said["offset"][1]
                day = (Length(days=7 * steps) if unit == "week" else Length(months=steps)).after(self.today)
            return self.now if day == self.today else self._at(day, since_midnight(self.now))
        if "end_clock" in said and not said.keys() & {"clock", "part"}:
            day = self._days(said)[0]
            return self.now if day == self.today else self._at(day, timedelta())
        return None

    def _timed_start(self, said: Said, clock: Clock) -> datetime:
        first, end = self._days(said)
        readings = clock.readings()
        if first < self.today < end:
            first = self.today
        likely = self._at(first, readings[0])
        if self.past or first != self.today:
            return likely
        if readings[0] > DAY and self._is_ahead(tonight := self._at(first - DAY, readings[0])):
            return tonight
        waking = [reading for reading in readings if clock.certain or reading >= WAKING]
        if not names_day(said):
            if not clock.certain and self.now.hour >= _LATE and readings[1] < HOUR:
                waking.append(readings[1])
            moments = [self._at(day, reading) for day in (first, first + DAY) for reading in waking]
            return min(filter(self._is_ahead, moments))
        if self._is_ahead(likely):
            return likely
        if only(said, DAY_KEYS).keys() == {"weekday"}:
            return self._at(first + 7 * DAY, readings[0])
        later = [self._at(first, reading) for reading in waking]
        return next(filter(self._is_ahead, later), self._at(first + DAY, readings[0]) if end > first + DAY else likely)

    def _whole_days(self, said: Said) -> When:
        first, end = self._under_way(said) or self._days(said)
        hours = said["part"].hours() if "part" in said else None
        if hours and not names_day(said) and not self.past and hours[1] <= self.now.time():
            first, end = first + DAY, end + DAY
        if said.get("side") == "before" and not self.past and not hours and first > self.today:
            return When(first - DAY)
        if "duration" in said and said["duration"].seconds:
            return When(first, names_day=names_day(said), part_of_day=hours)
        last = self._end(said, first) or (end if end > first + DAY else None)
        return When(first, last, names_day(said) or not hours, part_of_day=hours, period=_period(said))

    def _under_way(self, said: Said) -> Days | None:
        """A range of dates that has begun and not ended is this year's, not the next."""
        if "last" not in said or "day" not in said or "day" not in said["last"] or "weekday" in said:
            return None
        days = days_named(said, self.today, self.conventions, past=True)
        return days if days[0] <= self.today <= self._last_day(said["last"], days[0]) else None

    def _last_day(self, said: Said, first: date) -> date:
        """An end such as "Friday" counts from the start, and one such as "tomorrow" from today."""
        anchored = said.keys() & {"offset", "ahead", "stretch", "which"}
        last = days_named(said, self.today if anchored else first, self.conventions)[1] - DAY
        if last == first and said.keys() == {"weekday"} and first != self.today:
            last += 7 * DAY
        if last < first:
            raise NoSuchDay
        return last

    def _end(self, said: Said, start: date) -> date | None:
        last = self._last_day(said["last"], day_of(start)) if "last" in said else None
        if not isinstance(start, datetime):
            return last + DAY if last else said["duration"].after(start) if "duration" in said else None
        if "end_clock" in said:
            readings = said["end_clock"].readings()
            if last and last > start.date():
                return self._at(last, readings[0])
            if said.get("last", {}).keys() == {"weekday"} and max(readings) <= since_midnight(start):
                return self._at(start.date() + 7 * DAY, readings[0])
            ends = [self._at(start.date() + extra * DAY, reading % DAY) for extra in (0, 1) for reading in readings]
            return min(end for end in ends if end > start)
        if "duration" in said:
            return said["duration"].after(start)
        return self._at(last, DAY) if last else None

    def _open_ended(self, when: When, said: Said) -> When:
        """For a look-up, "after 3" and "by Friday" are ranges."""
        if isinstance(start := when.start, datetime):
            if said["side"] == "after":
                return replace(when, end=self._at(start.date(), DAY))
            return replace(when, start=self._at(day_of(start - timedelta.resolution), timedelta()), end=start)
        if start is None or start <= self.today:
            return when
        return When(self.today, start if said["side"] == "before" else when.end or start + DAY)

    def _with_other_start(self, when: When, said: Said) -> When:
        if when.start is None or said.get("offset") != ("day", 1) or self.now.hour >= _NIGHT_ENDS or "plus" in said:
            return when
        other = Length(days=-1).after(when.start)
        return when if isinstance(other, datetime) and not self._is_ahead(other) else replace(when, other_start=other)

    def _repeating(self, said: Said) -> When:
        pattern, rest = repeats.split_pattern(said)
        first, end = self._days(said.get("since", rest))
        bounded = "since" not in said and end > first + DAY  # "every day next week"
        first = self.today if "stretch" in said else max(first, self.today)
        clock, every = _start_clock(said), said["every"]
        if clock is None and every.seconds and ("part" in said or first > self.today):
            clock = Clock(usual_clock(said["part"].hours() if "part" in said else None), True)
        start = self._first_occurrence(said, pattern, first, clock)
        rrule = repeats.rule(every, pattern, self.conventions.week_start)
        duration = said.get("duration")
        lasts = duration if duration and duration.roughly() <= min(every.roughly(), DAY) - HOUR / 60 else None
        last: date | None = end - DAY if bounded else None
        one = only(said, {"end_clock"})
        if "last" in said:
            last = self._last_day(said["last"], day_of(start))
        elif "count" in said:
            last = repeats.last_of(rrule, start, said["count"])
        elif duration and not lasts:
            last = duration.after(start) if duration.seconds else duration.after(day_of(start)) - DAY
        elif every.seconds and one:
            last, one = self._end(one, start), {}
        if last and day_of(last) < day_of(start):
            raise NoSuchDay
        if lasts and not one:
            one = {"duration": lasts}
        return When(
            start,
            self._end(one, start) if isinstance(start, datetime) else None,
            names_half_day=clock is None or clock.certain,
            part_of_day=said["part"].hours() if "part" in said and clock is None else None,
            duration=lasts.roughly() if lasts else None,
            repeat=repeats.ending(rrule, start, last) if last else rrule,
        )

    def _first_occurrence(self, said: Said, pattern: Said, first: date, clock: Clock | None) -> date:
        if clock is None and said["every"].seconds:
            return (self._instant(only(said, {"ahead"})) or said["every"].after(self.now)).replace(microsecond=0)
        if clock:
            ends = clock.readings()[0] % DAY
        else:
            ends = since_midnight(said["part"].hours()[1] if "part" in said else time.max)
        day = first_day(lambda day: repeats.falls_on(pattern, day) and self._is_ahead(self._at(day, ends)), first)
        # Even an hour that daylight saving skips stays as it was said, since the later repeats take it from this one.
        return datetime.combine(day, time(), self.now.tzinfo) + ends if clock else day


def _period(said: Said) -> str | None:
    """The unit of "next week" or "next month", when no day within it was named."""
    unit = offset_unit(said)
    return unit if unit in ("week", "month") and only(said, DAY_KEYS).keys() == {"offset"} else None
