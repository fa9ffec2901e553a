"""Dates, clocks, the lunar calendar and working days."""

from typing import Literal

from assistant.plugin import Context, Period, Result, tool

from .wording import Words


@tool(risk="read")
def tell_date(
    ctx: Context,
    date: Period | None = None,
    city: str = "",
    ask: Literal["date", "time", "lunar", "until", "workday"] | None = None,
) -> Result:
    """Tell a day's date or lunar date, the time, the days until a date, or whether it is a working day.

    Args:
        date: the day or holiday
        city: where, if not here
        ask: what is asked
    """
    return Result(Words(ctx).span(date.start if date and date.start else ctx.now))
