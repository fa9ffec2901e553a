"""From a plan to the files. The plans are written out, so that these hold whatever the reader makes of the words."""

from types import SimpleNamespace

import pytest
from icalendar import Calendar

from assistant.agent.conversations import Conversation
from assistant.agent.events import Consent, Request, Status
from assistant.agent.guided_planner import GuidedPlanner
from assistant.agent.session import Session
from assistant.plugin.registry import load_tools
from assistant.reading.plan import Plan, Step
from assistant.settings import Settings


def step(intent, unplaced=(), place=None, **values):
    return Step(intent, intent.replace("_", " "), values, unplaced, {intent: 1}, place)


@pytest.fixture
def say():
    tools, _ = load_tools(Settings.load())
    reader, conversation = SimpleNamespace(tools=tools), Conversation()
    session = Session(tools, GuidedPlanner(reader, lambda _: None, lambda _: None), "test", None)

    def say(*steps, confidence=1, consent=Consent.YES, text="words"):
        reader.read = lambda *_: Plan(steps, confidence)
        return list(session.ask(Request(text, lambda _: consent), conversation))[-1]

    return say


@pytest.fixture
def stored(home):
    def stored():
        calendars = [Calendar.from_ical(path.read_bytes()) for path in home.glob("calendars/*/*.ics")]
        events = {str(each["SUMMARY"]): each.start for calendar in calendars for each in calendar.events}
        todos = {str(each["SUMMARY"]): each["DUE"].dt for calendar in calendars for each in calendar.todos}
        return {title: f"{start:%d %H:%M}" for title, start in (events | todos).items()}

    return stored


@pytest.mark.parametrize(
    ("values", "due"),
    [
        ({"time": "a week before", "anchor": "recital"}, "19 19:00"),
        ({"time": "the day before at 8pm", "anchor": "recital"}, "25 20:00"),
        ({"anchor": "recital", "from_end": True}, "26 21:00"),
        ({"time": "半小时后", "anchor": "recital", "from_end": True}, "26 21:30"),
        ({"time": "that morning at 7", "from_it": True}, "26 07:00"),
    ],
)
def test_a_time_counts_from_an_event(say, stored, values, due):
    say(step("create_event", title="Recital", time="March 26 7-9pm"))
    say(step("create_reminder", text="iron the shirt", **values))
    assert stored()["iron the shirt"] == due


def test_an_anchor_that_is_not_stored_writes_nothing(say, stored):
    answer = say(step("create_reminder", text="ring Dad", time="at 6pm", anchor="birthday"))
    assert (answer.status, stored()) == (Status.NOT_FOUND, {})


def test_additions_share_the_day_that_one_of_them_names(say, stored):
    say(step("create_event", title="Judo", time="at 3"), step("create_event", title="Tea", time="Friday at 5"))
    assert stored() == {"Judo": "12 15:00", "Tea": "12 17:00"}


def test_a_condition_that_cannot_be_checked_stops_its_request(say, stored, configure):
    configure('[weather]\nhome = "Oslo"')
    answer = say(step("create_reminder", text="cover the bike", time="tomorrow"), step("check_weather", sky="rain"))
    assert (answer.status, stored()) == (Status.FAILED, {})
    assert "Not done: create reminder" in answer.reply


def test_a_change_with_words_left_over_is_not_offered(say, stored):
    say(step("create_event", title="Judo", time="Friday at 3"))
    answer = say(step("delete_event", ["if Bo agrees"], title="judo"))
    assert (answer.status, answer.outcomes, len(stored())) == (Status.UNSUPPORTED, [], 1)
    assert "if Bo agrees" in answer.reply


def test_an_addition_with_words_left_over_names_them_and_asks(say, stored):
    answer = say(step("create_event", ["and invite Bo"], title="Judo", time="Friday"), consent=Consent.UNANSWERED)
    assert (answer.status, stored()) == (Status.NEEDS_CONFIRMATION, {})
    assert "and invite Bo" in answer.reply


@pytest.mark.parametrize(
    ("confidence", "status"), [(0.99, "done"), (0.45, "needs_confirmation"), (0.01, "unsupported")]
)
def test_confidence_decides_whether_an_addition_runs(say, confidence, status):
    answer = say(step("create_event", title="Judo", time="Friday"), confidence=confidence, consent=Consent.UNANSWERED)
    assert answer.status == status


def test_a_day_that_cannot_be_read_is_asked_for_and_never_dropped(say, stored):
    say(step("create_event", title="Judo", time="Friday at 3"))
    assert say(step("delete_event", all=True, date="whenever the moon is blue")).status is Status.QUESTION
    assert len(stored()) == 1


def test_those_are_the_items_last_listed(say, stored):
    for text, time in (("a", "tomorrow at 9"), ("b", "tomorrow at 10"), ("c", "Friday at 9")):
        say(step("create_reminder", text=text, time=time))
    say(step("list_reminders", date="tomorrow"))
    say(step("delete_reminder", all=True, those=True))
    assert list(stored()) == ["c"]


def test_those_with_nothing_listed_deletes_nothing(say, stored):
    say(step("create_reminder", text="a", time="tomorrow at 9"), step("create_reminder", text="b", time="Friday at 9"))
    say(step("delete_event", title="no such thing"))
    assert say(step("delete_reminder", all=True, those=True)).status is Status.NOT_FOUND
    assert len(stored()) == 2


def test_a_tool_stands_in_for_the_kind_of_item_that_is_named(say, stored):
    say(step("create_reminder", text="oil the gate", time="Friday at 9"))
    say(step("move_event", title="gate", time="Saturday"))
    assert stored() == {"oil the gate": "13 09:00"}


def test_a_new_request_is_no_answer_to_the_open_question(say, stored):
    assert say(step("create_reminder", text="oil the gate")).status is Status.QUESTION
    say(step("create_event", title="Judo", time="Friday at 3"))
    assert stored() == {"Judo": "12 15:00"}


def test_clearing_everything_keeps_to_the_day_just_named(say, stored):
    say(step("create_event", title="Judo", time="Friday at 3"), step("create_event", title="Tea", time="Monday at 5"))
    say(step("query_schedule", date="Friday"), step("delete_event", all=True))
    assert list(stored()) == ["Tea"]
