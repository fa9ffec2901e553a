"""Writes a zone as a VTIMEZONE with yearly rules, which desktop Outlook needs, each in the time before its change."""

from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from typing import NamedTuple

from icalendar import Component, Timezone, TimezoneDaylight, TimezoneStandard, vRecur

from .entries import DAY

MARK = "X-ASSISTANT-GENERATED"
STEP = 10 * DAY  # no zone has changed and changed back within this time
_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_LAST = 0  # stands for a month's last seven days, where another number is the first of seven
_ORDINALS = {_LAST: -1, 1: 1, 8: 2, 15: 3, 22: 4}


class _Shift(NamedTuple):
    before: timedelta
    after: timedelta
    name: str
    summer: bool


@dataclass
class _Run:
    """One shift, made in consecutive years by one rule."""

    shift: _Shift
    first: datetime
    last: datetime
    weeks: set[int]  # the spans of seven days that hold every one of its days


def definition(name: str, zone: tzinfo, first_year: int, last_year: int) -> Timezone:
    """Right from the first year to the last. A rule that still holds then has no end."""
    component = Timezone()
    component.add("TZID", name)
    component.add(MARK, "TRUE")
    runs = _runs(zone, first_year - 1, last_year)
    if not runs or runs[0].first.year >= first_year:
        start = datetime(min(first_year - 1, 1970), 1, 1)
        probe = datetime(first_year, 1, 1, tzinfo=zone)
        offset = probe.utcoffset() or timedelta()
        runs = [_Run(_Shift(offset, offset, probe.tzname() or name, False), start, start, set()), *runs]
    for run in runs:
        component.add_component(_observance(run, endless=run.last.year == last_year))
    return component


def _observance(run: _Run, *, endless: bool) -> Component:
    part = TimezoneDaylight() if run.shift.summer else TimezoneStandard()
    part.add("DTSTART", run.first)
    part.add("TZOFFSETFROM", run.shift.before)
    part.add("TZOFFSETTO", run.shift.after)
    part.add("TZNAME", run.shift.name)
    if run.last != run.first:
        week = min(run.weeks & _ORDINALS.keys() or run.weeks)
        rule = vRecur(FREQ="YEARLY", BYMONTH=run.first.month)
        rule["BYDAY"] = f"{_ORDINALS.get(week, '')}{_WEEKDAYS[run.first.weekday()]}"
        if week not in _ORDINALS:  # as in "the Friday on or after the 23rd"
            rule["BYMONTHDAY"] = list(range(week, min(week + 7, 32)))
        if not endless:  # a day late, since some readers take this UTC time for a local one
            rule["UNTIL"] = run.last.replace(tzinfo=UTC) + timedelta(days=1)
        part.add("RRULE", rule)
    return part


@cache
def _runs(zone: tzinfo, first_year: int, last_year: int) -> list[_Run]:
    runs: list[_Run] = []
    latest: dict[object, _Run] = {}
    for local, shift in _shifts(zone, first_year, last_year):
        weeks = set(range(max(local.day - 6, 1), local.day + 1))
        if local.day > monthrange(local.year, local.month)[1] - 7:
            weeks.add(_LAST)
        key = shift, local.month, local.weekday(), local.time()
        run = latest.get(key)
        if run and run.last.year + 1 == local.year and run.weeks & weeks:
            run.last, run.weeks = local, run.weeks & weeks
        else:
            latest[key] = _Run(shift, local, local, weeks)
            runs.append(latest[key])
    return runs


def _shifts(zone: tzinfo, first_year: int, last_year: int) -> Iterator[tuple[datetime, _Shift]]:
    """Each change of offset, at the wall time that it ends."""

    def local(moment: int) -> datetime:
        return (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=moment)).astimezone(zone)

    start, end = (int(datetime(year, 1, 1, tzinfo=UTC).timestamp()) for year in (first_year, last_year + 1))
    for low in range(start, end, STEP):
        high, old = min(low + STEP, end), local(low)
        if local(high).utcoffset() == old.utcoffset():
            continue
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if local(middle).utcoffset() == old.utcoffset() else (low, middle)
        new = local(high)
        before, after = old.utcoffset() or timedelta(), new.utcoffset() or timedelta()
        summer = after > before and bool(new.dst() or old.dst())
        yield new.replace(tzinfo=None, fold=0) - after + before, _Shift(before, after, new.tzname() or "", summer)
