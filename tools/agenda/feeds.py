"""Fetches a subscribed feed and updates its copy. The address is a secret, so no message quotes a library's error."""

import time
from contextlib import suppress
from urllib.parse import urlsplit

import httpx

from assistant.plugin import AssistantError, Context, UsageError, locked, network, read_or_none, write_atomic

from . import ics, versions
from .entries import FEED
from .store import Store
from .subscriptions import SOURCE, Subscription, say
from .transfer import MOST_IMPORT_MB, Source, file_stem

MOST_SECONDS = 120
MOST_REDIRECTS = 10
LONGEST_NAME = 60
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


def address(ctx: Context, text: str) -> str:
    """Raises UsageError for anything but a web address."""
    scheme, _, rest = text.strip().partition("://")
    scheme = "https" if scheme.lower() in {"webcal", "webcals"} else scheme.lower()
    with suppress(httpx.InvalidURL, ValueError):
        if scheme in {"http", "https"} and httpx.URL(f"{scheme}://{rest}").host:
            return f"{scheme}://{rest}"
    raise UsageError(say(ctx.language, "not_an_address"))


def refresh(ctx: Context, subscription: Subscription, *, is_new: bool = False) -> None:
    """Raises AssistantError with the reason, as a clause. The last good copy then stays."""
    subscription.tried = ctx.now.timestamp()
    files = None
    try:
        is_copied = any(subscription.folder.glob(f"*{FEED}"))
        if fetched := _download(ctx, subscription.url, subscription.validators if is_copied else {}):
            files = _split(ctx, subscription, fetched[0])
            subscription.validators = fetched[1]
        subscription.fetched, subscription.fault = subscription.tried, ""
    except AssistantError as error:
        if not is_new:
            subscription.fault = str(error)
            _save(subscription, None, is_new)
        raise
    _save(subscription, files, is_new)
    Store(ctx).records("FALSE")  # indexed now, so that the next question does not wait


def _download(ctx: Context, url: str, validators: dict[str, str]) -> tuple[bytes, dict[str, str]] | None:
    """The feed and its validators, or None when it has not changed."""
    deadline = time.monotonic() + MOST_SECONDS
    try:
        client = network.client()
    except AssistantError as error:
        raise AssistantError(str(error).rstrip(".")) from None
    try:
        with client:
            request = client.build_request("GET", url, headers=validators)
            for _ in range(MOST_REDIRECTS):  # by hand, since httpx reads each redirect's body, however large
                response = client.send(request, stream=True, follow_redirects=False)
                if response.next_request is None:
                    return _content(ctx, response, deadline, conditional=bool(validators))
                response.close()
                if (request.url.scheme, response.next_request.url.scheme) == ("https", "http"):
                    raise AssistantError(say(ctx.language, "feed_insecure"))
                request = response.next_request
            fault = "feed_loops"
    except httpx.TimeoutException:
        fault = "feed_slow"
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        fault = "feed_untrusted" if "CERTIFICATE" in str(error) else "feed_unreachable"
    raise AssistantError(say(ctx.language, fault))


def _content(
    ctx: Context, response: httpx.Response, deadline: float, *, conditional: bool
) -> tuple[bytes, dict[str, str]] | None:
    if conditional and response.status_code == httpx.codes.NOT_MODIFIED:
        return None
    if not response.is_success:
        is_gone = response.status_code in {401, 403, 404, 410}
        raise AssistantError(say(ctx.language, "feed_gone" if is_gone else "feed_failed", code=response.status_code))
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > MOST_IMPORT_MB * 1_000_000:
            raise AssistantError(say(ctx.language, "feed_huge", size=MOST_IMPORT_MB))
        if time.monotonic() > deadline:
            raise AssistantError(say(ctx.language, "feed_slow"))
    headers = {asking: response.headers.get(name, "") for name, asking in _VALIDATORS.items()}
    return bytes(content), {name: value for name, value in headers.items() if value and value.isascii()}


def _split(ctx: Context, subscription: Subscription, content: bytes) -> dict[str, bytes | None]:
    """Each event's file by name; None for one that cannot be read, whose last good version stays."""
    try:
        source = Source(Store(ctx), content)
    except ValueError:
        raise AssistantError(say(ctx.language, "feed_broken")) from None
    files: dict[str, bytes | None] = {}
    for uid, components in source.items.items():
        if components[0].name != "VEVENT":
            ctx.warn(say(ctx.language, "feed_tasks"))
            continue
        name = f"{file_stem(uid)}{FEED}"
        try:
            files[name] = source.content(source.standard(components))
        except ValueError as error:
            files[name] = None
            source.skip(components, error)
    if files and not any(files.values()):
        raise AssistantError(say(ctx.language, "feed_broken"))
    own = ics.one_line(ics.text_of(source.calendar, "X-WR-CALNAME"))[:LONGEST_NAME]
    subscription.name = subscription.name or ("" if "/" in own else own) or urlsplit(subscription.url).hostname or ""
    return files


def _save(subscription: Subscription, files: dict[str, bytes | None] | None, is_new: bool) -> None:
    """Only what changed is written, so that only that is indexed again."""
    folder = subscription.folder
    with locked("subscriptions"):
        if not (is_new or (folder / SOURCE).exists()):  # it was ended during the download
            return
        for name, content in (files or {}).items():
            if content and versions.unstamped(read_or_none(folder / name) or b"") != versions.unstamped(content):
                write_atomic(folder / name, content, durable=False)
        for path in folder.glob(f"*{FEED}"):
            if files is not None and path.name not in files:
                path.unlink()
        subscription.save()
