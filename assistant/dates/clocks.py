"""Hours, parts of the day and lengths of time, and their arithmetic across daylight saving."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple, TypeVar

HOUR = timedelta(hours=1)
HALF_DAY = timedelta(hours=12)
DAY = timedelta(days=1)
WAKING = 6 * HOUR
LAST_MINUTE = time(23, 59)  # stands for the midnight at which a part of the day ends

Moment = TypeVar("Moment", bound=date)


class Clock(NamedTuple):
    elapsed: timedelta  # on the wall since midnight; past 24 hours for "one at night"
    certain: bool  # whether it names its half of the day

    def readings(self) -> list[timedelta]:
        """The likelier first: with nothing else to go by, 7 to 11 is morning and 12 to 6 afternoon."""
        if self.certain:
            return [self.elapsed]
        morning = self.elapsed % HALF_DAY
        return [morning, morning + HALF_DAY] if morning >= 7 * HOUR else [morning + HALF_DAY, morning]


class Part(NamedTuple):
    """A part of the day: the hours that it covers, and the wider ones that may be said with it."""

    first: int
    last: int
    earliest: int
    latest: int

    def hours(self) -> tuple[time, time]:
        return time(self.first), time(self.last) if self.last < 24 else LAST_MINUTE

    def settle(self, clock: Clock) -> Clock | None:
        """The reading of the hour that lies in this part, if there is one."""
        readings = [reading + extra for reading in clock.readings() for extra in (timedelta(), DAY)]
        within = [reading for reading in readings if self.earliest <= reading / HOUR < self.latest]
        middle = (self.first + self.last) / 2 * HOUR
        return Clock(min(within, key=lambda reading: abs(reading - middle)), True) if within else None


SMALL_HOURS = Part(0, 6, 0, 8)
DAWN = Part(5, 9, 0, 11)
MORNING = Part(6, 12, 0, 13)
LATE_MORNING = Part(10, 12, 9, 13)
MIDDAY = Part(11, 14, 10, 15)
DAYTIME = Part(8, 18, 6, 19)
EARLY_AFTERNOON = Part(12, 15, 12, 17)
AFTERNOON = Part(12, 18, 12, 22)
LATE_AFTERNOON = Part(15, 18, 14, 20)
DUSK = Part(17, 19, 15, 22)
EVENING = Part(17, 24, 15, 27)
NIGHT = Part(18, 24, 17, 30)
LATE_NIGHT = Part(21, 24, 20, 30)
AFTER_MIDNIGHT = Part(23, 24, 24, 31)
FIRST_THING = Part(7, 9, 4, 11)
AFTER_BREAKFAST = Part(8, 10, 6, 11)
AFTER_LUNCH = Part(13, 18, 12, 18)
BEFORE_WORK_ENDS = Part(16, 18, 14, 20)
AFTER_SCHOOL = Part(15, 19, 14, 21)
AFTER_WORK = Part(17, 22, 15, 24)
AFTER_DINNER = Part(19, 24, 18, 24)

_USUAL_HOURS = {AFTER_LUNCH[:2]: 13, AFTER_SCHOOL[:2]: 16, AFTER_WORK[:2]: 18, AFTER_DINNER[:2]: 20}


class Length(NamedTuple):
    """Months and days go by the calendar, and seconds by the time that elapses."""

    months: int = 0
    days: int = 0
    seconds: int = 0
    workdays: int = 0

    def times(self, factor: int) -> "Length":
        return Length(*(amount * factor for amount in self))

    def roughly(self) -> timedelta:
        years, months = divmod(abs(self.months), 12)
        long_days = (365 * years + 30 * months) * (-1 if self.months < 0 else 1)
        return timedelta(days=long_days + self.days + self.workdays, seconds=self.seconds)

    def after(self, start: Moment, works: Callable[[date], bool] = lambda day: day.weekday() < 5) -> Moment:
        moment = add_months(start, self.months) + self.days * DAY if self.months or self.days else start
        step = DAY if self.workdays > 0 else -DAY
        for _ in range(abs(self.workdays)):
            moment += step
            while not works(day_of(moment)):
                moment += step
        if isinstance(moment, datetime) and moment.tzinfo:
            return (moment.astimezone(UTC) + timedelta(seconds=self.seconds)).astimezone(moment.tzinfo)
        return moment + timedelta(seconds=self.seconds)


def add_months(start: Moment, months: int) -> Moment:
    """The same day of another month, or its last if it is shorter."""
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    last = date(year + (month == 11), (month + 1) % 12 + 1, 1) - DAY
    return start.replace(year=year, month=month + 1, day=min(start.day, last.day))


def day_of(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def since_midnight(clock: time | datetime) -> timedelta:
    return timedelta(hours=clock.hour, minutes=clock.minute, seconds=clock.second)


def at(day: date, clock: timedelta, zone: tzinfo | None) -> datetime:
    """That wall-clock time of the day; one that daylight saving skips moves on."""
    moment = datetime.combine(day, time(), zone) + clock
    return moment.astimezone(UTC).astimezone(zone) if zone else moment


def usual_clock(hours: tuple[time, time] | None) -> timedelta:
    """The hour meant by a part of the day, or by a day alone."""
    first, last = (hours[0].hour, 24 if hours[1] == LAST_MINUTE else hours[1].hour) if hours else (0, 24)
    usual = next((hour for hour in (9, 12, 15, 19) if first < hour < last), (first + last) // 2)
    return _USUAL_HOURS.get((first, last), usual) * HOUR
