"""The home city's forecast: kept fresh, and shown in the side panel."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from assistant.plugin import AssistantError, Context, Markdown, Notice, Result, Texts, glance, job

from . import cities, source
from .report import Report

say = Texts(__file__)

EVERY = timedelta(minutes=10)


@job(every=EVERY.total_seconds())
def keep_fresh(ctx: Context) -> Iterable[Notice]:
    """Fetch before the forecast goes stale, so that a question never waits. Being offline is no fault."""
    if home := cities.home(ctx):
        with suppress(AssistantError):
            source.obtain(ctx, home, margin=EVERY * 1.5)
    return ()


@glance(order=30)
def at_home(ctx: Context) -> Result:
    if (home := cities.home(ctx)) and (forecast := source.cached(ctx, home)):
        return Report(ctx, home, forecast).glance()
    return Result(say(ctx.language, "glance"), [Markdown(say(ctx.language, "glance_empty"))])
