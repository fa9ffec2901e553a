"""Working days and public holidays in the user's country."""

import warnings
from collections.abc import Callable
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from assistant import environment
from assistant.dates.conventions import Conventions

if TYPE_CHECKING:
    from holidays import HolidayBase

    from assistant.text import Language


class Workday(NamedTuple):
    works: bool
    holiday: str | None = None  # its name, on a public holiday or a day off that is given for one
    makes_up: bool = False  # a day of the weekend that is worked in exchange for a day off (调休)
    guessed: bool = False  # the country is unknown, or the year's days off had not been announced


def workday(day: date, conventions: Conventions, language: "Language" = "en") -> Workday:
    if (calendar := _calendar(country(conventions), language)) is None:
        return Workday(day.weekday() < 5, guessed=True)
    with warnings.catch_warnings(action="ignore"):  # of a year for which some festivals are not known
        working = calendar.is_working_day(day)
    # China's days off are decreed year by year, and each decree moves some working days to a weekend.
    decreed = calendar.country != "CN" or any(each.year == day.year for each in calendar.weekend_workdays)
    known = decreed and calendar.start_year <= day.year <= calendar.end_year
    return Workday(working, calendar.get(day), working and day.weekday() in calendar.weekend, not known)


def works(conventions: Conventions) -> Callable[[date], bool]:
    return lambda day: workday(day, conventions).works


def public_holidays(year: int, code: str) -> dict[date, str]:
    """With their names in English."""
    if (calendar := _calendar(code, "en")) is None:
        return {}
    with warnings.catch_warnings(action="ignore"):
        calendar.get(date(year, 1, 1))  # a year is filled in when it is first asked about
    return {day: name for day, name in calendar.items() if day.year == year}


def country(conventions: Conventions) -> str:
    """An ISO 3166 code, or nothing. The time zone tells it better than the locale, which is often en_US anywhere."""
    return conventions.country or _country_of(str(environment.now().tzinfo)) or conventions.territory


@cache
def _country_of(zone: str) -> str:
    from babel.core import get_global

    territories = get_global("zone_territories")
    found: str = territories.get(zone) or territories.get(get_global("zone_aliases").get(zone, ""), "")
    return found if found.isalpha() else ""  # UTC belongs to 001, the world


@cache
def _calendar(code: str, language: "Language") -> "HolidayBase | None":
    from holidays import country_holidays

    region = "ENG" if code == "GB" else None  # the bank holidays that the four nations share are too few to go by
    try:
        return country_holidays(code, region, language="zh_CN" if language == "zh" else "en_US") if code else None
    except NotImplementedError:
        return None
