"""Several hours or days in one phrase: how they are joined, and the single times that they stand for."""

from datetime import timedelta

from assistant.dates.clocks import DAY, WAKING, Clock
from assistant.dates.said import DAY_KEYS, Said, join, names_day, only, settled_clock, without

MOST = 12  # items of one list

_HOUR = frozenset({"clock", "part", "end_clock"})
_REPEAT = frozenset({"every", "weekdays", "monthdays", "workdays", "daily"})
_BOUNDS = ({"since"}, {"last", "count", "span"}, {"duration"}, {"skips"}, {"zone"})
_DAY = DAY_KEYS | {"last", "daily"}


def hours(first: Said, rest: Said) -> Said | None:
    """As in "8am and 8pm"."""
    if "more_hours" in first or _HOUR.isdisjoint(first) or not rest.keys() <= _HOUR | {"more_hours", "doubtful"}:
        return None
    if "doubtful" in first and "clock" in first and first["clock"].certain and "doubtful" not in rest:
        return None  # "15, 8pm" is a day and an hour
    more = (only(rest, _HOUR), *rest.get("more_hours", ()))
    twice = only(first, _HOUR) in more and (len(more) > 1 or "clock" not in first or first["clock"].certain)
    if not more[0] or len(more) >= MOST or twice:
        return None
    return {**first, "more_hours": more} if ("clock" in first) == ("clock" in rest) else None


def days(first: Said, rest: Said) -> Said | None:
    """As in "the 3rd and the 10th"."""
    if not (first.keys() <= _DAY | {"doubtful"} and rest.keys() <= _DAY | {"more_days", "doubtful"}):
        return None
    more = (only(rest, _DAY), *rest.get("more_days", ()))
    if not (names_day(first) and names_day(rest)) or len(more) >= MOST or only(first, _DAY) in more:
        return None
    if first.keys() - {"doubtful"} == {"day"} and first["day"] < more[0].get("day", 0):
        first = {**only(rest, {"month", "year", "offset", "lunar"}), **first}
    elif "weekday" in first and "nth" not in first and first["weekday"] < rest.get("weekday", 0):
        first = {**only(rest, {"offset"}), **first} if rest.get("offset", ("week",))[0] != "day" else first
    return {**(first if "doubtful" in rest else without(first, {"doubtful"})), "more_days": more}


def like_days(first: Said, rest: Said) -> Said | None:
    """A comma parts two days only where they cannot be one, unlike "Friday, May 7"."""
    return days(first, rest) if only(first, DAY_KEYS).keys() >= only(rest, DAY_KEYS).keys() - {"month"} else None


def singles(said: Said, now: timedelta = timedelta()) -> list[Said]:
    """One for each time that was said, with all that it shares with the others. `now` is the hour of the day."""
    group = [without(said, {"also"}), *said.get("also", ())]
    shared = [_completed(each, [*reversed(group[:index]), *group[index + 1 :]]) for index, each in enumerate(group)]
    return [timed for each in shared for dated in _each_day(each) for timed in _each_hour(dated, now)]


def _completed(said: Said, others: list[Said]) -> Said:
    for keys in (DAY_KEYS | {"more_days"}, _HOUR | {"more_hours"}, _REPEAT, *_BOUNDS):
        if keys.isdisjoint(said) and not (keys >= DAY_KEYS and "weekdays" in said):
            lent = only(next((other for other in others if not keys.isdisjoint(other)), said), keys)
            if "weekday" in said and "weekdays" in lent:  # "every Monday at 5 and Friday at 6"
                lent = without(lent, {"weekdays"})
            said = join(said, lent) or said
    return said


def _each_day(said: Said) -> list[Said]:
    first, more = without(said, {"more_days"}), said.get("more_days", ())
    rest = without(first, _DAY if "daily" in first else DAY_KEYS)
    kept = only(first, {"month", "lunar"}) if "every" in first else only(first, {"lunar"})
    others: list[Said] = [{**rest, **kept, **each} for each in more]
    return [first, *others]


def _each_hour(said: Said, now: timedelta) -> list[Said]:
    first = without(said, {"more_hours", "within"})
    if "within" in said:
        return _at_intervals(first, said["within"].roughly())
    each = [only(first, _HOUR), *said.get("more_hours", ())]
    clocks = [clock for hour in each if (clock := settled_clock(hour))]
    if len(each) > 1 and len(clocks) == len(each):
        is_today = "every" not in said and said.get("offset", ("day", 0) if not names_day(said) else None) == ("day", 0)
        clocks = _forward(clocks, now if is_today else timedelta())
        each = [{**without(hour, {"part"}), "clock": clock} for hour, clock in zip(each, clocks, strict=True)]
    return [{**without(first, _HOUR), **hour} for hour in each]


def _forward(clocks: list[Clock], now: timedelta = timedelta()) -> list[Clock]:
    """Hours run forward through the day, as in "at 9, 1 and 5"; in "7 and 9pm", both are in the evening."""

    def starting(first: timedelta) -> list[timedelta]:
        found = [first]
        for clock in clocks[1:]:
            found.append(min((each for each in clock.readings() if each > found[-1]), default=clock.readings()[0]))
        return found

    firsts = sorted(clocks[0].readings(), reverse=True) if clocks[1].certain else clocks[0].readings()
    runs = [starting(first) for first in firsts]
    best = min(runs, key=lambda run: (run != sorted(run), run[0] < max(now, WAKING)))
    return [Clock(elapsed, True) for elapsed in best]


def _at_intervals(said: Said, step: timedelta) -> list[Said]:
    """As in "every two hours from 9 to 5 on weekdays"."""
    if (clock := settled_clock(said)) is None or "end_clock" not in said:
        return []
    first, last = (each.elapsed for each in _forward([clock, said["end_clock"]]))
    count = (last - first) % DAY // step + 1
    rest = without(said, _HOUR)
    return [{**rest, "clock": Clock(first + index * step, True)} for index in range(count)] if count <= 24 else []
