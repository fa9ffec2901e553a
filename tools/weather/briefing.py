"""The weather's line in a rundown of the day."""

from contextlib import suppress
from datetime import date

from assistant.plugin import AssistantError, Context

from . import cities, source
from .report import Report


def summary(ctx: Context, day: date, *, may_fetch: bool = True) -> str:
    """The day's weather at home, in one line. Empty when there is no home city, or no forecast for that day."""
    if home := cities.home(ctx):
        with suppress(AssistantError):
            if may_fetch:
                return Report(ctx, home, *source.obtain(ctx, home)).line(day)
            if forecast := source.cached(ctx, home):
                return Report(ctx, home, forecast).line(day)
    return ""
