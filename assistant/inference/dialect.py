"""A prompt keeps markers apart from text, so that nothing a user types can become a control token."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto


class Marker(Enum):
    BOS = auto()
    EOS = auto()
    TURN = auto()
    ROLE_END = auto()
    TURN_END = auto()
    DECLARATION = auto()
    DECLARATION_END = auto()
    CALL = auto()
    CALL_END = auto()
    RESPONSE = auto()
    RESPONSE_END = auto()
    ESCAPE = auto()
    THOUGHT = auto()
    THOUGHT_END = auto()


Prompt = list[str | Marker]

# The model ends its calls by opening a response, which is ours to write.
STOPS = (Marker.EOS, Marker.TURN_END, Marker.RESPONSE)


@dataclass(frozen=True)
class JsonStyle:
    """What sets apart the dialects that write a call as JSON between markers."""

    system_role: str = "system"
    model_role: str = "assistant"
    padding: str = ""  # between a marker and the JSON
    alternates: bool = False  # two turns in a row may not have the same role
    skips_thought: bool = False  # the model reasons at length unless its turn opens with an empty thought


@dataclass(frozen=True)
class Dialect:
    """The token that stands for each marker. A marker that is left out is not written."""

    name: str
    markers: Mapping[Marker, str]
    json: JsonStyle | None = None  # with one, any marker but those of a turn may be plain text of several tokens

    def text(self, prompt: Iterable[str | Marker]) -> str:
        return "".join(piece if isinstance(piece, str) else self.markers.get(piece, "") for piece in prompt)


FUNCTIONGEMMA = Dialect(
    "functiongemma",
    {
        Marker.BOS: "<bos>",
        Marker.EOS: "<eos>",
        Marker.TURN: "<start_of_turn>",
        Marker.TURN_END: "<end_of_turn>",
        Marker.DECLARATION: "<start_function_declaration>",
        Marker.DECLARATION_END: "<end_function_declaration>",
        Marker.CALL: "<start_function_call>",
        Marker.CALL_END: "<end_function_call>",
        Marker.RESPONSE: "<start_function_response>",
        Marker.RESPONSE_END: "<end_function_response>",
        Marker.ESCAPE: "<escape>",
    },
)

_CHATML_TURNS = {Marker.EOS: "<|endoftext|>", Marker.TURN: "<|im_start|>", Marker.TURN_END: "<|im_end|>"}
_GEMMA_TURNS = {marker: FUNCTIONGEMMA.markers[marker] for marker in (Marker.BOS, *_CHATML_TURNS)}
_TOOLS = {Marker.DECLARATION: "<tools>", Marker.DECLARATION_END: "</tools>"}
_QWEN = {
    Marker.CALL: "<tool_call>",
    Marker.CALL_END: "</tool_call>",
    Marker.RESPONSE: "<tool_response>",
    Marker.RESPONSE_END: "</tool_response>",
    Marker.THOUGHT: "<think>",
    Marker.THOUGHT_END: "</think>",
}
# For a chat model with no call tokens of its own, which learns these from the prompt.
_TAUGHT = {
    Marker.CALL: "<|start_function_call|>",
    Marker.CALL_END: "<|end_function_call|>",
    Marker.RESPONSE: "<|start_function_response|>",
    Marker.RESPONSE_END: "<|end_function_response|>",
}

QWEN3 = Dialect("qwen3", _CHATML_TURNS | _TOOLS | _QWEN, JsonStyle(padding="\n", skips_thought=True))
QWEN_INSTRUCT = Dialect("qwen-instruct", QWEN3.markers, JsonStyle(padding="\n"))
CHATML_JSON = Dialect("chatml-json", _CHATML_TURNS | _TOOLS | _TAUGHT, JsonStyle())
SMOLLM2 = Dialect("smollm2", CHATML_JSON.markers, JsonStyle())
GEMMA_JSON = Dialect("gemma-json", _GEMMA_TURNS | _TOOLS | _TAUGHT, JsonStyle("user", "model", alternates=True))

_GRANITE_TURNS = {
    Marker.TURN: "<|start_of_role|>",
    Marker.ROLE_END: "<|end_of_role|>",
    Marker.TURN_END: "<|end_of_text|>",
}
GRANITE = Dialect("granite", _GRANITE_TURNS | _TOOLS | _QWEN, JsonStyle(padding="\n"))

DIALECTS = {
    each.name: each for each in (FUNCTIONGEMMA, GRANITE, SMOLLM2, QWEN3, QWEN_INSTRUCT, CHATML_JSON, GEMMA_JSON)
}
