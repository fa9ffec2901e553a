"""Rings reminders that have fallen due."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from assistant.plugin import Action, Context, Notice, dates, job

from . import reminder_changes
from .alarms import EVERY
from .entries import Entry
from .store import Store

WORTH_TELLING = timedelta(days=30)  # one that was missed for longer is only listed as overdue


@job(every=EVERY, standing=True)
def due_reminders(ctx: Context) -> Iterator[Notice]:
    """Of a repeating one only the latest time, so that days without power end in one notice."""
    store, words = Store(ctx, polling=True), reminder_changes.wording(ctx)
    latest = {}
    for reminder in reminder_changes.rung_within(store, WORTH_TELLING):
        start = reminder.start  # a task from another program may name only a day
        due = start if isinstance(start, datetime) else dates.at(start, dates.usual_clock(None), store.zone)
        if due.timestamp() <= store.now:
            latest[reminder.series] = reminder, due
    for reminder, due in latest.values():
        key = f"reminder:{reminder.record.identity}:{reminder.at}"
        yield Notice(key, words.title(reminder), words.schedule(reminder), due, _buttons(ctx, reminder))


def _buttons(ctx: Context, reminder: Entry) -> list[Action]:
    words, minutes = reminder_changes.wording(ctx), ctx.settings["reminder.snooze_minutes"]
    return [
        Action(words("done_button"), lambda ctx: reminder_changes.complete(Store(ctx), reminder)),
        Action(words("snooze_button", minutes=minutes), lambda ctx: reminder_changes.snooze(Store(ctx), reminder)),
    ]
