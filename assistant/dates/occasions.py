"""One time that does not repeat, read against the clock."""

from dataclasses import replace
from datetime import date, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from assistant.dates.clocks import DAY, HALF_DAY, HOUR, WAKING, Clock, Length, at, day_of, since_midnight
from assistant.dates.conventions import Conventions
from assistant.dates.days import LATELY, NoSuchDay, days_from, days_named
from assistant.dates.festivals import Days
from assistant.dates.said import DAY_KEYS, Said, names_day, offset_unit, only, settled_clock
from assistant.dates.when import When

_NIGHT_ENDS = 4  # before this hour, "tomorrow" may mean the day that has just begun
_LATE = 21  # from this hour, "half past twelve" is tonight's


def start_clock(said: Said) -> Clock | None:
    """The hour at which it starts. In "2 to 4pm", that is the reading just before the end."""
    clock, end = settled_clock(said), said.get("end_clock")
    if clock is None:
        ends = end or ("last" in said and said.keys().isdisjoint({"daily", "every"}))
        return Clock(said["part"].first * HOUR, True) if ends and "part" in said else None
    if clock.certain or end is None or ("last" in said and "every" not in said):
        return clock
    if not end.certain:  # "9 to 5" crosses noon sooner than midnight
        crosses = max(WAKING, end.elapsed) <= clock.elapsed < HALF_DAY
        return Clock(clock.elapsed, True) if crosses else clock
    return Clock(min(clock.readings(), key=lambda reading: (end.elapsed - reading) % DAY or DAY), True)


def zone_of(name: str | tzinfo, now: datetime) -> tzinfo:
    if name == "CST":
        name = "Asia/Shanghai" if (now.utcoffset() or timedelta()) > 4 * HOUR else "America/Chicago"
    return ZoneInfo(name) if isinstance(name, str) else name


class Present:
    """What a phrase is read against. `today` is the user's, even where `now` is in a zone that they named."""

    def __init__(self, now: datetime, today: date, conventions: Conventions, past: bool) -> None:
        self.now, self.today, self.conventions, self.past = now, today, conventions, past

    def days(self, said: Said) -> Days:
        return days_named(said, self.today, self.conventions, past=self.past)

    def at(self, day: date, clock: timedelta) -> datetime:
        return at(day, clock, self.now.tzinfo)

    def is_ahead(self, moment: datetime) -> bool:
        return moment.timestamp() > self.now.timestamp()

    def once(self, said: Said) -> When:
        if said.get("stretch", Length()).seconds:
            first, last = sorted([self.now, said["stretch"].after(self.now)], key=datetime.timestamp)
            return When(first, last)
        clock = start_clock(said)
        if instant := self.instant(said):
            end = self.end(said, instant)
            if "end_clock" in said and not names_day(said) and "last" not in said:  # "until 6:45"
                return When(instant, end, False, said["end_clock"].certain)
            when = When(instant, end)
        elif clock:
            start = self._timed_start(said, clock)
            if "plus" in said and said["plus"].seconds:
                start = said["plus"].after(start)
            when = When(start, self.end(said, start), names_day(said), clock.certain, period=_period(said))
        else:
            when = self._whole_days(said)
        if "paired" in said and not _is_in_order(when, said):
            raise NoSuchDay
        if self.past and said.get("side", "within") != "within":
            return self._open_ended(when, said)
        return self._with_other_start(when, said)

    def instant(self, said: Said) -> datetime | None:
        """A start that takes its hour from the present."""
        if said.get("ahead", Length()).seconds:
            return said["ahead"].after(self.now)
        if "this_time" in said:
            day = self.days(said)[0]
            if unit := _period(said):
                steps = said["offset"][1]
                day = (Length(days=7 * steps) if unit == "week" else Length(months=steps)).after(self.today)
            return self.now if day == self.today else self.at(day, since_midnight(self.now))
        if "end_clock" in said and not said.keys() & {"clock", "part"}:
            day = self.days(said)[0]
            return self.now if day == self.today else self.at(day, timedelta())
        return None

    def _timed_start(self, said: Said, clock: Clock) -> datetime:
        first, end = self.days(said)
        readings = clock.readings()
        if first < self.today < end:
            first = self.today
        likely = self.at(first, readings[0])
        if self.past or (first != self.today and names_day(said)):
            return likely
        if readings[0] > DAY and self.is_ahead(tonight := self.at(first - DAY, readings[0])):
            return tonight
        waking = [reading for reading in readings if clock.certain or reading >= WAKING]
        if not names_day(said):
            if not clock.certain and self.now.hour >= _LATE and readings[1] < HOUR:
                waking.append(readings[1])
            moments = [self.at(day, reading) for day in (self.now.date(), self.now.date() + DAY) for reading in waking]
            return min(filter(self.is_ahead, moments))
        if self.is_ahead(likely):
            return likely
        if only(said, DAY_KEYS).keys() == {"weekday"}:
            return self.at(first + 7 * DAY, readings[0])
        later = [self.at(first, reading) for reading in waking]
        return next(filter(self.is_ahead, later), self.at(first + DAY, readings[0]) if end > first + DAY else likely)

    def _whole_days(self, said: Said) -> When:
        first, end = self.under_way(said) or self.days(said)
        hours = said["part"].hours() if "part" in said else None
        if hours and not names_day(said) and not self.past and hours[1] <= self.now.time():
            first, end = first + DAY, end + DAY
        if said.get("side") == "before" and not self.past and not hours and first > self.today:
            return When(first - DAY)
        if said.get("side") == "within" and not self.past and not hours:
            return When(end - DAY)
        if "duration" in said and said["duration"].seconds:
            return When(first, names_day=names_day(said), part_of_day=hours)
        last = self.end(said, first) or (end if end > first + DAY else None)
        return When(first, last, names_day(said) or not hours, part_of_day=hours, period=_period(said))

    def under_way(self, said: Said) -> Days | None:
        """Dates that have begun and not ended are this year's, not the next."""
        if "day" not in said or "weekday" in said or not said.keys() & {"last", "since"}:
            return None
        days = days_named(said, self.today, self.conventions, past=True)
        if "last" not in said:
            return days if "month" in said and timedelta() <= self.today - days[0] < LATELY else None
        if "month" not in said and "day" not in said["last"]:
            return None
        return days if days[0] <= self.today <= self.last_day(said["last"], days[0]) else None

    def last_day(self, said: Said, first: date) -> date:
        last = days_from(said, first, self.today, self.conventions)[1] - DAY
        if last == first and said.keys() == {"weekday"} and first != self.today:
            last += 7 * DAY
        if last < first:
            raise NoSuchDay
        return last

    def end(self, said: Said, start: date) -> date | None:
        last = self.last_day(said["last"], day_of(start)) if "last" in said else None
        if not isinstance(start, datetime):
            return last + DAY if last else said["duration"].after(start) if "duration" in said else None
        if "end_clock" in said:
            readings = said["end_clock"].readings()
            if "end_zone" in said:
                there = zone_of(said["end_zone"], self.now)
                ends = [at((last or start.date()) + extra * DAY, readings[0], there) for extra in (0, 1, 2)]
                return min(end for end in ends if end > start)
            if last and last > start.date():
                return self.at(last, readings[0])
            if said.get("last", {}).keys() == {"weekday"} and max(readings) <= since_midnight(start):
                return self.at(start.date() + 7 * DAY, readings[0])
            ends = [self.at(start.date() + extra * DAY, reading % DAY) for extra in (0, 1) for reading in readings]
            return min(end for end in ends if end > start)
        if "duration" in said:
            return said["duration"].after(start)
        return self.at(last, DAY) if last else None

    def _open_ended(self, when: When, said: Said) -> When:
        """For a look-up, "after 3" and "by Friday" are ranges."""
        if isinstance(start := when.start, datetime):
            if said["side"] == "after":
                return replace(when, end=self.at(start.date(), DAY))
            return replace(when, start=self.at(day_of(start - timedelta.resolution), timedelta()), end=start)
        if start is None or start <= self.today or said["side"] == "after":
            return when
        return When(self.today, start if said["side"] == "before" else when.end or start + DAY)

    def _with_other_start(self, when: When, said: Said) -> When:
        if when.start is None or said.get("offset") != ("day", 1) or self.now.hour >= _NIGHT_ENDS or "plus" in said:
            return when
        other = Length(days=-1).after(when.start)
        return when if isinstance(other, datetime) and not self.is_ahead(other) else replace(when, other_start=other)


def _is_in_order(when: When, said: Said) -> bool:
    """Whether the second of two moments can be the end of the first, and is not an earlier one."""
    if when.start is None or when.end is None:
        return False
    if not said["paired"] and when.end - when.start < HOUR / 6:  # a room's number, as in "3pm 305"
        return False
    if "last" in said or day_of(when.end) == day_of(when.start):
        is_loose = not said["paired"] and "clock" in said and "end_clock" in said  # perhaps two appointments
        return when.end - when.start < (4 if is_loose else 180) * DAY
    return when.end - when.start <= (18 if said["end_clock"].certain else 8) * HOUR


def _period(said: Said) -> str | None:
    """The unit of "next week" or "next month", when no day within it was named."""
    unit = offset_unit(said)
    return unit if unit in ("week", "month") and only(said, DAY_KEYS).keys() == {"offset"} else None
