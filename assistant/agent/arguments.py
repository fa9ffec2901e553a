"""Turns the words of a call into the values of its tool's arguments, and asks for those that it lacks."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from assistant import dates
from assistant.agent.events import Call
from assistant.agent.times import counted
from assistant.errors import AssistantError
from assistant.plugin import Context, Item, Option, Question, Texts, Tool, When
from assistant.plugin.guard import guarded
from assistant.plugin.parameters import TIME_KINDS, Kind

say = Texts(__file__)


class InvalidCall(AssistantError):
    """The arguments do not fit the tool's schema."""


@dataclass(frozen=True)
class Resolved:
    values: dict[str, Any]  # for the tool
    shown: dict[str, Any]  # for `--json`
    missing: list[str]


def resolve(tool: Tool, call: Call, ctx: Context, anchor: Item | None = None) -> Resolved:
    """Looks up no stored item. A time that cannot be read counts as missing, even where none is needed."""
    said = {name: value for name, value in call.said.items() if value not in (None, "", [])}
    _validate(tool, said)
    values: dict[str, Any] = {}
    shown: dict[str, Any] = {}
    unread = []
    for name, value in said.items():
        parameter = tool.parameters[name]
        if parameter.kind not in TIME_KINDS:
            shown[name] = value
            values[name] = parameter.choices[value] if parameter.choices else value
        elif when := dates.read(value, ctx.now, ctx.conventions, past=parameter.kind is Kind.PERIOD):
            values[name] = when
        else:
            unread.append(name)
            ctx.warn(say(ctx.language, "unread_time", text=value))
    if any(tool.parameters[name].kind is Kind.NEW_TIME for name in values):  # it makes an optional length needless
        optional = {name for name, each in tool.parameters.items() if each.kind is Kind.TIME and not each.required}
        unread = [name for name in unread if name not in optional]
    first = tool.time_argument
    if first and first not in unread and (when := counted(tool, call, values.get(first), anchor, ctx)):
        values[first] = when
    for name in values:
        if adjusted := tool.parameters[name].adjusted:
            values[name] = guarded(adjusted.by, values[name], values, ctx.now)
    times = {name: tool.parameters[name].kind for name in values if tool.parameters[name].kind in TIME_KINDS}
    old = next((values[name] for name, kind in times.items() if kind is Kind.PERIOD), None)
    for name, kind in times.items():
        shown |= _show_time(name, _settled(values[name], kind, old), kind)
    missing = [
        name
        for name, each in tool.parameters.items()
        if name in unread
        or (each.required and name not in values and not (each.waived and guarded(each.waived, values)))
    ]
    return Resolved(values, shown, missing)


def completed(tool: Tool, resolved: Resolved, ctx: Context) -> dict[str, Any]:
    """The values, once nothing required is missing and no time has two readings. A tool asks for its own items."""
    for name in resolved.missing:
        parameter, key = tool.parameters[name], f"{tool.name}.{name}"
        if parameter.kind is not Kind.REFERENCE:
            general = say(
                ctx.language, "missing_time" if parameter.kind in TIME_KINDS else "missing", what=parameter.description
            )
            prompt = tool.texts(ctx.language, key) if key in tool.texts else general
            raise Question(name, prompt, [Option(choice, choice) for choice in parameter.choices])
    values = dict(resolved.values)
    for name, when in resolved.values.items():
        if isinstance(when, When) and when.start and when.other_start and tool.risk != "read":
            starts = {start.isoformat(): start for start in (when.start, when.other_start)}
            options = [
                Option(iso, dates.describe(start, ctx.now, ctx.language, ctx.conventions), iso)
                for iso, start in sorted(starts.items())
            ]
            start = starts[ctx.ask(f"{name} reading", say(ctx.language, "which_time"), options)]
            values[name] = replace(
                when, start=start, end=when.end and when.end + (start - when.start), other_start=None
            )
    return values


def _validate(tool: Tool, said: dict[str, Any]) -> None:
    for name, value in said.items():
        if not (parameter := tool.parameters.get(name)):
            raise InvalidCall(f"Wrong arguments for {tool.name}: it has no {name!r}")
        if not parameter.accepts(value):
            wanted = (
                f"one of {list(parameter.choices)}" if parameter.choices else f"of type {parameter.schema['type']!r}"
            )
            raise InvalidCall(f"Wrong arguments for {tool.name}.{name}: {value!r} is not {wanted}")


def _settled(when: When, kind: Kind, old: When | None) -> When:
    """The moment that is meant, where the request itself names the hour that a lead time or a move counts from."""
    if kind is Kind.NEW_TIME and old and isinstance(old.start, datetime) and not isinstance(when.start, datetime):
        return When(when.moved(old.start), repeat=when.repeat)
    if kind is Kind.TIME and when.start and when.shift:
        return replace(when, start=when.shifted(when.start), end=None, shift=None)
    return when


def _show_time(name: str, when: When, kind: Kind) -> dict[str, Any]:
    start = when.start
    extras = {"end": when.end and when.end.isoformat(), "repeat": when.repeat}
    extras |= {"shift": _iso(when.shift), "duration": _iso(when.duration)}
    if start is None:
        text = None
    elif kind is Kind.NEW_TIME and not when.names_day and isinstance(start, datetime):
        text, extras["end"] = f"T{start:%H:%M}", None
    else:
        text = start.isoformat()
    return {key: value for key, value in {name: text, **extras}.items() if value}


def _iso(length: timedelta | None) -> str | None:
    sign = "-" if length and length < timedelta() else ""
    return f"{sign}PT{abs(length) / timedelta(minutes=1):g}M" if length else None
