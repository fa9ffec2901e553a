from datetime import timedelta

import pytest

from assistant.plugin import AssistantError, NotFound, Question, Ref
from assistant.storage import history
from assistant.tools.agenda.edits import convert_item, edit_event, edit_reminder
from assistant.tools.agenda.reminders import create_reminder
from calendar_support import add, files, listed, put_event, put_task, remind, starts, stored, when
from support import call

REVIEW = Ref("review")


@pytest.mark.parametrize(
    ("name", "phrase", "hours"),
    [
        ("end", "5:30", "14:00–17:30"),
        ("end", "afternoon until 4pm", "14:00–16:00"),
        ("end", "until 4", "14:00–16:00"),
        ("end", "11pm", "14:00–23:00"),
        ("end", "half an hour earlier", "14:00–14:30"),
        ("length", "45 minutes", "14:00–14:45"),
        ("longer", "半小时", "14:00–15:30"),
        ("shorter", "15 minutes", "14:00–14:45"),
    ],
)
def test_only_the_end_changes(name, phrase, hours):
    add("Review", "Friday 2pm")
    assert call(edit_event, title=REVIEW, **{name: when(phrase)}).reply == f"Updated “Review”: Fri 12 Mar, {hours}."


def test_a_length_of_all_day_drops_the_hours():
    add("Review", "Friday 2pm")
    assert call(edit_event, title=REVIEW, length=when("all day")).reply == "Updated “Review”: Fri 12 Mar."


def test_an_end_that_is_a_day_is_the_last_one():
    add("Review", "March 22 to 23")
    assert "Mon 22 Mar to Thu 25 Mar" in call(edit_event, title=REVIEW, end=when("Thursday")).reply
    assert "Mon 22 Mar to Fri 26 Mar" in call(edit_event, title=REVIEW, longer=when("one day")).reply


@pytest.mark.parametrize("arguments", [{}, {"shorter": "two hours"}])
def test_an_edit_that_cannot_be_made_is_refused(arguments):
    add("Review", "Friday 2pm")
    with pytest.raises(AssistantError, match="I left “Review”"):
        call(edit_event, title=REVIEW, **{name: when(phrase) for name, phrase in arguments.items()})


def test_words_and_the_alarm_change_and_earlier_notes_stay():
    alarm = "BEGIN:VALARM|ACTION:DISPLAY|TRIGGER:-PT5M|END:VALARM"
    put_event("Review", f"DTSTART:20270312T140000|DURATION:PT1H|DESCRIPTION:agenda|{alarm}")
    changes = {"new_title": "Retro", "location": "Loft", "link": "https://example.org/r?a=1,2", "notes": "bring pens"}
    result = call(edit_event, title=REVIEW, lead=when("half an hour"), **changes)
    [event], [alarm] = stored("VEVENT"), stored("VALARM")
    assert [event[name] for name in ("SUMMARY", "LOCATION", "URL")] == ["Retro", "Loft", changes["link"]]
    assert (event["DESCRIPTION"], alarm["TRIGGER"].dt) == ("agenda\nbring pens", timedelta(minutes=-30))
    assert "bring pens" in result.previews[0].after


def test_of_a_series_a_place_is_for_the_next_time_and_a_title_for_all_to_come():
    put_event("Review", "DTSTART:20270305T140000|DURATION:PT1H|RRULE:FREQ=WEEKLY")
    assert "this time only" in call(edit_event, title=REVIEW, location="Loft").reply
    call(edit_event, title=REVIEW, new_title="Retro")
    assert [title for _, title in listed("2027-03-01", "2027-03-20")] == ["Review", "Retro", "Retro"]
    assert [event.get("LOCATION") for event in stored("VEVENT")].count("Loft") == 1


def test_a_reminder_is_reworded_and_keeps_its_time():
    remind("water ferns", "every Friday at 9am")
    call(edit_reminder, text=Ref("ferns"), new_title="feed the orchids")
    assert listed()[:2] == [("2027-03-12T09:00", "feed the orchids"), ("2027-03-19T09:00", "feed the orchids")]


def test_a_reminder_becomes_an_event_and_back_with_its_notes_and_repeats():
    task = put_task("review", "DUE:20270312T090000|RRULE:FREQ=WEEKLY;COUNT=2|DESCRIPTION:page 4")
    call(convert_item, title=REVIEW, time=when("Friday from 2 to 4"), into="event")
    [event] = stored("VEVENT")
    assert (stored("VTODO"), event["DESCRIPTION"], event.end.hour) == ([], "page 4", 16)
    call(convert_item, title=REVIEW)
    assert (stored("VEVENT"), starts()) == ([], ["2027-03-12T14:00", "2027-03-19T14:00"])
    history.undo()
    history.undo()
    assert files() == [task]


def test_a_to_do_needs_a_time_to_become_an_event():
    call(create_reminder, text="review", todo=True)
    with pytest.raises(Question, match="When is it"):
        call(convert_item, title=REVIEW, into="event")
    [event] = call(convert_item, title=REVIEW, into="event", answers={"time": "Monday 3pm"}).items
    with pytest.raises(NotFound, match="already an event"):
        call(convert_item, title=Ref(item=event), into="event")


@pytest.mark.parametrize(
    ("phrase", "hours"), [("1 to 4", "13:00–16:00"), ("3点 5点", "15:00–17:00"), ("9am 11am", "09:00–11:00")]
)
@pytest.mark.parametrize("series", [False, True])
def test_two_hours_as_the_end_set_the_start_too(phrase, hours, series):
    add("review", "every Friday at 2pm")
    assert hours in call(edit_event, title=REVIEW, end=when(phrase), series=series).reply
    assert starts()[:2] == [f"2027-03-12T{hours[:5]}", f"2027-03-19T{hours[:5] if series else '14:00'}"]


@pytest.mark.parametrize(
    ("old", "named", "new", "wanted"),
    [
        ("寄合同给Ivy", "寄合同", "给Noah", "寄合同给Noah"),
        ("给Ivy寄合同", "寄合同", "给Noah", "给Noah寄合同"),
        ("寄合同给老赵", "寄合同", "给孙经理", "寄合同给孙经理"),
        ("寄合同给老赵", "寄合同", "给妈妈打电话", "给妈妈打电话"),
        ("订成都火车票", "火车票", "成都飞机票", "订成都飞机票"),
        ("post the lease to Ivy by courier", "lease", "to Noah", "post the lease to Noah by courier"),
        ("post the lease to Ivy", "Ivy", "Noah", "post the lease to Noah"),
        ("bring the blue folder", "folder", "the red folder", "bring the red folder"),
        ("bring the blue folder", "folder", "return the keys", "return the keys"),
        ("post the lease to Ivy", "lease", "to buy stamps", "to buy stamps"),
    ],
)
def test_a_changed_part_of_a_reminder_keeps_the_rest(old, named, new, wanted):
    remind(old, "Friday 9am")
    call(edit_reminder, text=Ref(named), new_title=new)
    assert [str(each["SUMMARY"]) for each in stored("VTODO")] == [wanted]


def test_a_day_with_only_an_end_keeps_the_start():
    add("review", "Friday at 2pm")
    assert "14:00–17:00" in call(edit_event, title=REVIEW, end=when("Friday until 5pm")).reply
