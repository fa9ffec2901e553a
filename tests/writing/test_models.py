"""The open planner with models that write for themselves."""

import pytest

from assistant.agent.startup import open_session
from assistant.errors import UsageError
from assistant.reporting import Silent
from support import REAL_MODEL


@pytest.mark.parametrize("tool", ["auto", "required", "none", "redo"])
def test_whatever_the_generated_gemma_writes_is_well_formed_and_harmless(chat, configure, tool):
    configure("[model]\nmax_tokens = 60")
    end = chat("提醒我明天浇花", tool=tool, real=True)
    assert end.reply and "\ufffd" not in end.reply and "no token" not in end.reply
    assert not any(outcome.fault == "arguments" or outcome.changed for outcome in end.outcomes)


def test_granite_adds_an_event_with_nothing_that_was_not_said(real_chat, reminders):
    end = real_chat("lunch with Ana on Friday at noon", tool="create_event")
    assert (end.status, end.confirmations) == ("done", [])
    assert end.outcomes[0].call.said == {"title": "lunch with Ana", "time": "on Friday at noon"}
    [event] = reminders()
    assert "20270312T120000" in event and "LOCATION" not in event


def test_granite_answers_in_words(real_chat):
    end = real_chat("What is the capital of France?")
    assert "Paris" in end.reply and end.ran == []


def test_an_unknown_planner_is_a_usage_error():
    with pytest.raises(UsageError, match="auto, guided or open"):
        open_session(Silent(), REAL_MODEL, planner="closed")
