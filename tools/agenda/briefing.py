"""The day at a glance: events, tasks and weather."""

from assistant.plugin import Context, Period, Result, tool

from .schedule import query_schedule


@tool(risk="read")
def brief_day(ctx: Context, date: Period | None = None) -> Result:
    """Give a rundown of the day: events, tasks and weather.

    Args:
        date: the day
    """
    return query_schedule(ctx, date=date)
