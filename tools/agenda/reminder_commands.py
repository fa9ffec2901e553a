"""`assistant reminders`."""

from dataclasses import replace
from typing import Annotated

import typer

from assistant.plugin import Context, Ref, Result, command

from . import listing, reminder_changes
from .entries import REMINDER
from .store import Store
from .wishes import Wish

Text = Annotated[list[str] | None, typer.Argument(help="Words of the reminder; the one that just rang unless given.")]


@command("reminders")
def reminders(
    ctx: Context, everything: Annotated[bool, typer.Option("--all", help="Cut nothing, and show past alarms.")] = False
) -> Result:
    """List the open reminders, soonest first."""
    store = Store(ctx)
    found = store.current(REMINDER) if everything else listing.listed(store)
    if not found:
        return Result(reminder_changes.wording(ctx)("no_reminder"), data=[])
    result = listing.show(store, found, len(found)) if everything else listing.show(store, found)
    return replace(result, data=(entry.data for entry in found))


@command("reminders done")
def done(ctx: Context, text: Text = None) -> Result:
    """Tick a reminder off. One that repeats moves on to its next time."""
    store = Store(ctx)
    return reminder_changes.complete_all(store, reminder_changes.choose(store, _wish(text)))


@command("reminders snooze")
def snooze(
    ctx: Context,
    text: Text = None,
    minutes: Annotated[int | None, typer.Option(min=1, max=525_600, help="For how long.")] = None,
) -> Result:
    """Make a reminder ring again a little later."""
    store = Store(ctx)
    return reminder_changes.snooze(store, reminder_changes.choose(store, _wish(text)).targets[0].entry, minutes)


def _wish(text: list[str] | None) -> Wish:
    return Wish(REMINDER, Ref(" ".join(text or []) or None))
