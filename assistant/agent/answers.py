"""Fills the open question's answer into the calls that wait for it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from assistant.agent.dialogue import Pending
from assistant.agent.events import Call
from assistant.plugin import Context, Tool, terms
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.reading.choices import fitting
from assistant.reading.intents import ANCHOR, ANSWER, KEEP, NONE
from assistant.reading.plan import Plan, Step
from assistant.reading.values import sole_number, whole_value

UNSURE = 0.9  # a request with no values that is less sure than this may be the name of an option


def context(pending: Pending, tools: Mapping[str, Tool]) -> str:
    """What the reader is told of the question."""
    if pending.options:
        return "asked choice"
    return "asked time" if _kind(pending, tools) in TIME_KINDS else "asked text"


def resumed(pending: Pending, plan: Plan, text: str, tools: Mapping[str, Tool], ctx: Context) -> list[Call] | None:
    """None when the user has moved on."""
    (call, *waiting), step = pending.calls, plan.steps[0]
    if (tool := tools.get(call.tool)) is None:
        return None
    kind, given = _kind(pending, tools), _by_kind(step, tools)
    bare = step.intent in {ANSWER, NONE} or bool(pending.options and not step.values and plan.confidence < UNSURE)
    # "Make it five" reads as a move, but one that names no item.
    answers = bare or (given.keys() in ({Kind.NEW_TIME}, {Kind.TIME}) and kind in TIME_KINDS)
    lacking = {each.kind for name, each in tool.parameters.items() if each.required and name not in call.said}
    answers |= given.keys() == lacking == {Kind.TIME, Kind.TEXT}
    answer: Any = None
    if pending.fills_argument and (said := _number_or_choice(pending.key, tool, step, text)):
        return [replace(call, said={**call.said, **said}), *waiting]
    if pending.options:
        if not (answers or step.intent == tool.name or text.strip().isdecimal()):
            return None
        found = fitting(pending.options, text, given.get(Kind.REFERENCE) or given.get(Kind.TEXT, ""), ctx)
        if len(found) != 1:
            if flags := _flags(step, tool):
                return [replace(call, said={**call.said, **flags}), *waiting]
            return list(pending.calls) if step.intent == ANSWER or found else None
        answer = found[0].value
    elif kind is Kind.DICTATION and step.intent != KEEP:
        answer = text.strip()
    elif (
        step.intent == tool.name
        and not answers
        and all(call.said.get(name, value) == value for name, value in step.values.items())
    ):
        own = {name: value for name, value in step.values.items() if name in tool.parameters}
        return [replace(call, said={**call.said, **own}), *waiting] if own else None
    elif not answers:
        return None
    elif pending.fills_argument and (said := _arguments(pending.key, call, tool, step, given)):
        points = {name: value for name, value in step.values.items() if name in {ANCHOR, "from_end"}}
        return [replace(call, said={**call.said, **said}, points={**call.points, **points}), *waiting]
    elif kind not in TIME_KINDS:
        answer = whole_value(kind, given.get(Kind.TEXT, text))
    else:
        answer = given.get(Kind.TIME) or given.get(Kind.NEW_TIME)
    if answer is None:
        return list(pending.calls) if step.intent == ANSWER else None
    if pending.fills_argument:
        return [replace(call, said={**call.said, pending.key: answer}), *waiting]
    return [replace(call, answers={**call.answers, pending.key: answer}), *waiting]


def _number_or_choice(key: str, tool: Tool, step: Step, text: str) -> dict[str, Any]:
    """A choice is known by its name, and by the words that stand for it in the examples."""
    parameter, bare = tool.parameters[key], step.intent in {ANSWER, NONE}
    is_number = parameter.kind in {Kind.INTEGER, Kind.NUMBER}
    if not (is_number or parameter.choices):
        return {}
    own = {name: value for name, value in step.values.items() if step.intent == tool.name and name in tool.parameters}
    if key in own:
        return own
    if is_number:
        number = (sole_number if bare or step.intent == tool.name else whole_value)(parameter.kind, text)
        return {} if number is None else {key: number}
    marks = ((each.value(mark), *mark.label.partition("=")) for each in tool.examples.all for mark in each.marks)
    wordings = [(words, value) for words, name, _, value in marks if name == key and value in parameter.choices]
    wordings += [(choice, choice) for choice in parameter.choices]
    said = set(terms(text))
    found = {value for words, value in wordings if {*terms(words)} == said or (bare and {*terms(words)} < said)}
    return {key: found.pop()} if len(found) == 1 else {}


def _kind(pending: Pending, tools: Mapping[str, Tool]) -> Kind:
    """A tool's own question takes the kind of the argument that its key names."""
    tool = tools.get(pending.calls[0].tool)
    return tool.parameters[pending.key].kind if tool and pending.key in tool.parameters else Kind.TEXT


def _by_kind(step: Step, tools: Mapping[str, Tool]) -> dict[Kind, Any]:
    tool = tools.get(step.intent)
    kinds = (
        {name: each.kind for name, each in tool.parameters.items()} if tool else {"time": Kind.TIME, "text": Kind.TEXT}
    )
    return {kinds[name]: value for name, value in step.values.items() if name in kinds}


def _flags(step: Step, tool: Tool) -> dict[str, Any]:
    return {name: True for name, value in step.values.items() if value is True and name in tool.parameters}


def _arguments(key: str, call: Call, tool: Tool, step: Step, given: Mapping[Kind, Any]) -> dict[str, Any]:
    """An answer may give more than was asked: each value goes to the asked argument, or to another that is open."""
    open_ = [key, *(name for name, each in tool.parameters.items() if each.required and name not in call.said)]
    said = _flags(step, tool)
    time, text = given.get(Kind.TIME) or given.get(Kind.NEW_TIME), given.get(Kind.TEXT)
    for value, kinds in ((time, TIME_KINDS), (text, {Kind.TEXT, Kind.REFERENCE})):
        if value and (name := next((name for name in open_ if tool.parameters[name].kind in kinds), "")):
            said[name] = value
    if "location" in step.values:
        said["location" if "location" in tool.parameters else key] = step.values["location"]
    if ANCHOR in step.values and tool.time_argument:
        said.setdefault(tool.time_argument, "")
    return said
