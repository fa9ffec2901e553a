"""The weather tools."""

from dataclasses import replace

from assistant.plugin import AssistantError, Context, NotFound, Period, Result, Texts, When, tool

from . import cities, source
from .cities import Place
from .conditions import Sky, verdict
from .report import Report

say = Texts(__file__)

_HOME = frozenset(
    "here home athome outside mycity mytown myarea local 这里 这儿 这边 外面 本地 家 家里 我这 我这边 我们这".split()  # noqa: SIM905
)


@tool(risk="read")
def get_weather(ctx: Context, city: str = "", date: Period | None = None) -> Result:
    """Get the weather forecast.

    Args:
        city: the city or place
        date: the day or time
    """
    if place := _meant(ctx, city):
        return _report(ctx, place).answer(date)
    return settle(ctx, ctx.ask("home", say(ctx.language, "which_home")), date)


@tool(risk="read", condition=True)
def check_weather(ctx: Context, sky: Sky = "rain", date: Period | None = None, city: str = "") -> Result:
    """Check a condition on the weather, on which another request depends.

    Args:
        sky: the weather that the request depends on
        date: the day or time
        city: the city or place
    """
    place = _meant(ctx, city) or _new_home(ctx, ctx.ask("home", say(ctx.language, "which_home")))
    return verdict(_report(ctx, place), sky, date)


def _meant(ctx: Context, city: str) -> Place | None:
    """None where home is meant, and none is set."""
    text = ctx.settings["weather.home"] if cities.key(city) in {"", *_HOME} else city
    return locate(ctx, text) if text else None


def locate(ctx: Context, text: str) -> Place:
    home = None if text == ctx.settings["weather.home"] else cities.home(ctx)
    if place := cities.find(text, ctx.language, ctx.conventions.territory, home):
        return place
    near = cities.suggest(text, ctx.language)
    key = "near_place" if near else "unknown_place"
    raise NotFound(say(ctx.language, key, text=text, place=near and near.name))


def _report(ctx: Context, place: Place) -> Report:
    return Report(ctx, place, *source.obtain(ctx, place))


def _new_home(ctx: Context, text: str) -> Place:
    place = locate(ctx, text)
    again = cities.find(place.full_name, ctx.language)
    is_unique = again and (again.latitude, again.longitude) == (place.latitude, place.longitude)
    ctx.remember("weather.home", place.full_name if is_unique else text)
    return place


def settle(ctx: Context, text: str, when: When | None) -> Result:
    """Make a place the home city, then give its weather. It is kept even when there is no forecast to give."""
    place = _new_home(ctx, text)
    saved = say(ctx.language, "home_saved", place=place.name)
    try:
        result = _report(ctx, place).answer(when)
    except AssistantError as error:
        result = Result(str(error))
    return replace(result, reply=f"{saved}\n{result.reply}")
