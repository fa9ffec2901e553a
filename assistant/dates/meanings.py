"""What the rules of both languages mean. Each function returns None for what cannot be a date."""

from collections.abc import Callable
from datetime import datetime, timedelta

from assistant.dates.clocks import DAY, HALF_DAY, HOUR, Clock, Length, Part, since_midnight
from assistant.dates.said import (
    DAY_KEYS,
    HOUR_KEYS,
    RELATIVE_KEYS,
    Said,
    Unit,
    is_one_day,
    join,
    names_day,
    offset_unit,
    only,
    settled_clock,
    sure,
    without,
)

GUESS = 20  # the cost of a rule whose reading any other should beat

SECOND, MINUTE, QUARTER_HOUR, ONE_HOUR = (Length(seconds=count) for count in (1, 60, 900, 3600))
ONE_DAY, WEEK, FORTNIGHT, WORKDAY = Length(days=1), Length(days=7), Length(days=14), Length(workdays=1)
MONTH, QUARTER, YEAR = Length(months=1), Length(months=3), Length(months=12)
LONGEST_LENGTH = 36525 * DAY  # a century

TODAY: Said = {"offset": ("day", 0)}
NOW: Said = {"offset": ("day", 0), "this_time": True}
DOUBTFUL: Said = {"doubtful": True}
UNKNOWN: Said = {"unknown": True}
HALF_A_DAY: Said = {"duration": ONE_HOUR.times(4)}  # of work
ONWARD: Said = {"onward": True}
NO_HOLIDAYS: Said = {"skips": ({"workdays": True},)}
END_OF_WORK: Said = {"clock": Clock(17 * HOUR, True)}
WORKDAYS, WEEKEND = frozenset(range(5)), frozenset({5, 6})
EVERY_WORKDAY: Said = {"every": WEEK, "weekdays": WORKDAYS, "workdays": True}
MOMENT_KEYS = DAY_KEYS | HOUR_KEYS | {"zone", "doubtful", "unknown"}


def offset(unit: Unit, steps: int) -> Said:
    return {"offset": (unit, steps)}


def in_part(part: Part, days: int | None = None) -> Said:
    return {"part": part} if days is None else {"part": part, "offset": ("day", days)}


def year(number: int) -> Said | None:
    return {"year": number} if 1900 <= number < 2200 else None


def short_year(digits: str) -> Said | None:
    return year(int(digits) + (1900 if int(digits) >= 70 else 2000)) if len(digits) == 2 else year(int(digits))


def month(number: int) -> Said | None:
    return {"month": number} if 1 <= number <= 12 else None


def day(number: int) -> Said | None:
    return {"day": number} if 1 <= number <= 31 else None


def yearly(month_number: int, day_number: int) -> Said:
    return {"month": month_number, "day": day_number}


def nth_weekday(month_number: int, nth: int, weekday: int) -> Said:
    return {"month": month_number, "nth": nth, "weekday": weekday}


def is_month(said: Said) -> bool:
    named = said.keys() - {"doubtful", "year", "which"}
    return named in ({"month"}, {"month", "offset"}) or (named == {"offset"} and offset_unit(said) == "month")


def day_of_month(period: Said, number: int) -> Said | None:
    return join(without(period, {"doubtful"}), day(number)) if is_month(period) else None


def quarter(number: int) -> Said | None:
    return {"month": 3 * number - 2, "months": 3} if 1 <= number <= 4 else None


def same_day_of(period: Said) -> Said | None:
    """As in "this day next month"."""
    span = {"week": WEEK, "month": MONTH, "year": YEAR}.get(offset_unit(period) or "")
    return {"ahead": span.times(period["offset"][1])} if span and len(period) == 1 else None


def figures(*digits: str) -> Said | None:
    """A date in figures. A leading year fixes the order; otherwise the user's order does, where both are possible."""
    first, second, *rest = map(int, digits)
    if len(digits[0]) > 2:
        return join(year(first), month(second), *map(day, rest))
    if len(digits[1]) > 2:
        return join(month(first), year(second))
    either = min(first, second) > 0 and max(first, second) <= 12
    named: Said | None = {"figures": (first, second)}
    if not either:
        named = join(month(min(first, second)), day(max(first, second)))
    return join(named, *map(short_year, digits[2:]))


def stamp(text: str) -> Said | None:
    try:
        moment = datetime.fromisoformat(text.upper().rstrip(".:"))
    except ValueError:
        return None
    hour: Said = {"clock": Clock(since_midnight(moment), True)}
    zone: Said = {"zone": moment.tzinfo} if moment.tzinfo else {}
    return join(year(moment.year), yearly(moment.month, moment.day), hour, zone)


def clock(hour: int, minute: int = 0, second: int = 0, *, certain: bool = False) -> Said | None:
    elapsed = timedelta(hours=hour, minutes=minute, seconds=second)
    valid = minute < 60 and second < 60 and elapsed <= DAY
    return {"clock": Clock(elapsed, certain or not 1 <= hour <= 12)} if valid else None


def written_clock(*digits: str) -> Said | None:
    """A leading zero shows the 24-hour clock."""
    return clock(*map(int, digits), certain=digits[0].startswith("0"))


def in_half(said: Said, afternoon: bool) -> Said | None:
    elapsed = said["clock"].elapsed
    if elapsed >= (DAY if afternoon else 13 * HOUR):
        return None
    return {"clock": Clock(elapsed % HALF_DAY + afternoon * HALF_DAY, True)}


def minutes_from(minutes: int, said: Said) -> Said | None:
    """As in "ten past six", or "ten to six" when negative."""
    elapsed, certain = said["clock"]
    if elapsed % HOUR or not 0 < abs(minutes) < 60:
        return None
    elapsed += timedelta(minutes=minutes)
    return {"clock": Clock(elapsed % DAY if elapsed < timedelta() else elapsed, certain)}


def length(amount: float, unit: Length) -> Length | None:
    if amount <= 0 or amount > LONGEST_LENGTH / unit.roughly() or (unit.workdays and amount > 1000):
        return None
    months, part_month = divmod(amount * unit.months, 1)
    days = amount * unit.days + round(part_month * 30)
    if days % 1 and not months:
        return Length(seconds=round(days * 86400)) if unit == ONE_DAY else Length(days=int(days))
    found = Length(int(months), int(days), round(amount * unit.seconds), round(amount * unit.workdays))
    return found if any(found) else None


def longer(large: Length, small: Length) -> Length | None:
    """As in "an hour and ten minutes"."""
    if small.roughly() >= large.roughly() or (large.seconds and small.seconds >= 3600):
        return None
    return Length(*(a + b for a, b in zip(large, small, strict=True)))


def ahead(sign: int) -> Callable[[Length], Said]:
    return lambda span: {"ahead": span.times(sign)}


def stretch(sign: int) -> Callable[[Length], Said]:
    return lambda span: {"stretch": span.times(sign)}


def shift(sign: int) -> Callable[[Length], Said]:
    """A shift has no start to count working days from."""
    return lambda span: UNKNOWN if span.workdays else {"shift": span.times(sign)}


def counted_from(span: Length, said: Said) -> Said | None:
    """As in "a week from Friday" and "ten minutes before noon"."""
    if said == NOW:
        return {"ahead": span}
    if "plus" in said or not (("clock" in said) if span.seconds else names_day(said)):
        return None
    return join(without(said, {"doubtful"}), {"plus": span})


def beside(weekday: int, side: int, said: Said) -> Said | None:
    """As in "the Friday before Christmas"."""
    plain = (is_one_day(said) or "unknown" in said) and said.keys().isdisjoint({"plus", "beside", "doubtful"})
    return join(said, {"beside": (weekday, side)}) if plain else None


def shift_or(span: Length, period: Said) -> Said:
    """As in "the following week", which counts from an item in a move, and is a period to a look-up."""
    return {"shift": span, "looked_up": period}


def weekday_beside(weekday: int, side: int) -> Said:
    """As in "the Friday before", of an item that other words name."""
    return {"shift": ONE_DAY.times(side), "shifted_weekday": weekday}


def shifted_to(said: Said, hour: Said) -> Said | None:
    """As in "the day before at seven"."""
    if "shift" not in said or said["shift"].seconds or not hour.keys() <= {"clock", "part"}:
        return None
    shifted = join(said.get("shifted", {}), hour)
    return {**said, "shifted": shifted} if shifted else None


def unless_hour(said: Said) -> Said | None:
    """For the prepositions of days: "on 21" and "in 1:30" name no hour."""
    is_hour = said.keys() - {"doubtful"} == {"clock"} and ("doubtful" in said or not said["clock"].certain)
    return None if is_hour else sure(said)


def starting(said: Said) -> Said | None:
    days = only(said, DAY_KEYS)
    rest = without(said, DAY_KEYS | {"doubtful"})
    if not said.keys().isdisjoint({"this_time", "stretch", "more_days"}) or said.get("ahead", Length()).seconds:
        return join(days, rest)
    return join({"since": days}, rest) if days else rest


def onward(said: Said) -> Said | None:
    """As in "from May on"."""
    if said == NOW:
        return ONWARD
    return join(starting(said), ONWARD if names_day(said) else {"side": "after"})


def since(said: Said) -> Said | None:
    """From a day gone by, up to today."""
    gone = join(said, {"which": "past" if is_one_day(said) else "latest"}) if RELATIVE_KEYS.isdisjoint(said) else said
    return between(gone, TODAY) if gone and names_day(said) else starting(said)


def skipping(said: Said) -> Said | None:
    """As in "but not the 30th"."""
    named = without(said, {"doubtful"})
    return (
        {"skips": (named,)} if names_day(said) and named.keys() <= DAY_KEYS | {"last", "daily", "more_days"} else None
    )


def skipping_weekdays(weekdays: frozenset[int]) -> Said:
    return {"skips": ({"weekdays": weekdays},)}


def lasting(span: Length) -> Said:
    return {"duration": span}


def so_often(count: int, span: Length) -> Said | None:
    """As in "twice a day"."""
    return join(every(span), {"often": count} if count > 1 else {})


def run_of(count: int, weekday: int) -> Said | None:
    """As in "the next three Fridays"."""
    return {"weekday": weekday, "run": count} if count == int(count) and 1 < count <= 26 else None


def week_number(number: int) -> Said | None:
    return {"week": number} if 1 <= number <= 53 else None


def lunar(month_number: int, day_number: int) -> Said:
    return {"month": month_number, "day": day_number, "lunar": True}


def until(said: Said) -> Said | None:
    if not said.keys() <= MOMENT_KEYS | {"side"}:
        return None
    if "unknown" in said:
        return {"last": UNKNOWN}
    end = only(said, {"zone"})
    if days := only(said, DAY_KEYS | {"this_time"}):
        end["last"] = days
    if hour := settled_clock(said):
        end["end_clock"] = hour
    elif "part" in said:
        end["end_clock"] = Clock(said["part"].last * HOUR, True)
    return end


def between(start: Said, end: Said) -> Said | None:
    """A range whose end may leave out what its start has said."""
    if not start.keys() <= MOMENT_KEYS:
        return None
    if "clock" in end and not start.keys() & HOUR_KEYS and not (names_day(end) and start == TODAY):
        return None  # "Friday to 5" and "Monday to Friday at 5" are moves, and no ranges
    if end == NOW and start.keys() & HOUR_KEYS:
        return None
    if start.keys() == {"clock", "doubtful"} and not end.keys() & HOUR_KEYS:
        return None  # in "4 to June", 4 is no hour
    if start == NOW and not end.keys() & HOUR_KEYS:
        start = TODAY
    extra: Said = {"doubtful": True} if "doubtful" in start and "doubtful" in end else {}
    if HOUR_KEYS.isdisjoint(start) and HOUR_KEYS.isdisjoint(end):
        extra["daily"] = True
    if "zone" in start and "zone" in end:
        extra["end_zone"], end = end["zone"], without(end, {"zone"})
    return join(without(start, {"doubtful"}), until(end), extra)


def between_sharing(start: Said, end: Said) -> Said | None:
    """A range whose start may also leave out what its end says: "2 to 4 tomorrow", "4th to 8th May"."""
    if not names_day(start) and end.keys() & HOUR_KEYS and "this_time" not in end:
        hours = between(start, without(end, DAY_KEYS))
        return sure(hours, only(end, DAY_KEYS)) if names_day(end) else hours
    shared: Said = {}
    if "offset" not in start and "year" not in start:
        named = only(start, DAY_KEYS).keys()
        if named == {"day"} and start["day"] <= end.get("day", 0):
            shared = only(end, {"month", "year", "offset"})
        elif named == {"weekday"} and start["weekday"] < end.get("weekday", 0):
            shared = only(end, {"offset"})
        elif "month" in start and "year" in end:
            shared = {"year": end["year"] - (start["month"] > end.get("month", 12))}
        elif "figures" in start or "month" in start:
            shared = only(end, {"year", "offset"} if "month" in end else {"year"})
    first = join(start, shared)
    return between(first, end) if first else None


def to_day_number(start: Said, number: int) -> Said | None:
    """As in "May 4 to 8"."""
    end = join(day(number), only(start, {"lunar"}))
    return between(start, end) if end and "day" in start and not start.keys() & HOUR_KEYS else None


def from_day_number(number: int, end: Said) -> Said | None:
    """As in "4 to 8 May"."""
    start = day(number)
    if start is None or "day" not in end or end.keys() & HOUR_KEYS or ("year" in end and number > end["day"]):
        return None
    return between_sharing(start, end)


def days_of(period: Said, first: int, last: int) -> Said | None:
    """As in "4 to 8 next month"."""
    start = day_of_month(period, first) if first < last else None
    return to_day_number(start, last) if start else None


def weekday_run(first: int, last: int) -> frozenset[int]:
    return frozenset((first + step) % 7 for step in range((last - first) % 7 + 1))


def more_days(some: frozenset[int], others: frozenset[int]) -> frozenset[int] | None:
    return some | others if some.isdisjoint(others) else None


def weekly(weekdays: frozenset[int], weeks: int = 1) -> Said | None:
    return {"every": WEEK.times(weeks), "weekdays": weekdays} if 0 < weeks < 100 else None


def working_week(ends: tuple[int, int], hour: Said) -> Said | None:
    """As in "Monday to Friday at 7", which repeats."""
    first, last = ends
    is_hour = bool(hour.keys() & HOUR_KEYS) and hour.keys() <= {"clock", "part", "end_clock", "doubtful"}
    return sure(weekly(weekday_run(first, last)), hour) if is_hour and first == 0 and last >= 4 else None


def every(span: Length) -> Said | None:
    """A repeat has one unit, and is no quicker than a minute."""
    if span == WORKDAY:
        return EVERY_WORKDAY
    simple = sum(map(bool, span)) == 1 and not span.workdays and not span.seconds % 60
    return {"every": span} if simple else None


def monthly(*days: Said) -> Said:
    return {"every": MONTH, "monthdays": frozenset(said["day"] for said in days)}


def times(count: int) -> Said | None:
    return {"count": count} if 0 < count <= 1000 else None
