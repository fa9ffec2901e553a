"""`assistant calendar subscribe`, `refresh` and `unsubscribe`, and the job that keeps the copies fresh."""

import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated

import typer

from assistant.plugin import (
    AssistantError,
    Context,
    NotFound,
    Notice,
    Result,
    command,
    environment,
    is_listening,
    job,
    locked,
    off_the_clock,
)

from . import subscriptions
from .entries import FEED
from .store import Store
from .subscriptions import Subscription, say

LOOK_EVERY = 300
RETRY_SECONDS = 900


@command("calendar subscribe")
def subscribe(
    ctx: Context,
    url: Annotated[str, typer.Argument(help="An https or webcal address; - reads it from standard input.")],
    name: Annotated[str, typer.Option(help="What to call it; the feed's own name unless given.")] = "",
) -> Result:
    """Keep a read-only copy of a calendar feed, such as Google's, Outlook's or iCloud's."""
    from . import feeds

    url = feeds.address(ctx, sys.stdin.readline() if url == "-" else url)
    known = subscriptions.stored(ctx)
    subscription = next((each for each in known if each.url == url), Subscription(url))
    subscription.name = name.strip() or subscription.name
    try:
        feeds.refresh(ctx, subscription, is_new=True)
    except AssistantError as error:
        raise AssistantError(say(ctx.language, "cannot_subscribe", reason=error)) from None
    taken = {each.name for each in known if each.url != url}
    while subscription.name in taken:
        subscription.name += "+"
        subscription.save()
    if not is_listening("service"):
        ctx.warn(say(ctx.language, "nothing_refreshes"))
    data = summary(ctx, subscription)
    return Result(say(ctx.language, "subscribed", **data), data=data)


@command("calendar refresh")
def refresh(ctx: Context) -> Result:
    """Fetch every subscribed feed now."""
    from . import feeds

    known, lines, failed = subscriptions.stored(ctx), [], False
    if not known:
        raise NotFound(say(ctx.language, "no_subscriptions"))
    for subscription in known:
        try:
            feeds.refresh(ctx, subscription)
            lines.append(say(ctx.language, "refreshed", **summary(ctx, subscription)))
        except AssistantError:
            lines.append(say(ctx.language, "not_refreshed", name=subscription.name, status=subscription.status(ctx)))
            failed = True
    if failed:
        raise AssistantError("\n".join(lines))
    return Result("\n".join(lines), data=[summary(ctx, each) for each in known])


@command("calendar unsubscribe")
def unsubscribe(ctx: Context, name: Annotated[str, typer.Argument(help="As `calendar list` shows it.")]) -> Result:
    """Forget a feed's address, and delete its copy."""
    known = subscriptions.stored(ctx)
    named = [each for each in known if name in {each.name, each.url}]
    if not (named := named or [each for each in known if each.name.casefold() == name.casefold()]):
        names = ", ".join(each.name for each in known)
        raise NotFound(say(ctx.language, "no_such_subscription" if known else "no_subscriptions", names=names))
    with locked("subscriptions"):
        shutil.rmtree(named[0].folder)
    Store(ctx).records("FALSE")  # its events leave the index too
    return Result(say(ctx.language, "unsubscribed", name=named[0].name))


@job(every=LOOK_EVERY)
def keep_fresh(ctx: Context) -> Iterable[Notice]:
    """Being offline is no fault: the copy's age is told where it is used."""
    for subscription in [] if environment.offline() else subscriptions.stored(ctx):
        wait = ctx.settings["calendar.refresh_minutes"] * 60
        if abs(ctx.now.timestamp() - subscription.tried) >= (min(wait, RETRY_SECONDS) if subscription.fault else wait):
            from . import feeds

            with suppress(AssistantError), off_the_clock():
                feeds.refresh(ctx, subscription)
    return ()


def summary(ctx: Context, subscription: Subscription) -> dict[str, object]:
    """All that may be shown of it."""
    events = sum(1 for _ in subscription.folder.glob(f"*{FEED}"))
    return {"name": subscription.name, "events": events, "status": subscription.status(ctx)}
