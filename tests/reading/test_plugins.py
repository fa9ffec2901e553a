"""Tools with eight examples, on subjects that nothing was fitted to."""

from contextlib import closing
from dataclasses import replace
from typing import Literal

import numpy as np
import pytest
from model_fixtures import gemma, gemma_file  # noqa: F401

from assistant import weights
from assistant.agent.answers import context, resumed
from assistant.agent.dialogue import Pending
from assistant.agent.events import Call
from assistant.agent.guided_planner import SURE
from assistant.agent.startup import load_model
from assistant.plugin import Context, Dictation, Option, tool
from assistant.plugin.parameters import Kind
from assistant.plugin.registry import load_tools
from assistant.reading import corpus, digests
from assistant.reading.features import Features
from assistant.reading.heads import SHIPPED_FILE, Heads
from assistant.reading.likeness import rows_of
from assistant.reading.reader import Reader
from assistant.reading.sentence import Sentence
from assistant.reading.states import Basis
from assistant.reading.subjects import gist_basis
from assistant.reading.values import sole_number
from assistant.reporting import Silent
from assistant.settings import Settings
from support import REAL_MODEL

HEADS = Heads.from_bytes(SHIPPED_FILE.read_bytes())


@tool(
    risk="add",
    examples=[
        "fire the kiln to [900](degrees) degrees",
        "start a [slow](pace=slow) pottery firing at [1200](degrees)",
        "heat the kiln to [1050](degrees) and hold for [2](hours) hours",
        "I want the clay fired [fast](pace=fast), [980](degrees) degrees",
        "run the kiln for [six](hours) hours at [1100](degrees) degrees",
        "can you get the kiln up to [750](degrees)",
        "把窑烧到[1000](degrees)度",
        "陶窑升温到[800](degrees)度，保温[三](hours)小时",
    ],
)
def fire_kiln(degrees: int, hours: int = 1, pace: Literal["slow", "fast"] = "slow") -> str:
    """Fire the pottery kiln."""


@tool(
    risk="read",
    examples=[
        "when is high tide at [Dover](harbour)",
        "tide times for [Port Isaac](harbour)",
        "is the tide out in [Whitby](harbour)",
        "show the tide table for [Brest](harbour)",
        "I need the next low water at [Cape May](harbour)",
        "[Falmouth](harbour) tides",
        "how high will the tide be at [Oban](harbour)",
        "look up the tides near [Bar Harbor](harbour)",
    ],
)
def tide_times(harbour: str) -> str:
    """Give the times of high and low tide."""


@tool(
    risk="read",
    examples=[
        "in morse code: [help is on the way](text)",
        "morse [good night](text)",
        "tap out in morse [we have landed safely](text)",
        "give me the morse code for [meet me at the gate](text)",
        "spell in dots and dashes [all is well](text)",
    ],
)
def to_morse(text: Dictation) -> str:
    """Write a text in Morse code."""


@pytest.fixture(scope="module")
def model():
    settings = Settings.load()
    with closing(load_model(weights.resolve(REAL_MODEL, settings, Silent()), settings, Silent())) as loaded:
        yield loaded


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


def reader_with(model, folder, *plugins, heads=HEADS):
    reader = Reader(model, heads, load_tools(Settings.load())[0] | {each.name: each for each in plugins})
    reader.learn_plugins(folder, Silent())
    return reader


@pytest.fixture
def reader(model, folder):
    return reader_with(model, folder, fire_kiln, tide_times, to_morse)


def steps(reader, *arguments, **options):
    return [(step.intent, step.values) for step in reader.read(*arguments, **options).steps]


def with_examples(original, *examples):
    return replace(original, examples=replace(original.examples, inline=examples))


@pytest.mark.parametrize(
    ("text", "name", "arguments"),
    [
        ("Could you bring the kiln to 1150 degrees, please?", "fire_kiln", {"degrees": 1150}),
        ("a 4 hour firing in the kiln at 950 degrees", "fire_kiln", {"degrees": 950, "hours": 4}),
        ("quick kiln firing, 1000 degrees", "fire_kiln", {"degrees": 1000, "pace": "fast"}),
        ("请把窑加热到九百度", "fire_kiln", {"degrees": 900}),
        ("kiln at a thousand degrees for 4 hours", "fire_kiln", {"degrees": 1000, "hours": 4}),
        ("get the kiln to -5 degrees", "fire_kiln", {"degrees": -5}),
        ("fire the kiln", "fire_kiln", {}),
        ("what are the tides doing at San Diego", "tide_times", {"harbour": "San Diego"}),
        ("low tide in Plymouth thanks", "tide_times", {"harbour": "Plymouth"}),
    ],
)
def test_a_fresh_wording_is_understood(reader, text, name, arguments):
    assert steps(reader, text) == [(name, arguments)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("don't fire the kiln", ["keep"]),
        ("remind me to fire the kiln tomorrow at 9", ["create_reminder"]),
        ("what's the weather in Dover", ["get_weather"]),
        ("who painted the Mona Lisa", ["none"]),
        ("fire the kiln to 950 degrees and remind me to unload it tomorrow at 8", ["fire_kiln", "create_reminder"]),
        ("heat the kiln to 950 and show the tide times for Cork", ["fire_kiln", "tide_times"]),
    ],
)
def test_each_request_goes_to_its_own_tool(reader, text, names):
    assert [name for name, _ in steps(reader, text)] == names


def test_only_a_plain_request_is_sure(reader):
    assert reader.read("fire the kiln to 950 degrees").confidence > SURE > reader.read("kiln 3 7 12").confidence


def test_a_time_that_a_write_cannot_take_is_named(reader):
    assert reader.read("fire the kiln to 950 degrees tomorrow at 6pm").steps[0].unplaced == ["tomorrow at 6pm"]
    assert reader.read("fire the kiln to 950 degrees now").steps[0].unplaced == []


def test_a_follow_up_repeats_the_call(reader):
    assert steps(reader, "and Calais?", "after tide_times") == [("tide_times", {"harbour": "Calais", "same": True})]
    assert steps(reader, "and what's the weather there", "after tide_times")[0][0] == "get_weather"


def test_a_tool_can_be_forced_or_ruled_out(reader):
    assert steps(reader, "Calais", among=["tide_times"]) == [("tide_times", {"harbour": "Calais"})]
    assert steps(reader, "tide times for Calais", among=["create_memo"])[0][0] == "create_memo"
    assert steps(reader, "tide times for Calais", among=list(reader.tools))[0][0] == "tide_times"


@pytest.mark.parametrize(
    "text", ["remind me to call Al at five", *(" ".join(["The boat is in, so bring rope"] * n) for n in (1, 60))]
)
def test_dictation_is_kept_whole(reader, text):
    assert steps(reader, f"in morse code: {text}") == [("to_morse", {"text": text})]


@pytest.mark.parametrize("text", ["?!", "7", "🙂", "窑", "tide " * 500, "morse:", ": :", "and"])
@pytest.mark.parametrize("among", [[], ["fire_kiln"], ["to_morse"]])
def test_odd_requests_get_a_reading(reader, text, among):
    plan = reader.read(text, "after tide_times", among=among)
    assert 0 <= plan.confidence <= 1
    assert {step.intent for step in plan.steps} <= {*(among or reader.intents)}


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("degrees", "950", 950),
        ("degrees", "about nine hundred, I think", 900),
        ("pace", "fast please", "fast"),
        ("pace", "2", "fast"),
    ],
)
def test_a_number_or_a_choice_answers_a_question(reader, key, text, value):
    options = [Option(choice, choice) for choice in fire_kiln.parameters[key].choices]
    pending = Pending(calls=[Call("fire_kiln", {})], key=key, prompt="", options=options, fills_argument=True)
    plan = reader.read(text, context(pending, reader.tools))
    assert resumed(pending, plan, text, reader.tools, Context.current())[0].said == {key: value}


def test_an_answer_with_two_numbers_gives_none():
    assert [sole_number(Kind.INTEGER, text) for text in ("just a 4", "4 or 5", "2.5", "两个吧")] == [4, None, None, 2]


def test_one_example_is_enough_even_with_wrong_marks(model, folder):
    reader = reader_with(model, folder, with_examples(tide_times, "show the [tide](?) [table](harbor)"))
    assert steps(reader, "tide table for Dover") == [("tide_times", {})]


def test_each_example_is_read_once_and_a_long_list_over_several_starts(model, tmp_path, monkeypatch):
    read, word_states = [], digests.word_states
    monkeypatch.setattr(digests, "MOST_NEW", 6)
    monkeypatch.setattr(digests, "word_states", lambda model, some: read.append(len(some)) or word_states(model, some))
    more = with_examples(tide_times, *tide_times.examples.inline, "is it spring tide at [Hull](harbour)")
    for plugins in ([], [tide_times], [tide_times], [tide_times], [more]):
        reader_with(model, tmp_path, *plugins)
    assert read == [2 + 6, 2, 1]


def test_a_random_model_still_reaches_a_tool_by_its_words(gemma, tmp_path):  # noqa: F811
    sentences = [Sentence(each.text) for each in corpus.read_file(corpus.FOLDER / "en-01.txt")]
    states = digests.word_states(gemma, sentences)
    basis = Basis.of(np.vstack(states))
    rows = [rows_of(each, Features.of(each), basis.packed(own)) for each, own in zip(sentences, states, strict=True)]
    on_words = [each | {"from states": 0 * each["from states"]} for each in HEADS.networks]
    heads = replace(HEADS, basis=basis, gists=gist_basis(rows), networks=on_words)
    reader = reader_with(gemma, tmp_path, fire_kiln, tide_times, heads=heads)
    assert steps(reader, "please heat the kiln to 950 degrees") == [("fire_kiln", {"degrees": 950})]
    assert steps(reader, "remind me to call Al at five")[0][0] == "create_reminder"
