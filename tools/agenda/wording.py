"""Events and reminders in words."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from itertools import groupby

from assistant import dates
from assistant.dates.clocks import day_of
from assistant.plugin import Change, Context, Item, Listing, Preview, Question, Result, Row, Texts, When, is_listening

from .entries import EVENT, REMINDER, Entry, is_before

say = Texts(__file__)

MOST_LISTED = 50
CHAT_STAYS_OPEN = timedelta(hours=1)


class Words:
    """Writes in one request's language, with its clock and conventions."""

    def __init__(self, ctx: Context, texts: Texts = say) -> None:
        self.ctx, self._texts = ctx, texts
        self._now = ctx.now.timestamp()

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

    def line(self, entry: Entry, *, whole: bool = True) -> str:
        return " · ".join(filter(None, [self.title(entry), self.schedule(entry, whole=whole), entry.record.location]))

    def item(self, entry: Entry, *, whole: bool = False) -> Item:
        start = None if entry.undated else entry.start.isoformat()
        return Item(
            entry.record.kind, entry.series_id if whole else entry.id, self.title(entry), start, self.when(entry)
        )

    def removal(
        self, reply: str, entries: Sequence[Entry], changes: Sequence[Change], *, whole: bool, caution: str = ""
    ) -> Result:
        views = [self.listing(entries[:MOST_LISTED]), *self.more(len(entries) - MOST_LISTED)] if entries[1:] else []
        previews = [Preview(self.line(entry, whole=whole), None) for entry in entries]
        return Result(reply, views, [self.item(entry) for entry in entries], changes, previews, caution)

    def listing(self, entries: Sequence[Entry], heading: str = "") -> Listing:
        """Each with its full date."""
        return Listing([Row(self.title(entry), self.when(entry), self._note(entry)) for entry in entries], heading)

    def by_day(self, entries: Sequence[Entry], first_day: date) -> list[Listing]:
        """A listing for each day. What began before the first day stands under it."""
        days = groupby(entries, lambda entry: max(day_of(entry.start), first_day))
        return [Listing([self.row(entry, day) for entry in on_day], self.span(day)) for day, on_day in days]

    def row(self, entry: Entry, day: date) -> Row:
        """With only its hours, if it lies within the day."""
        start, end = entry.start, entry.end
        if not isinstance(start, datetime) or not isinstance(end, datetime):
            lead = self("all_day") if start == day and end <= day + timedelta(days=1) else self.when(entry)
        else:
            lead = self.hours(start, end) if start.date() == day == end.date() else self.when(entry)
        return Row(self.title(entry), lead, self._note(entry, self("a_reminder") * (entry.record.kind == REMINDER)))

    def more(self, left_out: int) -> list[Listing]:
        return [Listing([], self("more", count=left_out))] if left_out > 0 else []

    def _note(self, entry: Entry, kind: str = "") -> str:
        record = entry.record
        passed = record.kind == REMINDER and not entry.repeats and entry.at + 86400 * record.all_day < self._now
        state = self("rang" if record.is_alarm else "overdue") if passed else ""
        notes = ", ".join(filter(None, [kind, state, record.location, self.repeat(entry)]))
        return f"({notes})" if notes else ""


def warn_if_silent(ctx: Context, due: datetime) -> None:
    """Say so, and offer the service, when nothing can be counted on to ring then."""
    if is_listening("service"):
        return
    if not is_listening("chat"):
        ctx.warn(say(ctx.language, "nothing_rings"))
    elif due - ctx.now > CHAT_STAYS_OPEN:
        ctx.warn(say(ctx.language, "only_chat_rings"))


def ask_time(ctx: Context, prompt: str) -> When:
    """Ask for a time in place of one that will not do, until the answer names one that has not passed."""
    answer = dates.read(ctx.ask("time", prompt), ctx.now, ctx.conventions)
    if answer is None or answer.start is None or is_before(answer.at_default_hour(ctx.now), ctx.now):
        raise Question("time", prompt)
    return answer
