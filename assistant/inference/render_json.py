"""The prompt format of the dialects that write a call as JSON between markers. Its layout is Qwen3's."""

import json
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from assistant.inference.dialect import JsonStyle, Marker, Prompt
from assistant.inference.render import TURN_END, Json, turn

# The words that Qwen was trained to find around its tools.
_BEFORE_TOOLS: Prompt = [
    "# Tools\n\nYou may call one or more functions to assist with the user query.\n\n"
    "You are provided with function signatures within ",
    Marker.DECLARATION,
    Marker.DECLARATION_END,
    " XML tags:\n",
]
_AFTER_TOOLS: Prompt = [
    "\n\nFor each function call, return a json object with function name and arguments within ",
    Marker.CALL,
    Marker.CALL_END,
    " XML tags:\n",
]
_CALL_SHAPE = '{"name": <function-name>, "arguments": <args-json-object>}'


def render_json(messages: Sequence[Json], functions: Sequence[Json], style: JsonStyle) -> Prompt:
    """Like `render`, from a system message to the opening of the model's turn."""
    system, *rest = messages
    instructions: Prompt = [system["content"], *(["\n\n", *_tools(functions, style)] if functions else [])]
    parts = [(style.system_role, instructions), *(_part(message, style) for message in rest)]
    prompt: Prompt = [Marker.BOS]
    for role, same in groupby(parts, lambda part: part[0]):
        prompt += [*turn(role), *_lines([content for _, content in same]), *TURN_END]
    thought: Prompt = [Marker.THOUGHT, "\n\n", Marker.THOUGHT_END, "\n\n"]
    return prompt + turn(style.model_role) + thought * style.skips_thought


def _tools(functions: Sequence[Json], style: JsonStyle) -> Prompt:
    listed = "".join(f"\n{_dumps({'type': 'function', 'function': function})}" for function in functions)
    declared: Prompt = [Marker.DECLARATION, f"{listed}\n", Marker.DECLARATION_END]
    return [*_BEFORE_TOOLS, *declared, *_AFTER_TOOLS, *_call(_CALL_SHAPE, style)]


def _part(message: Json, style: JsonStyle) -> tuple[str, Prompt]:
    if message["role"] == "tool":
        result = f"{style.padding}{_dumps(message['content'])}{style.padding}"
        return "user", [Marker.RESPONSE, result, Marker.RESPONSE_END]
    lines: list[Prompt] = [[message["content"]]] if message.get("content") else []
    lines += [_call(_dumps(each["function"]), style) for each in message.get("tool_calls", ())]
    return style.model_role if message["role"] == "assistant" else "user", _lines(lines)


def _call(text: str, style: JsonStyle) -> Prompt:
    return [Marker.CALL, f"{style.padding}{text}{style.padding}", Marker.CALL_END]


def _lines(parts: Sequence[Prompt]) -> Prompt:
    return [piece for part in parts for piece in ("\n", *part)][1:]


def _dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
