"""The weather tool."""

from dataclasses import replace

from assistant.plugin import AssistantError, Context, NotFound, Period, Result, Texts, When, tool

from . import cities, source
from .cities import Place
from .report import Report

say = Texts(__file__)

_HOME = {
    "",
    "here",
    "home",
    "athome",
    "outside",
    "mycity",
    "mytown",
    "myarea",
    "这里",
    "这儿",
    "这边",
    "外面",
    "本地",
    "家",
}


@tool(risk="read")
def get_weather(ctx: Context, city: str = "", date: Period | None = None) -> Result:
    """Get the weather forecast.

    Args:
        city: the city or place
        date: the day or time
    """
    if cities.key(city) not in _HOME:
        return answer(ctx, locate(ctx, city), date)
    if home := ctx.settings["weather.home"]:
        return answer(ctx, locate(ctx, home), date)
    return settle(ctx, ctx.ask("home", say(ctx.language, "which_home")), date)


def locate(ctx: Context, text: str) -> Place:
    if place := cities.find(text, ctx.language, ctx.conventions.territory):
        return place
    near = cities.suggest(text, ctx.language)
    key = "near_place" if near else "unknown_place"
    raise NotFound(say(ctx.language, key, text=text, place=near and near.name))


def answer(ctx: Context, place: Place, when: When | None) -> Result:
    return Report(ctx, place, *source.obtain(ctx, place)).answer(when)


def settle(ctx: Context, text: str, when: When | None) -> Result:
    """Make a place the home city, then give its weather. It is kept even when there is no forecast to give."""
    place = locate(ctx, text)
    again = cities.find(place.full_name, ctx.language)
    is_unique = again and (again.latitude, again.longitude) == (place.latitude, place.longitude)
    ctx.remember("weather.home", place.full_name if is_unique else text)
    saved = say(ctx.language, "home_saved", place=place.name)
    try:
        result = answer(ctx, place, when)
    except AssistantError as error:
        result = Result(str(error))
    return replace(result, reply=f"{saved}\n{result.reply}")
