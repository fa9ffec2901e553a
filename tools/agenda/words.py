"""Events and reminders in words."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import groupby

from assistant.plugin import (
    Change,
    Context,
    Item,
    Listing,
    Preview,
    Question,
    Result,
    Row,
    Texts,
    When,
    dates,
    is_listening,
)

from .entries import DONE, EVENT, REMINDER, WEEKDAYS, Entry, Scope, Target, is_before

say = Texts(__file__)

MOST_LISTED = 50
CHAT_STAYS_OPEN = timedelta(hours=1)


class Words:
    """Writes in one request's language, with its clock and conventions."""

    def __init__(self, ctx: Context, texts: Texts = say) -> None:
        self.ctx, self._texts = ctx, texts
        self._now = int(ctx.now.timestamp())

    def __call__(self, key: str, /, **values: object) -> str:
        return (self._texts if key in self._texts else say)(self.ctx.language, key, **values)

    def join(self, *sentences: str) -> str:
        return ("" if self.ctx.language == "zh" else " ").join(filter(None, sentences))

    def span(self, start: date, end: date | None = None) -> str:
        return dates.describe_span(start, end, self.ctx.now, self.ctx.language, self.ctx.conventions)

    def hours(self, start: datetime, end: datetime | None = None) -> str:
        times = [start] if end is None or end == start else [start, end]
        return "–".join(dates.describe_clock(each, self.ctx.language, self.ctx.conventions) for each in times)

    def period(self, period: When) -> str:
        if period.also:
            return self.listed([self.period(each) for each in (replace(period, also=()), *period.also)])
        if period.start and (period.onward or period.repeat):
            return self("time_from", when=self.span(period.start))
        if period.start and not period.part_of_day:
            return self.span(period.start, period.end)
        return self.span(*period.window(self.ctx.now))

    def title(self, entry: Entry) -> str:
        return entry.title or self("untitled")

    def when(self, entry: Entry) -> str:
        if entry.undated:
            return self("undated")
        return self.span(entry.start, entry.end if entry.record.kind == EVENT else None)

    def repeat(self, entry: Entry) -> str:
        return "" if entry.record.rule is None else dates.describe_repeat(entry.record.rule, self.ctx.language)

    def schedule(self, entry: Entry, *, whole: bool = True) -> str:
        """When it is, and how it repeats or else that only this time is meant."""
        if not entry.repeats:
            return self.when(entry)
        return self("repeating" if whole else "this_time", when=self.when(entry), repeat=self.repeat(entry))

    def reach(self, target: Target) -> str:
        """Which times a change takes."""
        entry = target.entry
        if not entry.repeats or target.scope is Scope.ONE:
            return self.schedule(entry, whole=False)
        if target.scope is Scope.PAST:
            return self("past_times", when=self.when(entry))
        days = ",".join(WEEKDAYS[day] for day in sorted(target.weekdays))
        repeat = dates.describe_repeat(f"FREQ=WEEKLY;BYDAY={days}", self.ctx.language) if days else self.repeat(entry)
        return self("from_then_on", when=self.when(entry), repeat=repeat)

    def line(self, target: Target) -> str:
        return " · ".join(filter(None, [self.title(target.entry), self.reach(target), target.entry.record.location]))

    def item(self, entry: Entry, *, whole: bool = False) -> Item:
        kind = REMINDER if entry.record.kind == DONE else entry.record.kind
        start = None if entry.undated else entry.start.isoformat()
        end = entry.end.isoformat() if kind == EVENT else None
        return Item(kind, entry.series_id if whole else entry.id, self.title(entry), start, self.when(entry), end)

    def outcome(
        self, reply: str, changes: Sequence[Change], pairs: Sequence[tuple[Target | None, Target | None]]
    ) -> Result:
        """Of changes to items, each given as it was and as it will be. Several are listed under the reply."""
        shown = [target for old, new in pairs if (target := new or old)]
        rows = [Row(self.title(target.entry), self.reach(target)) for target in shown[:MOST_LISTED]]
        views = [Listing(rows), *self.more(len(shown) - MOST_LISTED)] if shown[1:] else []
        items = [self.item(target.entry, whole=target.scope is not Scope.ONE) for target in shown]
        previews = [Preview(old and self.line(old), new and self.line(new)) for old, new in pairs]
        shared = [self.title(old.entry) for old, _ in pairs if old and old.entry.record.attendees]
        caution = self("has_attendees", title=shared[0]) if shared else ""
        return Result(reply, views, items, changes, previews, caution, count=len(pairs))

    def removal(self, targets: Sequence[Target], changes: Sequence[Change], remark: str) -> Result:
        reply = self("deleted_many", count=len(targets))
        if len(targets) == 1:
            reply = self("deleted", title=self.title(targets[0].entry), when=self.reach(targets[0]))
        return self.outcome(self.join(reply, remark), changes, [(target, None) for target in targets])

    def peculiarities(self, time: When) -> str:
        """What the rule of a new repeat does not show."""
        runs = [self.span(first, end if end - first > dates.DAY else None) for first, end in time.skips]
        return self.join(
            self("by_lunar_calendar") if time.lunar and time.repeat else "",
            self("by_working_days") if time.workdays and time.repeat else "",
            self("by_other_clock", zone=time.zone) if time.zone and time.repeat else "",
            self("left_out_days", days=self.listed(runs)) if runs else "",
        )

    def schedules(self, entries: Sequence[Entry]) -> str:
        return ("；" if self.ctx.language == "zh" else "; ").join(map(self.schedule, entries))

    def listed(self, parts: Sequence[str]) -> str:
        return ("、" if self.ctx.language == "zh" else ", ").join(parts)

    def listing(self, entries: Sequence[Entry], heading: str = "") -> Listing:
        """Each with its full date."""
        return Listing([self._row(entry, self.when(entry)) for entry in entries], heading)

    def by_day(self, entries: Sequence[Entry], first_day: date) -> list[Listing]:
        """A listing for each day. What began before the first day stands under it."""
        days = groupby(entries, lambda entry: max(entry.day, first_day))
        return [Listing([self.row(entry, day) for entry in on_day], self.span(day)) for day, on_day in days]

    def row(self, entry: Entry, day: date) -> Row:
        """With only its hours, if it lies within the day."""
        start, end = entry.start, entry.end
        if not isinstance(start, datetime) or not isinstance(end, datetime):
            lead = self("all_day") if start == day and end <= day + timedelta(days=1) else self.when(entry)
        else:
            lead = self.hours(start, end) if start.date() == day == end.date() else self.when(entry)
        return self._row(entry, lead, self("a_reminder") if entry.record.kind == REMINDER else "")

    def more(self, left_out: int) -> list[Listing]:
        return [Listing([], self("more", count=left_out))] if left_out > 0 else []

    def _row(self, entry: Entry, lead: str, kind: str = "") -> Row:
        record = entry.record
        passed = record.kind == REMINDER and entry.is_over(self._now - 1)
        state = self("rang" if record.is_alarm else "overdue") if passed else ""
        notes = ", ".join(filter(None, [kind, state, record.location, self.repeat(entry)]))
        return Row(self.title(entry), lead, f"({notes})" if notes else "", urgent=passed and not record.is_alarm)


def warn_if_silent(ctx: Context, due: datetime) -> None:
    """Say so, and offer the service, when nothing can be counted on to ring then."""
    if is_listening("service"):
        return
    if not is_listening("chat"):
        ctx.warn(say(ctx.language, "nothing_rings"))
    elif due - ctx.now > CHAT_STAYS_OPEN:
        ctx.warn(say(ctx.language, "only_chat_rings"))


def one_time(ctx: Context, time: When) -> When:
    """The time to which an item is moved: there can be only one, and "until Friday" means Friday."""
    if time.also:
        return ask_time(ctx, say(ctx.language, "which_one_time"))
    if time.start is None or time.end is None or time.period or time.duration or time.repeat:
        return time
    if isinstance(time.start, datetime) and isinstance(time.end, datetime):
        is_until = time.start == ctx.now or not dates.since_midnight(time.start)
        return When(time.end, names_day=time.end.date() != ctx.now.date()) if is_until else time
    return When(time.end - dates.DAY) if time.start == ctx.now.date() else time


def ask_time(ctx: Context, prompt: str) -> When:
    """Ask for a time in place of one that will not do, until the answer names one that has not passed."""
    answer = dates.read(ctx.ask("time", prompt), ctx.now, ctx.conventions)
    if answer is None or answer.start is None or is_before(answer.at_default_hour(ctx.now), ctx.now):
        raise Question("time", prompt)
    return answer
