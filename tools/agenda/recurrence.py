"""A repeat as the user said it, written as RRULE, EXDATE and RDATE."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from icalendar import vRecur

from assistant.plugin import When

from . import documents, rules
from .documents import replace
from .entries import aware, seconds
from .series import Series


def set_repeat(series: Series, time: When) -> None:
    """It counts from the series' start, which moves on if that is one of the days that are left out."""
    if time.zone and isinstance(series.start, datetime):  # it follows the clocks of the place that was named
        series.set_start(series.start.astimezone(ZoneInfo(time.zone)))
    store, main, start = series.document.store, series.main, series.start
    first = aware(start, series.zone)
    rule = vRecur.from_ical(time.repeat_from(start) or "")
    rules.check(rule, first, store.horizon[1])
    documents.set_rule(main, rule)
    if main.name == "VTODO":
        series.end_by_date()
        replace(main, "DTSTART", start)  # RFC 5545 allows no RRULE without it

    def on(day: date) -> date:
        return datetime.combine(day, start.timetz()) if isinstance(start, datetime) else day

    def ruled(low: date, high: date) -> list[date]:
        found = rules.times(rule, first).between(aware(low, series.zone), aware(high, series.zone), inc=True)
        return [each if isinstance(start, datetime) else each.date() for each in found if each.date() < high]

    days = time.explicit_days(store.ctx.conventions)
    left_out = [moment for low, high in time.skips for moment in ruled(low, high)]
    if days and time.lunar:
        del main["RRULE"]
        # A lead time has put the start before the first of the days.
        lead = first.date() - min(days, key=lambda day: abs(day - first.date()))
        documents.set_moments(main, "RDATE", [on(day + lead) for day in days if day + lead > first.date()])
        return
    if days:
        usual, worked = ruled(first.date(), max(days) + timedelta(days=1)), [on(day) for day in days]
        left_out += sorted(set(usual) - set(worked))
        documents.set_moments(main, "RDATE", sorted(each for each in set(worked) - set(usual) if each > start))
    documents.set_moments(main, "EXDATE", sorted(set(left_out)))
    if start in left_out and not series.begin_at(seconds(start, series.zone)):
        raise ValueError("it would never occur")
