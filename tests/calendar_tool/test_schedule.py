from assistant.plugin import Context
from assistant.tools.agenda.schedule import query_schedule, today
from calendar_support import add, on, remind
from support import call


def test_a_day_lists_its_events_in_order_and_then_its_reminders():
    add("Vet", "Friday 4pm", location="Mill Lane")
    add("Fair", "March 11 to 13")
    add("Standup", "every weekday at 9:30am")
    remind("pay rent", "Friday 8am")
    result = call(query_schedule, date=on("Friday"))
    assert result.text.splitlines() == [
        "Fri 12 Mar",
        "  Thu 11 Mar to Sat 13 Mar  Fair",
        "  09:30–10:30  Standup  (every weekday)",
        "  16:00–17:00  Vet  (Mill Lane)",
        "Reminders:",
        "  Fri 12 Mar, 08:00  pay rent",
    ]
    assert [item.title for item in result.items] == ["Fair", "Standup", "Vet", "pay rent"]
    assert [item.title for item in call(query_schedule, date=on("Friday afternoon")).items] == ["Fair", "Vet"]


def test_with_nothing_left_today_it_says_what_comes_next():
    add("Vet", "Friday 4pm")
    assert call(query_schedule).text == "No events for Wed 10 Mar.\nNext:\n  Fri 12 Mar, 16:00–17:00  Vet"
    add("Lunch", "today at noon")
    assert "Vet" not in call(query_schedule).text


def test_a_search_finds_every_coming_match_and_a_series_once():
    add("Dentist", "yesterday 9am")
    add("Dentist", "Friday 9am")
    add("Dentist follow-up", "every Monday 9am")
    add("看牙医", "Saturday 9am")
    found = call(query_schedule, query="dentst appointment").items
    assert [item.start[:10] for item in found] == ["2027-03-12", "2027-03-15"]
    assert "3月13日 周六 09:00" in call(query_schedule, query="牙医", language="zh").text


def test_a_search_that_misses_offers_what_is_nearest():
    add("Standup", "tomorrow 9am")
    add("Eye test", "yesterday 9am")
    day = call(query_schedule, query="meeting", date=on("tomorrow"))
    assert "Nothing is called “meeting”" in day.text
    assert [item.title for item in day.items] == ["Standup"]
    assert "At other times:\n  Thu 11 Mar" in call(query_schedule, query="standup", date=on("Friday")).text
    assert "The last one was:\n  Tue 9 Mar" in call(query_schedule, query="eye test").text
    assert call(query_schedule, query="opera").text == "Nothing called “opera” is coming up."


def test_free_time_is_the_gaps_in_the_day():
    add("A", "Friday from 8am to 10am")
    add("B", "Friday from 1pm to 4pm")
    add("C", "Friday from 2pm to 3pm")
    add("Birthday", "Friday")
    text = call(query_schedule, date=on("Friday"), free=True).text
    assert text.startswith("You are free:\nFri 12 Mar\n  10:00–13:00\n  16:00–18:00\nIn the calendar:")
    assert call(query_schedule, date=on("Friday at 3:30pm"), free=True).reply.startswith("You are busy")
    assert call(query_schedule, date=on("Friday at 4pm"), free=True).reply.startswith("No hours are blocked")
    assert call(query_schedule, date=on("Saturday"), free=True).reply.startswith("You are free")
    assert "no free time" in call(query_schedule, date=on("Friday from 1pm to 3pm"), free=True).reply


def test_hours_that_have_passed_are_not_offered():
    add("A", "today from 1pm to 6pm")
    assert "\n  10:00–13:00\nIn" in call(query_schedule, free=True).text


def test_the_glance_shows_today():
    assert today.function(Context.current()).text == "Today\n  No events"
    add("Lunch", "today at noon")
    add("Vet", "Friday 4pm")
    assert today.function(Context.current()).text == "Today\n  12:00–13:00  Lunch"
