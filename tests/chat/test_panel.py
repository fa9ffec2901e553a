import pytest
from scripted import sure

from assistant.service import health, startup
from calendar_support import put_event, put_task, starts, stored


async def test_the_panel_follows_other_programs_and_folds_away(chat):
    async with chat({}, size=(120, 30)) as person:
        await person.sees("Today", "Reminders", "Weather")
        file = put_event("Pottery", "DTSTART:20270310T180000")
        put_task("Call the vet", "DUE:20270311T090000")
        await person.sees("Pottery", "Call the vet")
        file.unlink()
        await person.sees_no("Pottery")
        await person.pilot.resize_terminal(80, 24)
        await person.sees_no("Call the vet")
        await person.presses("ctrl+t")
        await person.sees("Call the vet")


@pytest.fixture
def due(home):
    put_task("[b]Call the vet", "DUE:20270310T095900")


async def test_a_due_reminder_pops_up_and_typing_cannot_answer_it(chat, due):
    async with chat({}) as person:
        await person.sees("[b]Call the vet", "Done", "Snooze 10 min")
        person.types("\rd s")
        await person.sees("d s")
        assert "COMPLETED" not in stored("VTODO")[0]
        await person.presses("tab", "enter")
        await person.until(lambda: "COMPLETED" in stored("VTODO")[0])
        await person.sees_no("Snooze 10 min")


async def test_snooze_puts_it_off(chat, due):
    async with chat({}) as person:
        await person.clicks("Snooze")
        await person.until(lambda: starts() == ["2027-03-10T10:10"])
        await person.sees_no("Snooze 10 min")


async def test_a_pop_up_folds_to_a_line_once_the_user_has_moved_on(chat, due):
    async with chat({"go": [sure("search_memos")]}) as person:
        await person.sees("Snooze 10 min")
        await person.sends("go")
        await person.until(lambda: person.chat.notices.outer_size.height == 1)
        await person.sees("Snooze 10 min")


async def test_it_opens_on_the_day_in_which_what_is_overdue_stands_out(chat):
    put_event("Pottery", "DTSTART:20270310T180000")
    put_task("Pay the plumber", "DUE:20270105T090000")
    async with chat({}) as person:
        await person.sees("Pottery", "Pay the plumber", "What can I do for you?")
        assert person.style_of("(overdue)").color != person.style_of("Type a request").color
        assert person.style_of("(overdue)").bold


async def test_the_service_is_offered_once_with_a_button(chat, monkeypatch):
    installed = []
    monkeypatch.setattr(startup, "install", lambda: installed.append(True))
    monkeypatch.setattr(health, "check", lambda language: health.Health(True, "a file", True))
    monkeypatch.setattr(health, "trial", lambda language: "")
    script = {"go": [sure("create_reminder", text="water the ferns", time="tomorrow at 9am")]}
    async with chat(script) as person:
        await person.sends("go")
        await person.clicks("Ring with the chat closed")
        await person.sees("The service is running")
    async with chat(script) as person:
        await person.sends("go")
        await person.sees("Reminder set")
        assert "service" not in person.screen
    assert installed == [True]
