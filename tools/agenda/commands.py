"""`assistant agenda` and `assistant calendar`."""

from datetime import date, timedelta
from pathlib import Path
from typing import Annotated

import typer

from assistant.plugin import Context, Listing, Question, Result, Row, Texts, UsageError, command, dates, write_atomic

from . import subscriptions
from .entries import EVENT, REMINDER
from .feed_commands import summary
from .folders import collections, destination, task_destination
from .store import Store, in_order, vdir
from .words import MOST_LISTED, Words

say = Texts(__file__, "commands.toml")

WEEK = timedelta(days=7)
YEARS = range(1000, 9000)


@command("agenda")
def agenda(
    ctx: Context,
    first: Annotated[str, typer.Option("--from", metavar="DAY", help="The first day; today unless given.")] = "",
    until: Annotated[str, typer.Option(metavar="DAY", help="The day after the last; a week on unless given.")] = "",
) -> Result:
    """List events and reminders by day."""
    store, words = Store(ctx), Words(ctx, say)
    subscriptions.warn_if_stale(ctx)
    start = _read_day(ctx, first) if first else ctx.now.date()
    end = _read_day(ctx, until) if until else start + WEEK
    if end <= start:
        raise UsageError(words("empty_window", start=words.span(start), end=words.span(end)))
    entries = in_order(store.between(EVENT, start, end) + store.between(REMINDER, start, end))
    reply = "" if entries else words("nothing_on", when=words.span(start, end))
    return Result(reply, words.by_day(entries, start), data=(entry.data for entry in entries))


@command("calendar list")
def list_collections(ctx: Context) -> Result:
    """Show the calendar folder, its collections, and the subscriptions with their age."""
    known = collections(ctx)
    rows = [Row(name, note="" if shown == name else f"({shown})") for name, shown in known.items()]
    feeds = [summary(ctx, each) for each in subscriptions.stored(ctx)]
    views = [Listing(rows, str(vdir(ctx)))]
    if feeds:
        rows = [Row(str(feed["name"]), note=f"({feed['status']})") for feed in feeds]
        views.append(Listing(rows, say(ctx.language, "subscriptions")))
    return Result(views=views, data={"folder": str(vdir(ctx)), "collections": known, "subscriptions": feeds})


@command("calendar import")
def import_file(
    ctx: Context,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="An .ics file.")],
    into: Annotated[str, typer.Option(metavar="COLLECTION", help="The collection that gets the items.")] = "",
) -> Result:
    """Add the events and tasks of an .ics file. A newer version of a stored one replaces it."""
    from .transfer import Import

    words = Words(ctx, say)
    chosen = destination(ctx, into) if into else None

    def folder_for(kind: str) -> Path:
        return chosen or (task_destination(ctx) if kind == "VTODO" else destination(ctx))

    try:
        done = Import(Store(ctx), file, folder_for)
    except Question as question:
        raise UsageError(words("name_a_collection", names=", ".join(collections(ctx)))) from question
    counts = words("comma").join(words(f"count_{key}", count=count) for key, count in done.counts.items() if count)
    reply = words("imported" if done.changes else "none_imported", name=file.name, counts=counts or words("no_items"))
    rows = [Row(title, note=words(f"was_{outcome}")) for outcome, title in done.revised[:MOST_LISTED]]
    views = [Listing(rows), *words.more(len(done.revised) - len(rows))]
    return Result(reply, views, changes=list(done.changes.values()), data=done.counts)


@command("calendar export")
def export_file(
    ctx: Context,
    file: Annotated[Path | None, typer.Argument(dir_okay=False, help="Where to; standard output unless given.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> Result:
    """Write every event and task as one .ics file."""
    from .transfer import join

    words = Words(ctx, say)
    if file and file.exists() and not force:
        raise UsageError(words("file_exists", name=file))
    content, count = join(Store(ctx))
    if file is None:
        return Result(output=content)
    write_atomic(file, content)
    return Result(words("exported", count=count, name=file), data={"exported": count, "file": str(file)})


def _read_day(ctx: Context, text: str) -> date:
    try:
        day: date | None = date.fromisoformat(text)
    except ValueError:
        when = dates.read(text, ctx.now, ctx.conventions, past=True)
        day = when.start if when else None
    if day is None or day.year not in YEARS:
        raise UsageError(Words(ctx, say)("not_a_day", text=text))
    return dates.day_of(day)
