"""`assistant undo` and `assistant redo`."""

from typing import Annotated

import typer

from assistant.plugin import Context, Result, UsageError, command, history

from .tools import latest, named, say, turn

Steps = Annotated[int, typer.Option("--steps", min=1, max=10**6, help="How many to go through.")]


@command("undo")
def undo_command(
    ctx: Context,
    words: Annotated[list[str] | None, typer.Argument(metavar="[WORDS]", help="One item to bring back.")] = None,
    steps: Steps = 1,
    skip: Annotated[bool, typer.Option("--skip", help="Pass over the last change, leaving its files alone.")] = False,
) -> Result:
    """Reverse the last change, or bring back one item."""
    if words and (skip or steps > 1):
        raise UsageError("Name an item, or give --steps or --skip, but not both.")
    if words:
        return named(ctx, " ".join(words))
    chosen = latest(ctx, "done", steps)
    if not skip:
        return turn(ctx, chosen)
    summaries = [summary for step in chosen for summary in step.summaries]
    reply = "\n".join(say(ctx.language, "skipped", summary=summary) for summary in summaries)
    return Result(reply, reverses=history.mark("skipped", chosen), data={"skipped": summaries})


@command("redo")
def redo_command(ctx: Context, steps: Steps = 1) -> Result:
    """Reverse the last undo."""
    return turn(ctx, latest(ctx, "undone", steps))
