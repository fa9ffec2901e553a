"""Times that count from something else: a stored item, or the day of another request in the message."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any

from assistant import dates
from assistant.agent.events import Call
from assistant.dates.pieces import parse
from assistant.plugin import Context, Item, NotFound, Ref, Tool, When
from assistant.plugin.guard import guarded
from assistant.plugin.hooks import Anchor
from assistant.plugin.parameters import Kind
from assistant.plugin.registry import load

DAWN = time(4)  # an hour that is said of another day is read as if it were said then


def anchor_of(tool: Tool, call: Call, ctx: Context) -> Item | None:
    """The item from which the call's time counts. Raises NotFound when its words fit none."""
    if not tool.time_argument:
        return None
    when, words = _read(call.said.get(tool.time_argument), ctx), call.points.get("anchor")
    if not words and when and when.start is None and when.shift:  # "and a day before, ..."
        words = next((each["anchor"] for each in call.points.get("beside", ()) if "anchor" in each), None)
    if not words:
        return ctx.focus if call.points.keys() & {"from_it", "from_end"} and ctx.focus and ctx.focus.start else None
    missing = NotFound(words)
    day = when if when and when.start and when.names_day and not _counts_on(call.said[tool.time_argument]) else None
    for hook in load(Anchor).found:
        try:
            return guarded(hook.function, ctx, Ref(words), day)
        except NotFound as error:
            missing = error
    raise missing


def counted(tool: Tool, call: Call, when: When | None, anchor: Item | None, ctx: Context) -> When | None:
    """The value of the tool's first time, where `when` is what its own words say."""
    parameter, words = tool.parameters[tool.time_argument], call.said.get(tool.time_argument, "")
    if anchor and anchor.start:
        return _from_item(words, when, parameter.kind, anchor, call.points, ctx)
    others = (_read(each.get("day"), ctx) for each in call.points.get("beside", ()))
    start = next(
        (other.start for other in others if other and other.start and other.names_day and not other.repeat), None
    )
    if start is None or parameter.kind is Kind.NEW_TIME:
        return when
    if when is None:
        takes_day = tool.condition or (tool.risk == "add" and "if" in call.points) or "from_it" in call.points
        return When(dates.day_of(start)) if takes_day or parameter.kind is Kind.PERIOD else None
    if parameter.kind is Kind.PERIOD and when.start is None and when.shift:  # "and the day after?"
        return When(when.shifted(dates.day_of(start)))
    return _on_day(words, when, dates.day_of(start), ctx)


def _from_item(words: str, when: When | None, kind: Kind, item: Item, points: Mapping[str, Any], ctx: Context) -> When:
    start, end = (_moment(each or "", ctx) for each in (item.start, item.end or item.start))
    from_end = "from_end" in points
    edge = start if not from_end else end if isinstance(end, datetime) else max(start, end - timedelta(days=1))
    if when and when.shift is not None:
        return When(when.shifted(edge), duration=when.duration)
    if isinstance(edge, datetime) and _counts_on(words):
        return dates.read(words, edge, ctx.conventions) or When(edge)
    names_hour = when and (isinstance(when.start, datetime) or (when.part_of_day and not when.names_day))
    if when and names_hour:
        return _on_day(words, when, dates.day_of(edge), ctx)
    if kind is not Kind.PERIOD:
        lasts = not (from_end or end == start or (when and when.duration))
        return When(edge, end if lasts else None, duration=when.duration if when else None)
    if from_end and isinstance(edge, datetime):
        return When(edge, datetime.combine(edge.date() + timedelta(days=1), time(), edge.tzinfo))
    if isinstance(start, datetime) and (words or "anchor" not in points):  # "that day"
        return When(start.date())
    return When(start, end if end != start else None)


def _on_day(words: str, when: When, day: date, ctx: Context) -> When:
    if when.names_day or when.start is None or day == ctx.now.date():
        return when
    moved = dates.read(words, datetime.combine(day, DAWN, ctx.now.tzinfo), ctx.conventions)
    return replace(moved, names_day=True) if moved else when


def _counts_on(words: str) -> bool:
    """Whether they are such as "in ten minutes", which count from now unless there is an item to count from."""
    return "ahead" in (parse(words) or {})


def _read(words: str | None, ctx: Context) -> When | None:
    return dates.read(words, ctx.now, ctx.conventions) if words else None


def _moment(iso: str, ctx: Context) -> date:
    return datetime.fromisoformat(iso).astimezone(ctx.now.tzinfo) if "T" in iso else date.fromisoformat(iso)
