"""The day, or the run of days, that a phrase names."""

from collections.abc import Callable
from datetime import date, timedelta

from assistant.dates.clocks import DAY, Length, add_months
from assistant.dates.conventions import Conventions
from assistant.dates.festivals import Days, candidates, days_off, localised
from assistant.dates.said import FESTIVAL_KEYS, PICKS_A_DAY, RELATIVE_KEYS, Portion, Said, only, without
from assistant.dates.workdays import works

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_LEAP_GAP = 8 * 366  # the longest wait for a 29 February
_BEHIND = 3  # to a look-up, a date gone by seems this many times as far as one to come
LATELY = 45 * DAY  # how far behind a date with no year may lie
_NEAR = 92  # days within which a weekday may choose between the months, as in "Friday the 16th"


class NoSuchDay(ValueError):
    """The calendar has no day that fits all that was said."""


def days_named(said: Said, today: date, conventions: Conventions, *, past: bool = False) -> Days:
    if "unknown" in said:
        raise NoSuchDay
    said = localised(in_order(said, conventions), conventions)
    first, end = _days(said, today, conventions, past)
    if "beside" in said:
        weekday, side = said["beside"]
        first = first_day(lambda day: day.weekday() == weekday, first + side * DAY, step=side)
        end = first + DAY
    if "plus" in said and not said["plus"].seconds:
        first = said["plus"].after(end - DAY if said["plus"].roughly().days > 0 else first, works(conventions))
        end = first + DAY
    if said.get("around") == "week":
        first, end = _week(first, conventions)
    elif said.get("around") == "break":
        first, end = days_off(first, conventions)
    elif "around" in said:  # a holiday that touches the weekend lengthens it
        saturday = first_day(lambda day: day.weekday() == 5, first - 3 * DAY)
        touches = saturday - DAY <= first <= saturday + 2 * DAY
        first, end = (min(first, saturday), max(end, saturday + 2 * DAY)) if touches else (saturday, saturday + 2 * DAY)
    return first, end


def days_from(said: Said, first: date, today: date, conventions: Conventions) -> Days:
    """Said after another day, "Friday" counts from that one, and "tomorrow" from today."""
    return days_named(said, first if RELATIVE_KEYS.isdisjoint(said) else today, conventions)


def in_order(said: Said, conventions: Conventions) -> Said:
    """With figures such as 3/4 read as a month and a day."""
    if "figures" not in said:
        return said
    month, day = reversed(said["figures"]) if conventions.day_first else said["figures"]
    return {**without(said, {"figures"}), "month": month, "day": day}


def fits(said: Said, day: date) -> bool:
    if said.get("month", day.month) != day.month or said.get("weekday", day.weekday()) != day.weekday():
        return False
    if "day" in said and not is_day_of_month(said["day"], day):
        return False
    if "nth" in said and said["nth"] != (day.day + 6) // 7:
        return said["nth"] == -1 and (day + 7 * DAY).month != day.month
    if "easter" in said:
        from dateutil.easter import easter

        return day == easter(day.year) + said["easter"] * DAY
    return True


def is_day_of_month(number: int, day: date) -> bool:
    return number == day.day or (number == -1 and (day + DAY).day == 1)


def first_day(test: Callable[[date], bool], start: date, limit: int = _LEAP_GAP, step: int = 1) -> date:
    for ordinal in range(start.toordinal(), start.toordinal() + limit * step, step):
        if test(day := date.fromordinal(ordinal)):
            return day
    raise NoSuchDay


def _days(said: Said, today: date, conventions: Conventions, past: bool) -> Days:
    if "stretch" in said:
        other = said["stretch"].after(today)
        return (other, today) if other < today else (today if past else today + DAY, other + DAY)
    if not FESTIVAL_KEYS.isdisjoint(said):
        return _festival(said, today, conventions, past)
    if "week" in said:
        monday = _numbered_week(said, today, past)
        frame: Days | None = monday, monday + 7 * DAY
    else:
        frame = _frame(said, today, conventions)
    if "nth_workday" in said:
        first, end = frame or _nearest_months({"month": today.month, **said}, today, past)
        step = said["nth_workday"]
        day = Length(workdays=step).after(first - DAY if step > 0 else end, works(conventions))
        return day, day + DAY
    if frame is None and "month" in said and ("months" in said or "nth_week" in said or PICKS_A_DAY.isdisjoint(said)):
        frame = _nearest_months(said, today, past)
    if frame and "months" in said and "day" in said:
        said = without(said, {"month"})
    if not PICKS_A_DAY.isdisjoint(said):
        if frame and "nth_week" in said:
            frame = _nth_week(said["nth_week"], frame, conventions)
        day = _day_in(said, frame) if frame else _nearest_day(said, today, conventions, past)
        return day, day + DAY
    if frame is None:
        frame = _week(today, conventions) if "portion" in said else (today, today + DAY)
    if "nth_week" in said:
        return _nth_week(said["nth_week"], frame, conventions)
    return _portion(said["portion"], frame, today) if "portion" in said else frame


def _festival(said: Said, today: date, conventions: Conventions, past: bool) -> Days:
    frame = _frame(only(said, {"offset", "year"}), today, conventions)
    found = candidates(said, (frame[0] if frame else today).year, conventions)
    coming = [days for days in found if days[1] > today + (said.get("which") == "coming") * DAY]
    gone = [days for days in reversed(found) if days[1] <= today]
    if frame:
        choices = [days for days in found if frame[0] <= days[0] < frame[1]]
        if said.get("offset") == ("year", 0) and not past:  # 今年除夕, said in autumn, is in the next one
            choices = coming
    elif said.get("which") == "past":
        choices = gone
    else:
        choices = sorted(coming[:1] + gone[:past], key=lambda days: _distance(days[0], today))
    if not choices:
        raise NoSuchDay
    return _portion(said["portion"], choices[0], today) if "portion" in said else choices[0]


def _distance(day: date, today: date) -> timedelta:
    return timedelta.max if today - day > LATELY else max(day - today, _BEHIND * (today - day))


def _numbered_week(said: Said, today: date, past: bool) -> date:
    year, week, _ = today.isocalendar()
    if "year" in said or "offset" in said:
        year = said["year"] if "year" in said else today.year + said["offset"][1]
    elif said["week"] < week - 13 * past:
        year += 1
    return date.fromisocalendar(year, said["week"], 1)


def _frame(said: Said, today: date, conventions: Conventions) -> Days | None:
    """The period that is named outright, within which any other words pick."""
    if "ahead" in said:
        day = said["ahead"].after(today, works(conventions))
        return _week(day, conventions) if "weekday" in said else (day, day + DAY)
    if "offset" in said:
        unit, steps = said["offset"]
        if unit == "day":
            return today + steps * DAY, today + (steps + 1) * DAY
        if unit == "week":
            return _week(today + 7 * steps * DAY, conventions)
        months = _MONTHS_IN[unit]
        first = add_months(date(today.year, today.month - (today.month - 1) % months, 1), steps * months)
    elif "year" in said:
        first, months = date(said["year"], 1, 1), 12
    else:
        return None
    if "month" in said:
        first, months = first.replace(month=said["month"]), said.get("months", 1)
    return first, add_months(first, months)


def _week(day: date, conventions: Conventions) -> Days:
    first = day - (day.weekday() - conventions.week_start) % 7 * DAY
    return first, first + 7 * DAY


def _nth_week(nth: int, frame: Days, conventions: Conventions) -> Days:
    """A week belongs to the month that has most of its days."""
    return _week(frame[1] - 4 * DAY if nth < 0 else frame[0] + (7 * nth - 4) * DAY, conventions)


def _day_in(said: Said, frame: Days) -> date:
    first, end = frame
    if said.get("day") == -1:
        return end - DAY
    return first_day(lambda day: fits(said, day), first, (end - first).days)


def _nearest_day(said: Said, today: date, conventions: Conventions, past: bool) -> date:
    which = said.get("which")
    if said.keys().isdisjoint({"day", "nth", "easter"}):
        if which in ("next", "last"):
            return _day_in(said, _week(today + (7 if which == "next" else -7) * DAY, conventions))
        past = False
    # A weekday said with a date first checks it, lest a slip land months away.
    dated = without(said, {"weekday"}) if "day" in said else said

    def scan(step: int, skip: int) -> date:
        return first_day(lambda day: fits(dated, day), today + skip * DAY, step=step)

    if which in ("past", "coming"):
        choices = [scan(-1, -1) if which == "past" else scan(1, 1)]
    elif past or dated is not said:
        choices = sorted([scan(1, 0), scan(-1, 0)], key=lambda day: _distance(day, today) if past else DAY)
    else:
        choices = [scan(1, 0)]
    for day in choices:
        if fits(said, day) and (past or which or (today - day).days < _NEAR):
            return day
    is_slip = any(fits(only(said, {"weekday"}), choices[0] + step * DAY) for step in (-1, 1))
    return first_day(lambda day: fits(said, day), today, 0 if is_slip else _NEAR)


def _nearest_months(said: Said, today: date, past: bool) -> Days:
    length = said.get("months", 1)
    months = (said["month"] + length - 1 - today.month) % 12  # until the last of them
    if said.get("which") == "coming":
        months = months or 12
    elif said.get("which") == "past" or (said.get("which") == "latest" and months) or (past and months == 11):
        months -= 12
    end = add_months(today.replace(day=1), months + 1)
    return add_months(end, -length), end


def _portion(portion: Portion, frame: Days, today: date) -> Days:
    first, end = frame
    length = (end - first).days
    if portion == "rest":
        return (today if first <= today < end else first), end
    if portion == "weekend":
        saturday = first_day(lambda day: day.weekday() == 5, first)
        if saturday - 6 * DAY == today == first:  # a Sunday that starts the week still ends the weekend
            saturday -= 7 * DAY
        return saturday, saturday + 2 * DAY
    if portion in ("former", "latter"):
        half = first + min(15, (length + 1) // 2) * DAY if length <= 31 else add_months(first, round(length / 61))
        return (first, half) if portion == "former" else (half, end)
    if length == 7:  # the parts of a week are those of its working days
        first = first_day(lambda day: day.weekday() == 0, first)
        bounds = {"start": (0, 1), "middle": (2, 3), "end": (4, 5), "early": (0, 3), "mid": (1, 4), "late": (3, 7)}
    else:
        third, middle = (10, 14) if length <= 31 else (length // 3, length // 2)
        bounds = {"start": (0, 1), "middle": (middle, middle + 1), "end": (length - 1, length)}
        bounds |= {"early": (0, third), "mid": (third, 2 * third), "late": (2 * third, length)}
    start, stop = bounds.get(portion, (0, 5))
    if portion == "end" and first + start * DAY < today < end:
        return today, today + DAY
    return first + start * DAY, first + stop * DAY
