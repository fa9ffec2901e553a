"""What a phrase says, before any clock is consulted, and which things can be said together."""

from collections.abc import Callable, Set
from datetime import tzinfo
from typing import Any, Literal, TypedDict, cast

from assistant.dates.clocks import AFTER_MIDNIGHT, SMALL_HOURS, Clock, Length, Part

Unit = Literal["day", "week", "month", "quarter", "year"]
Portion = Literal["start", "middle", "end", "early", "mid", "late", "rest", "weekend", "workweek", "former", "latter"]


class Said(TypedDict, total=False):
    offset: tuple[Unit, int]  # "tomorrow", "next week"
    ahead: Length  # from now: "in two hours", "three days ago"
    stretch: Length  # up to or from now: "the next three days"
    year: int
    month: int
    months: int  # how many from `month`: a quarter, or half a year
    day: int  # -1 is the last
    figures: tuple[int, int]  # a day and a month, in the user's order
    weekday: int
    nth: int  # which such weekday of the month; -1 is the last
    nth_week: int
    easter: int  # days from Easter Sunday
    week: int  # of the year, by ISO 8601
    nth_workday: int  # of the month; -1 is the last
    lunar: bool  # the month and the day are of the Chinese calendar
    leap: bool
    term: str  # a solar term
    holiday: tuple[str, str]  # a pattern for its name in a country's calendar, and the country where it is at home
    custom: str  # a day that some countries keep on another date
    run: int  # "the next three Fridays"
    which: Literal["this", "next", "last", "coming", "past", "latest"]  # said of a weekday, a month or a holiday
    portion: Portion
    around: Literal["week", "weekend", "break"]  # of the day named
    plus: Length  # from the day or hour named: "a week from Friday"
    beside: tuple[int, int]  # a weekday, and on which side of the day named: "the Friday before Christmas"
    since: "Said"  # the first day of a repeat or a range
    last: "Said"  # and its last
    onward: bool  # "from now on"

    clock: Clock
    part: Part
    this_time: bool
    end_clock: Clock
    zone: str | tzinfo
    end_zone: str | tzinfo
    place: str  # a city that was named beside days, in the user's words
    side: Literal["before", "by", "within", "after"]

    duration: Length
    shift: Length
    shifted: "Said"  # the hour on the day that the shift reaches
    every: Length
    weekdays: frozenset[int]
    monthdays: frozenset[int]
    workdays: bool  # a repeat that follows the public holidays
    count: int
    span: Length  # how long a repeat goes on, when each time has a `duration` too
    within: Length  # how often within each day of a repeat
    often: int  # "twice a day", which needs its hours named
    daily: bool  # a run of days, on each of which an hour would repeat
    skips: tuple["Said", ...]

    more_hours: tuple["Said", ...]
    more_days: tuple["Said", ...]
    also: tuple["Said", ...]  # further times, which take what they lack from their neighbours
    paired: bool  # a range that was only said as two moments, one after the other; true if a word linked them
    looked_up: "Said"  # what the words of a shift mean to a look-up
    either: bool  # "Thursday or Friday", of which only a look-up can take both
    vague: bool  # "later", which is enough for a look-up only
    shifted_weekday: int  # "the Friday before"
    doubtful: bool  # words that are a date only where the sentence suggests it: "4", "may", "the second"
    unknown: bool  # plainly a time, but one that we cannot work out: "in two or three days"


FESTIVAL_KEYS = frozenset({"lunar", "term", "holiday"})
PICKS_A_DAY = frozenset({"day", "figures", "weekday", "easter", "term", "holiday", "nth_workday"})
CALENDAR_KEYS = FESTIVAL_KEYS | PICKS_A_DAY - {"weekday"} | {"year", "month", "months", "nth", "nth_week", "week"}
RELATIVE_KEYS = frozenset({"offset", "ahead", "stretch", "which"})
DAY_KEYS = CALENDAR_KEYS | RELATIVE_KEYS | {"weekday", "portion", "around", "plus", "beside", "leap", "custom", "run"}
HOUR_KEYS = frozenset({"clock", "part", "this_time"})

_EXCLUDES: dict[str, Set[str]] = {
    "ahead": CALENDAR_KEYS | {"stretch", "which", "portion"},
    "stretch": CALENDAR_KEYS | {"offset", "weekday", "portion", "last", "plus"},
    "week": {"month", "day", "figures", "nth", "nth_week", "easter"},
    "run": {"offset", "day", "figures"},
    "months": {"weekday", "nth_week", "every"},
    "figures": {"month", "day", "nth", "nth_week", "easter", "portion"},
    "easter": {"month", "day", "nth", "nth_week", "portion"},
    "day": {"nth", "nth_week", "portion"},
    "this_time": {"clock", "part", "portion"},
    "unknown": DAY_KEYS - {"offset", "year", "which", "around", "plus", "beside"},
}


def only(said: Said, keys: Set[str]) -> Said:
    return cast(Said, {key: value for key, value in said.items() if key in keys})


def without(said: Said, keys: Set[str]) -> Said:
    return cast(Said, {key: value for key, value in said.items() if key not in keys})


def names_day(said: Said) -> bool:
    return not DAY_KEYS.isdisjoint(said) or "since" in said or "unknown" in said


def offset_unit(said: Said) -> Unit | None:
    return said["offset"][0] if "offset" in said else None


def is_one_day(said: Said) -> bool:
    return (not PICKS_A_DAY.isdisjoint(said) or offset_unit(said) == "day") and "around" not in said


def join(*pieces: Said | None) -> Said | None:
    """All that the pieces say, unless they contradict each other."""
    joined: dict[str, Any] = {}
    for piece in pieces:
        if piece is None:
            return None
        for key, value in piece.items():
            if joined.setdefault(key, value) != value:
                if not (both := _reconciled(key, joined[key], value)):
                    return None
                joined |= both
    said = cast(Said, joined)
    return said if len(said) < 2 or _coherent(said) else None


def adding(extra: Said) -> Callable[..., Said | None]:
    """The meaning of a rule whose own words add something to what its symbols say."""
    return lambda *pieces: join(extra, *pieces)


def same(value: Any) -> Any:
    return value


def sure(*pieces: Said | None) -> Said | None:
    """The meaning of a rule whose own words leave no doubt that this is a date."""
    said = join(*pieces)
    return without(said, {"doubtful"}) if said and "doubtful" in said else said


def settled_clock(said: Said) -> Clock | None:
    """The hour, in the light of the part of the day that was said with it."""
    return said["part"].settle(said["clock"]) if "part" in said and "clock" in said else said.get("clock")


def is_complete(said: Said) -> bool:
    """Whether it stands alone, needing no more words."""
    if not said:
        return False
    dated = not said.keys().isdisjoint(PICKS_A_DAY - {"weekday"} | {"nth", "nth_week", "week"})
    if "lunar" in said and said.keys().isdisjoint({"month", "day", "since"}):
        return False
    if "every" in said:
        return "shift" not in said or "clock" in said or bool(said["shift"].seconds)
    if "clock" in said and said.keys() & {"month", "year"} and not (dated or said.keys() & {"portion", "last"}):
        return False
    if said.keys() & {"count", "skips"} and not (names_day(said) or "clock" in said or "last" in said):
        return False
    if "zone" in said and said.keys().isdisjoint({"clock", "end_clock"}):
        return False
    if not dated and said.keys() & {"month", "year"} and ("weekday" in said or offset_unit(said) == "day"):
        return False
    if "shift" in said and said["shift"].roughly().total_seconds() > 0 and names_day(said):
        return False  # beside a day, a shift is a lead time
    if "since" in said and not said.keys().isdisjoint(DAY_KEYS - {"weekday", "stretch", "lunar", "run"}):
        return False
    return not has_spare_length(said)


def has_spare_length(said: Said) -> bool:
    """Whether other words already say how long it is, as an end does."""
    if "duration" not in said:
        return False
    if said["duration"].seconds:
        return "end_clock" in said
    return "last" in said or ("more_days" in said and said["duration"].days == len(said["more_days"]) + 1)


def _reconciled(key: str, one: Any, other: Any) -> Said | None:
    """What two values of one key say, where both can hold."""
    if key == "part":
        return {"part": part} if (part := _one_part(one, other)) else None
    if key == "zone" and isinstance(one, str) != isinstance(other, str):  # an offset, and its name
        return {"zone": one if isinstance(one, str) else other}
    if key == "skips":
        return {"skips": one + other} if len(one + other) < 9 else None
    if key in ("duration", "every"):
        short, long = sorted((one, other), key=Length.roughly)
        if short.seconds and not long.seconds:
            return {"duration": short, "span": long} if key == "duration" else {"within": short, "every": long}
    return None


def _one_part(one: Part, other: Part) -> Part | None:
    if one.last == 24 and other == SMALL_HOURS:
        return AFTER_MIDNIGHT
    narrow, wide = sorted((one, other), key=lambda part: part.last - part.first)
    return narrow if wide.earliest <= narrow.first and narrow.last <= wide.last else None


def _coherent(said: Said) -> bool:
    if any(key in _EXCLUDES and not _EXCLUDES[key].isdisjoint(said) for key in said):
        return False
    if "clock" in said and settled_clock(said) is None:
        return False
    if "stretch" in said and said["stretch"].seconds and not said.keys().isdisjoint({"clock", "since", "duration"}):
        return False
    if "ahead" in said:
        if said.get("offset", ("day", 0)) != ("day", 0):
            return False
        if said["ahead"].seconds and not said.keys().isdisjoint({"clock", "part", "weekday"}):
            return False
    if "offset" in said:
        unit = said["offset"][0]
        if unit != "day" and ("year" in said or (unit in ("week", "month") and "month" in said)):
            return False
        if unit == "day" and said.get("portion", "rest") != "rest":
            return False
        if "unknown" in said and unit != "year":
            return False
        if unit == "day" and "this_time" in said and not said["offset"][1] and said.keys() & {"weekday", "month"}:
            return False  # "it is now Friday at 3"
    return True
