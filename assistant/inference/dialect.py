"""A prompt keeps markers apart from text, so that nothing a user types can become a control token."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto


class Marker(Enum):
    BOS = auto()
    EOS = auto()
    TURN = auto()
    TURN_END = auto()
    DECLARATION = auto()
    DECLARATION_END = auto()
    CALL = auto()
    CALL_END = auto()
    RESPONSE = auto()
    RESPONSE_END = auto()
    ESCAPE = auto()


Prompt = list[str | Marker]

# The model ends its calls by opening a response, which is ours to write.
STOPS = (Marker.EOS, Marker.TURN_END, Marker.RESPONSE)


@dataclass(frozen=True)
class Dialect:
    """The token that stands for each marker. A marker that is left out is not written."""

    name: str
    markers: Mapping[Marker, str]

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

# FunctionGemma's syntax, on special tokens that SmolLM2's chat format leaves unused. Most of those share one
# embedding, so the three that have their own go to the markers that the model must write.
SMOLLM2 = Dialect(
    "smollm2",
    {
        Marker.EOS: "<|endoftext|>",
        Marker.TURN: "<|im_start|>",
        Marker.TURN_END: "<|im_end|>",
        Marker.DECLARATION: "<jupyter_start>",
        Marker.DECLARATION_END: "<jupyter_text>",
        Marker.CALL: "<repo_name>",
        Marker.CALL_END: "<reponame>",
        Marker.RESPONSE: "<issue_start>",
        Marker.RESPONSE_END: "<issue_closed>",
        Marker.ESCAPE: "<filename>",
    },
)

DIALECTS = {dialect.name: dialect for dialect in (FUNCTIONGEMMA, SMOLLM2)}
