"""Adding, moving and deleting events."""

from assistant.plugin import Context, NewTime, Period, Ref, Result, When, tool


@tool(risk="add", kind="event", verb="add")
def create_event(ctx: Context, title: str, time: When, location: str = "") -> Result:
    """Add an event or meeting to the calendar.

    Args:
        title: what the event is
        time: when it happens
        location: where it happens
    """
    raise NotImplementedError


@tool(risk="change", kind="event", verb="move")
def move_event(ctx: Context, title: Ref, time: NewTime, date: Period | None = None, series: bool = False) -> Result:
    """Move a calendar event to another time.

    Args:
        title: which event
        time: the new time
        date: its old time
        series: every repeat
    """
    raise NotImplementedError


@tool(risk="change", kind="event", verb="delete")
def delete_event(
    ctx: Context, title: Ref = Ref(), date: Period | None = None, all: bool = False, series: bool = False
) -> Result:
    """Cancel or delete events from the calendar.

    Args:
        title: which event
        date: its day or time
        all: all of them
        series: every repeat
    """
    raise NotImplementedError
