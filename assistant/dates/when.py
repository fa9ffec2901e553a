"""A date phrase, resolved."""

from dataclasses import dataclass
from datetime import date, time, timedelta


@dataclass(frozen=True)
class When:
    """`start` and `end` are both days, or both aware datetimes in the local zone; `end` is exclusive.

    A shift or lead time on its own ("an hour later", "the evening before") has no start: it counts from another item.
    """

    start: date | None = None
    end: date | None = None  # only when a range, a period or a duration was said
    names_day: bool = True  # False for "at 4" or "in the evening", where the day was inferred
    names_half_day: bool = True  # False for "at 4", where morning or afternoon was inferred
    part_of_day: tuple[time, time] | None = None  # "Friday morning" is a day, with these hours
    shift: timedelta | None = None  # negative for earlier; with a start, it is the lead time of a reminder
    shifted_clock: time | None = None  # "at 7pm the day before": the hour on the day that `shift` reaches
    duration: timedelta | None = None  # "for two hours"
    repeat: str | None = None  # an RRULE value; `start` is its first occurrence
    other_start: date | None = None  # a second reading that matters, as "tomorrow" has just after midnight
