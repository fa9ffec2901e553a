"""Setting, listing, completing, moving and deleting reminders."""

from collections.abc import Mapping
from typing import Annotated, Any

from assistant.plugin import Context, Needed, NewTime, Period, Ref, Result, When, tool


def _needs_no_text(arguments: Mapping[str, Any]) -> bool:
    """An alarm has none, and a lead time takes its event's title."""
    time: When | None = arguments.get("time")
    return bool(arguments.get("alarm")) or (time is not None and time.start is None and time.shift is not None)


@tool(risk="add", kind="reminder", verb="add")
def create_reminder(
    ctx: Context, time: When, text: Annotated[str, Needed(unless=_needs_no_text)] = "", alarm: bool = False
) -> Result:
    """Set a reminder, alarm or timer.

    Args:
        time: when to ring
        text: what to remind of
        alarm: an alarm or timer
    """
    raise NotImplementedError


@tool(risk="read", kind="reminder", verb="find")
def list_reminders(ctx: Context, date: Period | None = None, query: str = "") -> Result:
    """Show the reminders and alarms that are set.

    Args:
        date: day or period
        query: reminder to look for
    """
    raise NotImplementedError


@tool(risk="change", kind="reminder", verb="complete")
def complete_reminder(ctx: Context, text: Ref) -> Result:
    """Mark a reminder, task or list item as done.

    Args:
        text: what is done
    """
    raise NotImplementedError


@tool(risk="change", kind="reminder", verb="move")
def reschedule_reminder(ctx: Context, text: Ref, time: NewTime, date: Period | None = None) -> Result:
    """Move or snooze a reminder or alarm.

    Args:
        text: which reminder
        time: the new time
        date: its old time
    """
    raise NotImplementedError


@tool(risk="change", kind="reminder", verb="delete")
def delete_reminder(ctx: Context, text: Ref, date: Period | None = None, all: bool = False) -> Result:
    """Cancel or delete reminders or alarms.

    Args:
        text: which reminder
        date: its day or time
        all: all of them
    """
    raise NotImplementedError
