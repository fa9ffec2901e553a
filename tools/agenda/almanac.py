"""Dates, clocks, the lunar calendar and working days."""

from datetime import date, datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from assistant.plugin import Context, Item, NotFound, Period, Result, Texts, When, dates, tool

from .entries import EVENT
from .store import Store
from .words import Words

say = Texts(__file__, "almanac.toml")

Ask = Literal["date", "time", "lunar", "until", "workday"]

NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
MAKE_UP_REACH = 12 * dates.DAY  # from a holiday within which a weekend day may be worked for it
YEAR = 366 * dates.DAY


@tool(risk="read")
def tell_date(ctx: Context, date: Period | None = None, city: str = "", ask: Ask | None = None) -> Result:
    """Tell a day's date or lunar date, the time, the days until a date, or whether it is a working day.

    Args:
        date: the day or holiday
        city: where, if not here
        ask: what is asked
    """
    words = Words(ctx, say)
    if date and date.start is None:
        raise NotFound(words("which_day"))
    moment = date.window(ctx.now)[0] if date and not _is_day(date) else None
    if ask == "until" and not moment:
        return describe_day(ctx, date, ask) if date else _until_unsaid(words, city.strip())
    if city.strip():
        there = _in_city(words, city, moment)
        if ask in {None, "date", "time"} and (date is None or moment):
            return Result(there)
        return Result(words.join(describe_day(ctx, date or When(ctx.now.date()), ask).reply, there))
    if date and date.zone and moment:
        there = _clock(words, moment.astimezone(ZoneInfo(date.zone)))
        return Result(words("from_zone", there=there, zone=date.zone, here=_clock(words, moment)))
    if ask == "time" and (moment or date is None or date.start == ctx.now.date()):
        return Result(words("time_then" if moment else "time", time=_clock(words, moment or ctx.now)))
    result = describe_day(ctx, date or When(ctx.now.date()), ask)
    if date is None and ask in {None, "workday"}:
        return Result(
            words.join(result.reply, _next_holiday(words) if ask else words("clock", time=words.hours(ctx.now)))
        )
    return result


def describe_day(ctx: Context, period: When, ask: str | None) -> Result:
    """The day becomes the subject, so that "that day" can follow."""
    words, today = Words(ctx, say), ctx.now.date()
    start, end = period.window(ctx.now)
    day, last = start.date(), (end - timedelta.resolution).date()
    if ask == "until":
        reply = _until(words, end if start <= ctx.now < end and period.end else start, period)
    elif ask == "workday":
        reply = _workdays(words, day, last) if last > day else _workday(words, day)
    elif last > day:
        week = words("week_number", number=(day + 3 * dates.DAY).isocalendar().week) if period.period == "week" else ""
        reply = words.join(words("range", first=_in_full(words, day), last=_in_full(words, last)), week)
    else:
        lunar = ask == "lunar" or period.lunar or ctx.language == "zh"
        named = [dates.describe_lunar(day, ctx.language), dates.festival(day, ctx.language)] if lunar else []
        facts = words("comma").join(filter(None, [_in_full(words, day), *named]))
        days = (day - today).days
        key = NEAR_DAYS.get(days, "day_ahead" if days > 0 else "day_ago")
        reply = words(key, day=facts, days=abs(days))
    subject = Item("slot", day.isoformat(), words.span(day), day.isoformat(), end=(last + dates.DAY).isoformat())
    return Result(reply, subject=subject)


def _until_unsaid(words: Words, city: str) -> Result:
    """With no day to count to, a city stands for the event that goes there."""
    from . import lookup

    if not city:
        return Result(words.join(words("which_day"), _next_holiday(words)))
    if found := lookup.answer(Store(words.ctx), EVENT, city, None, "until"):
        return found
    raise NotFound(words("no_trip", city=city))


def _is_day(period: When) -> bool:
    return period.start is not None and not isinstance(period.start, datetime)


def _in_full(words: Words, day: date) -> str:
    weekday, month = words("weekdays").split()[day.weekday()], words("months").split()[day.month - 1]
    return words("full_date", weekday=weekday, day=day.day, month=month, year=day.year)


def _clock(words: Words, moment: datetime) -> str:
    """By its own zone's clock."""
    return words("time_on", time=words.hours(moment), day=words.span(moment.date()))


def _until(words: Words, moment: datetime, period: When) -> str:
    """`moment` is the period's start or, once that has passed, its end."""
    now = words.ctx.now
    if not _is_day(period) and abs(moment - now) < dates.DAY:
        amount = dates.describe_duration(
            timedelta(minutes=(moment.timestamp() - now.timestamp()) // 60), words.ctx.language
        )
        return words("time_since" if moment < now else "time_until", amount=amount, time=_clock(words, moment))
    is_end = moment > period.window(now)[0]
    day = (moment - timedelta.resolution if is_end else moment).date()
    days = (day - now.date()).days
    weeks, rest = divmod(days, 7)
    key = NEAR_DAYS.get(days) if days < 1 else "one_day_until" if days == 1 else "days_until"
    reply = words(key or "day_ago", day=_in_full(words, day), days=abs(days))
    if days < 0:  # a look-up reads a holiday as its nearest time, which may be the last
        again = (
            dates.from_lunar(dates.to_lunar(day).year + 1, *period.lunar) if period.lunar else dates.add_months(day, 12)
        )
        ahead = (again - now.date()).days
        return words.join(reply, words("comes_again", day=words.span(again), days=ahead) if ahead > 0 else "")
    odd_days = dates.describe_duration(rest * dates.DAY, words.ctx.language)
    in_weeks = words("in_weeks" if rest else "in_whole_weeks", weeks=weeks, days=odd_days)
    return words.join(reply, in_weeks if weeks > 1 else "")


def _in_city(words: Words, city: str, moment: datetime | None) -> str:
    from ..weather import cities

    ctx = words.ctx
    spoken = dates.read(f"12:00 {city} time", ctx.now) or dates.read(f"{city}时间12:00", ctx.now)
    if spoken and spoken.zone:  # the grammar knows regions and abbreviations too
        name, zone = city, spoken.zone
    elif (place := cities.find(city, ctx.language, ctx.conventions.territory)) and place.zone:
        name, zone = place.name, place.zone
    else:
        raise NotFound(words("unknown_city", city=city))
    here = moment or ctx.now
    there = here.astimezone(ZoneInfo(zone))
    ahead = (there.utcoffset() or timedelta()) - (here.utcoffset() or timedelta())
    key = "same_time" if not ahead else "hours_ahead" if ahead > timedelta() else "hours_behind"
    return words.join(
        words(
            "then_in_city" if moment else "now_in_city", city=name, there=_clock(words, there), here=words.hours(here)
        ),
        words(key, amount=dates.describe_duration(ahead, ctx.language)),
    )


def _status(words: Words, day: date) -> dates.Workday:
    return dates.workday(day, words.ctx.conventions, words.ctx.language)


def _days(first: date, end: date) -> list[date]:
    return [first + number * dates.DAY for number in range((end - first).days)]


def _workday(words: Words, day: date) -> str:
    status = _status(words, day)
    key = ("makes_up" if status.makes_up else "works") if status.works else "holiday" if status.holiday else "day_off"
    reply = words(key, day=_in_full(words, day), name=status.holiday)
    return words.join(reply, _break(words, day) if not status.works else "", words("guessed") if status.guessed else "")


def _break(words: Words, day: date) -> str:
    """The run of days off around a day, if a holiday is among them, and the days that are worked in exchange."""
    first, end = dates.days_off(day, words.ctx.conventions)
    days = _days(first, end)
    if not (days[1:] and any(_status(words, each).holiday for each in days)):
        return ""
    run = words("break", days=len(days), when=words.span(first, end))
    return words.join(run, _worked_in_exchange(words, _days(first - MAKE_UP_REACH, end + MAKE_UP_REACH)))


def _worked_in_exchange(words: Words, days: list[date]) -> str:
    worked = [words.span(day) for day in days if _status(words, day).makes_up]
    return words("made_up_on", days=words("comma").join(worked)) if worked else ""


def _workdays(words: Words, first: date, last: date) -> str:
    days = {day: _status(words, day) for day in _days(first, last + dates.DAY)}
    working = [day for day, status in days.items() if status.works]
    left = sum(day >= words.ctx.now.date() for day in working)
    holidays = [f"{words.span(day)} {status.holiday}" for day, status in days.items() if status.holiday]
    return words.join(
        words("workdays", when=words.span(first, last + dates.DAY), working=len(working), off=len(days) - len(working)),
        words("workdays_left", count=left) if 0 < left < len(working) else "",
        words("holidays", names=words("comma").join(holidays)) if holidays else "",
        _worked_in_exchange(words, working),
        words("guessed") if any(status.guessed for status in days.values()) else "",
    )


def _next_holiday(words: Words) -> str:
    today = words.ctx.now.date()
    for day in _days(today + dates.DAY, today + YEAR):
        if (status := _status(words, day)).holiday and not status.works:
            return words("next_holiday", name=status.holiday, day=words.span(day), days=(day - today).days)
    return ""
