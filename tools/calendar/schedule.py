"""What is on, and when the user is free."""

from assistant.plugin import Context, Period, Result, tool


@tool(risk="read", kind="event", verb="find")
def query_schedule(ctx: Context, date: Period | None = None, query: str = "", free: bool = False) -> Result:
    """Look up events or free time in the calendar.

    Args:
        date: day or period
        query: event to look for
        free: asks for free time
    """
    raise NotImplementedError
