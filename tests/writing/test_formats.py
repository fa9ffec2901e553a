from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.inference.dialect import FUNCTIONGEMMA, GEMMA_JSON, GRANITE, QWEN3, Marker
from assistant.writing import gemma_format
from assistant.writing.json_format import render_json
from assistant.writing.parser import parse_calls
from support import shared_cases


@pytest.mark.parametrize("case", shared_cases("functiongemma/prompts.jsonl"), ids=lambda case: case["id"])
def test_golden_prompt(case):
    arguments = case["messages"], [tool["function"] for tool in case["tools"]]
    official = FUNCTIONGEMMA.text(gemma_format.render_official(*arguments, generate=case["add_generation_prompt"]))
    ours = FUNCTIONGEMMA.text(gemma_format.render(*arguments, generate=case["add_generation_prompt"]))
    assert official == case["prompt"]
    assert (ours != official) == case["id"].startswith("quirk")


@pytest.mark.parametrize("case", shared_cases("functiongemma/outputs.jsonl"), ids=lambda case: case["id"])
def test_recorded_output(case):
    assert [call._asdict() for call in parse_calls(case["raw"])] == case["calls"]


def test_our_prompts_keep_a_parameter_named_like_a_schema_key():
    parameters = {"type": "object", "properties": {"type": {"type": "string", "description": "Leaf"}}}
    prompt = gemma_format.render([], [{"name": "brew", "description": "Make tea.", "parameters": parameters}])
    assert "properties:{type:{description:<escape>Leaf<escape>" in FUNCTIONGEMMA.text(prompt)


def test_our_prompts_give_a_message_after_a_response_its_own_turn():
    messages = [
        {"role": "assistant", "tool_calls": [{"function": {"name": "brew", "arguments": {}}}]},
        {"role": "tool", "name": "brew", "content": "ready"},
        {"role": "user", "content": "Another"},
    ]
    prompt = gemma_format.render(messages)
    assert "<end_function_response><end_of_turn>\n<start_of_turn>user\nAnother" in FUNCTIONGEMMA.text(prompt)
    assert prompt.count(Marker.BOS) == prompt.count(Marker.RESPONSE) == 1


keys = st.from_regex(r"[a-z_]{1,6}", fullmatch=True)
scalars = st.booleans() | st.none() | st.integers(-(10**9), 10**9) | st.text().filter(lambda text: "<" not in text)
values = st.recursive(scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner), max_leaves=8)


@given(arguments=st.dictionaries(keys, values, max_size=4))
def test_a_rendered_call_parses_back(arguments):
    assert parse_calls(FUNCTIONGEMMA.text(gemma_format.call("brew", arguments))) == [("brew", arguments)]


@given(st.lists(st.sampled_from([*FUNCTIONGEMMA.markers.values(), *'{}[],:" ', "call:", "a", "1", "："]), max_size=40))
def test_any_output_parses_to_named_calls(pieces):
    assert all(call.name and isinstance(call.arguments, dict) for call in parse_calls("".join(pieces)))


def test_deep_nesting_is_no_call():
    assert parse_calls("<start_function_call>call:brew{a:" + "[" * 5000) == []


def test_qwen3s_layout():
    messages = [
        {"role": "system", "content": "Help."},
        {"role": "user", "content": "茶"},
        {"role": "assistant", "tool_calls": [{"function": {"name": name, "arguments": {}}} for name in "ab"]},
        *({"role": "tool", "name": name, "content": {"result": name}} for name in "ab"),
    ]
    assert QWEN3.text(render_json(messages, [], QWEN3)) == (
        "<|im_start|>system\nHelp.<|im_end|>\n<|im_start|>user\n茶<|im_end|>\n<|im_start|>assistant\n"
        '<tool_call>\n{"name": "a", "arguments": {}}\n</tool_call>\n'
        '<tool_call>\n{"name": "b", "arguments": {}}\n</tool_call><|im_end|>\n<|im_start|>user\n'
        '<tool_response>\n{"result": "a"}\n</tool_response>\n<tool_response>\n{"result": "b"}\n</tool_response>'
        "<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n\n"
    )


BREW = {
    "name": "brew",
    "description": "Make tea.",
    "parameters": {
        "type": "object",
        "properties": {
            "leaf": {"type": "string", "description": "Which", "enum": ["green", "乌龙"]},
            "Cups": {"type": "integer", "description": "How many"},
            "guests": {"type": "array", "description": "For whom", "items": {"type": "string"}},
        },
        "required": ["leaf"],
    },
}
POUR = {"name": "brew", "arguments": {"leaf": "乌龙", "Cups": 2, "guests": ["Ana", "Bo"]}}
EXCHANGE = [
    {"role": "system", "content": "Help."},
    {"role": "user", "content": "Tea?"},
    {"role": "assistant", "content": "", "tool_calls": [{"function": POUR}, {"function": POUR}]},
    {"role": "tool", "name": "brew", "content": {"ready": True}},
    {"role": "tool", "name": "brew", "content": {"ready": False}},
    {"role": "user", "content": "More"},
    {"role": "assistant", "content": "No."},
    {"role": "user", "content": "Please"},
]


def test_functiongemmas_layout():
    call = (
        "<start_function_call>call:brew{Cups:2,guests:[<escape>Ana<escape>,<escape>Bo<escape>],"
        "leaf:<escape>乌龙<escape>}<end_function_call>"
    )
    assert FUNCTIONGEMMA.text(gemma_format.render(EXCHANGE[:5], [BREW])) == (
        "<bos><start_of_turn>developer\nHelp.<start_function_declaration>declaration:brew{"
        "description:<escape>Make tea.<escape>,parameters:{properties:{"
        "Cups:{description:<escape>How many<escape>,type:<escape>INTEGER<escape>},"
        "guests:{description:<escape>For whom<escape>,items:{type:<escape>STRING<escape>},type:<escape>ARRAY<escape>},"
        "leaf:{description:<escape>Which<escape>,enum:[<escape>green<escape>,<escape>乌龙<escape>],"
        "type:<escape>STRING<escape>}},required:[<escape>leaf<escape>],type:<escape>OBJECT<escape>}}"
        "<end_function_declaration><end_of_turn>\n<start_of_turn>user\nTea?<end_of_turn>\n"
        f"<start_of_turn>model\n{call}{call}"
        "<start_function_response>response:brew{ready:true}<end_function_response>"
        "<start_function_response>response:brew{ready:false}<end_function_response>"
    )


@pytest.mark.parametrize(
    ("raw", "arguments"),
    [
        ("<call>call:brew{leaf:<escape>green, {mint}<escape>,cups:2}</call>", [{"leaf": "green, {mint}", "cups": 2}]),
        ("<call>call: brew{ leaf ： <escape>乌龙<escape> , }</call>", [{"leaf": "乌龙"}]),
        ('<call>call:brew{"leaf":"green",milk:True,heat:None}', [{"leaf": "green", "milk": True, "heat": None}]),
        ("call:brew{leaf:green}</call>", [{"leaf": "green"}]),
        ("<call>call:brew{}</call><call>call:brew{heat:0.5}</call>", [{}, {"heat": 0.5}]),
        ("<call>call:brew{}</call><start_function_response>ok<call>call:brew{cups:9}</call>", [{}]),
        ("<call>call:brew{leaf:<escape>green", []),
        ("I cannot make tea.", []),
    ],
)
def test_functiongemmas_untidy_calls(raw, arguments):
    raw = raw.replace("<call>", "<start_function_call>").replace("</call>", "<end_function_call>")
    assert parse_calls(raw) == [("brew", each) for each in arguments]


def test_granites_prompt_is_what_its_own_template_gives():
    """The file was made by transformers, from the chat template of the pinned revision."""
    expected = Path(__file__).with_name("granite_prompt.txt").read_text(encoding="utf-8")
    assert GRANITE.text(render_json(EXCHANGE, [BREW], GRANITE)) == expected


def test_a_message_after_a_response_opens_a_turn_unless_roles_must_alternate():
    assert "</tool_response><|im_end|>\n<|im_start|>user\nMore" in QWEN3.text(render_json(EXCHANGE, [], QWEN3))
    turns = GEMMA_JSON.text(render_json(EXCHANGE, [], GEMMA_JSON)).split("<start_of_turn>")[1:]
    assert [turn.split()[0] for turn in turns] == ["user", "model"] * 3
