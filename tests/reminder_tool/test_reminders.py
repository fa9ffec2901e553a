import json

import pytest

from assistant.plugin import AssistantError, Context, NotFound, Question, Ref
from assistant.plugin.presence import listening
from assistant.tools.agenda.listing import list_reminders, next_reminders
from assistant.tools.agenda.reminders import (
    complete_reminder,
    create_reminder,
    delete_reminder,
    reschedule_reminder,
)
from calendar_support import add, files, listed, on, put_task, remind, starts, stored, vdir, when
from support import call, run


def titles(**arguments):
    return [item.title for item in call(list_reminders, **arguments).items]


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("at 3:20", "Wed 10 Mar, 15:20"),
        ("at 9:40pm", "Wed 10 Mar, 21:40"),
        ("晚上八点", "Wed 10 Mar, 20:00"),
        ("in 15 minutes", "Wed 10 Mar, 10:15"),
        ("for 10 minutes", "Wed 10 Mar, 10:10"),
        ("Monday", "Mon 15 Mar, 09:00"),
        ("next Friday", "Fri 19 Mar, 09:00"),
        ("后天下午两点到四点，提前一刻钟", "Fri 12 Mar, 13:45"),
    ],
)
def test_the_reply_names_the_time_that_was_stored(phrase, expected):
    assert remind("feed the cat", phrase).reply == f"Reminder set for {expected}: feed the cat"
    [task] = stored("VTODO")
    assert f"{task['DUE'].dt:%a %d %b, %H:%M}" == expected
    assert stored("VALARM")[0]["TRIGGER"].params["RELATED"] == "END"


def test_just_after_midnight_the_date_chosen_is_named(monkeypatch):
    monkeypatch.setenv("ASSISTANT_NOW", "2027-03-11T00:20")
    result = remind("post the form", "tomorrow at 8am")
    assert f"{stored('VTODO')[0]['DUE'].dt:%a %d %b}" in result.reply


def test_a_store_that_cannot_be_written_is_a_failure():
    vdir().mkdir(parents=True)
    (vdir() / "reminders").write_text("in the way")
    with pytest.raises(AssistantError, match="Could not write"):
        remind("feed the cat", "at 9:40pm")


def test_a_time_that_has_passed_is_asked_about():
    for answers in ({}, {"time": "whenever"}, {"time": "yesterday"}):
        with pytest.raises(Question, match="Wed 10 Mar, 08:00 has already passed"):
            remind("bins", "today at 8am", answers=answers)
    assert "Wed 10 Mar, 20:00" in remind("bins", "today at 8am", answers={"time": "8pm"}).reply


def test_alarms_and_timers_need_no_text():
    waived = create_reminder.parameters["text"].waived
    assert waived({"alarm": True}) and waived({"time": when("an hour before")})
    assert not waived({"time": when("at 5")}) and not waived({})
    assert remind("", "6am", alarm=True).reply == "Alarm set for Thu 11 Mar, 06:00."
    assert remind("", "10 minutes", alarm=True, language="zh").reply == "已设置计时器：3月10日 周三 10:10。"


def test_a_lead_time_counts_from_the_event_named_or_spoken_of():
    with pytest.raises(NotFound):
        remind("", "an hour before")
    add("Recital", "Friday 6pm")
    [flight] = add("Flight", "Monday 9am").items
    remind("recital", "half an hour before", focus=flight)
    remind("pack", "at 7pm the evening before", focus=flight)
    with pytest.raises(Question) as asked:
        remind("", "an hour before")
    remind("", "an hour before", answers={"event": asked.value.options[1].value})
    assert [(item.start[5:16], item.title) for item in call(list_reminders).items] == [
        ("03-12T17:30", "recital"),
        ("03-14T19:00", "pack"),
        ("03-15T08:00", "Flight"),
    ]


def test_it_says_when_nothing_would_ring():
    def warnings(phrase):
        ctx = Context.current()
        create_reminder(ctx, text="tea", time=when(phrase))
        return ctx.warnings

    assert "assistant service install" in warnings("in 5 minutes")[0]
    with listening("chat"):
        assert warnings("in 5 minutes") == []
        assert "only if the chat is open" in warnings("tomorrow")[0]
    with listening("service"):
        assert warnings("tomorrow") == []


def test_the_list_runs_from_overdue_to_undated():
    put_task("someday", "PRIORITY:1")
    put_task("late", "DUE:20270308T090000")
    put_task("finished", "DUE:20270308T090000|STATUS:COMPLETED")
    put_task("old timer", "DUE:20270308T090000|CATEGORIES:Alarm")
    remind("later", "Friday 9am")
    remind("soon", "at 5pm")
    assert titles() == ["late", "soon", "later", "someday"]
    assert titles(date=on("today")) == ["late", "soon"]
    assert titles(date=on("Friday")) == titles(query="later reminder", date=on("Friday")) == ["later"]
    assert "late  (overdue)" in call(list_reminders).text
    with pytest.raises(NotFound, match="about “rent”"):
        call(list_reminders, query="rent")
    assert next_reminders.function(Context.current()).text.startswith("Reminders\n  Mon 8 Mar, 09:00  late")


def test_a_long_list_is_cut_around_the_present():
    for number in range(60):
        put_task(f"old {number}", f"DUE:20270301T09{number:02}00")
    remind("soon", "at 5pm")
    assert titles()[-1] == "soon"
    assert call(list_reminders).text.endswith("…and 11 more.")
    assert len(json.loads(run("reminders", "--json").stdout)) == 61


def test_numbers_refer_to_the_list_as_it_was_shown():
    for text, phrase in [("A1", "at 1pm"), ("B2", "at 2pm"), ("C3", "at 3pm")]:
        remind(text, phrase)
    first, _, third = call(list_reminders).items
    call(delete_reminder, text=Ref(item=first))
    call(delete_reminder, text=Ref(item=third))
    assert titles() == ["B2"]


def test_an_edit_keeps_alarms_categories_and_unknown_properties():
    alarm = "BEGIN:VALARM|ACTION:DISPLAY|TRIGGER;VALUE=DATE-TIME:20270311T130000Z|END:VALARM"
    file = put_task("visa", f"DUE:20270311T140000Z|CATEGORIES:travel|X-APPLE-SORT-ORDER:7|{alarm}")
    call(reschedule_reminder, text=Ref("visa"), time=when("Friday"))
    call(complete_reminder, text=Ref("visa"))
    for kept in ("UID:visa", "CATEGORIES:travel", "X-APPLE-SORT-ORDER:7", ":20270312T130000Z", "STATUS:COMPLETED"):
        assert kept in file.read_text()
    with pytest.raises(NotFound):
        call(complete_reminder, text=Ref("visa"))


@pytest.mark.parametrize(
    ("due", "phrase", "expected"),
    [
        ("DUE:20270311T150000", "4", "03-11T16:00"),
        ("DUE:20270311T150000", "by two days", "03-13T15:00"),
        ("DUE:20270311T150000", "10 minutes", "03-11T15:10"),
        ("DUE:20270308T150000", "10 minutes", "03-10T10:10"),
        ("DUE:20270308T150000", "an hour later", "03-10T11:00"),
        ("DUE:20270308T150000", "4pm", "03-10T16:00"),
        ("DUE;VALUE=DATE:20270311", "Friday", "03-12T09:00"),
        ("PRIORITY:1", "Friday", "03-12T09:00"),
    ],
)
def test_moving_and_snoozing(due, phrase, expected):
    put_task("visa", due)
    call(reschedule_reminder, text=Ref("visa"), time=when(phrase))
    assert starts() == [f"2027-{expected}"]


def test_all_alarms_are_not_all_reminders():
    remind("rent", "Friday")
    with pytest.raises(NotFound):
        call(delete_reminder, text=Ref("alarms"), all=True)
    remind("", "6am", alarm=True)
    remind("gym", "7am", alarm=True)
    call(delete_reminder, text=Ref("alarms"), all=True)
    assert titles() == ["rent"]
    call(delete_reminder, text=Ref(), all=True)
    assert files() == []


def test_done_and_snooze_mean_the_one_that_just_rang(monkeypatch):
    remind("tea", "in 5 minutes")
    remind("rent", "Friday")
    monkeypatch.setenv("ASSISTANT_NOW", "2027-03-10T10:06")
    assert run("reminders", "snooze", "--minutes", "20").stdout == "Reminder moved to Wed 10 Mar, 10:26: tea\n"
    assert run("reminders", "done").returncode == 3
    assert run("reminders", "done", "tea").stdout == "Done: tea\n"


def test_a_repeat_that_is_too_dense_is_refused():
    with pytest.raises(AssistantError, match="more than 100,000"):
        remind("blink", "every minute")


class TestRepeating:
    PILLS = Ref("pills")

    @pytest.fixture(autouse=True)
    def pills(self):
        remind("pills", "daily at 8am until March 15")

    def days(self):
        return [start[8:] for start in starts()]

    def test_it_keeps_its_hour(self):
        assert self.days() == ["11T08:00", "12T08:00", "13T08:00", "14T08:00", "15T08:00"]

    def test_done_moves_on_past_all_that_were_missed_and_ends_with_the_last(self, monkeypatch):
        monkeypatch.setenv("ASSISTANT_NOW", "2027-03-14T09:00")
        assert "next one is on Mon 15 Mar, 08:00" in call(complete_reminder, text=self.PILLS).reply
        call(complete_reminder, text=self.PILLS)
        assert stored("VTODO")[0]["STATUS"] == "COMPLETED"

    def test_a_snooze_leaves_the_other_days_alone(self, monkeypatch):
        monkeypatch.setenv("ASSISTANT_NOW", "2027-03-11T08:01")
        call(reschedule_reminder, text=Ref(), time=when("10 minutes"))
        assert self.days()[:3] == ["11T08:11", "12T08:00", "13T08:00"]
        call(reschedule_reminder, text=self.PILLS, time=when("in an hour"))
        assert self.days()[:3] == ["11T09:01", "12T08:00", "13T08:00"]
        call(complete_reminder, text=self.PILLS)
        assert self.days()[0] == "12T08:00"

    def test_a_new_hour_holds_for_every_day(self):
        call(reschedule_reminder, text=Ref(), date=on("8am"), time=when("9"))
        assert self.days() == ["11T09:00", "12T09:00", "13T09:00", "14T09:00", "15T09:00"]

    def test_a_day_means_only_that_time(self):
        call(delete_reminder, text=self.PILLS, date=on("tomorrow"))
        call(reschedule_reminder, text=self.PILLS, date=on("Friday"), time=when("7am"))
        call(delete_reminder, text=self.PILLS, date=on("Sunday"))
        assert self.days() == ["12T07:00", "13T08:00", "15T08:00"]
        call(complete_reminder, text=self.PILLS)
        assert self.days() == ["13T08:00", "15T08:00"]
        call(delete_reminder, text=self.PILLS)
        assert files() == []


def test_a_repeat_in_utc_follows_the_local_clock_and_its_count():
    put_task("pills", "DUE:20270313T130000Z|RRULE:FREQ=DAILY;COUNT=3")
    call(complete_reminder, text=Ref("pills"))
    assert listed() == [("2027-03-14T08:00", "pills"), ("2027-03-15T08:00", "pills")]


def test_a_lead_time_moves_a_repeat_with_it():
    remind("bins out", "every Monday at 7am, 12 hours before")
    assert starts()[:2] == ["2027-03-14T19:00", "2027-03-21T19:00"]


def test_reminders_can_have_a_collection_of_their_own(configure):
    configure('[calendar]\ncollection = "home"\n[reminder]\ncollection = "tasks"')
    add("Vet", "Friday 4pm")
    remind("rent", "Friday")
    assert [file.parent.name for file in files()] == ["home", "tasks"]
