"""Neither model here can choose a tool. Whatever they write must still be well-formed, and harmless."""

import json
from contextlib import closing

import pytest

from assistant.agent.assembling import load_proposer
from assistant.agent.conversations import Conversation
from assistant.agent.events import Request
from assistant.writing.planner import OpenPlanner
from assistant.agent.session import Session
from assistant.agent.startup import open_session
from assistant.errors import UsageError
from assistant.inference.model import Model
from assistant.reporting import Silent
from assistant.settings import Settings
from support import REAL_MODEL, run


@pytest.mark.parametrize("dialect", ["functiongemma", "gemma-json"])
@pytest.mark.parametrize("tool", ["auto", "required", "none", "undo"])
def test_the_generated_gemma(gemma_file, tmp_path, configure, dialect, tool):
    configure("[model]\nmax_tokens = 60")
    settings = Settings.load()
    proposer = load_proposer(settings, Silent())
    with closing(Model(gemma_file, dialect, tmp_path, settings, Silent())) as model:
        session = Session(proposer, OpenPlanner.of(model, proposer, settings), "random", model, remembers=True)
        *_, end = session.ask(Request("提醒我明天浇花", tool=tool), Conversation())
    assert end.reply and "\ufffd" not in end.reply and "no token" not in end.reply
    assert not any(outcome.fault == "arguments" or outcome.changed for outcome in end.outcomes)
    assert {"none": [], "undo": ["undo"]}.get(tool) in (None, [outcome.call.tool for outcome in end.outcomes])


def test_the_real_model_makes_a_valid_call():
    options = "--model", REAL_MODEL, "--planner", "open", "--tool", "get_weather", "--dry-run", "--json"
    answer = json.loads(run("ask", *options, "What is the weather in Oslo?").stdout)
    assert answer["status"] == "planned" and {call["tool"] for call in answer["calls"]} == {"get_weather"}


def test_the_setting_selects_the_planner_and_the_real_model_answers_in_words(configure):
    configure('[model]\nplanner = "open"\ntemperature = 0.0\nmax_tokens = 40')
    result = run("ask", "--model", REAL_MODEL, "--tool", "none", "What is the capital of France?")
    assert (result.returncode, "Paris" in result.stdout) == (0, True)


def test_an_unknown_planner_is_a_usage_error():
    with pytest.raises(UsageError, match="auto, guided or open"):
        open_session(Silent(), REAL_MODEL, planner="closed")
