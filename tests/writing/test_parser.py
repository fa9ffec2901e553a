import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.inference.dialect import CHATML_JSON, DIALECTS, FUNCTIONGEMMA, QWEN3, Marker
from assistant.writing.parser import parse_calls
from assistant.writing.stream import Stream
from support import shared_cases

BREW = '{"name": "brew", "arguments": {"leaf": "乌龙"}}'
SCRAPS = [*'{}[],:"\\ \n<', "call:", "a", "1", "-", "：", "好", "null", "1e999", "\\ud800", "<think>", "</think>", BREW]


def streamed(raw, dialect, size, *, cut=False):
    stream, data = Stream(dialect), raw.encode()
    pieces = [stream.feed(data[start : start + size]) for start in range(0, len(data), size)]
    ending = stream.finish(cut=cut)
    return "".join(pieces) + ending.text, ending.calls, ending.broken


@pytest.mark.parametrize("name", DIALECTS)
@given(data=st.data())
def test_any_output_gives_calls_that_can_be_saved_however_it_is_chunked(name, data):
    dialect = DIALECTS[name]
    raw = "".join(data.draw(st.lists(st.sampled_from([*dialect.markers.values(), *SCRAPS]), max_size=30)))
    words, calls, broken = streamed(raw, dialect, data.draw(st.integers(1, 9)))
    assert (calls, broken) == streamed(raw, dialect, len(raw) * 3 + 1)[1:]
    assert "\ufffd" not in words and not any(marker in words for marker in dialect.markers.values())
    assert all(isinstance(call.name, str) and isinstance(call.arguments, dict) for call in calls)
    json.dumps(calls, ensure_ascii=False, allow_nan=False).encode()


@pytest.mark.parametrize("dialect", [FUNCTIONGEMMA, QWEN3], ids=lambda dialect: dialect.name)
@pytest.mark.parametrize("stutter", ["[", "{a:", '{"a":', '"', " ", "a", "9", "<think>", "<escape>", "<tool_call>["])
def test_endless_repetition_is_no_call(dialect, stutter):
    opening = dialect.markers[Marker.CALL] + ('{"name": "brew", "arguments": ' if dialect.json else "call:brew{a:")
    assert parse_calls(opening + stutter * 5000, dialect) == []


@pytest.mark.parametrize("case", shared_cases("functiongemma/outputs.jsonl"), ids=lambda case: case["id"])
def test_a_recorded_output_streams_to_the_same_calls(case):
    words, calls, _ = streamed(case["raw"], FUNCTIONGEMMA, 1)
    assert [call._asdict() for call in calls] == case["calls"]
    assert "call:" not in words and "<" not in words


@pytest.mark.parametrize(
    "raw",
    [
        f"<tool_call>\n{BREW}\n</tool_call>",
        f"<tool_call>```json\n{BREW}\n```</tool_call>",
        f"<tool_call>[{BREW}]",
        f"{BREW}</tool_call>",
        f"<think>Or <tool_call>{BREW}</tool_call>?</think><tool_call>{BREW}</tool_call>",
        f"<tool_call>{BREW}</tool_call><tool_response>ok</tool_response><tool_call>{BREW}</tool_call>",
        '<tool_call>{"name": "brew", "parameters": {"leaf": "乌龙"}}</tool_call>',
        '<tool_call>{"name": "brew", "arguments": "{\\"leaf\\": \\"乌龙\\"}"}</tool_call>',
    ],
)
def test_an_untidy_json_call_is_recovered(raw):
    assert streamed(raw, QWEN3, 1) == ("", [("brew", {"leaf": "乌龙"})], False)


@pytest.mark.parametrize(
    "body",
    ["", "brew", '{"name": 3}', '{"name": "brew", "arguments": [1]}', '{"name": "brew", "arguments": {"a": NaN}}'],
)
def test_what_is_no_json_call_is_reported_as_broken(body):
    assert streamed(f"<|start_function_call|>{body}<|end_function_call|>", CHATML_JSON, 2) == ("", [], True)


def test_a_marker_in_a_json_string_is_text():
    raw = '<tool_call>{"name": "note", "arguments": {"text": "<tool_call> or </tool_call>"}}</tool_call>'
    assert streamed(raw, QWEN3, 5) == ("", [("note", {"text": "<tool_call> or </tool_call>"})], False)


def test_words_come_at_once_and_a_call_is_held_back():
    stream = Stream(CHATML_JSON)
    chunks = ["好的".encode()[:4], "好的".encode()[4:], b", 1 <", b" 2 <|start_f", b"unction_call|>", BREW.encode()]
    assert [stream.feed(chunk) for chunk in chunks] == ["好", "的", ", 1", " < 2", "", ""]
    assert stream.finish().calls == [("brew", {"leaf": "乌龙"})]


@pytest.mark.parametrize(
    ("dialect", "raw"),
    [
        (QWEN3, f"<tool_call>\n{BREW}\n</tool_call>"),
        (CHATML_JSON, f"<|start_function_call|>{BREW}<|end_function_call|>"),
        (FUNCTIONGEMMA, "<start_function_call>call:brew{leaf:<escape>乌龙<escape>}<end_function_call>"),
    ],
)
def test_a_call_that_is_cut_anywhere_does_not_count(dialect, raw):
    for end in range(len(raw)):
        assert streamed(raw + raw[:end], dialect, 7, cut=True)[:2] == ("", [("brew", {"leaf": "乌龙"})])
