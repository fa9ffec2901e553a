"""A repeat as an RRULE, and the days on which it falls."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from itertools import takewhile

from assistant.dates.clocks import DAY, Length, add_months, at, since_midnight
from assistant.dates.conventions import Conventions
from assistant.dates.days import NoSuchDay, fits, is_day_of_month
from assistant.dates.lunar import from_lunar, to_lunar
from assistant.dates.said import Said, only, without
from assistant.dates.workdays import workday

WEEKDAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_LUNAR_YEARS = 30  # for which a yearly lunar repeat is listed


def frequency(every: Length) -> tuple[str, int]:
    if every.months:
        return ("MONTHLY", every.months) if every.months % 12 else ("YEARLY", every.months // 12)
    if every.days:
        return ("DAILY", every.days) if every.days % 7 else ("WEEKLY", every.days // 7)
    return ("MINUTELY", every.seconds // 60) if every.seconds % 3600 else ("HOURLY", every.seconds // 3600)


def split_pattern(said: Said) -> tuple[Said, Said]:
    """What says on which days it falls, and the rest: "every Monday" and "in June"."""
    keys = {"weekdays", "monthdays"}
    name = frequency(said["every"])[0]
    if name == "WEEKLY" and "weekdays" not in said and not said.keys() & {"day", "figures", "which", "offset"}:
        keys.add("weekday")
    elif name == "MONTHLY" or (name == "YEARLY" and "month" in said):
        keys |= (
            {"day", "nth_workday"}
            | ({"nth", "weekday"} if "nth" in said else set())
            | ({"month"} if name == "YEARLY" else set())
        )
    pattern = only(said, keys)
    if name == "MONTHLY" and pattern.get("day") == 31:  # a short month must not be passed over
        pattern["day"] = -1
    if "monthdays" in pattern:
        pattern["monthdays"] = frozenset(-1 if day == 31 else day for day in pattern["monthdays"])
    return pattern, without(said, keys | {"custom"})


def falls_on(pattern: Said, day: date) -> bool:
    if "nth_workday" in pattern:
        step, first = pattern["nth_workday"], day.replace(day=1)
        return day == Length(workdays=step).after(first - DAY if step > 0 else add_months(first, 1))
    on_weekday = day.weekday() in pattern.get("weekdays", range(7))
    return (
        on_weekday and any(is_day_of_month(n, day) for n in pattern.get("monthdays", [day.day])) and fits(pattern, day)
    )


def rule(every: Length, pattern: Said, week_start: int) -> str:
    name, interval = frequency(every)
    weekdays = sorted(pattern.get("weekdays", [pattern["weekday"]] if "weekday" in pattern else []))
    if "nth_workday" in pattern:
        weekdays = list(range(5))
    monthdays = sorted(pattern.get("monthdays", [pattern["day"]] if "day" in pattern else []))
    parts = {
        "FREQ": name,
        "INTERVAL": interval if interval > 1 else "",
        "BYMONTH": pattern.get("month", "") if monthdays or weekdays else "",
        "BYMONTHDAY": ",".join(map(str, monthdays)),
        "BYDAY": ",".join(f"{pattern.get('nth', '')}{WEEKDAY_CODES[weekday]}" for weekday in weekdays),
        "BYSETPOS": pattern.get("nth_workday", ""),
        "WKST": WEEKDAY_CODES[week_start] if week_start and interval > 1 and len(weekdays) > 1 else "",
    }
    return ";".join(f"{key}={value}" for key, value in parts.items() if value)


def on_other_days(rrule: str, days: int) -> str:
    """The rule with its weekdays so many days later. One that picks days of the month has no such twin."""
    if "BYMONTHDAY" in rrule or ("BYDAY" in rrule and "WEEKLY" not in rrule):
        raise NoSuchDay
    codes = "|".join(WEEKDAY_CODES)
    return re.sub(rf"\b({codes})\b", lambda code: WEEKDAY_CODES[(WEEKDAY_CODES.index(code[0]) + days) % 7], rrule)


def occurrences(rrule: str, start: date) -> Iterator[date]:
    from dateutil.rrule import rrulestr

    if isinstance(start, datetime):
        return iter(rrulestr(rrule, dtstart=start))
    return (each.date() for each in rrulestr(rrule, dtstart=datetime.combine(start, time())))


def ending(rrule: str, start: date, last: date) -> str:
    """A rule ends with UNTIL, since some programs never count COUNT down.

    That is a day for a repeat of whole days, and a time in UTC for one with an hour.
    """
    if not isinstance(start, datetime):
        return f"{rrule};UNTIL={last:%Y%m%d}"
    if not isinstance(last, datetime):
        last = at(last, since_midnight(time.max), start.tzinfo)
    return f"{rrule};UNTIL={last.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def last_day(rrule: str, start: date) -> date | None:
    """The day of a rule's UNTIL."""
    if not (until := rrule.partition(";UNTIL=")[2]):
        return None
    last = datetime.fromisoformat(until)
    return (last.astimezone(start.tzinfo) if last.tzinfo and isinstance(start, datetime) else last).date()


def lunar_days(lunar: tuple[int, int], first: date, *, monthly: bool) -> list[date]:
    month, number = lunar
    if monthly:
        return [day for step in range(3 * 366) if to_lunar(day := first + step * DAY).day == number]
    year = to_lunar(first).year
    return [first, *(from_lunar(year + step, month, number) for step in range(1, _LUNAR_YEARS))]


def working_days(first: date, conventions: Conventions) -> list[date]:
    days = (first + step * DAY for step in range((date(first.year + 2, 1, 1) - first).days))
    known = takewhile(lambda day: not workday(day, conventions).guessed, days)
    return [day for day in known if workday(day, conventions).works]
