import json

import pytest

from assistant.plugin import Context, NotFound, Ref
from assistant.tools.agenda.briefing import brief_day
from assistant.tools.agenda.listing import list_reminders, open_todos
from assistant.tools.agenda.reminders import complete_reminder
from assistant.tools.agenda.schedule import Ask, query_schedule, today
from calendar_support import add, on, put_event, put_task, remind, when
from support import call, run


def ask(question=None, query="", date=None, **arguments):
    return call(query_schedule, ask=question, query=query, date=date and on(date), **arguments)


def titles(result):
    return [item.title for item in result.items]


@pytest.fixture
def week():
    put_event("Pottery", "DTSTART:20270202T190000|DURATION:PT90M|RRULE:FREQ=WEEKLY;BYDAY=TU,TH|LOCATION:Kiln Yard")
    put_event("Audit", "DTSTART:20270310T133000|DURATION:PT2H|LOCATION:Annexe")
    put_event("Budget meeting", "DTSTART:20270311T090000|DURATION:PT2H")
    put_event("Vet", "DTSTART:20270311T103000|DURATION:PT1H")
    put_event("Eye test", "DTSTART:20270115T090000|DURATION:PT1H")
    put_event("Oslo trip", "DTSTART;VALUE=DATE:20270402|DTEND;VALUE=DATE:20270406")
    put_task("renew passport", "DUE:20270320T090000")
    put_task("pay the plumber", "DUE:20270308T090000")
    put_task("oil the gate", "STATUS:NEEDS-ACTION")


@pytest.mark.parametrize(
    ("question", "query", "date", "reply"),
    [
        ("next", "", None, "Next is “Audit”, today, Wed 10 Mar, 13:30–15:30, at Annexe."),
        ("next", "pottery", None, "Next is “Pottery”, tomorrow, Thu 11 Mar, 19:00–20:30, at Kiln Yard."),
        ("first", "", "tomorrow", "First is “Budget meeting”, tomorrow, Thu 11 Mar, 09:00–11:00."),
        ("final", "", "tomorrow", "The last is “Pottery”, tomorrow"),
        ("last", "", "tomorrow", "The last is “Pottery”, tomorrow"),
        ("when", "the audit thing", None, "“Audit” is today, Wed 10 Mar, 13:30–15:30, at Annexe."),
        ("where", "audit", None, "“Audit” is at Annexe, today"),
        ("where", "vet", None, "No place is saved for “Vet”, tomorrow, Thu 11 Mar, 10:30–11:30."),
        ("end", "pottery", "next Tuesday", "“Pottery” ends at 20:30: it is on Tue 16 Mar"),
        ("end", "oslo", None, "“Oslo trip” ends on Mon 5 Apr"),
        ("length", "oslo", None, "“Oslo trip” lasts 4 days"),
        ("last", "pottery", None, "The last “Pottery” was yesterday, Tue 9 Mar"),
        ("last", "eye test", None, "The last “Eye test” was on Fri 15 Jan, 09:00–10:00: 54 days ago."),
        ("last", "audit", None, "I have no earlier one on record. “Audit” is today"),
        ("next", "eye test", None, "No “eye test” is coming up. “Eye test” was on Fri 15 Jan"),
        ("until", "audit", None, "“Audit” is in 3 hours 30 minutes: today"),
        ("until", "oslo", None, "“Oslo trip” is in 23 days: from Fri 2 Apr"),
        (None, "vet", "Friday", "There is no “vet” for Fri 12 Mar. “Vet” is tomorrow"),
        ("when", "passport", None, "“renew passport” is due on Sat 20 Mar, 09:00."),
        ("when", "plumber", None, "“pay the plumber” is overdue"),
        ("until", "Halloween", None, "235 days until Sunday 31 October 2027."),
    ],
)
def test_one_answer_is_one_sentence(week, question, query, date, reply):
    result = ask(question, query, date)
    assert result.text.startswith(reply)
    assert result.subject
    assert not result.views


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("query", ["", "meetings", "alarms", "pottery", "oslo", "eye test", "passport", "gate"])
def test_every_question_is_answered_whatever_comes_with_it(week, language, query):
    for question in (None, *Ask.__args__):
        for date in (None, "today", "Sunday", "this week", "tomorrow at 10:45", "tomorrow evening", "from April on"):
            assert ask(question, query, date, language=language).reply, (question, date)


def test_an_empty_calendar_answers_every_question():
    assert all(ask(question).reply for question in Ask.__args__)


def test_words_that_name_nothing_are_left_to_the_memos_unless_a_day_narrows_them(week):
    with pytest.raises(NotFound, match="padlock code"):
        ask(query="padlock code")
    assert titles(ask("where", "inspection", "today")) == ["Audit"]


def test_with_no_words_the_question_is_about_the_last_item(week):
    pottery = ask(query="pottery", date="next Tuesday").subject
    assert ask("where", focus=pottery).reply == "“Pottery” is at Kiln Yard, on Tue 16 Mar, 19:00–20:30."


def test_the_next_event_is_not_the_one_under_way(week):
    put_event("Drill", "DTSTART:20270310T093000|DURATION:PT1H|RRULE:FREQ=DAILY")
    assert ask("next").subject.title == "Audit"
    assert ask("next", "drill").subject.start.startswith("2027-03-11")
    assert "for another 30 minutes" in ask("next").reply


def test_a_yearly_event_was_last_before_the_index_begins():
    put_event("Regatta", "DTSTART;VALUE=DATE:20200501|RRULE:FREQ=YEARLY")
    assert ask("last", "regatta").subject.start == "2026-05-01"


def test_a_search_finds_every_coming_match_and_a_series_once():
    add("Dentist", "yesterday 9am")
    add("Dentist", "Friday 9am")
    add("Dentist follow-up", "every Monday 9am")
    add("看牙医", "Saturday 9am")
    assert [item.start[:10] for item in ask(query="dentst appointment").items] == ["2027-03-12", "2027-03-15"]
    assert "3月13日 周六 09:00" in ask(query="牙医", language="zh").text


def test_counts_and_hours_tell_the_whole_period_and_what_is_left(week):
    assert ask("count", "pottery", "this month").reply.endswith(
        "9 times for Mon 1 Mar to Wed 31 Mar. That is 3 times so far, and 6 times still to come."
    )
    assert titles(ask("count", "meetings", "tomorrow"))[0] == "Budget meeting"
    assert ask("hours", "pottery", "this week").reply.startswith("3 hours of “pottery”")
    assert ask("hours", date="tomorrow").reply == (
        "4 hours booked for Thu 11 Mar. Some overlap; end to end they make 4 hours 30 minutes."
    )


def test_clashes_and_the_busiest_day(week):
    put_event("Debrief", "DTSTART:20270310T153000|DURATION:PT1H")
    assert titles(ask("clashes")) == ["Budget meeting", "Vet"]
    assert ask("clashes", "audit").reply == "Nothing clashes with “Audit”."
    assert ask("busiest").reply.startswith("Thu 11 Mar is the busiest: 3 events, 4 hours 30 minutes.")


def test_a_day_lists_its_events_in_order_and_then_its_reminders():
    add("Vet", "Friday 4pm", location="Mill Lane")
    add("Fair", "March 11 to 13")
    add("Standup", "every weekday at 9:30am")
    remind("pay rent", "Friday 8am")
    assert ask(date="Friday").text.splitlines() == [
        "Fri 12 Mar: 3 events and 1 reminder.",
        "  Thu 11 Mar to Sat 13 Mar  Fair",
        "  09:30–10:30  Standup  (every weekday)",
        "  16:00–17:00  Vet  (Mill Lane)",
        "Reminders:",
        "  Fri 12 Mar, 08:00  pay rent",
    ]
    assert titles(ask(date="Friday afternoon")) == ["Fair", "Vet"]


def test_with_nothing_left_today_it_says_what_comes_next():
    add("Vet", "Friday 4pm")
    assert ask().text == "No events for Wed 10 Mar.\nNext:\n  Fri 12 Mar, 16:00–17:00  Vet"
    add("Lunch", "today at noon")
    assert "Vet" not in ask().text


@pytest.mark.parametrize(
    ("date", "reply"),
    [
        ("today", "Wed 10 Mar is partly booked. You are free 10:00–13:30, 15:30–18:00."),
        ("tomorrow morning", "You are free 11:30–12:00."),
        ("today at 2pm", "No, you are busy on Wed 10 Mar, 14:00. “Audit” is today"),
        ("today at 2pm", "You are free from 15:30."),
        ("today at noon", "Yes, you are free: Wed 10 Mar, 12:00. Nothing starts before 13:30."),
        ("today at 3:30pm", "Yes"),
        ("today from 2pm to 3pm", "No, you have no free time"),
        ("April 3", "Yes, you are free: Sat 3 Apr.\nIn the calendar, but blocking no hours:"),
        ("next week", "Nothing is booked on Mon 15 Mar, Wed 17 Mar, Fri 19 Mar"),
    ],
)
def test_free_time(week, date, reply):
    assert reply in ask(date=date, free=True).text


def test_the_first_slot_that_fits_can_be_booked(week):
    slot = ask(length=when("4 hours")).subject
    assert (slot.kind, slot.start[:16], slot.end[:16]) == ("slot", "2027-03-11T11:30", "2027-03-11T15:30")
    assert ask(date="today", length=when("4 hours")).reply.startswith("There is no free slot of 4 hours")
    assert ask(date="today at noon", length=when("2 hours")).reply.startswith("No")


def test_a_slot_starts_on_a_coming_quarter(monkeypatch):
    monkeypatch.setenv("ASSISTANT_NOW", "2027-03-10T10:07")
    assert ask(length=when("30 minutes")).subject.start[:16] == "2027-03-10T10:15"


def test_reminders_by_state(week):
    assert titles(call(list_reminders)) == ["pay the plumber", "renew passport", "oil the gate"]
    assert titles(call(list_reminders, state="overdue", date=on("today"))) == ["pay the plumber"]
    assert call(list_reminders, ask="next").subject.title == "renew passport"
    assert call(list_reminders, query="vet").subject.kind == "event"
    assert "is overdue" in call(list_reminders, query="plumber", state="done").reply
    call(complete_reminder, text=Ref("plumber"))
    assert call(list_reminders, state="overdue").text == "Nothing is overdue."
    assert titles(call(list_reminders, state="done", date=on("this week"))) == ["pay the plumber"]
    assert ask("last", "plumber").reply.startswith("“pay the plumber” is done: today")


def test_a_missed_rent_stays_owed_and_a_missed_daily_walk_does_not():
    put_task("rent", "DUE:20270301T090000|RRULE:FREQ=MONTHLY")
    put_task("walk", "DUE:20270201T180000|RRULE:FREQ=DAILY")
    assert titles(call(list_reminders, state="overdue")) == ["rent"]
    assert "It is next due on Thu 1 Apr" in call(list_reminders, query="rent").reply
    assert call(list_reminders, query="walk").subject.start[:16] == "2027-03-10T18:00"


def test_the_briefing_needs_no_model_and_no_forecast(week, configure):
    configure('[weather]\nhome = "Boston"')
    assert titles(call(brief_day)) == ["Audit", "pay the plumber", "oil the gate"]
    assert "Clashes:\n  Thu 11 Mar  Budget meeting" in call(brief_day, date=on("tomorrow")).text
    done = run("today", "--json")
    assert (done.returncode, json.loads(done.stdout)["overdue"][0]["title"]) == (0, "pay the plumber")


def test_the_briefing_gives_the_weather(monkeypatch):
    monkeypatch.setattr("assistant.tools.weather.briefing.summary", lambda ctx, day, **_: f"Fog on {day}.")
    assert call(brief_day, date=on("tomorrow")).text == "No events for Thu 11 Mar.\nFog on 2027-03-11."


def test_the_glances_show_today_and_the_todos(week):
    assert today.function(Context.current()).text == "Today\n  13:30–15:30  Audit  (Annexe)"
    assert open_todos.function(Context.current()).text == "To do\n  oil the gate"


def test_a_zeroed_sector_of_the_index_loses_no_event(week, home):
    before = ask(date="this month").text
    [index] = (home / "cache").glob("index-*.sqlite")
    whole = index.read_bytes()
    for start in range(0, len(whole), 512):
        index.write_bytes(whole[:start] + bytes(512) + whole[start + 512 :])
        assert ask(date="this month").text == before
