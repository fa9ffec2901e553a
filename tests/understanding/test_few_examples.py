"""Tools with eight examples, on subjects that the networks were not fitted to. No model takes part."""

from dataclasses import replace
from typing import Literal

import pytest

from assistant.cli.output import TerminalReporter
from assistant.plugin import Dictation, tool
from assistant.plugin.registry import load_tools
from assistant.settings import Settings
from assistant.understanding.likeness import nearest, number_in
from assistant.understanding.reader import Proposer
from assistant.understanding.selftest import held_out
from assistant.understanding.sentence import Sentence


@tool(
    risk="read",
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


def proposer_with(*plugins):
    tools, _ = load_tools(Settings.load())
    return Proposer({**tools, **{each.name: each for each in plugins}}, TerminalReporter())


@pytest.fixture
def proposer():
    return proposer_with(fire_kiln, tide_times, to_morse)


@pytest.mark.parametrize(
    ("text", "name", "arguments"),
    [
        ("Could you bring the kiln to 1150 degrees, please?", "fire_kiln", {"degrees": 1150}),
        ("a 4 hour firing in the kiln at 950 degrees", "fire_kiln", {"degrees": 950, "hours": 4}),
        ("quick kiln firing, 1000 degrees", "fire_kiln", {"degrees": 1000, "pace": "fast"}),
        ("请把窑加热到九百度", "fire_kiln", {"degrees": 900}),
        ("kiln at a thousand degrees for 4 hours", "fire_kiln", {"degrees": 1000, "hours": 4}),
        ("fire the kiln", "fire_kiln", {}),
        ("what are the tides doing at San Diego", "tide_times", {"harbour": "San Diego"}),
        ("low tide in Plymouth thanks", "tide_times", {"harbour": "Plymouth"}),
    ],
)
def test_a_fresh_wording_is_understood(proposer, text, name, arguments):
    reading = proposer.glance(Sentence(text))
    assert (reading.name, reading.arguments) == (name, arguments)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("don't fire the kiln", "keep"),
        ("remind me to fire the kiln tomorrow at 9", "create_reminder"),
        ("what's the weather in Dover", "get_weather"),
        ("who painted the Mona Lisa", "none"),
    ],
)
def test_other_requests_are_left_alone(proposer, text, name):
    assert proposer.glance(Sentence(text)).name == name


@pytest.mark.parametrize("repeats", [1, 5, 60])
def test_dictation_is_kept_whole(proposer, repeats):
    text = " ".join(["The boat leaves at dawn, so bring two ropes."] * repeats)
    assert proposer.proposals("to_morse", Sentence(f"in morse code: {text}"))[0].arguments == {"text": text}


@pytest.mark.parametrize("text", ["", "?!", "7", "🙂", "窑", "tide " * 500])
def test_odd_requests_get_a_reading(proposer, text):
    assert sum(proposer.chances(Sentence(text)).values()) == pytest.approx(1)
    for name in ("fire_kiln", "tide_times", "to_morse"):
        assert 0 < sum(each.probability for each in proposer.proposals(name, Sentence(text))) < 1.001


def test_one_unmarked_example_is_enough_to_reach_a_tool():
    bare = replace(tide_times, examples=replace(tide_times.examples, inline=("show the tide table",)))
    assert proposer_with(bare).glance(Sentence("tide table for Dover")).name == "tide_times"


def test_plugins_need_no_new_fit_and_cost_the_built_in_tools_little(proposer):
    alone = proposer_with()
    assert alone.router.file == proposer.router.file
    sentences = [Sentence(example.text) for _, example in held_out(alone, 200)]
    changed = [each.text for each in sentences if len({next(iter(one.chances(each))) for one in (alone, proposer)}) > 1]
    assert len(changed) <= 6, changed


def test_a_unit_may_be_joined_to_a_number_but_a_thousand_is_not_dropped():
    assert [number_in(text) for text in ("5kg", "twelve-sided", "twenty-five", "200k")] == [5, 12, 25, None]


def test_a_choice_is_not_guessed_from_unlike_words_or_another_number():
    assert nearest("quick", ["slow", "fast"]) == ["fast"]
    assert nearest("banana", ["slow", "fast", ""]) == nearest("5", ["auto", "4"]) == []
