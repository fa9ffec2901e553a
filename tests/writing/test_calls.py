import pytest

from assistant.agent.events import Consent, Text
from assistant.inference.dialect import Marker

REMIND = "remind me to water the ferns tomorrow at 5pm"
FERNS = {"text": "water the ferns", "time": "tomorrow at 5pm"}
READ = "read my packing list"


def test_a_call_is_run_and_the_answer_is_streamed_in_whole_characters(chat, reminders):
    end = chat(REMIND, chat.call("create_reminder", **FERNS), "a 好的，明天见 🌿")
    assert (end.status, end.ran, end.confirmations) == ("done", [("create_reminder", "done")], [])
    assert "20270311T170000" in reminders()[0] and "2027-03-11T17:00" in end.prompts[1]
    pieces = [event.text for event in end.events if isinstance(event, Text)]
    assert len(pieces) > 5 and "".join(pieces) == "a 好的，明天见 🌿"
    assert end.reply == f"{end.outcomes[0].result.text}\na 好的，明天见 🌿"


def test_the_model_sees_four_tools_that_cover_each_clause(chat):
    end = chat(f"what is the weather in Oslo, and {REMIND}", "Hm.")
    [offered] = [each.tools for each in end.asked]
    assert len(offered) == 4 and {"get_weather", "create_reminder"} <= set(offered)
    assert all(
        (f"{name}{{" in end.prompts[0] or f'"{name}"' in end.prompts[0]) == (name in offered) for name in chat.tools
    )


def test_the_last_tool_stays_on_offer(chat, memos):
    chat(READ, chat.call("read_memo", title="packing"))
    assert "read_memo" in chat(REMIND, "Hm.").asked[0].tools


@pytest.mark.parametrize(("tool", "count"), [("auto", 4), ("required", 4), ("read_memo", 1)])
def test_a_call_is_forced_only_once(chat, memos, tool, count):
    end = chat(READ, chat.call("read_memo", title="packing"), "A tent.", tool=tool)
    assert [(len(each.tools), each.must) for each in end.asked] == [(count, tool != "auto"), (count, False)]
    assert end.status == "done"


def test_with_no_tools_the_model_only_talks(chat, memos):
    end = chat(READ, "I cannot look.", tool="none")
    assert (end.status, end.asked[0].tools, end.reply) == ("done", [], "I cannot look.\n(Nothing was looked up.)")
    assert chat(READ, chat.call("read_memo", title="packing"), tool="none").ran == []


def test_parallel_results_follow_in_the_order_of_their_calls(chat, memos):
    calls = [chat.call("read_memo", title=title) for title in ("garden", "garden", "packing")]
    end = chat("read my garden and packing lists", "".join(calls), "There.")
    assert end.ran == [("read_memo", "done")] * 2
    responses = end.prompts[1].split(chat.dialect.markers[Marker.RESPONSE])
    assert [("beans" in each, "tent" in each) for each in responses[1:]] == [(True, False)] * 2 + [(False, True)]


def test_calls_chain_and_a_change_after_a_read_asks_whatever_the_settings(chat, memos, configure):
    configure('[permissions]\nappend_memo = "allow"')
    turns = chat.call("read_memo", title="packing"), chat.call("append_memo", title="garden", content="stove"), "Done."
    end = chat(f"{READ} and add its last item to my garden list", *turns, answers=[Consent.YES])
    assert "stove" in end.prompts[1] and len(end.confirmations) == 1
    assert end.status == "done" and "stove" in (memos / "Garden.md").read_text()


def test_changes_ask_for_the_rest_of_a_conversation_that_has_read(chat, memos, reminders):
    chat(READ, chat.call("read_memo", title="packing"), "A tent.")
    for _ in range(22):
        chat("thanks", "Welcome.")
    assert chat(REMIND, chat.call("create_reminder", **FERNS)).status == "needs_confirmation"
    assert reminders() == []


def test_a_change_shows_the_model_no_stored_text(chat, memos):
    end = chat("add rope to my packing list", chat.call("append_memo", title="packing", content="rope"), "Done.")
    later = chat(REMIND, chat.call("create_reminder", **FERNS))
    assert "Packing" in end.reply and "Packing" not in end.prompts[1] + later.prompts[0]
    assert (later.status, later.confirmations) == ("done", [])


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        (f"{REMIND}, or else on Sunday", FERNS),
        (REMIND, FERNS | {"text": REMIND}),
        ("do I have a reminder to water the ferns tomorrow at 5pm", FERNS),
    ],
)
def test_an_addition_that_the_request_does_not_bear_out_asks(chat, reminders, text, arguments):
    assert chat(text, chat.call("create_reminder", **arguments)).status == "needs_confirmation"
    assert reminders() == []


def test_what_the_model_invents_is_not_saved(chat, reminders):
    written = {"title": "Team Lunch with Ana", "time": "2027-07-04 17:00", "location": "Office"}
    end = chat("lunch with Ana on Friday at noon", chat.call("create_event", **written))
    [event] = reminders()
    assert end.status == "done" and "SUMMARY:lunch with Ana" in event and "20270312T120000" in event
    assert "Office" not in event


def test_a_message_that_seems_to_want_no_tool_is_shown_none(chat):
    assert chat("how tall is a giraffe", "Very.").asked[0].tools == []
    assert len(chat("how tall is a giraffe", "Very.", tool="required").asked[0].tools) == 4


def test_a_new_request_is_no_answer_to_a_question(chat, memos, reminders):
    chat("remind me to water the ferns", chat.call("create_reminder", **FERNS))
    end = chat(f"{READ} for the trip tomorrow", chat.call("read_memo", title="packing"), "A tent.")
    assert (end.ran, reminders()) == ([("read_memo", "done")], [])


def test_a_repeated_call_gets_the_earlier_result_and_then_the_model_must_answer(chat, reminders):
    again = chat.call("create_reminder", time="tomorrow at 5PM", text="Water the ferns")
    end = chat(REMIND, chat.call("create_reminder", **FERNS), *[again] * 9)
    assert (end.status, len(end.ran), len(reminders())) == ("done", 1, 1)
    assert end.prompts[2].count("2027-03-11T17:00") == 2
    assert [bool(each.tools) for each in end.asked] == [True, True, False]


def test_a_read_is_run_afresh_after_a_change(chat, memos):
    read, add = chat.call("read_memo", title="packing"), chat.call("append_memo", title="packing", content="rope")
    end = chat(f"{READ} and add rope to my packing list", read, add, read + add, answers=[Consent.YES])
    assert [name for name, _ in end.ran] == ["read_memo", "append_memo", "read_memo"]
    assert "rope" in end.outcomes[-1].result.text


def test_a_pointer_is_resolved_by_the_loop(chat, reminders):
    chat(REMIND, chat.call("create_reminder", **FERNS))
    end = chat("delete that reminder", chat.call("delete_reminder", text="that one"), answers=[Consent.YES])
    assert (end.status, reminders()) == ("done", [])


def test_a_missing_argument_is_asked_for_and_the_model_hears_of_the_answer(chat, reminders):
    assert chat("remind me to water the ferns", chat.call("create_reminder", text=FERNS["text"])).status == "question"
    answered = chat("tomorrow at 5pm", answers=[Consent.YES])
    assert (answered.status, answered.asked, len(reminders())) == ("done", [], 1)
    assert "2027-03-11T17:00" in chat("thanks", "Welcome.").prompts[0]


def test_a_dry_run_stops_at_the_first_calls(chat, reminders):
    end = chat(REMIND, chat.call("create_reminder", **FERNS), "Done.", dry_run=True)
    assert (end.status, len(end.asked), reminders()) == ("planned", 1, [])


@pytest.mark.parametrize(
    ("text", "words", "status", "reply"),
    [
        (REMIND, "It is set.", "unsupported", "It is set.\n(Nothing was changed.)"),
        ("提醒我明天下午五点浇花", "设好了。", "unsupported", "设好了。\n（没有做任何改动。）"),
        (READ, "Which list?", "question", "Which list?\n(Nothing was looked up.)"),
        ("how tall is a giraffe", "Very.", "unsupported", "Very."),
        (READ, "", "failed", "The model gave no answer."),
    ],
)
def test_words_alone_do_nothing(chat, text, words, status, reply):
    end = chat(text, words)
    assert (end.status, end.reply) == (status, reply)
