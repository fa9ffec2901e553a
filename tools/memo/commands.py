"""`assistant memos`."""

from typing import Annotated

import typer

from assistant.plugin import Context, Ref, Result, command

from . import answers, lookup
from .store import Store

All = Annotated[bool, typer.Option("--all", help="Show every one, however many.")]


@command("memos")
def memos(ctx: Context, show_all: All = False) -> Result:
    """List, search and show memos."""
    return answers.listed(Store(ctx), None if show_all else answers.MOST_LISTED)


@command("memos list")
def list_memos(ctx: Context, show_all: All = False) -> Result:
    """List memos, last changed first."""
    return memos.function(ctx, show_all)


@command("memos search")
def search(
    ctx: Context, words: Annotated[list[str], typer.Argument(help="What to look for.")], show_all: All = False
) -> Result:
    """Show the memos and lines that hold some words."""
    return answers.found(Store(ctx), " ".join(words), None if show_all else answers.MOST_FOUND)


@command("memos show")
def show(
    ctx: Context, title: Annotated[list[str], typer.Argument(help="Its title, or its path in the folder.")]
) -> Result:
    """Show one memo."""
    store, text = Store(ctx), " ".join(title)
    fitting = [memo for memo in store.memos if text in {memo.path, memo.path.rpartition(".")[0]} and "/" in text]
    return answers.shown(store, lookup.choose(store, Ref(text), fitting or lookup.resembling(store, text)))
