"""The examples and their format. None of this needs a model."""

import json
import re

import pytest

from assistant.plugin import Tool
from assistant.plugin.registry import load
from assistant.reading import corpus
from assistant.reading.corpus import Message
from assistant.reading.heads import SHIPPED_FILE, Heads
from assistant.reading.intents import intents_of
from support import SHARED, needs_shared, shared_cases


@pytest.fixture
def tools():
    return load(Tool).found


def values(part):
    return {mark.label: part.example.value(mark) for mark in part.example.marks}


def test_a_line_gives_its_context_requests_marks_and_options():
    message = Message.parse(
        "after undo: <move_event series> [judo](title) [at 6](time) <query_schedule ask=next> next?"
    )
    first, second = message.parts
    assert (message.context, message.text) == ("after undo", "judo at 6 next?")
    assert (first.intent, first.options, values(first)) == ("move_event", {"series"}, {"title": "judo", "time": "at 6"})
    assert (second.intent, second.options) == ("query_schedule", {"ask=next"})


def test_a_tag_adds_no_space_and_takes_none():
    assert Message.parse("<create_event>[周五](time)[柔道](title) <undo>算了\\n好").text == "周五柔道 算了\n好"


def test_a_mark_that_the_tool_lacks_is_a_fault(tools):
    faults = Message.parse("<get_weather soon> [judo](title) <fly> away").faults(intents_of(tools))
    assert list(faults) == ["get_weather has no soon", "get_weather has no title", "no intent fly"]


def test_every_written_message_is_well_formed(tools):
    intents = intents_of(tools)
    written = [message for file in corpus.FOLDER.glob("*.txt") for message in corpus.read_file(file)]
    assert len(written) > 10_000
    assert {message.text: faults for message in written if (faults := list(message.faults(intents)))} == {}


def test_the_shipped_heads_know_every_built_in_tool_as_it_is_now(tools):
    labels, intents = Heads.from_bytes(SHIPPED_FILE.read_bytes()).labels, intents_of(tools)
    assert labels.allowed == {name: list(intent.slots) for name, intent in intents.items()}
    assert set(labels.options) == {option for intent in intents.values() for option in intent.options}
    assert SHIPPED_FILE.stat().st_size <= 15_000_000


@needs_shared
def test_no_measuring_case_is_an_example(tools):
    def letters(text):
        return "".join(re.findall(r"\w+", text.casefold()))

    cases = [case["text"] for case in shared_cases("requests/cases.jsonl")]
    cases += [turn["say"] for case in shared_cases("conversations.jsonl") for turn in case["turns"]]
    for file in SHARED.glob("data/days/*.json"):
        cases += [text for case in json.loads(file.read_text(encoding="utf-8"))["cases"] for text in case["say"]]
    written = [message for file in corpus.FOLDER.glob("*.txt") for message in corpus.read_file(file)]
    singles = [message for message in corpus.messages(tools, intents_of(tools)) if not message.is_whole]
    assert not {letters(message.text) for message in [*written, *singles]} & set(map(letters, cases))
