"""To-dos, sets of reminders, and what a repeat still owes."""

import time
from dataclasses import replace
from datetime import date

import pytest
import tzlocal

from assistant.plugin import AssistantError, Context, NotFound, Ref, When
from assistant.tools.agenda.listing import list_reminders
from assistant.tools.agenda.reminders import complete_reminder, create_reminder, delete_reminder, reschedule_reminder
from calendar_support import add, files, listed, on, put_task, remind, starts, stored, vdir, when
from support import call, run

RENT = Ref("rent")


def summaries():
    return sorted(str(task["SUMMARY"]) for task in stored("VTODO"))


def test_a_to_do_has_no_time_until_it_is_given_one():
    waived = create_reminder.parameters["time"].waived
    assert waived({"todo": True}) and not waived({"text": "oil the gate"})
    [item] = call(create_reminder, text="oil the gate", todo=True).items
    assert ("DUE" in stored("VTODO")[0], stored("VALARM")) == (False, [])
    call(reschedule_reminder, text=Ref(item=item), time=when("Saturday at 2pm"))
    assert (starts(), len(stored("VALARM"))) == (["2027-03-13T14:00"], 1)


def test_several_times_make_several_reminders_and_one_that_has_passed_is_named():
    times = replace(when("today at 8am"), also=(when("today at 1pm"), when("today at 6pm")))
    result = call(create_reminder, text="eye drops", time=times)
    assert (result.count, starts()) == (2, ["2027-03-10T13:00", "2027-03-10T18:00"])
    assert "I left out Wed 10 Mar, 08:00" in result.reply


def test_repeats_of_one_title_are_finished_singly_and_deleted_together():
    call(create_reminder, text="eye drops", time=replace(when("daily at 8am"), also=(when("daily at 8pm"),)))
    call(complete_reminder, text=Ref("drops"))
    assert starts()[:2] == ["2027-03-11T08:00", "2027-03-11T20:00"]
    call(delete_reminder, text=Ref("drops"))
    assert files() == []


def test_of_several_things_those_that_are_missing_are_named():
    put_task("post the parcel", "PRIORITY:1")
    result = call(complete_reminder, text=Ref("parcel and windows"), title="my to-do list")
    assert result.reply == "Done: post the parcel. I found no reminder about “windows”."


def test_the_day_on_which_it_was_done_need_not_be_its_own():
    remind("pay rent", "Friday")
    assert call(complete_reminder, text=RENT, date=on("yesterday")).reply == "Done: pay rent"


def test_another_list_is_left_to_the_memos():
    put_task("buy leeks", "PRIORITY:1")
    with pytest.raises(NotFound):
        call(complete_reminder, text=Ref("leeks"), title="shopping")


@pytest.mark.parametrize(
    ("state", "left"), [("done", ["late", "soon"]), ("overdue", ["finished", "soon"]), ("open", ["finished"])]
)
def test_a_state_takes_only_its_own(state, left):
    put_task("finished", "DUE:20270308T090000|STATUS:COMPLETED")
    put_task("late", "DUE:20270308T090000")
    put_task("soon", "DUE:20270312T090000")
    call(delete_reminder, text=Ref(), all=True, state=state)
    assert summaries() == left


def test_those_listed_for_a_day_go_and_a_repeat_loses_only_that_day():
    for text, phrase in [("bins", "tomorrow 7am"), ("pills", "daily at 8am"), ("visa", "Friday")]:
        remind(text, phrase)
    call(delete_reminder, text=Ref(items=call(list_reminders, date=on("tomorrow")).items), all=True)
    assert listed(end="2027-03-13") == [("2027-03-12T08:00", "pills"), ("2027-03-12T09:00", "visa")]


def test_a_repeat_is_overdue_until_each_time_is_done():
    put_task("Pay rent", "DUE;TZID=America/New_York:20270201T090000|RRULE:FREQ=MONTHLY")
    assert "Mon 1 Feb, 09:00  Pay rent  (overdue" in run("reminders").stdout
    assert "still owed for Mon 1 Mar" in call(complete_reminder, text=RENT).reply
    assert "next one is on Thu 1 Apr" in call(complete_reminder, text=RENT).reply


def test_an_overdue_repeat_is_put_off_only_once():
    put_task("Pay rent", "DUE;VALUE=DATE:20270301|RRULE:FREQ=MONTHLY")
    call(reschedule_reminder, text=RENT, time=when("until tomorrow 3pm"))
    assert starts("2027-03-01", "2027-04-02") == ["2027-03-11T15:00", "2027-04-01T09:00"]
    assert "next one is on Thu 1 Apr" in call(complete_reminder, text=RENT).reply


def test_a_repeat_changes_or_ends_from_a_day_on():
    remind("rent", "every Friday at 9am")
    call(reschedule_reminder, text=RENT, date=When(date(2027, 3, 20), onward=True), time=when("11"))
    call(delete_reminder, text=RENT, last=on("April 2"))
    assert [start[5:13] for start in starts(end="2027-06-01")] == ["03-12T09", "03-19T09", "03-26T11", "04-02T11"]


@pytest.mark.parametrize("phrase", ["every Monday at 8pm", "every Monday at 8am"])
def test_a_weekly_repeat_follows_a_move_in_another_zone(monkeypatch, phrase):
    remind("rent", phrase)
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    time.tzset()
    tzlocal.reload_localzone()
    call(reschedule_reminder, text=RENT, time=when("Tuesday at 3pm"))
    assert starts() == [f"2027-03-{day}T15:00" for day in (16, 23, 30)]


def test_an_hour_that_daylight_saving_skips_is_later_only_that_day(monkeypatch):
    monkeypatch.setenv("ASSISTANT_NOW", "2027-03-13T12:00")
    remind("feed the lamb", "every day at 2:30am")
    assert starts()[:2] == ["2027-03-14T03:30", "2027-03-15T02:30"]
    call(complete_reminder, text=Ref("lamb"))
    assert starts()[0] == "2027-03-15T02:30"


def test_reminders_get_their_own_collection_and_events_do_not_ask_because_of_it():
    old = put_task("stored", "DUE:20270312T090000")
    remind("rent", "Friday")
    add("Vet", "Friday 4pm")
    call(reschedule_reminder, text=Ref("stored"), time=when("Monday"))
    assert ([file.parent.name for file in files()], old.exists()) == (["personal", "personal", "reminders"], True)


def test_a_task_list_that_the_user_has_is_used():
    put_task("stored", "PRIORITY:1", collection="chores")
    remind("rent", "Friday")
    assert {file.parent.name for file in files()} == {"chores"}


def test_a_folder_that_is_away_is_neither_empty_nor_made_anew(configure, tmp_path):
    configure(f'[calendar]\nfolder = "{(tmp_path / "disk" / "vdir").as_posix()}"')
    for attempt in (lambda: remind("rent", "Friday"), lambda: add("Vet", "Friday"), listed):
        with pytest.raises(AssistantError, match="is not there"):
            attempt()
    assert not (tmp_path / "disk").exists()


def test_a_folder_that_cannot_be_read_says_so():
    vdir().mkdir(parents=True)
    (vdir() / "work").symlink_to(vdir() / "nowhere")
    ctx = Context.current()
    list_reminders(ctx)
    assert "cannot be read" in ctx.warnings[0]
    (vdir() / "work").unlink()
    vdir().rmdir()
    vdir().write_text("no folder")
    with pytest.raises(AssistantError, match="cannot be read"):
        listed()
