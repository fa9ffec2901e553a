"""The request to Open-Meteo. Only coordinates are sent."""

from concurrent.futures import Future
from threading import Thread

import httpx

from assistant.plugin import AssistantError, Context, Texts, Transient, network

from .cities import Place
from .forecast import DAILY, DAYS_AHEAD, HOURLY, SUN

say = Texts(__file__)

LONGEST_REASON = 200


def download(ctx: Context, place: Place, seconds: float) -> bytes:
    """Raises an error whose message says, as a clause, why there is no forecast."""
    query = {
        "latitude": f"{place.latitude:.2f}",
        "longitude": f"{place.longitude:.2f}",
        "hourly": ",".join(HOURLY.values()),
        "daily": ",".join([*DAILY.values(), *SUN]),
        "timezone": "auto",
        "forecast_days": str(DAYS_AHEAD),
        "past_days": "1",  # the user's today may already be yesterday there
    }
    try:
        response = _get(ctx.settings["weather.url"], query, seconds)
    except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
        raise AssistantError(say(ctx.language, "bad_url")) from error
    except (TimeoutError, httpx.TimeoutException) as error:
        raise AssistantError(say(ctx.language, "slow")) from error
    except httpx.HTTPError as error:
        raise Transient(say(ctx.language, "unreachable", error=error)) from error
    if response.is_success:
        return response.content
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise AssistantError(say(ctx.language, "limited"))
    if response.is_server_error:
        raise Transient(say(ctx.language, "overloaded"))
    raise AssistantError(say(ctx.language, "refused", reason=_reason(response)))


def _get(url: str, query: dict[str, str], seconds: float) -> httpx.Response:
    """In a thread that can be abandoned: httpx's timeouts cover neither a name look-up nor a trickling reply."""
    response: Future[httpx.Response] = Future()

    def fetch() -> None:
        try:
            with network.client() as client:
                response.set_result(client.get(httpx.URL(url).copy_merge_params(query), timeout=seconds))
        except Exception as error:
            response.set_exception(error)

    Thread(target=fetch, daemon=True).start()
    return response.result(seconds)


def _reason(response: httpx.Response) -> str:
    try:
        return " ".join(str(response.json()["reason"]).split())[:LONGEST_REASON]
    except (ValueError, KeyError, TypeError):
        return f"HTTP {response.status_code}"
