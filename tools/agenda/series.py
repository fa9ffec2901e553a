"""Shortening and dividing a repeating event or task in its file."""

import uuid
from collections.abc import Callable, Collection
from copy import deepcopy
from datetime import date, datetime, timedelta

from dateutil.rrule import rruleset
from icalendar import Component

from . import documents, ics, rules
from .documents import Document, replace, set_time
from .entries import Target, after, aware, seconds
from .expansion import due_of, due_times


class Series:
    """One item in an open file: the component that holds the rule, and the exceptions to it."""

    def __init__(self, document: Document, uid: str) -> None:
        self.document, self.uid, self.zone = document, uid, document.store.zone
        self.main = ics.main_of(ics.by_uid(document.calendar)[uid])

    @property
    def components(self) -> list[Component]:
        stored = self.document.calendar.subcomponents
        return [each for each in stored if each is self.main or str(each.get("UID", "")) == self.uid]

    @property
    def start(self) -> date:
        """Of a task, its DUE."""
        if self.main.name == "VTODO":
            return due_of(self.main, self.zone) or self.document.store.ctx.now
        return ics.moment(self.main, "DTSTART")

    def times(self, *, extras: bool = True) -> rruleset:
        return due_times(self.main, self.start, self.zone, extras=extras)

    def like_start(self, moment: date) -> date:
        """A local time in the zone of the series' start, or floating if that is."""
        if not (isinstance(start := self.start, datetime) and isinstance(moment, datetime)):
            return moment
        return moment.astimezone(start.tzinfo) if start.tzinfo else moment.astimezone(self.zone).replace(tzinfo=None)

    def written(self, at: float) -> date:
        """A Unix time, in the same form as the series' start."""
        moment = datetime.fromtimestamp(at, self.zone)
        return self.like_start(moment) if isinstance(self.start, datetime) else moment.date()

    def remove(self) -> None:
        self.document.remove(self.components)

    def end_by_date(self) -> None:
        """COUNT would start counting afresh when the start moves on."""
        for rule in rules.rules_of(self.main)[:1]:
            replace(self.main, "RRULE", rules.with_until(rule, self.start, self.zone))

    def begin_at(self, cut: float) -> bool:
        """Drop the times before a Unix time. Returns whether any is left; if not, nothing is dropped."""
        moment = datetime.fromtimestamp(cut, self.zone)
        self.end_by_date()
        first = self.times(extras=False).after(moment, inc=True)
        if first is None:
            if (first := self.times().after(moment, inc=True)) is None:
                return False
            self.main.pop("RRULE", None)
        self._keep(lambda each: seconds(each, self.zone) >= cut)
        is_zoned = isinstance(self.start, datetime) and self.start.tzinfo
        self.set_start(first if is_zoned else self.written(first.timestamp()))
        return True

    def end_before(self, cut: int) -> bool:
        """Drop the times from a Unix time on. Returns whether any is left."""
        self._keep(lambda each: seconds(each, self.zone) < cut)
        if "RECURRENCE-ID" in self.main:
            return bool(self.components)
        for rule in rules.rules_of(self.main)[:1]:
            if self.times(extras=False).after(datetime.fromtimestamp(cut, self.zone), inc=True):
                replace(self.main, "RRULE", rules.ending_before(rule, self.written(cut)))
        if seconds(self.start, self.zone) >= cut:
            self.main.add("EXDATE", [self.start])
        return next(iter(self.times()), None) is not None

    def divide(self, target: Target) -> tuple["Series", list["Series"]]:
        """The series that holds just the target's times, and those that were made anew, each in a file of its own."""
        if "RECURRENCE-ID" in self.main:
            raise ValueError("only some of its repeats are in your calendar; change them one by one")
        cut, own, made = target.entry.slot, self, []
        if (first := next(iter(self.times()), None)) and first.timestamp() < cut:
            own = self._copy()
            own.begin_at(cut)
            self.end_before(cut)
            made.append(own)
        elif seconds(self.start, self.zone) < cut:
            self.begin_at(cut)
        days = next((rules.weekdays_of(rule) for rule in rules.rules_of(own.main)), frozenset())
        if target.weekdays and target.weekdays < days:
            others = own._copy()
            made += [others] if others._only_on(days - target.weekdays) else []
            own._only_on(target.weekdays)
        return own, made

    def set_start(self, new: date) -> None:
        """An event keeps its length; a task's start, and any fixed alarm, keep their distance."""
        main, old = self.main, self.start
        if main.name == "VEVENT" or due_of(main, self.zone):
            documents.move_fixed_alarms(main, seconds(new, self.zone) - seconds(old, self.zone))
        if main.name == "VEVENT":
            if "DTEND" in main:
                length = aware(self.like_start(ics.moment(main, "DTEND")), self.zone) - aware(old, self.zone)
                set_time(main, "DTEND", after(new, length))
            set_time(main, "DTSTART", new)
        else:
            if "DTSTART" in main:
                ahead = aware(due_of(main, self.zone) or new, self.zone) - aware(ics.moment(main, "DTSTART"), self.zone)
                set_time(main, "DTSTART", new - max(ahead, timedelta()))
            main.pop("DURATION", None)
            set_time(main, "DUE", new)

    def _only_on(self, weekdays: Collection[int]) -> bool:
        self.end_by_date()
        replace(self.main, "RRULE", rules.on_weekdays(rules.rules_of(self.main)[0], weekdays))
        self._keep(lambda each: self.like_start(each).weekday() in weekdays)
        if self.start.weekday() not in weekdays:
            self.main.add("EXDATE", [self.start])
        first = next(iter(self.times()), None)
        return first is not None and self.begin_at(first.timestamp())

    def _keep(self, wanted: Callable[[date], bool]) -> None:
        """Of the exceptions, and the dates that are added or left out, only some."""
        for name in ("EXDATE", "RDATE"):
            documents.set_moments(self.main, name, list(filter(wanted, ics.moments(self.main, name))))
        exceptions = [each for each in self.components if "RECURRENCE-ID" in each]
        self.document.remove([each for each in exceptions if not wanted(ics.moment(each, "RECURRENCE-ID"))])

    def _copy(self) -> "Series":
        uid, document = str(uuid.uuid4()), self.document
        components = deepcopy(self.components)
        for component in components:
            replace(component, "UID", uid)
        calendar = ics.new_calendar([*document.calendar.timezones, *components])
        return Series(Document(document.store, document.path.with_name(f"{uid}.ics"), None, calendar), uid)
