"""The Chinese calendar: lunar dates, solar terms and festivals."""

from datetime import date
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from assistant.text import Language

SOLAR_TERMS = (
    "小寒", "大寒", "立春", "雨水", "惊蛰", "春分", "清明", "谷雨", "立夏", "小满", "芒种", "夏至",
    "小暑", "大暑", "立秋", "处暑", "白露", "秋分", "寒露", "霜降", "立冬", "小雪", "大雪", "冬至",
)  # fmt: skip

_FESTIVALS = {
    (1, 1): ("Chinese New Year", "春节"),
    (1, 15): ("Lantern Festival", "元宵节"),
    (5, 5): ("Dragon Boat Festival", "端午节"),
    (7, 7): ("Qixi Festival", "七夕"),
    (7, 15): ("Ghost Festival", "中元节"),
    (8, 15): ("Mid-Autumn Festival", "中秋节"),
    (9, 9): ("Double Ninth Festival", "重阳节"),
    (12, 8): ("Laba Festival", "腊八节"),
    (12, 23): ("Little New Year", "小年"),
    (12, 30): ("Chinese New Year's Eve", "除夕"),
}
_TERM_FESTIVALS = {"清明": ("Qingming Festival", "清明节"), "冬至": ("Winter Solstice", "冬至")}
_DIGITS = "一二三四五六七八九十"
_MONTHS = ("正", *_DIGITS[1:], "冬", "腊")
_JULIAN_EPOCH = 1721425  # a Julian day number, less the day's ordinal


class LunarDate(NamedTuple):
    year: int
    month: int
    day: int
    leap: bool = False  # in the month that is inserted after the one of the same number


def to_lunar(day: date) -> LunarDate:
    ordinal = day.toordinal()
    return next(
        LunarDate(year, abs(month), ordinal - first + 1, month < 0)
        for year in (day.year, day.year - 1)
        for month, (first, length) in _months(year).items()
        if first <= ordinal < first + length
    )


def from_lunar(year: int, month: int, day: int, leap: bool = False) -> date:
    """The 30th of a short month is its last day, as for birthdays. A leap month that the year lacks is an error."""
    if (found := _months(year).get(-month if leap else month)) is None or not 1 <= day <= 30:
        raise ValueError("no such lunar date")
    first, length = found
    return date.fromordinal(first + min(day, length) - 1)


def solar_term(year: int, name: str) -> date:
    from lunar_python import LunarYear

    moment = LunarYear.fromYear(year).getJieQiJulianDays()[SOLAR_TERMS.index(name) + 2]  # two are last December's
    return date.fromordinal(int(moment + 0.5) - _JULIAN_EPOCH)


def festival(day: date, language: "Language") -> str | None:
    """The traditional festival that falls on this day."""
    year = to_lunar(day).year
    found = [names for lunar, names in _FESTIVALS.items() if from_lunar(year, *lunar) == day]
    found += [names for term, names in _TERM_FESTIVALS.items() if solar_term(day.year, term) == day]
    return found[0][language == "zh"] if found else None


def describe_lunar(day: date, language: "Language") -> str:
    """As in 农历八月十五."""
    _, month, number, leap = to_lunar(day)
    if language != "zh":
        return f"day {number} of {'leap ' if leap else ''}lunar month {month}"
    tens, ones = divmod(number - 1, 10)
    name = {20: "二十", 30: "三十"}.get(number, "初十廿"[tens] + _DIGITS[ones])
    return f"农历{'闰' if leap else ''}{_MONTHS[month - 1]}月{name}"


@cache
def _months(year: int) -> dict[int, tuple[int, int]]:
    """The ordinal of each month's first day, and its length. A leap month is negative."""
    from lunar_python import LunarYear

    return {
        month.getMonth(): (month.getFirstJulianDay() - _JULIAN_EPOCH, month.getDayCount())
        for month in LunarYear.fromYear(year).getMonths()
        if month.getYear() == year
    }
