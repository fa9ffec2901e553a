"""Finishing and moving a reminder that has been chosen: for the tools, the commands and a notification's buttons."""

from datetime import datetime, timedelta

from assistant.dates.clocks import HALF_DAY, HOUR
from assistant.plugin import Context, Preview, Ref, Result, Texts, When

from . import finding
from .entries import REMINDER, Entry, after, aware, is_before
from .store import Store
from .wording import Words, ask_time

say = Texts(__file__, "reminders.toml")


def wording(ctx: Context) -> Words:
    return Words(ctx, say)


def rung_within(store: Store, length: timedelta) -> list[Entry]:
    return store.between(REMINDER, store.ctx.now - length, after(store.ctx.now, timedelta(seconds=1)))


def choose(store: Store, ref: Ref, period: When | None = None) -> Entry:
    """With nothing to go by, "snooze" and "done" mean the one that has just rung."""
    if not (period or finding.pointed_at(store, REMINDER, ref)) and finding.is_loose(REMINDER, ref.text):
        rung = finding.once_each(finding.containing(REMINDER, ref.text, rung_within(store, HOUR)))
        if len(rung) == 1:
            ref = Ref(item=wording(store.ctx).item(rung[0]))
    return finding.choose(store, REMINDER, ref, period)


def complete(store: Store, reminder: Entry) -> Result:
    from . import tasks

    words = wording(store.ctx)
    change, following = tasks.complete(store, reminder)
    title = words.title(reminder)
    reply = words("done_until", title=title, when=words.when(following)) if following else words("done", title=title)
    preview = Preview(words.line(reminder), words.line(following) if following else words("ticked", title=title))
    return Result(reply, [], [words.item(following or reminder)], [change], [preview])


def reschedule(store: Store, reminder: Entry, time: When, *, once: bool = False) -> Result:
    """A repeating one changes for good, unless it is snoozed or only this `once` is meant."""
    from . import tasks

    ctx, words = store.ctx, wording(store.ctx)
    if reminder.repeats and not once and not time.repeat:
        rung = _snoozed_time(store, reminder, time)
        reminder, once = rung or reminder, rung is not None or _is_length(time)
    due = _new_due(ctx, reminder, time)
    if not is_before(ctx.now, due):
        time = ask_time(ctx, words("has_passed", when=words.span(due)))
        due = time.at_default_hour(ctx.now)
    if once and reminder.repeats and not time.repeat:
        change, moved = tasks.move_once(store, reminder, due)
    else:
        change, moved = tasks.move(store, reminder, due, time.repeat_from(due))
    reply = words("moved", title=words.title(moved), when=words.schedule(moved, whole=not once))
    preview = Preview(words.line(reminder, whole=not once), words.line(moved, whole=not once))
    return Result(reply, [], [words.item(moved)], [change], [preview])


def snooze(store: Store, reminder: Entry, minutes: int | None = None) -> Result:
    length = timedelta(minutes=minutes or store.ctx.settings["reminder.snooze_minutes"])
    return reschedule(store, reminder, When(duration=length), once=reminder.at <= store.now)


def _is_length(time: When) -> bool:
    return time.start is None and time.shift is None


def _snoozed_time(store: Store, reminder: Entry, time: When) -> Entry | None:
    """The time that has rung, if the user is putting that off: "ten minutes", "in an hour", "a bit later"."""
    today = isinstance(time.start, datetime) and time.names_day and time.start.date() == store.ctx.now.date()
    if not (_is_length(time) or today or (time.start is None and time.shift and time.shift > timedelta())):
        return None
    rung = rung_within(store, HOUR if time.shift else HALF_DAY)
    return next((entry for entry in reversed(rung) if entry.series == reminder.series), None)


def _new_due(ctx: Context, reminder: Entry, time: When) -> datetime:
    """What is left unsaid stays as it was, unless that would leave an overdue reminder in the past."""
    if not reminder.undated:
        overdue = reminder.at <= ctx.now.timestamp()
        if _is_length(time):
            return after(ctx.now if overdue else aware(reminder.start, reminder.zone), time.duration or timedelta())
        due = When(time.moved(reminder.start)).at_default_hour(ctx.now)
        if is_before(ctx.now, due) or (time.start is None and not overdue):
            return due
    return time.at_default_hour(ctx.now)
