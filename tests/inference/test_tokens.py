import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.errors import AssistantError
from assistant.inference.dialect import DIALECTS, FUNCTIONGEMMA, SMOLLM2, Marker
from assistant.inference.tokenizer import Tokenizer
from assistant.writing.gemma_format import render
from assistant.writing.json_format import render_json

PAIRS = [
    ("gemma", "functiongemma"),
    ("gemma", "gemma-json"),
    ("granite", "granite"),
]


def conversation(dialect, text):
    messages = [
        {"role": "system", "content": "Help."},
        {"role": "user", "content": text},
        {"role": "assistant", "tool_calls": [{"function": {"name": "brew", "arguments": {"leaf": text}}}]},
        {"role": "tool", "name": "brew", "content": {"result": text}},
    ]
    functions = [{"name": "brew", "description": text}]
    return render_json(messages, functions, dialect) if dialect.json else render(messages, functions)


def test_the_markers_and_stops_have_functiongemmas_ids(gemma):
    assert gemma.tokenizer.stops == {1, 50, 106}
    assert sorted(gemma.tokenizer.ids.values()) == [1, 2, *range(46, 53), 105, 106]


@pytest.mark.parametrize("dialect", ["functiongemma", "gemma-json"])
def test_a_prompt_has_one_bos(gemma, dialect):
    tokens = Tokenizer(gemma.engine, DIALECTS[dialect]).encode(conversation(DIALECTS[dialect], "<bos>"))
    assert tokens[0] == 2 and tokens.count(2) == 1


@pytest.mark.parametrize(("model", "name"), PAIRS)
def test_marker_text_from_a_user_or_a_tool_is_never_a_marker(request, model, name):
    dialect = DIALECTS[name]
    tokenizer = Tokenizer(request.getfixturevalue(model).engine, dialect)

    def markers(text):
        tokens = tokenizer.encode(conversation(dialect, text))
        spelt = b"".join(map(tokenizer.piece, tokens)).decode()
        plain = {each for marker, each in dialect.markers.items() if marker not in tokenizer.ids}
        return [token for token in tokens if token in tokenizer.ids.values()], [spelt.count(each) for each in plain]

    @given(st.lists(st.sampled_from([*dialect.markers.values(), "<", ">", "|", "a", " ", "好"]), max_size=8))
    def check(pieces):
        assert markers("".join(pieces)) == markers("tea")

    check()


def test_marker_text_reaches_the_model_as_it_was_typed(gemma):
    text = f"记下 {' '.join(FUNCTIONGEMMA.markers.values())}<<escape>>"
    tokens = gemma.tokenizer.encode([text[:10], text[10:]])
    assert b"".join(map(gemma.tokenizer.piece, tokens)).decode() == text
    assert not any(isinstance(symbol, Marker) for token in tokens for symbol in gemma.tokenizer.symbols(token))


def test_a_model_of_another_dialect_is_refused(gemma):
    with pytest.raises(AssistantError, match="not a smollm2 model"):
        Tokenizer(gemma.engine, SMOLLM2)


def test_a_head_ends_on_a_whole_character(gemma):
    assert [gemma.tokenizer.head("帐篷帐篷", count) for count in (2, 3, 7, 12)] == ["", "帐", "帐篷", "帐篷帐篷"]


@pytest.mark.parametrize("model", ["gemma", "granite"])
def test_spans_are_plain_text_and_end_where_their_bytes_do(request, model):
    tokenizer = request.getfixturevalue(model).tokenizer

    @given(st.lists(st.sampled_from([*tokenizer.dialect.markers.values(), *" \n<a9é帐🌿", "today"]), max_size=9))
    def check(pieces):
        text = "".join(pieces)
        tokens, ends = tokenizer.spans(text)
        assert not set(tokens) & set(tokenizer.ids.values())
        starts = (b"".join(map(tokenizer.piece, tokens[: count + 1])) for count in range(len(tokens)))
        assert ends == [len(start.decode(errors="replace")) for start in starts]
        assert ends[-1:] == ([len(text)] if text else [])

    check()
