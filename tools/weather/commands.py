"""`assistant weather`."""

from typing import Annotated

import typer

from assistant.plugin import Context, NotFound, Question, Result, Texts, UsageError, command, dates

from .tools import get_weather, settle

say = Texts(__file__)


@command("weather")
def weather(
    ctx: Context,
    city: Annotated[list[str] | None, typer.Argument(help="Your home city, if left out.")] = None,
    date: Annotated[str, typer.Option(help='A day, time or range, such as "this weekend".')] = "",
    home: Annotated[bool, typer.Option("--home", help="Make this city your home city.")] = False,
) -> Result:
    """Show the weather forecast."""
    text = " ".join(city or [])
    when = dates.read(date, ctx.now, ctx.conventions, past=True) if date else None
    if date and not when:
        raise UsageError(say(ctx.language, "unread_date", text=date))
    if home and not text:
        raise UsageError(say(ctx.language, "home_needs_city"))
    try:
        return settle(ctx, text, when) if home else get_weather(ctx, city=text, date=when)
    except Question as question:
        raise NotFound(say(ctx.language, "no_home")) from question
