"""A line of valid JSON but the wrong shape is passed over, wherever in it the damage lies."""

import json

import pytest
from scripted import serve, sure

from assistant import environment
from assistant.agent import log
from assistant.agent.conversations import Conversation, past_requests
from assistant.cli import log as log_command


def spoilt(value):
    """The value, with each part in turn replaced or left out."""
    yield from (7, "x", [7], {"x": 7}, None)
    if isinstance(value, dict):
        for key, part in value.items():
            yield {other: each for other, each in value.items() if other != key}
            yield from (value | {key: wrong} for wrong in spoilt(part))
    elif isinstance(value, list) and value:
        yield from ([wrong, *value[1:]] for wrong in spoilt(value[0]))
        yield from ([*value[:-1], wrong] for wrong in spoilt(value[-1]))


@pytest.fixture
def conversation():
    serve(sure("create_memo", content="oranges"), sure("search_memos"), conversation=(made := Conversation()))
    return made


def test_a_conversation(conversation):
    good = conversation.file.read_text()
    for wrong in spoilt(json.loads(good)):
        conversation.file.write_text(f"{good}\n{json.dumps(wrong)}")
        opened = Conversation.open(conversation.file)
        opened.dialogue.begin(environment.now())
        assert all(isinstance(item.title, str) for item in opened.dialogue.shown)
        assert opened.replay()[0].text == "the request"
        assert all(isinstance(text, str) for text in past_requests())


def test_the_log(conversation, capsys):
    good = (file := log.files()[-1]).read_text()
    for wrong in spoilt(json.loads(good)):
        file.write_text(f"{good}\n{json.dumps(wrong)}")
        log_command.show_one()
        log_command.list_requests()
        log_command.stats()
        assert "the request" in capsys.readouterr().out
