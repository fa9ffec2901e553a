"""Where a forecast comes from: the cache while it is fresh, then the network, then the cache at any age."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from assistant.plugin import AssistantError, Context, Texts, cache, environment

from .cities import Place
from .forecast import DAYS_AHEAD, Forecast

say = Texts(__file__)

# Seconds to wait for the network: little, when there is something to fall back on.
WAIT_WITH_CACHE, WAIT_WITHOUT = 2, 10


def cached(ctx: Context, place: Place) -> Forecast | None:
    with suppress(ValueError, OSError):
        fetched, _, content = (cache.load(_file(ctx, place)) or b"").partition(b"\n")
        return Forecast.parse(content, datetime.fromisoformat(fetched.decode()))
    return None


def is_fresh(ctx: Context, forecast: Forecast, margin: timedelta = timedelta()) -> bool:
    """`margin` is how much longer it must stay so."""
    age = ctx.now - forecast.fetched
    return timedelta() <= age < timedelta(minutes=ctx.settings["weather.fresh_minutes"]) - margin


def obtain(ctx: Context, place: Place, margin: timedelta = timedelta()) -> tuple[Forecast, str]:
    """The best forecast to be had and, if it is an old one, why there is no newer."""
    saved = cached(ctx, place)
    if saved and is_fresh(ctx, saved, margin):
        return saved, ""
    try:
        return _refresh(ctx, place, WAIT_WITH_CACHE if saved else WAIT_WITHOUT), ""
    except AssistantError as error:
        if saved:
            return saved, str(error)
        raise type(error)(say(ctx.language, "no_forecast", place=place.name, reason=error)) from error


def _refresh(ctx: Context, place: Place, seconds: float) -> Forecast:
    if environment.offline():
        raise AssistantError(say(ctx.language, "offline"))
    from .open_meteo import download  # httpx is slow to import

    content, fetched = download(ctx, place, seconds), ctx.now.astimezone(UTC)
    try:
        forecast = Forecast.parse(content, fetched)
    except ValueError as error:  # such as the log-in page of a hotel's Wi-Fi
        raise AssistantError(say(ctx.language, "bad_reply")) from error
    file = _file(ctx, place)
    cache.save(file, f"{fetched.isoformat()}\n".encode() + content)
    with suppress(OSError):
        expired = file.stat().st_mtime - timedelta(days=DAYS_AHEAD).total_seconds()
        for other in file.parent.glob("forecast-*"):
            if other.stat().st_mtime < expired:
                other.unlink()
    return forecast


def _file(ctx: Context, place: Place) -> Path:
    identity = place.latitude, place.longitude, ctx.settings["weather.url"]
    return cache.cache_file(environment.cache_dir(), "forecast", *identity)
