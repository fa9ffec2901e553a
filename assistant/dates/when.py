"""A date phrase, resolved."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Any

from assistant import environment
from assistant.dates.clocks import (
    DAY,
    HALF_DAY,
    HOUR,
    LAST_MINUTE,
    WAKING,
    Length,
    add_months,
    at,
    day_of,
    since_midnight,
    usual_clock,
)
from assistant.dates.conventions import Conventions


@dataclass(frozen=True)
class When:
    """`start` and `end` are both days, or both aware datetimes in the local zone; `end` is exclusive.

    A shift or lead time on its own ("an hour later", "the evening before") has no start: it counts from another item.
    """

    start: date | None = None
    end: date | None = None  # only when a range, a period or a duration was said
    names_day: bool = True  # False for "at 4" or "in the evening", where the day was inferred
    names_half_day: bool = True  # False for "at 4", where morning or afternoon was inferred
    part_of_day: tuple[time, time] | None = None  # "Friday morning" is a day, with these hours
    shift: timedelta | None = None  # negative for earlier; with a start, it is the lead time of a reminder
    shifted_clock: time | None = None  # "at 7pm the day before": the hour on the day that `shift` reaches
    duration: timedelta | None = None  # "for two hours"
    repeat: str | None = None  # an RRULE value; `start` is its first occurrence
    other_start: date | None = None  # a second reading that matters, as "tomorrow" has just after midnight
    shift_months: int = 0  # of "a month later", for which `shift` is only roughly right
    period: str | None = None  # "week" or "month" for "next week", where no day within it was named
    also: tuple["When", ...] = ()  # further times of one phrase: "8am and 8pm", "the 3rd and the 10th"
    skips: tuple[tuple[date, date], ...] = ()  # days left out of a repeat or a period; each end is exclusive
    onward: bool = False  # "from May on": a start, and no end
    zone: str | None = None  # the IANA zone in which the hour was said, if another was named
    lunar: tuple[int, int] | None = None  # the lunar month and day, if it was said so; `repeat` then follows them
    workdays: bool = False  # a repeat on working days, which follows the country's holidays
    weekday: bool = False  # the day was named by its weekday alone, so the week is only a guess
    monthday: bool = False  # the day was named by its number alone, so the month is only a guess
    count: int | None = None  # "the next two": so many occurrences of the item that is meant, from `start` onward
    shifted_weekday: int | None = None  # "the Friday before": the first such day that `shift` reaches or passes
    names_both_hours: bool = False  # unlike "until 6", whose start is only implied
    place: str = ""  # a city that was named beside the days, and is no time zone

    def moved(self, old: date) -> date:
        """The new start of an item that started at `old`, keeping whatever was not said. A length alone postpones."""
        if self.start is None:
            return (self if self.shift is not None else replace(self, shift=self.duration)).shifted(old)
        day = self._moved_day(day_of(self.start), day_of(old))
        if isinstance(self.start, datetime):
            if self.names_day and self.names_half_day and not self.period:
                return self.start
            return at(day, self._moved_clock(since_midnight(self.start), old), self.start.tzinfo)
        if self.part_of_day:
            first, last = self.part_of_day
            keeps = isinstance(old, datetime) and first <= old.time() < last and day != old.date()
            if not keeps:
                return _on(day, usual_clock(self.part_of_day), old)
        return _on(day, since_midnight(old), old) if isinstance(old, datetime) else day

    def shifted(self, start: date) -> date:
        """Where the shift or lead time lands, counted from `start`: days by the wall clock, hours as they elapse."""
        shift = (self.shift or timedelta()) - Length(self.shift_months).roughly()
        if shift % DAY:
            moment = start if isinstance(start, datetime) else _on(start, timedelta(), start)
            return Length(self.shift_months, seconds=round(shift.total_seconds())).after(moment)
        moved = Length(self.shift_months, shift.days).after(start)
        while self.shifted_weekday not in (None, moved.weekday()):
            moved += DAY if shift.days > 0 else -DAY
        return (
            _on(day_of(moved), since_midnight(self.shifted_clock), start) if self.shifted_clock is not None else moved
        )

    def window(self, now: datetime | None = None) -> tuple[datetime, datetime]:
        """What a look-up covers. An hour alone is its minute, and a phrase with no start counts from now."""
        now = now or environment.now()
        start = self.start or self.shifted(now)
        if isinstance(start, datetime):
            end = self.end if isinstance(self.end, datetime) else _later(start, self.duration or HOUR / 60)
            return start, end
        first, last = self.part_of_day or (time(), LAST_MINUTE)
        closing = DAY if last == LAST_MINUTE else since_midnight(last)
        last_day = self.end - DAY if self.end else start
        return at(start, since_midnight(first), now.tzinfo), at(last_day, closing, now.tzinfo)

    def at_default_hour(self, now: datetime | None = None) -> datetime:
        """When a reminder rings. With no hour said, that is the usual one, or soon if today is already past it."""
        now = now or environment.now()
        start = self.start or (
            _later(now, self.duration) if self.shift is None and self.duration else self.shifted(now)
        )
        if isinstance(start, datetime):
            return start
        clock = usual_clock(self.part_of_day)
        day = max(start, min(now.date(), self.end - DAY)) if self.end else start
        usual = at(day, clock, now.tzinfo)
        if usual > now or day != now.date():
            return usual
        if self.repeat:
            return self._next_occurrence(usual)
        if self.end and day + DAY < self.end:
            return at(day + DAY, clock, now.tzinfo)
        next_hour = (since_midnight(now) + HOUR * 1.25) // HOUR * HOUR
        return at(day, next_hour, now.tzinfo) if next_hour < DAY else Length(seconds=300).after(now)

    def repeat_from(self, start: date) -> str | None:
        """The rule for an item that starts then. UNTIL must be a time once a repeat of whole days gets an hour."""
        from assistant.dates.repeats import ending

        rule, _, until = (self.repeat or "").partition(";UNTIL=")
        return ending(rule, start, date.fromisoformat(until)) if until.isdigit() else self.repeat

    def explicit_days(self, conventions: Conventions) -> list[date] | None:
        """Each day of a repeat that no RRULE can say, from its start; None for any other.

        Lunar ones are listed for decades. Working days are listed to the end of the last year whose holidays are known,
        two years at most, and after that year `repeat` holds as it is: Monday to Friday.
        """
        from assistant.dates import repeats

        if not (self.repeat and self.start and (self.lunar or self.workdays)):
            return None
        first = day_of(self.start)
        if self.lunar:
            days = repeats.lunar_days(self.lunar, first, monthly="MONTHLY" in self.repeat)
        else:
            days = repeats.working_days(first, conventions)
        last = repeats.last_day(self.repeat, self.start) or date.max
        return [day for day in days if day <= last and not self.leaves_out(day)] or None

    def leaves_out(self, day: date) -> bool:
        return any(first <= day < end for first, end in self.skips)

    def to_json(self) -> dict[str, Any]:
        return {name: _plain(value) for name, value in vars(self).items()}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "When":
        readers: dict[str, Any] = dict.fromkeys(("start", "end", "other_start"), _moment)
        readers |= dict.fromkeys(("shift", "duration"), lambda seconds: timedelta(seconds=seconds))
        readers |= {
            "shifted_clock": time.fromisoformat,
            "part_of_day": lambda both: tuple(map(time.fromisoformat, both)),
            "also": lambda others: tuple(map(cls.from_json, others)),
            "skips": lambda runs: tuple(tuple(map(date.fromisoformat, run)) for run in runs),
            "lunar": tuple,
        }
        return cls(
            **{k: readers[k](value) if k in readers and value is not None else value for k, value in data.items()}
        )

    def _next_occurrence(self, first: datetime) -> datetime:
        from dateutil.rrule import rrulestr

        following: datetime | None = rrulestr(self.repeat_from(first) or "", dtstart=first).after(first)
        return following or first

    def _moved_day(self, named: date, old: date) -> date:
        if not self.names_day:
            return old
        if self.period == "week":
            return named + (old.weekday() - named.weekday()) % 7 * DAY
        if self.period == "month":
            return max(named, add_months(old, 12 * (named.year - old.year) + named.month - old.month))
        return named

    def _moved_clock(self, clock: timedelta, old: date) -> timedelta:
        if self.names_half_day or not isinstance(old, datetime):
            # Midnight, for an item of the evening, is the one that follows it.
            late = not self.names_day and isinstance(old, datetime) and old.hour >= 18 and clock < 3 * HOUR
            return clock + DAY if late else clock
        before = since_midnight(old)
        readings = [clock % HALF_DAY, clock % HALF_DAY + HALF_DAY]
        sensible = [reading for reading in readings if reading >= WAKING or abs(reading - before) <= 3 * HOUR]
        return min(sensible, key=lambda reading: (abs(reading - before), reading != clock))


def _later(start: datetime, length: timedelta) -> datetime:
    return (Length(seconds=round(length.total_seconds())) if length % DAY else Length(days=length.days)).after(start)


def _on(day: date, clock: timedelta, old: date) -> datetime:
    return at(day, clock, old.tzinfo if isinstance(old, datetime) else environment.now().tzinfo)


def _plain(value: Any) -> Any:
    if isinstance(value, When):
        return value.to_json()
    if isinstance(value, tuple):
        return list(map(_plain, value))
    if isinstance(value, timedelta):
        return value.total_seconds()
    return value.isoformat() if isinstance(value, date | time) else value


def _moment(text: str) -> date:
    return (
        datetime.fromisoformat(text).astimezone(environment.now().tzinfo) if "T" in text else date.fromisoformat(text)
    )
