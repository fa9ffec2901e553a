"""FunctionGemma's prompt format.

`render_official` gives what the model's own template gives, faults and all. `render` avoids those faults: the
template drops parameters with certain names, and loses the turn markers of a message that follows a response.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from assistant.inference.dialect import Marker, Prompt

Json = Mapping[str, Any]

ACTIVATION = "You are a model that can do function calling with the following functions"
DROPPED_BY_TEMPLATE = frozenset({"description", "type", "properties", "required", "nullable"})
TURN_END: Prompt = [Marker.TURN_END, "\n"]


def render(messages: Sequence[Json], functions: Sequence[Json] = (), *, generate: bool = True) -> Prompt:
    """Chat messages and function schemas, in the usual JSON shapes. `generate` opens the model's turn."""
    repaired: list[Json] = []
    for message in messages:
        if repaired and repaired[-1]["role"] == "tool" and message["role"] == "user":
            repaired.append({"role": "assistant", "content": ""})
        repaired.append(message)
    return _conversation(repaired, functions, generate, dropped=())


def render_official(messages: Sequence[Json], functions: Sequence[Json] = (), *, generate: bool = True) -> Prompt:
    return _conversation(messages, functions, generate, DROPPED_BY_TEMPLATE)


def turn(role: str) -> Prompt:
    return [Marker.TURN, f"{role}\n"]


def call(name: str, arguments: Json) -> Prompt:
    return [Marker.CALL, f"call:{name}", *_value(arguments), Marker.CALL_END]


def _conversation(
    messages: Sequence[Json], functions: Sequence[Json], generate: bool, dropped: Collection[str]
) -> Prompt:
    prompt: Prompt = [Marker.BOS]
    instructed = bool(messages) and messages[0]["role"] in {"system", "developer"}
    if instructed or functions:
        prompt += [*turn("developer"), messages[0]["content"].strip() if instructed else ""]
        for function in functions:
            prompt += _declaration(function, dropped)
        prompt += TURN_END
    previous = ""
    for message in messages[instructed:]:
        role = message["role"]
        if role == "tool":
            # The calls before the first response have already opened it.
            prompt += _responses(message)[previous != "tool" and prompt[-1] is Marker.RESPONSE :]
        else:
            if previous != "tool":
                prompt += turn("model" if role == "assistant" else role)
            prompt.append((message.get("content") or "").strip())
            for each in message.get("tool_calls") or ():
                prompt += call(each["function"]["name"], each["function"]["arguments"])
            prompt += [Marker.RESPONSE] if message.get("tool_calls") else TURN_END
        previous = role
    return prompt + turn("model") if generate and previous != "tool" else prompt


def _responses(message: Json) -> Prompt:
    content = message["content"]
    if "name" in message:
        content = {"name": message["name"], "response": content}
    prompt: Prompt = []
    for each in content if isinstance(content, list) else [content]:
        response = each["response"] if isinstance(each["response"], Mapping) else {"value": each["response"]}
        prompt += [Marker.RESPONSE, f"response:{each['name']}", *_value(response), Marker.RESPONSE_END]
    return prompt


def _declaration(function: Json, dropped: Collection[str]) -> Prompt:
    fields = {"description": _value(function["description"])}
    if parameters := function.get("parameters"):
        fields["parameters"] = _braces(_structure(parameters, dropped))
    return [Marker.DECLARATION, f"declaration:{function['name']}", *_braces(fields), Marker.DECLARATION_END]


def _structure(schema: Json, dropped: Collection[str]) -> dict[str, Prompt]:
    """The parts of a schema that the format has a place for, in its order."""
    kind = schema.get("type", "").upper()
    fields = {}
    if kind == "STRING" and schema.get("enum"):
        fields["enum"] = _value(schema["enum"])
    if schema.get("properties"):
        fields["properties"] = _braces(
            {
                name: _braces({"description": _value(each.get("description", "")), **_structure(each, dropped)})
                for name, each in _sorted(schema["properties"])
                if name not in dropped
            }
        )
    if schema.get("required"):
        fields["required"] = _value(schema["required"])
    if schema.get("items"):
        fields["items"] = _braces(_structure(schema["items"], dropped))
    return {**fields, "type": _value(kind)}


def _value(value: Any) -> Prompt:
    if isinstance(value, str):
        return [Marker.ESCAPE, value, Marker.ESCAPE]
    if isinstance(value, Mapping):
        return _braces({key: _value(each) for key, each in _sorted(value)})
    if isinstance(value, Sequence):
        return ["[", *_commas(map(_value, value)), "]"]
    return [str(value).lower() if isinstance(value, bool) else str(value)]


def _sorted(mapping: Json) -> list[tuple[str, Any]]:
    return sorted(mapping.items(), key=lambda pair: pair[0].lower())


def _braces(fields: Mapping[str, Prompt]) -> Prompt:
    return ["{", *_commas([f"{key}:", *value] for key, value in fields.items()), "}"]


def _commas(parts: Iterable[Prompt]) -> Prompt:
    return [piece for part in parts for piece in (",", *part)][1:]
