"""Checks a call against its schema, and turns the user's words into times and references."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from assistant import dates
from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Call
from assistant.errors import AssistantError
from assistant.plugin import Context, Item, NotFound, Ref, Texts, Tool, When
from assistant.plugin.matching import terms
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.understanding.pointers import OTHER, PRONOUNS, find_ordinal

say = Texts(__file__)


class InvalidCall(AssistantError):
    """The arguments do not fit the tool's schema."""


@dataclass(frozen=True)
class Resolved:
    values: dict[str, Any]  # for the tool
    shown: dict[str, Any]  # for `--json`
    missing: list[str]


def resolve(tool: Tool, call: Call, ctx: Context) -> Resolved:
    """Looks up no stored item."""
    said = {name: value for name, value in call.said.items() if value not in (None, "", [])}
    _validate(tool, said)
    values: dict[str, Any] = {}
    shown: dict[str, Any] = {}
    for name, value in said.items():
        parameter = tool.parameters[name]
        if parameter.kind not in TIME_KINDS:
            shown[name] = value
            values[name] = parameter.choices[value] if parameter.choices else value
        elif when := dates.read(value, ctx.now, ctx.conventions, past=parameter.kind is Kind.PERIOD):
            values[name] = when
        else:
            ctx.warn(say(ctx.language, "unread_time", text=value))
    for name in values:
        if adjusted := tool.parameters[name].adjusted:
            values[name] = adjusted.by(values[name], values, ctx.now)
    times = {name: tool.parameters[name].kind for name in values if tool.parameters[name].kind in TIME_KINDS}
    old = next((values[name] for name, kind in times.items() if kind is Kind.PERIOD), None)
    for name, kind in times.items():
        shown |= _show_time(name, _settled(values[name], kind, old), kind)
    missing = [
        name
        for name, parameter in tool.parameters.items()
        if parameter.required and name not in values and not (parameter.waived and parameter.waived(values))
    ]
    return Resolved(values, shown, missing)


def with_references(tool: Tool, values: dict[str, Any], item: Item | None) -> dict[str, Any]:
    names = [name for name, parameter in tool.parameters.items() if parameter.kind is Kind.REFERENCE]
    return values | {name: Ref(values[name]) if name in values else Ref(item=item) for name in names}


def pointed_item(tool: Tool, call: Call, dialogue: Dialogue) -> Item | None:
    """The item that a call means where it names none: by its place in the last list, or else the last spoken of."""
    kinds = {tool.parameters[name].kind for name in call.said if name in tool.parameters}
    if Kind.REFERENCE in kinds or all(each.kind is not Kind.REFERENCE for each in tool.parameters.values()):
        return None
    rest = _unread(call)
    if not OTHER.isdisjoint(terms(rest)):
        others = [item for item in dialogue.shown if not dialogue.focus or item.id != dialogue.focus.id]
        return others[0] if len(others) == 1 else None
    if ordinal := find_ordinal(rest):
        if ordinal.place == -1 and dialogue.focus and dialogue.focus not in dialogue.shown:
            return dialogue.focus  # "the last one" after an addition is that addition
        if dialogue.shown and ordinal.place >= len(dialogue.shown):
            raise NotFound(say(dialogue.language, "no_such_place", count=len(dialogue.shown)))
        return dialogue.shown[ordinal.place] if dialogue.shown else None
    return None if Kind.PERIOD in kinds else dialogue.focus


def with_focus_as_text(tool: Tool, call: Call, focus: Item | None) -> Call:
    """In "remind me about it", the text of an addition is the title of what was last spoken of."""
    lacking = [
        name
        for name, each in tool.parameters.items()
        if each.kind is Kind.TEXT and each.required and name not in call.said
    ]
    points = not PRONOUNS.isdisjoint(terms(_unread(call)))
    if tool.risk == "add" and focus and focus.kind != tool.kind and points and len(lacking) == 1:
        return replace(call, said={**call.said, lacking[0]: focus.title})
    return call


def _unread(call: Call) -> str:
    """The clause without its values."""
    rest = call.text
    for value in call.said.values():
        rest = rest.replace(str(value), " ")
    return rest


def _validate(tool: Tool, said: dict[str, Any]) -> None:
    from jsonschema import Draft202012Validator

    schema = tool.schema["parameters"] | {"required": [], "additionalProperties": False}
    for error in Draft202012Validator(schema).iter_errors(said):
        raise InvalidCall(f"Wrong arguments for {'.'.join(map(str, [tool.name, *error.path]))}: {error.message}")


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
    return f"{'-' * (length < timedelta())}PT{abs(length) / timedelta(minutes=1):g}M" if length else None
