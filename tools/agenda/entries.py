"""Events and reminders as the index holds them: enough to list, match and ring without opening a file."""

import json
from array import array
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from enum import Enum, auto
from typing import NamedTuple, TypeVar

Moment = TypeVar("Moment", bound=date)
Span = tuple[date, date]

EVENT, REMINDER = "event", "reminder"
SERIES = "series"  # a row that marks a repeating item: `first` is its start, `last` the end of the horizon
DONE = "done"  # a reminder that was ticked off, at the time when that happened
CLOSED = "closed"  # a row that only holds the UID of something cancelled
FEED = ".feed"  # the suffix of a subscribed event's file, which lies outside the vdir
UNDATED = 2**40  # the time of a task that has none, so that it sorts last
DAY = 86400
WEEKDAYS = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]


class Record(NamedTuple):
    """The occurrences of one item that differ only in their start. Times are Unix seconds."""

    path: str
    kind: str
    uid: str
    first: int = 0  # the earliest start
    last: int = 0  # the latest end
    title: str = ""
    location: str = ""
    packed_starts: bytes = b""  # only when there are several
    length: int = 0
    all_day: bool = False
    rule: str | None = None  # None unless it repeats; empty when only RDATE says when
    displaced: int = 0  # how far these occurrences lie from where the rule puts them
    attendees: bool = False
    busy: bool = False
    alarms: str = ""  # seconds from the start, separated by spaces
    is_alarm: bool = False  # a reminder that was set as an alarm or a timer
    words: str = ""  # the terms of its title and place, each between spaces

    @property
    def identity(self) -> str:
        """Tells it from the items of other files: the stand-in for a missing UID is only a place in its own."""
        return f"{self.path}{self.uid}" if self.uid.startswith("#") else self.uid

    @property
    def is_subscribed(self) -> bool:
        return self.path.endswith(FEED)

    @property
    def starts(self) -> "array[int]":
        return array("q", self.packed_starts or [self.first])


@dataclass(frozen=True, slots=True)
class Entry:
    """One occurrence."""

    record: Record
    at: int
    zone: tzinfo | None

    @property
    def title(self) -> str:
        return self.record.title

    @property
    def until(self) -> int:
        return self.at + self.record.length

    @property
    def start(self) -> date:
        return self._local(self.at)

    @property
    def end(self) -> date:
        return self._local(self.until)

    @property
    def undated(self) -> bool:
        return self.at == UNDATED

    @property
    def repeats(self) -> bool:
        return self.record.rule is not None

    @property
    def day(self) -> date:
        return date.max if self.undated else datetime.fromtimestamp(self.at, self.zone).date()

    @property
    def frequency(self) -> str:
        """The FREQ of its rule, or an empty string."""
        return (self.record.rule or "").partition("FREQ=")[2].partition(";")[0]

    @property
    def is_frequent(self) -> bool:
        """Whether it comes round every day or so, so that a missed time is made up for by the next."""
        rule = self.record.rule or ""
        return self.frequency in {"DAILY", "HOURLY", "MINUTELY"} or (self.frequency == "WEEKLY" and rule.count(",") > 3)

    def is_over(self, now: int) -> bool:
        """Of a reminder, whether it is overdue."""
        return (self.until if self.record.length else self.at + DAY * self.record.all_day) <= now

    @property
    def series(self) -> tuple[str, str]:
        return self.record.path, self.record.uid

    @property
    def slot(self) -> int:
        """Its RECURRENCE-ID, which stays the same when one occurrence is moved."""
        return self.at - self.record.displaced

    @property
    def series_id(self) -> str:
        return json.dumps(self.series)

    @property
    def id(self) -> str:
        return json.dumps([*self.series, self.slot]) if self.repeats and self.record.kind == EVENT else self.series_id

    @property
    def data(self) -> dict[str, str | None]:
        """What `--json` prints."""
        return {
            "kind": self.record.kind,
            "title": self.title,
            "start": None if self.undated else self.start.isoformat(),
            "end": self.end.isoformat() if self.record.kind == EVENT else None,
            "location": self.record.location or None,
            "repeats": self.record.rule or None,
        }

    def _local(self, seconds: int) -> date:
        moment = datetime.fromtimestamp(seconds, self.zone)
        return moment.date() if self.record.all_day else moment


class Scope(Enum):
    """Which occurrences of a repeating item a change reaches, counted from one of them."""

    ONE = auto()
    ONWARD = auto()
    PAST = auto()  # all that are over


class Target(NamedTuple):
    entry: Entry
    scope: Scope = Scope.ONE
    weekdays: frozenset[int] = frozenset()  # of those onward, only the ones on these days


def aware(moment: date, zone: tzinfo | None) -> datetime:
    """A day's midnight, or a floating time, in the zone. Any other time stays as it is."""
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time(), zone)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def seconds(moment: date, zone: tzinfo | None) -> int:
    return int(aware(moment, zone).timestamp())


def is_before(moment: datetime, other: datetime) -> bool:
    """`<` goes by the wall clock, which is wrong in the hour that comes twice when daylight saving ends."""
    return moment.timestamp() < other.timestamp()


def after(moment: Moment, length: timedelta) -> Moment:
    """Whole days keep the hour across daylight saving; anything else is time that really passes."""
    if isinstance(moment, datetime) and moment.tzinfo and length.seconds:
        return moment.fromtimestamp(moment.timestamp() + length.total_seconds(), moment.tzinfo)
    return moment + length
