"""Repeat rules: the limits on them, their times, and how one changes when its series is moved."""

import calendar
from collections.abc import Callable, Iterable
from datetime import MAXYEAR, UTC, date, datetime, time, timedelta, tzinfo
from math import prod

from dateutil.relativedelta import relativedelta, weekday
from dateutil.rrule import rrule, rrulestr
from icalendar import Component, vRecur

from assistant.plugin import dates

from .entries import DAY, WEEKDAYS, aware
from .ics import values

MOST_REPEATS = 100_000  # from a series' start to the last day looked at: daily for 270 years, hourly for 11
_PERIODS = {"SECONDLY": 1, "MINUTELY": 60, "HOURLY": 3600, "DAILY": DAY, "WEEKLY": 7 * DAY}
_PERIODS |= {"MONTHLY": 28 * DAY, "YEARLY": 365 * DAY}
_CLOCK_PARTS = {"BYHOUR": 3600, "BYMINUTE": 60, "BYSECOND": 1}
_DAY_PARTS = {"BYDAY", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO"}


def rules_of(component: Component) -> list[vRecur]:
    rules = values(component, "RRULE")
    if not all(isinstance(rule, vRecur) for rule in rules):
        raise ValueError("its repeat rule is malformed")
    return [rule for rule in rules if rule]


def rule_text(component: Component) -> str | None:
    rules = rules_of(component)
    return rules[0].to_ical().decode() if rules else "" if "RDATE" in component else None


def check(rule: vRecur, start: datetime, until: int) -> None:
    """Raise ValueError for a rule that would take long to follow up to a Unix time, without following it."""
    period, interval = _PERIODS[rule["FREQ"][0]], rule.get("INTERVAL", [1])[0]
    if interval < 1 or (period < DAY and "BYSETPOS" in rule):
        raise ValueError("its repeat rule is malformed")
    if "UNTIL" in rule:
        until = min(until, int(_until(rule, start.tzinfo).timestamp()))
    step = min(period * interval, DAY) if period >= DAY and _DAY_PARTS & set(rule) else period * interval
    each_step = prod(len(rule.get(part, [0])) for part, unit in _CLOCK_PARTS.items() if unit < period)
    repeats = (until - start.timestamp()) / step * each_step
    if rule.get("COUNT", [0])[0] > 0:
        repeats = min(repeats, rule["COUNT"][0])
    if repeats > MOST_REPEATS:
        raise ValueError(f"it repeats more than {MOST_REPEATS:,} times")
    if any(part.startswith("BY") for part in rule):
        _check_that_it_occurs(rule, start, period)


def _check_that_it_occurs(rule: vRecur, start: datetime, period: int) -> None:
    """dateutil would look for 30 February until the year 9999, so the rule is tried on a like year just before."""
    shape = calendar.isleap(start.year), calendar.weekday(start.year, 1, 1)
    years = range(MAXYEAR - 30, 0, -1)
    year = next(year for year in years if (calendar.isleap(year), calendar.weekday(year, 1, 1)) == shape)
    trial = _without(rule, "COUNT", "UNTIL")
    if period < DAY:
        trial = vRecur({**trial, "FREQ": ["DAILY"], "INTERVAL": [1]})
    if next(iter(times(trial, start.replace(year=year, tzinfo=None))), None) is None:
        raise ValueError("its repeat rule never occurs")


def times(rule: vRecur, start: datetime) -> rrule:
    """The rule's times by the wall clock of the start's zone."""
    parsed = rrulestr(_without(rule, "UNTIL").to_ical().decode(), dtstart=start)
    assert isinstance(parsed, rrule)
    if "UNTIL" in rule and "COUNT" not in rule:
        parsed = parsed.replace(until=_until(rule, start.tzinfo))
    return parsed


def with_until(rule: vRecur, start: date, zone: tzinfo | None) -> vRecur:
    """The same rule with its COUNT as an end, which stays true when the start is moved on."""
    if "COUNT" not in rule:
        return rule
    last = times(rule, aware(start, zone))[min(rule["COUNT"][0], MOST_REPEATS) - 1]
    until = last.astimezone(UTC) if isinstance(start, datetime) else last.date()
    return vRecur({**_without(rule, "COUNT"), "UNTIL": [until]})


def ending_before(rule: vRecur, cut: date) -> vRecur:
    """`cut` is written in the same way as the series' start."""
    last = cut - (timedelta(seconds=1) if isinstance(cut, datetime) else timedelta(days=1))
    until = last.astimezone(UTC) if isinstance(last, datetime) and last.tzinfo else last
    return vRecur({**_without(rule, "COUNT"), "UNTIL": [until]})


def weekdays_of(rule: vRecur) -> frozenset[int]:
    """The days of the week on which it falls, if that is all that it says of days."""
    if not {part for part in rule if part.startswith("BY")} <= {"BYDAY", *_CLOCK_PARTS}:
        return frozenset()
    daily = rule["FREQ"] == ["DAILY"] and rule.get("INTERVAL", [1]) == [1]
    days = rule.get("BYDAY", WEEKDAYS if daily else []) if daily or rule["FREQ"] == ["WEEKLY"] else []
    return frozenset(WEEKDAYS.index(day) for day in days)


def on_weekdays(rule: vRecur, days: Iterable[int]) -> vRecur:
    return vRecur({**rule, "FREQ": ["WEEKLY"], "BYDAY": [WEEKDAYS[day] for day in sorted(days)]})


def follow_move(rule: vRecur, old: date, new: date, zone: tzinfo | None) -> Callable[[date], date]:
    """Change the rule so that its occurrence at `old` falls at `new`, and return what that does to any other."""
    move_day = _follow_day(rule, dates.day_of(old), dates.day_of(new))
    clock = _clock(new) - _clock(old)
    for part in _CLOCK_PARTS.keys() & set(rule) if clock else ():
        if len(rule.pop(part)) > 1:
            raise ValueError("it repeats at several times of day")

    def move(moment: date) -> date:
        if isinstance(moment, datetime) and moment.tzinfo:
            moment = moment.astimezone(aware(old, zone).tzinfo)
        day = move_day(dates.day_of(moment))
        if not isinstance(new, datetime):
            return day
        both_timed = isinstance(moment, datetime) and isinstance(old, datetime)
        return datetime.combine(day, time(), new.tzinfo) + (_clock(moment) + clock if both_timed else _clock(new))

    if "UNTIL" in rule and rule["UNTIL"][0].year < MAXYEAR:
        until = move(rule["UNTIL"][0])
        rule["UNTIL"] = [until.astimezone(UTC) if isinstance(until, datetime) and until.tzinfo else until]
    return move


def _follow_day(rule: vRecur, old: date, new: date) -> Callable[[date], date]:
    days, frequency = (new - old).days, rule.get("FREQ", ["DAILY"])[0]
    parts = {part: rule[part] for part in rule if part.startswith("BY") and part not in _CLOCK_PARTS}
    if not days:
        return lambda day: day
    if frequency not in {"MONTHLY", "YEARLY"} and parts.keys() <= {"BYDAY"}:
        # The week's start turns with its days, or an every-other-week rule would land in the wrong weeks.
        for part in ("BYDAY", "WKST")[: 1 + (rule.get("INTERVAL", [1])[0] > 1)] if parts else ():
            rule[part] = [WEEKDAYS[(WEEKDAYS.index(day) + days) % 7] for day in rule.get(part, ["MO"])]
        return lambda day: day + timedelta(days=days)
    if frequency not in {"MONTHLY", "YEARLY"} or any(len(listed) > 1 for listed in parts.values()):
        raise ValueError("its repeat rule is too intricate to move to another day")
    months = (new.year - old.year) * 12 + new.month - old.month
    for part in parts:
        del rule[part]
    if frequency == "YEARLY":
        rule["BYMONTH"] = [new.month]
    if "BYDAY" not in parts:
        rule["BYMONTHDAY"] = [new.day]
        return lambda day: day + relativedelta(months=months, day=new.day)
    nth = (new.day + 6) // 7 if new.day <= 28 else -1
    rule["BYDAY"] = [f"{nth}{WEEKDAYS[new.weekday()]}"]
    return lambda day: day + relativedelta(months=months, day=1 if nth > 0 else 31, weekday=weekday(new.weekday(), nth))


def _clock(moment: date) -> timedelta:
    return dates.since_midnight(aware(moment, None))


def _until(rule: vRecur, zone: tzinfo | None) -> datetime:
    until = rule["UNTIL"][0]
    return aware(until if isinstance(until, datetime) else datetime.combine(until, time.max), zone)


def _without(rule: vRecur, *parts: str) -> vRecur:
    return vRecur({part: value for part, value in rule.items() if part not in parts})
