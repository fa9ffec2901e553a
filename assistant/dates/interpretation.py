"""A time in words, read against the clock."""

from dataclasses import replace
from datetime import date, datetime

from assistant.dates import meanings as m
from assistant.dates import repeats
from assistant.dates.clocks import DAY, Length, day_of, since_midnight, usual_clock
from assistant.dates.conventions import Conventions
from assistant.dates.counts import coming_occurrences
from assistant.dates.days import NoSuchDay, days_from, in_order
from assistant.dates.festivals import localised
from assistant.dates.lists import singles
from assistant.dates.lunar import to_lunar
from assistant.dates.occasions import Present, zone_of
from assistant.dates.pieces import parse
from assistant.dates.said import (
    DAY_KEYS,
    RELATIVE_KEYS,
    Said,
    is_one_day,
    join,
    names_day,
    only,
    settled_clock,
    without,
)
from assistant.dates.series import repeating, skipped, with_implied_repeat
from assistant.dates.when import When


def read(text: str, now: datetime, conventions: Conventions = Conventions(), *, past: bool = False) -> When | None:  # noqa: B008
    """What the text names, if all of it is about a time. `past` is for look-ups, which may also look behind."""
    if past and (count := coming_occurrences(text)):
        return When(now.date(), onward=True, count=count)
    if (said := parse(text, conventions.language == "zh")) is None:
        return None
    try:
        first, *others = _each(without(said, {"place"}), Present(now, now.date(), conventions, past))
    except (ValueError, OverflowError, StopIteration):  # no such day, or one beyond the calendar
        return None
    return replace(first, also=tuple(others), place=said.get("place", ""))


def _each(said: Said, present: Present) -> list[When]:
    """Every time that was said, the earliest first."""
    said = _with_exceptions(said, present)
    times = singles(with_implied_repeat(said, present.past), since_midnight(present.now))
    times = [with_implied_repeat(each, present.past) for each in times]
    if "often" in said and said["often"] != len(times) * len(said.get("weekdays") or said.get("monthdays") or [0]):
        raise NoSuchDay  # "twice a day" does not say when
    found: list[When] = []
    for index, each in enumerate(times):
        if "unknown" in each or ("count" in each and "every" not in each):
            raise NoSuchDay
        if not present.past and ("either" in each or ("vague" in each and each.keys().isdisjoint({"clock", "part"}))):
            raise NoSuchDay
        if found and found[-1].start and "every" not in each:
            each = _following(each, times[index - 1], day_of(found[-1].start), present)
        when = _in_zone(localised(in_order(each, present.conventions), present.conventions), present)
        if found and not when.names_day and _is_earlier(when, found[-1]):  # its day follows that of the hour before
            when = _days_later(when, 1)
        found += [when, *(_days_later(when, 7 * weeks) for weeks in range(1, each.get("run", 1)))]
    found = list(dict.fromkeys(found))
    return sorted(found, key=lambda when: when.window(present.now)[0]) if all(it.start for it in found) else found


def _with_exceptions(said: Said, present: Present) -> Said:
    """A day that a range already holds is only named again to leave it out."""
    others = said.get("also", ())
    if not (others and "last" in said and all(is_one_day(each) and each.keys() <= DAY_KEYS for each in others)):
        return said
    first = present.days(said.get("since", only(said, DAY_KEYS)))[0]
    last = present.last_day(said["last"], first)
    if not all(first < days_from(each, first, present.today, present.conventions)[0] < last for each in others):
        return said
    return {**without(said, {"also"}), "skips": (*said.get("skips", ()), *others)}


def _following(said: Said, previous: Said, day: date, present: Present) -> Said:
    """Days are listed in order, so the Thursday of "next Tuesday and Thursday" follows that Tuesday."""
    named = only(said, DAY_KEYS)
    if not is_one_day(named) or not RELATIVE_KEYS.isdisjoint(named) or named == only(previous, DAY_KEYS):
        return said
    is_bare = named.keys() == only(previous, DAY_KEYS).keys() == {"weekday"}
    if is_bare and named["weekday"] not in (present.today.weekday(), (day + DAY).weekday()):
        return said  # each is the first to come
    day = days_from(named, day, day, present.conventions)[0]
    return {**without(said, DAY_KEYS), "year": day.year, **m.yearly(day.month, day.day)}


def _is_earlier(when: When, other: When) -> bool:
    return isinstance(when.start, datetime) and isinstance(other.start, datetime) and when.start < other.start


def _days_later(when: When, days: int) -> When:
    step = Length(days=days)
    return replace(when, start=when.start and step.after(when.start), end=when.end and step.after(when.end))


def _in_zone(said: Said, present: Present) -> When:
    if "zone" not in said:
        return _one(said, present)
    now = present.now
    there = now.astimezone(zone := zone_of(said["zone"], now))
    today = present.today if "offset" in said else there.date()
    when = _one(said, Present(there, today, present.conventions, present.past))
    start, end = (it.astimezone(now.tzinfo) if isinstance(it, datetime) else it for it in (when.start, when.end))
    name = getattr(zone, "key", None)  # a bare offset has none
    if when.repeat and when.start and start and (days := (day_of(start) - day_of(when.start)).days):
        when, name = replace(when, repeat=repeats.on_other_days(when.repeat, days)), None  # the rule is then ours
    return replace(when, start=start, end=end, other_start=None, zone=None if name == str(now.tzinfo) else name)


def _one(said: Said, present: Present) -> When:
    if present.past and "looked_up" in said and not names_day(said):
        said = {
            **without(said, {"shift", "shifted", "shifted_weekday"}),
            **said["looked_up"],
            **said.get("shifted", {}),
        }
    if said.get("shift") == Length() and said.keys().isdisjoint({"clock", "part"}):  # "that morning"
        said = {**without(said, {"shift", "shifted"}), **said.get("shifted", {})}
    elif said.get("shift") == Length() and not names_day(said):
        said = join(without(said, {"shift", "shifted"}), said.get("shifted", {})) or said
    hour = said.get("shifted", {})
    duration = said["duration"].roughly() if "duration" in said else None
    if "every" in said:
        return _with_shift(replace(repeating(said, present), onward="onward" in said), said, hour)
    if not names_day(said) and not said.keys() & {"last", "end_clock", "this_time"}:
        own_hour = only(said, {"clock", "part"})
        if not own_hour and not said.keys() & {"duration", "shift"}:  # "that day", "from now on"
            return When(present.today, names_day="onward" in said, onward="onward" in said)
        if not own_hour or ("shift" in said and not said["shift"].seconds):
            return _with_shift(When(duration=duration, onward="onward" in said), said, join(hour, own_hour))
    when = replace(present.once(_from_its_start(said, present.conventions)), duration=duration)
    named = only(said, DAY_KEYS).keys()
    when = replace(when, weekday=named == {"weekday"}, monthday=named == {"day"})
    when = replace(when, names_both_hours=said.keys() >= {"clock", "end_clock"})
    return _with_shift(_bounded(when, said, present), said, hour)


def _from_its_start(said: Said, conventions: Conventions) -> Said:
    if "since" in said and "stretch" in said:
        said = {**without(said, {"stretch"}), "duration": said["stretch"]}
    return {**without(said, {"since"}), **in_order(said.get("since", {}), conventions)}


def _bounded(when: When, said: Said, present: Present) -> When:
    """With what was said of its extent and its calendar."""
    if when.start is None:
        return when
    first = day_of(when.start)
    is_open = "onward" in said or ("since" in said and "clock" not in said)
    if is_open and said.keys().isdisjoint({"last", "duration", "end_clock", "stretch"}):
        when = replace(when, end=None, onward=True)
    if "lunar" in said and "day" in said and "plus" not in said:
        when = replace(when, lunar=(to_lunar(first).month, said["day"]))
    end = day_of(when.end) if when.end else first + (366 if when.onward else 1) * DAY
    return replace(when, skips=skipped(said, (first, end), present))


def _with_shift(when: When, said: Said, hour: Said | None) -> When:
    if "shift" not in said:
        return when
    if hour is None:
        raise NoSuchDay
    shifted_clock = None
    if hour:
        clock = settled_clock(hour)
        elapsed = clock.readings()[0] if clock else usual_clock(hour["part"].hours())
        shifted_clock = (datetime.min + elapsed).time()
    shift = said["shift"].roughly()
    return replace(
        when,
        shift=shift,
        shift_months=said["shift"].months,
        shifted_clock=shifted_clock,
        shifted_weekday=said.get("shifted_weekday"),
    )
