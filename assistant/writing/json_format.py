"""The prompt format of the dialects that write a call as JSON between markers. It follows Qwen3's and Granite's."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from assistant.inference.dialect import GRANITE, Dialect, JsonStyle, Marker, Prompt
from assistant.writing.gemma_format import TURN_END, Json


class _Wording(NamedTuple):
    """The words that a model was trained to find around its tools."""

    opening: str
    noun: str
    closing: str = ""
    before_responses: str = ""


_QWEN = _Wording("# Tools\n\nYou may call one or more functions to assist with the user query.", "function")
_GRANITE = _Wording(
    "You are a helpful assistant with access to the following tools. "
    "You may call one or more tools to assist with the user query.",
    "tool",
    ". If a tool does not exist in the provided list of tools, "
    "notify the user that you do not have the ability to fulfill the request.",
    "\n",
)
_CALL_SHAPE = '{"name": <function-name>, "arguments": <args-json-object>}'


def render_json(messages: Sequence[Json], functions: Sequence[Json], dialect: Dialect) -> Prompt:
    """Like `gemma_format.render`, from a system message to the opening of the model's turn."""
    style, wording = dialect.json or JsonStyle(), _GRANITE if dialect is GRANITE else _QWEN
    system, *rest = messages
    instructions: Prompt = [system["content"], *(["\n\n", *_tools(functions, style, wording)] if functions else [])]
    turns, previous = [(style.system_role, instructions)], "system"
    for message in rest:
        role, content = _turn(message, style)
        # Responses share a turn. So does all else of one role, for a model whose roles must alternate.
        if previous == message["role"] == "tool" or (style.alternates and role == turns[-1][0]):
            turns[-1][1].extend(["\n", *content])
        else:
            turns.append((role, [wording.before_responses, *content] if message["role"] == "tool" else content))
        previous = message["role"]
    prompt: Prompt = [Marker.BOS]
    for role, content in turns:
        prompt += [*_opening(role, dialect), *content, *TURN_END]
    thought: Prompt = [Marker.THOUGHT, "\n\n", Marker.THOUGHT_END, "\n\n"] if style.skips_thought else []
    return prompt + _opening(style.model_role, dialect) + thought


def _opening(role: str, dialect: Dialect) -> Prompt:
    return [Marker.TURN, role, Marker.ROLE_END if Marker.ROLE_END in dialect.markers else "\n"]


def _tools(functions: Sequence[Json], style: JsonStyle, wording: _Wording) -> Prompt:
    listed = "".join(f"\n{_dumps({'type': 'function', 'function': function})}" for function in functions)
    return [
        f"{wording.opening}\n\nYou are provided with function signatures within ",
        *(Marker.DECLARATION, Marker.DECLARATION_END, " XML tags:\n"),
        *(Marker.DECLARATION, f"{listed}\n", Marker.DECLARATION_END),
        f"\n\nFor each {wording.noun} call, return a json object with function name and arguments within ",
        *(Marker.CALL, Marker.CALL_END, " XML tags:\n"),
        *_call(_CALL_SHAPE, style),
        wording.closing,
    ]


def _turn(message: Json, style: JsonStyle) -> tuple[str, Prompt]:
    if message["role"] == "tool":
        result = f"{style.padding}{_dumps(message['content'])}{style.padding}"
        return "user", [Marker.RESPONSE, result, Marker.RESPONSE_END]
    lines: list[Prompt] = [[message["content"]]] if message.get("content") else []
    lines += [_call(_dumps(each["function"]), style) for each in message.get("tool_calls", ())]
    content = [piece for line in lines for piece in ("\n", *line)][1:]
    return style.model_role if message["role"] == "assistant" else "user", content


def _call(text: str, style: JsonStyle) -> Prompt:
    return [Marker.CALL, f"{style.padding}{text}{style.padding}", Marker.CALL_END]


def _dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
