from datetime import timedelta

import pytest

from assistant.plugin import AssistantError, NotFound, Question, Ref, UsageError
from assistant.settings import Settings
from assistant.storage import history
from assistant.tools.agenda.events import create_event, delete_event, move_event
from calendar_support import add, component, files, listed, on, put, put_event, starts, stored, vdir, when
from support import call


@pytest.mark.parametrize(
    ("phrase", "start", "end"),
    [
        ("tomorrow 3pm", "2027-03-11T15:00:00-05:00", "2027-03-11T16:00:00-05:00"),
        ("Friday from 2 to 4", "2027-03-12T14:00:00-05:00", "2027-03-12T16:00:00-05:00"),
        ("Friday", "2027-03-12", "2027-03-13"),
        ("March 20 to 23", "2027-03-20", "2027-03-24"),
        ("Friday morning", "2027-03-12T09:00:00-05:00", "2027-03-12T12:00:00-05:00"),
        ("Friday evening", "2027-03-12T19:00:00-05:00", "2027-03-12T22:00:00-05:00"),
        ("March 20 for three days", "2027-03-20", "2027-03-23"),
        ("tomorrow for 2 hours", "2027-03-11T09:00:00-05:00", "2027-03-11T11:00:00-05:00"),
        ("Sunday 1:30am", "2027-03-14T01:30:00-05:00", "2027-03-14T03:30:00-04:00"),
        ("Sunday 2:30am", "2027-03-14T03:30:00-04:00", "2027-03-14T04:30:00-04:00"),
    ],
)
def test_an_event_is_stored_as_it_was_said(phrase, start, end):
    add("Haircut", phrase)
    [event] = stored("VEVENT")
    assert (event.start.isoformat(), event.end.isoformat()) == (start, end)


def test_a_new_file_is_private_and_complete():
    result = add("Tea; cake, 100%\r\nEND:VEVENT\x07", "tomorrow 3pm", location="Café")
    [file], [event] = files(), stored("VEVENT")
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert event["SUMMARY"] == "Tea; cake, 100% END:VEVENT"
    assert "DTSTAMP" in event
    assert [zone["TZID"] for zone in stored("VTIMEZONE")] == ["America/New_York"]
    assert "Thu 11 Mar, 15:00–16:00, at Café" in result.reply


def test_a_range_keeps_its_day_and_a_lead_time_becomes_an_alarm():
    result = add("培训", "后天下午两点到四点，提前一刻钟", language="zh")
    [event], [alarm] = stored("VEVENT"), stored("VALARM")
    assert (f"{event.start:%d %H:%M}", f"{event.end:%d %H:%M}") == ("12 14:00", "12 16:00")
    assert alarm["TRIGGER"].dt == timedelta(minutes=-15)
    assert "3月12日 周五 13:45" in result.reply


def test_a_length_alone_asks_when():
    with pytest.raises(Question, match="When is it"):
        add("Revision", "for two hours")
    result = add("Revision", "for two hours", answers={"time": "Friday at 2pm"})
    assert "Fri 12 Mar, 14:00–16:00" in result.reply


def test_a_clash_is_named_but_neighbours_and_free_events_are_not():
    add("Physio", "tomorrow 3pm")
    add("Bank holiday", "tomorrow")
    put_event("Maybe", "DTSTART:20270311T160000|DTEND:20270311T170000|TRANSP:TRANSPARENT")
    assert "clash" not in add("Call", "tomorrow 4pm").reply
    assert "clashes with Physio (Thu 11 Mar, 15:00–16:00)." in add("Vet", "tomorrow 2:30pm").reply


def test_a_new_series_is_checked_beyond_its_first_time():
    add("Flight", "March 19 at 7:30am")
    assert "clashes with Flight" in add("Rowing", "every Friday at 7am").reply


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("4", "Thu 11 Mar, 16:00–17:30"),
        ("Monday", "Mon 15 Mar, 14:00–15:30"),
        ("an hour later", "Thu 11 Mar, 15:00–16:30"),
        ("Friday from 9 to 10", "Fri 12 Mar, 09:00–10:00"),
        ("two hours", "Thu 11 Mar, 16:00–17:30"),
        ("Monday for two hours", "Mon 15 Mar, 14:00–16:00"),
        ("this weekend", "Sat 13 Mar, 14:00–15:30"),
        ("next week", "Thu 18 Mar, 14:00–15:30"),
    ],
)
def test_a_move_keeps_what_was_not_said(phrase, expected):
    [item] = add("Dentist", "tomorrow from 2pm to 3:30pm").items
    result = call(move_event, title=Ref("dentsit appointment"), time=when(phrase))
    assert result.reply == f"Moved “Dentist” to {expected}."
    assert result.previews == [("Dentist · Thu 11 Mar, 14:00–15:30", f"Dentist · {expected}")]
    assert result.items[0].id == item.id


def test_days_move_as_days_and_become_an_hour_when_given_one():
    add("Trip", "March 12 to 15")
    assert "Sat 20 Mar to Tue 23 Mar" in call(move_event, title=Ref("trip"), time=when("March 20")).reply
    assert "Sat 20 Mar, 15:00–16:00" in call(move_event, title=Ref("trip"), time=when("3pm")).reply
    assert "VALUE" not in stored("VEVENT")[0]["DTSTART"].params


def test_an_edit_keeps_what_we_do_not_know_and_can_be_undone():
    file = put_event(
        "Review",
        "DTSTART;X-P=1:20270311T150000Z|DURATION:PT45M|CATEGORIES:work,q1|X-OTHER;A=b:kept|"
        "BEGIN:VALARM|ACTION:DISPLAY|TRIGGER;VALUE=DATE-TIME:20270311T140000Z|END:VALARM",
    )
    before = file.read_bytes()
    call(move_event, title=Ref("review"), time=when("Friday"))
    kept = ["UID:Review", "CATEGORIES:work,q1", "X-OTHER;A=b:kept", "X-P=1", "SEQUENCE:1", "PRODID:-//other//EN"]
    for text in [*kept, "TRIGGER;VALUE=DATE-TIME:20270312T140000Z", "20270312T104500"]:
        assert text in file.read_text()
    history.undo()
    assert file.read_bytes() == before


def test_a_file_with_a_line_that_would_be_lost_is_not_rewritten():
    file = put_event("Odd", "DTSTART:20270311T150000Z|a line without a colon")
    before = file.read_bytes()
    with pytest.raises(AssistantError, match="malformed line"):
        call(move_event, title=Ref("odd"), time=when("Friday"))
    assert file.read_bytes() == before


def test_two_matches_ask_and_a_day_or_an_hour_settles_it():
    add("Dentist", "tomorrow 3pm")
    add("Dentist", "Friday 9am")
    add("Dentist", "Friday 4pm")
    with pytest.raises(Question) as asked:
        call(delete_event, title=Ref("dentist"), date=on("Friday"))
    answers = {asked.value.key: asked.value.options[0].value}
    call(delete_event, title=Ref("dentist"), date=on("Friday"), answers=answers)
    call(delete_event, date=on("at 4"))
    assert starts() == ["2027-03-11T15:00"]
    call(delete_event, title=Ref("meeting"), date=on("tomorrow"))
    assert files() == []


def test_many_go_only_when_asked_for():
    for title, phrase in [("A", "Friday 9am"), ("B", "Friday 2pm"), ("C", "Saturday 9am"), ("D", "daily at 6pm")]:
        add(title, phrase)
    with pytest.raises(Question):
        call(delete_event, date=on("Friday"))
    assert len(call(delete_event, date=on("Friday"), all=True).previews) == 3
    assert [title for _, title in listed("2027-03-11", "2027-03-14")] == ["D", "C", "D"]


def test_nothing_is_touched_when_nothing_fits():
    add("Dentist", "tomorrow 3pm")
    for arguments in ({"title": Ref("yoga")}, {"title": Ref("yoga"), "all": True}, {"date": on("Friday")}):
        with pytest.raises(NotFound):
            call(delete_event, **arguments)


def test_an_item_that_has_gone_is_not_replaced_by_another():
    [gone], _ = add("A", "Friday 9am").items, add("B", "Friday 2pm")
    call(delete_event, title=Ref(item=gone))
    with pytest.raises(NotFound, match="no longer there"):
        call(delete_event, title=Ref(item=gone))


def test_attendees_call_for_a_person():
    put_event("Board", "DTSTART:20270311T150000Z|ATTENDEE:mailto:chair@example.org")
    assert "attendees" in call(move_event, title=Ref("board"), time=when("Friday")).caution
    assert "attendees" in call(delete_event, title=Ref("board")).caution


def test_deleting_from_a_file_of_several_events_leaves_the_others():
    put("both", *(component("VEVENT", name, f"SUMMARY:{name}|DTSTART:20270311T150000") for name in ("Ski", "Sauna")))
    call(delete_event, title=Ref("ski"))
    assert listed() == [("2027-03-11T15:00", "Sauna")]


def test_with_several_calendars_it_asks_once():
    for name in ("family", "a1b2"):
        (vdir() / name).mkdir(parents=True)
    (vdir() / "a1b2" / "displayname").write_text("Private\n")
    with pytest.raises(Question) as asked:
        add("Clinic", "Friday 9am")
    assert [option.label for option in asked.value.options] == ["Private", "family"]
    add("Clinic", "Friday 9am", answers={"collection": "a1b2"})
    add("Results", "Monday 9am")
    assert [file.parent.name for file in files()] == ["a1b2", "a1b2"]
    assert Settings.load()["calendar.collection"] == "a1b2"


def test_the_collection_cannot_lie_outside_the_vdir(configure):
    configure('[calendar]\ncollection = "../memos"')
    with pytest.raises(UsageError, match="subfolder"):
        call(create_event, title="A", time=when("Friday"))
