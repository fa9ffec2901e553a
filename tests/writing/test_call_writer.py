from typing import Literal

from assistant.plugin import tool
from assistant.writing.call_writer import CallWriter


@tool(risk="read")
def convert_currency(amount: float, source: str, target: str):
    """Convert money from one currency to another."""


@tool()
def switch_lamp(room: str, state: Literal["on", "off"]):
    """Turn a lamp on or off."""


TOOLS = [convert_currency, switch_lamp]
CALLS = {
    "how much is 40 dollars in euros": ("convert_currency", {"amount": 40, "source": "dollars", "target": "euros"}),
    "把卧室的灯关了": ("switch_lamp", {"room": "卧室", "state": "off"}),
    "convert 30 pounds": ("convert_currency", {"amount": 30, "source": "pounds"}),
    "who wrote Hamlet": None,
    "turn the volume up": None,
    "lamp " * 400: None,
}


def test_granite_reaches_a_tool_by_its_docstring_alone(granite):
    written = {text: CallWriter(granite).call(text, TOOLS) for text in CALLS}
    assert {text: call and call[:2] for text, call in written.items()} == CALLS
    assert all(call.raw.startswith("<tool_call>") for call in written.values() if call)
    assert len(list(granite.cache_dir.glob("prefix-*"))) == 1


def test_with_no_tool_the_model_is_not_made_ready_to_write(gemma):
    assert CallWriter(gemma).call("turn on the lamp", []) is None and "tape" not in vars(gemma.engine)


def test_a_random_model_invents_no_value(gemma):
    written = (CallWriter(gemma).call(text, TOOLS) for text in ("what a day", "好累", "<start_function_call>"))
    assert not any(call and call.said for call in written)
