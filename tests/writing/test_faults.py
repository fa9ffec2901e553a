from threading import Event

import pytest

from assistant.agent.events import Consent
from assistant.inference.dialect import Marker
from assistant.writing.writer import OutOfTokens
from support import needs_shared, shared_cases

REMIND = "remind me to water the ferns tomorrow at 5pm"
FERNS = {"text": "water the ferns", "time": "tomorrow at 5pm"}
# What the model writes, and what it is then told.
MISTAKES = {
    "unknown": (lambda chat: chat.call("water_ferns"), "no such function"),
    "not offered": (lambda chat: chat.call("get_weather"), "no such function"),
    "wrong type": (lambda chat: chat.call("create_reminder", **FERNS, alarm="loud"), "Wrong arguments"),
    "wrong key": (lambda chat: chat.call("create_reminder", **FERNS, colour="red"), "Wrong arguments"),
    "malformed": (lambda chat: chat.dialect.text([Marker.CALL, "ferns!", Marker.CALL_END]), "malformed"),
    "cut off": (lambda chat: [chat.call("create_reminder", **FERNS)[:-1], OutOfTokens()], "too long"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_goes_back_to_the_model_twice(chat, reminders, mistake):
    write, complaint = MISTAKES[mistake]
    end = chat(REMIND, write(chat), write(chat), chat.call("create_reminder", **FERNS), tool="create_reminder")
    assert [prompt.count(complaint) for prompt in end.prompts] == [0, 1, 2, 2]
    assert [each.must for each in end.asked] == [True, True, True, False]
    assert (end.status, len(reminders())) == ("done", 1)


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_third_mistake_ends_the_request(chat, reminders, mistake):
    turns = [MISTAKES[mistake][0](chat)] * 3
    end = chat(REMIND, *turns, chat.call("create_reminder", **FERNS), tool="create_reminder")
    assert (end.status, len(end.asked), reminders()) == ("failed", 3, [])
    assert "valid tool call" in end.reply


def test_a_mistake_that_the_model_talks_over_is_reported(chat):
    end = chat(REMIND, f"One moment. {chat.call('water_ferns')}", "All set.")
    assert (end.status, end.reply.splitlines()[:2]) == ("failed", ["One moment.", "All set."])


def test_no_change_is_made_behind_an_unknown_call(chat, reminders):
    end = chat(REMIND, chat.call("water_ferns") + chat.call("create_reminder", **FERNS))
    assert (end.status, reminders()) == ("failed", []) and "Not run" in end.prompts[1]


def test_a_whole_call_runs_and_the_one_cut_off_after_it_is_reported(chat, reminders):
    whole = chat.call("create_reminder", **FERNS)
    end = chat(REMIND, [whole, whole.replace("ferns", "cacti")[:-3], OutOfTokens()], whole, "Both are set.")
    assert (end.status, end.ran, len(reminders())) == ("failed", [("create_reminder", "done")], 1)


def test_an_answer_that_is_cut_off_says_so(chat):
    end = chat("tell me a story", ["Once upon <start_", OutOfTokens()], tool="none")
    assert end.reply == "Once upon\n(The answer stops here, at the limit of model.max_tokens.)"


def test_after_a_failure_nothing_is_changed_and_the_model_has_no_say(chat, reminders):
    remind = chat.call("create_reminder", **FERNS)
    text = f"what is the weather in Oslo, and {REMIND}"  # and there is no network
    end = chat(text, chat.call("get_weather", city="Oslo") + remind, remind, answers=[Consent.YES])
    assert (end.status, end.ran, len(end.asked), reminders()) == ("failed", [("get_weather", "failed")], 1, [])
    assert end.reply.startswith(end.outcomes[0].result.text) and "Not done" in end.reply


def test_a_refusal_is_final(chat, memos):
    delete = chat.call("delete_memo", title="packing")
    end = chat("delete my packing list", delete, "It is gone.", answers=[Consent.NO])
    assert (end.status, len(end.asked), (memos / "Packing.md").exists()) == ("declined", 1, True)


def test_the_step_limit_ends_an_endless_chain(chat, memos, configure):
    configure("[agent]\nmax_steps = 2")
    end = chat("search for tents, pegs, rope", *(chat.call("search_memos", query=q) for q in ("tents", "pegs", "rope")))
    assert (end.status, len(end.ran)) == ("failed", 2) and "agent.max_steps" in end.reply


def test_written_tokens_count_against_the_requests_budget(chat, configure):
    configure("[guards]\nmax_tokens = 10")
    end = chat("tell me a story", "on and " * 100)
    assert end.status == "failed" and end.reply.count("on and") < 6 and "guards.max_tokens" in end.reply


def test_a_cancel_stops_the_writing_and_runs_nothing(chat, reminders):
    flag, turn = Event(), chat.call("create_reminder", **FERNS)
    end = chat(REMIND, [turn, flag.set, turn, AssertionError("written after the cancel")], cancelled=flag)
    assert (end.status, end.ran, reminders()) == ("declined", [], [])


@needs_shared
@pytest.mark.parametrize("chat", ["functiongemma"], indirect=True)
def test_no_recorded_output_changes_anything_or_shows_a_marker(chat, home):
    for case in shared_cases("functiongemma/outputs.jsonl"):
        end = chat(REMIND, *[case["raw"]] * 9)
        assert end.status in {"failed", "unsupported", "question"} and end.reply, case["id"]
        assert len(end.asked) <= 3 and (len(end.asked) == 3 or not case["calls"]), case["id"]
        assert not any(marker in end.reply for marker in chat.dialect.markers.values()), case["id"]
    assert not [*home.glob("calendars/*/*"), *home.glob("memos/*")]
