from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import validate

from assistant.inference.dialect import DIALECTS, FUNCTIONGEMMA, Marker
from assistant.inference.tokenizer import Tokenizer
from assistant.writing.gemma_format import ACTIVATION, render
from assistant.writing.grammar import Grammar
from assistant.writing.json_format import render_json
from assistant.writing.sampler import Sampler
from assistant.writing.stream import Stream
from assistant.writing.writer import ModelWriter, OutOfTokens

LEAF = {"type": "string", "enum": ["green", "green mint", "乌龙"]}
NUMBERS = {"cups": {"type": "integer"}, "heat": {"type": "number"}, "milk": {"type": "boolean"}, "leaf": LEAF}
TEXTS = {"note": {"type": "string"}, "guests": {"type": "array", "items": {"type": "string"}}}


def function(name, properties):
    parameters = {"type": "object", "properties": properties, "additionalProperties": False}
    return {"name": name, "description": "Make tea.", "parameters": parameters}


BOUNDED = [function("brew", NUMBERS), function("brew_again", {})]
FUNCTIONS = [*BOUNDED, function("invite", TEXTS | NUMBERS)]


def assert_valid(calls, functions):
    schemas = {each["name"]: each["parameters"] for each in functions}
    for call in calls:
        validate(call.arguments, schemas[call.name])


def write(model, dialect, text, functions, *, must_call, temperature=0.1, seed=0, limit=200, tape=None):
    tokenizer = Tokenizer(model.engine, dialect)
    messages = [{"role": "system", "content": ACTIVATION}, {"role": "user", "content": text}]
    prompt = render_json(messages, functions, dialect) if dialect.json else render(messages, functions)
    sampler = Sampler(temperature, 1.0, np.random.default_rng(seed))
    writer, stream, cut = ModelWriter(tape or model.engine.tape, tokenizer, sampler, limit), Stream(dialect), True
    with suppress(OutOfTokens):
        for chunk in writer(tokenizer.encode(prompt), functions, must_call=must_call):
            stream.feed(chunk)
        cut = False
    ending = stream.finish(cut=cut)
    return SimpleNamespace(raw=stream.raw, words=stream.words, calls=ending.calls, broken=ending.broken, cut=cut)


def wishing(tokens):
    """A tape whose model wants these tokens in turn."""
    wishes = iter(tokens)

    def read(_):
        return np.eye(1, 2048, next(wishes), np.float32)[0]

    return SimpleNamespace(capacity=4096, read=read, shared_length=len)


@pytest.mark.parametrize("name", DIALECTS)
@settings(max_examples=50)
@given(random=st.randoms(use_true_random=True))
def test_every_way_through_the_grammar_is_valid_calls(name, random):
    dialect = DIALECTS[name]
    tokens = {Marker.TURN_END} if name.endswith("json") else dialect.markers
    state, stream = Grammar(dialect, tokens, FUNCTIONS).start(must_call=True), Stream(dialect)
    while not state.ends:
        endings = [each for each in state.edges if isinstance(each, Marker) or each in b'"\\']
        symbol = random.choice(endings if endings and random.random() < 0.3 else list(state.edges))
        stream.feed(dialect.markers[symbol].encode() if isinstance(symbol, Marker) else bytes([symbol]))
        state = state.edges[symbol]()
    ending = stream.finish()
    assert ending.calls and not ending.broken and not stream.words
    assert_valid(ending.calls, FUNCTIONS)


@pytest.mark.parametrize("name", ["functiongemma", "gemma-json"])
@pytest.mark.parametrize("text", ["tea", "two cups today", "明天泡茶"])
def test_a_random_model_writes_only_valid_calls(gemma, name, text):
    written = write(gemma, DIALECTS[name], text, BOUNDED, must_call=True)
    assert written.calls and (written.cut or not written.broken)
    assert_valid(written.calls, BOUNDED)


def test_a_call_cannot_close_without_its_required_arguments():
    needy = function("brew", NUMBERS)
    needy["parameters"]["required"] = ["milk"]
    start = Grammar(FUNCTIONGEMMA, FUNCTIONGEMMA.markers, [needy]).start(must_call=True)
    calls = [b"call:brew{}", b"call:brew{cups:2}", b"call:brew{cups:2,milk:true}"]
    assert [start.after([Marker.CALL, *call]) is not None for call in calls] == [False, False, True]


def test_calls_are_greedy_and_words_are_sampled(gemma):
    def turns(functions):
        options = {"must_call": bool(functions), "temperature": 2, "limit": 60}
        return {write(gemma, FUNCTIONGEMMA, "tea", functions, seed=seed, **options).raw for seed in range(3)}

    assert len(turns(FUNCTIONS)) == 1
    assert len(turns([])) == 3 and not any("\ufffd" in raw for raw in turns([]))


@pytest.mark.parametrize("stop", [1, 50, 106])
def test_a_stop_goes_by_token_id_and_not_by_its_text(gemma, stop):
    text = gemma.tokenizer.piece(stop).decode()
    spelt = gemma.tokenizer.encode([f"a{text}b"])
    options = {"must_call": False, "temperature": 0, "tape": wishing([*spelt, stop, *spelt])}
    assert write(gemma, FUNCTIONGEMMA, "tea", BOUNDED, **options).raw == f"a{text}b{text}"


@pytest.mark.parametrize("stop", [1, 50, 106])
def test_any_stop_ends_the_calls(gemma, stop):
    written = write(gemma, FUNCTIONGEMMA, "tea", BOUNDED[1:], must_call=True, tape=wishing([stop]))
    assert (written.calls, written.cut) == ([("brew_again", {})], False)


def test_with_no_functions_no_call_can_be_opened(gemma):
    written = write(gemma, FUNCTIONGEMMA, "tea", [], must_call=False, tape=wishing([48] * 9), limit=5)
    assert written.cut and FUNCTIONGEMMA.markers[Marker.CALL] not in written.raw


@pytest.mark.parametrize(("top_p", "drawn"), [(0.1, {1}), (0.7, {1, 2}), (1.0, {1, 2, 3})])
def test_top_p_keeps_the_likeliest_of_the_allowed_tokens(top_p, drawn):
    sampler, logits = Sampler(1, top_p, np.random.default_rng(0)), np.log([9, 0.5, 0.3, 0.2], dtype=np.float32)
    assert {sampler.draw(logits, bool) for _ in range(200)} == drawn
