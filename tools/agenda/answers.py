"""Sentences that answer a question about one event or reminder."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from assistant.plugin import Result, Texts, View, dates

from .entries import EVENT, REMINDER, Entry
from .store import Store
from .words import MOST_LISTED, Words

say = Texts(__file__, "answers.toml")

MOST_COUNTED = 8
NEAR_DAYS = {-1: "on_yesterday", 0: "on_today", 1: "on_tomorrow"}


class Answers(Words):
    """Each sentence holds the item's title, day, hours and place, since the question may have been misread."""

    def __init__(self, store: Store) -> None:
        super().__init__(store.ctx, say)
        self.store, self.today = store, store.ctx.now.date()

    def counted(self, noun: str, count: int) -> str:
        return self(f"one_{noun}" if count == 1 else f"many_{noun}s", count=count)

    def amount(self, seconds: float) -> str:
        """In hours and minutes, however many hours."""
        hours, minutes = divmod(round(seconds / 60), 60)
        parts = [self.counted("hour", hours) if hours else "", self.counted("minute", minutes) if minutes else ""]
        return self.join(*parts) or self.counted("hour", 0)

    def distance(self, moment: date) -> str:
        """As in "in 3 days" and "2 hours ago"."""
        days = (dates.day_of(moment) - self.today).days
        seconds = moment.timestamp() - self.store.now if isinstance(moment, datetime) else None
        if seconds is not None and (not days or abs(seconds) < dates.DAY.total_seconds()):
            return self("ago" if seconds < 0 else "ahead", amount=self.amount(abs(seconds)))
        if not days:
            return self("this_day")
        return self("ago" if days < 0 else "ahead", amount=self.counted("day", abs(days)))

    def about(self, entry: Entry, ask: str | None = None) -> str:
        facts = self._facts(entry)
        if entry.record.kind != EVENT:
            return self.join(self._about_reminder(entry, ask, facts), self._repeats(entry))
        tense = "was" if entry.is_over(self.store.now) else "is"
        match ask:
            case "next" | "first" | "final" | "last":
                return self(ask if ask in {"next", "last"} else f"{ask}_{tense}", **facts)
            case "where":
                return self(f"where_{tense}" if entry.record.location else "no_place", **facts)
            case "end":
                end = entry.end
                ending = self.hours(end) if isinstance(end, datetime) else self.span(end - dates.DAY)
                return self("ends_at" if isinstance(end, datetime) else "ends_on", end=ending, **facts)
            case "length":
                return self("lasts", length=self._length(entry), **facts)
            case "until" if entry.at <= self.store.now < entry.until and not entry.record.all_day:
                return self("under_way", left=self.amount(entry.until - self.store.now), **facts)
            case "until":
                return self(f"until_{tense}", **facts)
        return self.join(self(f"when_{tense}", **facts), self._repeats(entry))

    def one(self, entry: Entry, ask: str | None = None, others: Sequence[Entry] = (), lead: str = "") -> Result:
        """The answer about one item, above the `others` that fit as well."""
        shown = [entry, *others[:MOST_LISTED]]
        reply = self.join(lead, self.about(entry, ask))
        return Result(reply, self.table(others, self("also")), list(map(self.item, shown)), subject=self.item(entry))

    def several(self, reply: str, entries: Sequence[Entry], most: int = MOST_LISTED) -> Result:
        return Result(reply, self.table(entries, most=most), list(map(self.item, entries[:MOST_LISTED])))

    def figure(self, reply: str, entries: Sequence[Entry]) -> Result:
        """A number, above the items that are left of those that it counts, if they are few."""
        shown = [entry for entry in entries if not entry.is_over(self.store.now)] or entries
        return Result(reply, [] if shown[MOST_COUNTED:] else self.table(shown), list(map(self.item, shown)))

    def table(self, entries: Sequence[Entry], heading: str = "", most: int = MOST_LISTED) -> list[View]:
        return [self.listing(entries[:most], heading), *self.more(len(entries) - most)] if entries else []

    def _about_reminder(self, entry: Entry, ask: str | None, facts: dict[str, str]) -> str:
        if entry.record.kind != REMINDER:
            return self("done_undated" if entry.undated else "done_on", **facts)
        if entry.undated:
            return self("has_no_date", **facts)
        if entry.is_over(self.store.now):
            later = [each for each in self.store.occurrences(entry) if not each.is_over(self.store.now)][:1]
            is_owed = not (ask == "last" or entry.record.is_alarm or entry.is_frequent)
            following = (self("then_due", **self._facts(each)) for each in later)
            return self.join(self("is_overdue" if is_owed else "was_due", **facts), *following)
        return self({"next": "next_due", "until": "due_in"}.get(ask or "", "is_due"), **facts)

    def _facts(self, entry: Entry) -> dict[str, str]:
        title, place = self.title(entry), entry.record.location
        if entry.undated:
            return {"title": title}
        is_one_day = entry.record.length <= dates.DAY.total_seconds()
        near = NEAR_DAYS.get((entry.day - self.today).days) if is_one_day else None
        return {
            "title": title,
            "on": self(near or ("on_day" if is_one_day else "on_days"), when=self.when(entry)),
            "place": place,
            "at_place": self("at_place", place=place) if place else "",
            "distance": self.distance(entry.start),
        }

    def _repeats(self, entry: Entry) -> str:
        return self("it_repeats", repeat=self.repeat(entry)) if entry.record.rule else ""

    def _length(self, entry: Entry) -> str:
        if entry.record.all_day:
            return self.counted("day", (entry.end - entry.start).days)
        return dates.describe_duration(timedelta(seconds=entry.record.length), self.ctx.language)
