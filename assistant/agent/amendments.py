"""A call as a form: its values as text that the user can correct, and the call that the corrected text makes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from assistant.agent.arguments import InvalidCall, resolve
from assistant.agent.events import Call, Outcome
from assistant.plugin import Context, Texts, Tool
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.reading.intents import ANCHOR
from assistant.reading.values import whole_value

say = Texts(__file__)

TIME_POINTS = frozenset({ANCHOR, "from_it", "from_end", "beside"})
SUBJECT_KINDS = Kind.REFERENCE, Kind.DICTATION, Kind.TEXT

Fields = dict[str, str | bool]


def kinds_of(tool: Tool, tools: Mapping[str, Tool]) -> list[Tool]:
    """It, and the tools that do the same to other kinds of item."""
    return [other for other in tools.values() if other is tool or (tool.verb and other.verb == tool.verb)]


def fields_of(tool: Tool, call: Call) -> Fields:
    fields: Fields = {}
    for name, parameter in tool.parameters.items():
        value = call.said.get(name, "")
        fields[name] = bool(value) if parameter.kind is Kind.FLAG else _text(value)
    return fields


def carried_over(fields: Fields, old: Tool, new: Tool) -> Fields:
    """The fields of another kind of item: values go by name, but the subject and the time by their role."""
    renamed = {_subject(old): _subject(new), old.time_argument: new.time_argument}
    moved = {renamed.get(name, name): value for name, value in fields.items() if value}
    return {name: moved.get(name, blank) for name, blank in fields_of(new, Call(new.name, {})).items()}


def amended(call: Call, old: Tool, new: Tool, fields: Fields, ctx: Context) -> Call:
    """Raises InvalidCall when a field is not of its kind. Only an addition runs without being asked about again."""
    said: dict[str, Any] = {}
    for name, value in fields.items():
        kind, text = new.parameters[name].kind, str(value).strip()
        if value and text:
            is_parsed = kind in {Kind.INTEGER, Kind.NUMBER, Kind.LIST}
            said[name] = whole_value(kind, text) if is_parsed else True if value is True else text
            if said[name] is None:
                raise InvalidCall(say(ctx.language, "unread_value", text=text))
    is_same_time = said.get(new.time_argument) == call.said.get(old.time_argument)
    points = {key: value for key, value in call.points.items() if is_same_time or key not in TIME_POINTS}
    answers = call.answers if new is old and _same_subject(old, said, call.said) and is_same_time else {}
    fresh = Call(
        new.name, said, True, call.text, (), answers, new.risk != "add", call.id, points=points, is_corrected=True
    )
    times = [name for name in said if new.parameters[name].kind in TIME_KINDS]
    if unread := [name for name in resolve(new, fresh, ctx).missing if name in times]:
        raise InvalidCall(say(ctx.language, "unread_time", text=said[unread[0]]))
    return fresh


def as_made(tool: Tool, outcome: Outcome, ctx: Context) -> Call:
    """The call of an addition that has been made, such that it means the same now: "in an hour" becomes that hour."""
    call, name, made = replace(outcome.call, points={}), tool.time_argument, outcome.arguments
    if name not in made or "repeat" in made or resolve(tool, call, ctx).shown.get(name) == made[name]:
        return call
    start, end = (str(made.get(key, ""))[:16].replace("T", " ") for key in (name, "end"))
    return replace(call, said={**call.said, name: f"{start} to {end}" if " " in end else start})


def _subject(tool: Tool) -> str:
    """The argument that says what the item is."""
    return next(filter(None, map(tool.argument_of, SUBJECT_KINDS)), "")


def _same_subject(tool: Tool, one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    return one.get(_subject(tool)) == other.get(_subject(tool))


def _text(value: object) -> str:
    return ", ".join(value) if isinstance(value, list) else str(value)
