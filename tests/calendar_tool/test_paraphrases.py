"""Items and times that are spoken of in other words than they were stored in."""

import pytest

from assistant.agent.arguments import resolve
from assistant.agent.events import Call
from assistant.plugin import AssistantError, Context, NotFound, Question, Ref
from assistant.tools.agenda.anchors import item_meant
from assistant.tools.agenda.edits import edit_event
from assistant.tools.agenda.events import create_event, delete_event, move_event
from assistant.tools.agenda.reminders import complete_reminder
from assistant.tools.agenda.schedule import query_schedule
from calendar_support import add, files, put_event, put_task, stored, when
from support import call

EVENTS = {
    "Wozniacki recital": "0412",
    "Tennis with Ines": "0316",
    "Dad's birthday": "0420",
    "Film night": "0319",
    "表妹婚礼": "0501",
    "爷爷生日": "0502",
    "胃肠科复查": "0311",
    "骨科复查": "0325",
}


@pytest.fixture
def stocked():
    for title, day in EVENTS.items():
        put_event(title, f"DTSTART:2027{day}T100000|DURATION:PT1H")
    for title in ("oil the gate", "post the deeds", "修花洒", "擦玻璃"):
        put_task(title, "PRIORITY:1")


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("wozniacki seats", "Wozniacki recital"),
        ("dads bday", "Dad's birthday"),
        ("movie", "Film night"),
        ("表妹结婚", "表妹婚礼"),
        ("胃病复查", "胃肠科复查"),
    ],
)
def test_other_words_for_a_title_find_it(stocked, words, title):
    assert call(query_schedule, query=words).items[0].title == title
    assert item_meant.function(Context.current(), Ref(words), None).title == title
    assert [item.title for item in call(delete_event, title=Ref(words)).items] == [title]


@pytest.mark.parametrize("words", ["golf", "Ines's wedding", "moms bday", "表妹毕业", "眼科复查", "乐乐生日"])
def test_another_thing_of_the_same_sort_is_not_taken(stocked, words):
    with pytest.raises(NotFound):
        call(delete_event, title=Ref(words))


def test_a_day_in_the_name_needs_no_apostrophe():
    add("Swim", "every Thursday and Friday at 7am")
    assert call(delete_event, title=Ref("fris swim")).items[0].start.startswith("2027-03-12")


def test_a_word_that_two_titles_share_asks_however_near_one_is(stocked):
    with pytest.raises(Question):
        call(delete_event, title=Ref("复查"))


@pytest.mark.parametrize("words", ["gate oiled posted the deeds", "花洒玻璃"])
def test_reminders_that_are_run_together_are_each_done(stocked, words):
    assert call(complete_reminder, text=Ref(words)).count == 2


def test_one_shared_character_finishes_no_other_deed(stocked):
    with pytest.raises(NotFound):
        call(complete_reminder, text=Ref("买花"))


@pytest.mark.parametrize(
    ("time", "start"),
    [
        ("the 15th", "04-15 10:00"),
        ("30号", "03-30 10:00"),
        ("from April 12 to April 14", "04-14 10:00"),
        ("4月12日十点 4月13日下午三点", "04-13 15:00"),
    ],
)
def test_a_new_time_is_read_in_the_light_of_the_old(time, start):
    add("Viewing", "April 12 at 10am")
    call(move_event, title=Ref("viewing"), time=when(time))
    (event,) = stored("VEVENT")
    assert (f"{event.start:%m-%d %H:%M}", event.duration.seconds) == (start, 3600)


def test_an_end_that_comes_as_a_length_is_an_end():
    add("Viewing", "April 12 at 2pm")
    call(edit_event, title=Ref("viewing"), length=when("until 5"))
    assert stored("VEVENT")[0].end.hour == 17


def test_a_day_gone_by_is_added_only_on_a_yes():
    past = {"title": "Hail", "time": when("yesterday")}
    with pytest.raises(Question, match="already passed"):
        call(create_event, **past)
    with pytest.raises(AssistantError, match="Nothing was added"):
        call(create_event, answers={"past": "leave"}, **past)
    assert not files()
    assert call(create_event, answers={"past": "add"}, **past).changes


def test_a_length_that_cannot_be_read_is_not_asked_for_beside_a_good_end():
    ctx = Context.current()
    assert (
        resolve(edit_event, Call("edit_event", {"title": "viewing", "length": "ages", "end": "5pm"}), ctx).missing == []
    )
    assert "ages" in ctx.warnings[0]


@pytest.mark.parametrize(
    ("title", "other", "same"),
    [
        ("Tromso holiday", "Tromso hotel", "the Tromso break"),
        ("Tromso skiing", "Tromso ferry", "Tromso"),
        ("Tromso", "Tromso car hire", "Tromso trip"),
        ("青岛旅游", "青岛签证", "青岛那趟"),
    ],
)
def test_a_trip_is_not_deleted_for_sharing_its_place(title, other, same):
    add(title, "April 5 to 9")
    with pytest.raises(NotFound):
        call(delete_event, title=Ref(other))
    assert files()
    call(delete_event, title=Ref(same))
    assert not files()


@pytest.mark.parametrize(("title", "place"), [("Trade fair", "Milan"), ("Milan fair", "")])
def test_a_city_among_the_days_becomes_the_place(title, place):
    add(title, "April 5-9 Milan")
    assert [str(each.get("LOCATION", "")) for each in stored("VEVENT")] == [place]


def test_figures_are_read_in_the_language_of_the_request():
    ctx = Context.current()
    ctx.language = "zh"
    from_plan = resolve(create_event, Call("create_event", {"title": "调休", "time": "4.20"}), ctx)
    assert from_plan.shown["time"] == "2027-04-20"
