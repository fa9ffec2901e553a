"""Days that no month and number of our calendar fix: lunar dates, solar terms, and holidays that go by the country."""

import re
from contextlib import suppress
from datetime import date

from assistant.dates.clocks import DAY
from assistant.dates.conventions import Conventions
from assistant.dates.lunar import from_lunar, solar_term
from assistant.dates.said import CALENDAR_KEYS, Said, without
from assistant.dates.workdays import country, public_holidays, workday

Days = tuple[date, date]  # the end is exclusive

# Where a day is not kept on the date of the United States, which the grammar gives.
_ELSEWHERE: dict[tuple[str, str], Said] = {
    ("thanksgiving", "CA"): {"month": 10, "nth": 2, "weekday": 0},
    ("mother", "GB"): {"easter": -21},
    ("mother", "IE"): {"easter": -21},
    ("father", "AU"): {"month": 9, "nth": 1, "weekday": 6},
    ("father", "NZ"): {"month": 9, "nth": 1, "weekday": 6},
}


def localised(said: Said, conventions: Conventions) -> Said:
    """With a day such as Mother's Day on its date in the user's country."""
    if "custom" not in said:
        return said
    own = _ELSEWHERE.get((said["custom"], country(conventions)))
    return {**without(said, CALENDAR_KEYS - {"year"} | {"custom", "weekday"}), **own} if own else said


def candidates(said: Said, year: int, conventions: Conventions) -> list[Days]:
    """Each day or lunar month that fits, in order, from two years before this one to the next."""
    years = range(year - 2, year + 2)
    if "term" in said:
        days = [solar_term(each, said["term"]) for each in years]
    elif "holiday" in said:
        days = _holidays(*said["holiday"], years, conventions)
    elif "day" in said:
        days = _lunar_days(said, said["day"] if said["day"] > 0 else 30, years)
    else:
        return [(a, b + DAY) for a, b in zip(_lunar_days(said, 1, years), _lunar_days(said, 30, years), strict=True)]
    return [(day, day + DAY) for day in days]


def days_off(day: date, conventions: Conventions) -> Days:
    """The break that a holiday is part of."""
    first, end = day, day + DAY
    while not workday(first - DAY, conventions).works:
        first -= DAY
    while not workday(end, conventions).works:
        end += DAY
    return first, end


def _lunar_days(said: Said, number: int, years: range) -> list[date]:
    days = []
    for year in years:
        for month in [said["month"]] if "month" in said else range(1, 13):
            for leap in ["leap" in said] if "month" in said else [False, True]:
                with suppress(ValueError):
                    days.append(from_lunar(year, month, number, leap))
    return days


def _holidays(name: str, home: str, years: range, conventions: Conventions) -> list[date]:
    """By the calendar of the user's country, or else by that of the holiday's home."""
    for code in (country(conventions), home):
        named = {day: text.lower() for year in years for day, text in public_holidays(year, code).items()}
        days = {day for day, text in named.items() if re.search(name, text) and not (name and "observed" in text)}
        if days:
            return sorted(day for day in days if day - DAY not in days)
    return []
