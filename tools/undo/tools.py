"""Undo and redo, in words and as commands."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from assistant.plugin import AssistantError, Context, NotFound, Preview, Result, Texts, history, tool

from . import lookup

say = Texts(__file__)


@tool(risk="add", proposes=True)  # like an addition, it runs unasked only when the reading is sure
def undo(ctx: Context, what: str | None = None) -> Result:
    """Undo the last change, or bring back one item.

    Args:
        what: the item to bring back
    """
    if what:
        return named(ctx, what)
    chosen = latest(ctx, "done")
    return _doubted(ctx, chosen[0], turn(ctx, chosen))


@tool(risk="add", proposes=True)
def redo(ctx: Context) -> Result:
    """Do again what was last undone."""
    chosen = latest(ctx, "undone")
    return _doubted(ctx, chosen[0], turn(ctx, chosen))


def latest(ctx: Context, state: history.State, count: int = 1) -> list[history.Step]:
    history.set_aside_damage()
    if not (chosen := list(islice(history.steps(state), count))):
        raise NotFound(say(ctx.language, f"nothing_{state}"))
    if len(chosen) < count:
        ctx.warn(say(ctx.language, "fewer", count=len(chosen)))
    return chosen


def named(ctx: Context, what: str) -> Result:
    if (found := lookup.find(what)) is None:
        raise NotFound(say(ctx.language, "no_such_change", what=what))
    step = found.step
    summaries = step.summaries if found.whole else lookup.names(step)
    key = "turned" if found.whole else "back" if lookup.restores(step) else "turned_item"
    try:
        result = turn(ctx, [step], summaries, key)
    except AssistantError:
        path = step.parts[0].change.path
        if not (change := lookup.lines_put_back(step, path.read_bytes() if path.is_file() else None)):
            raise
        result = replace(_told(ctx, f"{key}_done", summaries), changes=[change])
    if lookup.removes(step):
        return replace(result, caveat=say(ctx.language, "takes_away"))
    return result if found.certain else _doubted(ctx, step, result)


def turn(ctx: Context, steps: Sequence[history.Step], summaries: Sequence[str] = (), key: str = "turned") -> Result:
    try:
        changes, mark = history.turning(steps)
    except history.Blocked as error:
        reason = say(ctx.language, "moved" if error.gone else "edited", path=error.path)
        advice = say(ctx.language, "skip_advice") if steps[0].state == "done" else ""
        raise AssistantError(f"{reason} {advice}".strip()) from error
    summaries = summaries or [summary for step in steps for summary in step.summaries]
    result = _told(ctx, f"{key}_{steps[0].state}", summaries)
    data = {"undone" if mark.state == "undone" else "redone": summaries}
    return replace(result, changes=changes, reverses=mark, data=data)


def _told(ctx: Context, key: str, summaries: Sequence[str]) -> Result:
    """The key ends in the state that is left."""
    reply = "\n".join(say(ctx.language, key, summary=summary) for summary in summaries)
    adds = key.endswith("_undone") or key == "back_done"
    return Result(reply, previews=[Preview(None, each) if adds else Preview(each, None) for each in summaries])


def _doubted(ctx: Context, step: history.Step, result: Result) -> Result:
    """Only what this conversation did last is turned unasked."""
    last = next(history.steps(step.state))
    if step.request == last.request and step.request in ctx.own_changes:
        return result
    return replace(result, caveat=say(ctx.language, "not_the_last"))
