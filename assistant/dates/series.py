"""A time that repeats, read against the clock, and the days that are left out of it."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import islice

from assistant.dates import meanings as m
from assistant.dates import repeats
from assistant.dates.clocks import DAY, HOUR, Clock, Length, day_of, since_midnight, usual_clock
from assistant.dates.days import NoSuchDay, days_from, first_day, in_order
from assistant.dates.festivals import Days
from assistant.dates.lists import singles
from assistant.dates.lunar import to_lunar
from assistant.dates.occasions import Present, start_clock
from assistant.dates.said import DAY_KEYS, Said, is_one_day, names_day, only, without
from assistant.dates.when import When
from assistant.dates.workdays import workday

_ROTAS = ([0, 2, 4], [1, 3, 5])  # weekdays that people list for what they do every week


def with_implied_repeat(said: Said, past: bool) -> Said:
    """Some words repeat without saying so: "8pm for ten days", "May 4-8 from 9 to 5", "Tuesday at 7 for six weeks"."""
    if "more_days" in said and said.get("every") == m.ONE_DAY:  # "the 4th and 5th, each day"
        said = without(said, {"every"})
    if "every" in said or past:
        return said
    if "run" in said and "since" in said:
        return {**without(said, {"run"}), "every": m.WEEK, "count": said["run"]}
    span = said.get("span") or said.get("duration") or said.get("stretch")
    span = None if span is None or span.seconds else span
    if repeat := _implied_by_weekday(said, span):
        return repeat
    if span and span.days >= 21 and not span.days % 7 and "clock" in said and said.keys() & {"day", "figures"}:
        return {**said, "every": m.WEEK}
    each_day = not names_day(said) or said.keys() & {"since", "stretch", "span", "end_clock", "more_hours"}
    goes_on = (span and each_day and "more_days" not in said) or said.keys() & {"daily", "count", "skips"}
    if not (goes_on and said.keys() & {"clock", "part"}):
        return said
    if "last" in said and "since" not in said:
        said = {**without(said, DAY_KEYS), "since": only(said, DAY_KEYS)}
    return {**said, "every": m.ONE_DAY}


def _implied_by_weekday(said: Said, span: Length | None) -> Said | None:
    weekdays = [each.get("weekday", -1) for each in (said, *said.get("more_days", ()))]
    if -1 in weekdays or said.keys() & {"run", "daily"}:
        return None
    is_bare, timed = only(said, DAY_KEYS).keys() == {"weekday"}, "clock" in said
    for_weeks = span and span.roughly() > 7 * DAY and (span.months or not span.days % 7)
    bounded = said.keys() & {"count", "since", "skips"} or ("last" in said and (len(weekdays) > 1 or "nth" in said))
    if not (bounded or (timed and (for_weeks or (is_bare and weekdays in _ROTAS)))):
        return None
    if "nth" in said:
        return {**said, "every": m.MONTH}
    rest = without(said, {"more_days", "weekday"} if is_bare else {"more_days"})
    return {**rest, "every": m.WEEK, "weekdays": frozenset(weekdays)}


def repeating(said: Said, present: Present) -> When:
    apart = said["every"].roughly() / len(said.get("weekdays", [0]))
    said = _with_fewer_weekdays(said)
    if "stretch" in said:
        said = {**without(said, {"stretch"}), "span": said["stretch"]}
    every, clock = said["every"], start_clock(said)
    if said.keys() & {"term", "holiday", "easter"} and every.months:
        raise NoSuchDay  # no rule follows these from year to year
    is_lunar = "lunar" in said and bool(every.months)
    pattern, rest = ({}, said) if is_lunar else repeats.split_pattern(said)
    opening = in_order(said.get("since", rest), present.conventions)
    first, end = present.under_way({**opening, **only(said, {"last", "since"})}) or present.days(opening)
    bounded = "since" not in said and end - first > max(DAY, apart * 1.5)  # "every day next week"
    first = max(first, present.today)
    if clock is None and every.seconds and ("part" in said or first > present.today):
        clock = Clock(usual_clock(said["part"].hours() if "part" in said else None), True)
    if is_lunar and clock and not present.is_ahead(present.at(first, clock.readings()[0])):
        first = days_from(said, first + DAY, first + DAY, present.conventions)[0]
    rrule = repeats.rule(every, pattern, present.conventions.week_start)
    when = When(
        start := _first_occurrence(said, pattern, first, clock, present),
        repeat=rrule,
        names_half_day=clock is None or clock.certain,
        part_of_day=said["part"].hours() if "part" in said and clock is None else None,
        skips=skipped(said, (first, first + 366 * DAY), present),
        lunar=(to_lunar(first).month, said.get("day", 1)) if is_lunar else None,
        workdays="workdays" in said,
    )
    if when.skips or when.workdays:
        when = replace(when, start=(start := next(_kept(when, start, present))))
    last = _last(said, when, start, present) or (end - DAY if bounded else None)
    if last and day_of(last) < day_of(start):
        raise NoSuchDay
    one = {} if every.seconds else only(said, {"end_clock"})
    if lasts := _length_of_each(said):
        one = one or {"duration": lasts}
    return replace(
        when,
        end=present.end(one, start) if isinstance(start, datetime) else None,
        duration=lasts.roughly() if lasts else None,
        repeat=repeats.ending(rrule, start, last) if last else rrule,
        skips=tuple(run for run in when.skips if run[1] > day_of(start) and run[0] <= day_of(last or date.max)),
    )


def skipped(said: Said, within: Days, present: Present) -> tuple[Days, ...]:
    """The runs of days that the exceptions name."""
    first, end = within
    runs = []
    for skip in (each for listed in said.get("skips", ()) for each in singles(listed)):
        days = (first + step * DAY for step in range((end - first).days))
        if "workdays" in skip:
            runs += [(day, day + DAY) for day in days if workday(day, present.conventions).holiday]
        elif weekdays := _weekdays(skip):
            runs += [(day, day + DAY) for day in days if day.weekday() in weekdays]
        else:
            start, stop = days_from(skip, first, present.today, present.conventions)
            runs.append((start, present.last_day(skip["last"], start) + DAY if "last" in skip else stop))
    return tuple(sorted(runs))


def _weekdays(skip: Said) -> frozenset[int]:
    if skip == {"portion": "weekend"}:
        return m.WEEKEND
    return frozenset({skip["weekday"]}) if skip.keys() == {"weekday"} else skip.get("weekdays", frozenset())


def _with_fewer_weekdays(said: Said) -> Said:
    """An exception by weekday changes the rule itself, and weekdays without holidays are working days."""
    skips = [each for listed in said.get("skips", ()) for each in singles(listed)]
    usual = frozenset(range(7)) if said["every"] == m.ONE_DAY else said.get("weekdays", frozenset())
    left = usual.difference(*map(_weekdays, skips))
    if left and left != usual:
        every = m.WEEK if said["every"] == m.ONE_DAY else said["every"]
        skips = [skip for skip in skips if not _weekdays(skip)]
        said = {**without(said, {"workdays"}), "every": every, "weekdays": left, "skips": tuple(skips)}
    elif usual and not left:
        raise NoSuchDay
    if left == m.WORKDAYS and {"workdays": True} in skips:
        said = {**said, "workdays": True, "skips": tuple(skip for skip in skips if "workdays" not in skip)}
    return said


def _first_occurrence(said: Said, pattern: Said, first: date, clock: Clock | None, present: Present) -> date:
    every = said["every"]
    if clock is None and every.seconds:
        return (present.instant(only(said, {"ahead"})) or every.after(present.now)).replace(microsecond=0)
    if clock:
        ends = clock.readings()[0] % DAY
    else:
        ends = since_midnight(said["part"].hours()[1] if "part" in said else time.max)
    if every.seconds and "since" not in said and not is_one_day(said) and "end_clock" not in said and clock:
        return present.once({"clock": clock}).start or first
    day = first_day(lambda day: repeats.falls_on(pattern, day) and present.is_ahead(present.at(day, ends)), first)
    # Even an hour that daylight saving skips stays as it was said, since the later repeats take it from this one.
    return datetime.combine(day, time(), present.now.tzinfo) + ends if clock else day


def _kept(when: When, start: date, present: Present) -> Iterator[date]:
    """The occurrences that are not left out."""
    if when.lunar:
        yield from when.explicit_days(present.conventions) or ()
        return
    for each in repeats.occurrences("FREQ=DAILY" if when.workdays else when.repeat or "", start):
        day = day_of(each)
        if not when.leaves_out(day) and (not when.workdays or workday(day, present.conventions).works):
            yield each


def _length_of_each(said: Said) -> Length | None:
    duration = said.get("duration")
    return duration if duration and duration.roughly() <= min(said["every"].roughly(), DAY) - HOUR / 60 else None


def _last(said: Said, when: When, start: date, present: Present) -> date | None:
    hourly = bool(said["every"].seconds)
    if hourly and "end_clock" in said:
        return present.end(only(said, {"last", "end_clock"}), start)
    if "last" in said:
        return present.last_day(said["last"], day_of(start))
    if "count" in said:
        return list(islice(_kept(when, start, present), said["count"]))[-1]
    if span := said.get("span") or (None if _length_of_each(said) else said.get("duration")):
        if span.seconds:
            return span.after(start)
        return span.after(start) - timedelta(seconds=1) if hourly else span.after(day_of(start)) - DAY
    return None
