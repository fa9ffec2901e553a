import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.writing import gemma_format
from assistant.inference.dialect import FUNCTIONGEMMA, SMOLLM2, Marker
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


@pytest.mark.parametrize("dialect", [FUNCTIONGEMMA, SMOLLM2], ids=lambda dialect: dialect.name)
@given(arguments=st.dictionaries(keys, values, max_size=4))
def test_a_rendered_call_parses_back(dialect, arguments):
    assert parse_calls(dialect.text(gemma_format.call("brew", arguments)), dialect) == [("brew", arguments)]


@given(st.lists(st.sampled_from([*FUNCTIONGEMMA.markers.values(), *'{}[],:" ', "call:", "a", "1", "："]), max_size=40))
def test_any_output_parses_to_named_calls(pieces):
    assert all(call.name and isinstance(call.arguments, dict) for call in parse_calls("".join(pieces)))


def test_deep_nesting_is_no_call():
    assert parse_calls("<start_function_call>call:brew{a:" + "[" * 5000) == []
