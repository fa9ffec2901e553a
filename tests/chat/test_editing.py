from scripted import sure

from assistant.agent.events import Call
from calendar_support import listed, put_event, starts, stored
from support import run

POTTERY = {"go": [sure("create_event", title="Pottery", time="Friday at 6pm")]}


async def retypes(person, text):
    await person.presses("ctrl+u")
    person.types(text)
    await person.sees(text)


async def test_an_addition_is_corrected_from_its_card(chat):
    async with chat(POTTERY) as person:
        await person.sends("go")
        await person.clicks("Edit")
        await person.sees("Friday at 6pm", "Where")
        await person.presses("down")
        await retypes(person, "Saturday at 5pm")
        await person.sees("Add an event · Pottery · Sat 13 Mar, 17:00")
        await person.presses("enter")
        await person.sees("Undone: ")
        assert listed() == [("2027-03-13T17:00", "Pottery")]


async def test_the_kind_of_item_can_be_changed(chat):
    async with chat(POTTERY) as person:
        await person.sends("go")
        await person.presses("f2")
        await person.sees("● Event")
        await person.presses("up", "right")
        await person.sees("● Reminder", "Set a reminder · Pottery")
        await person.clicks("Save")
        await person.sees("Reminder set")
        await person.waits()
    assert listed() == [("2027-03-12T18:00", "Pottery")] and not stored("VEVENT")


async def test_a_time_that_cannot_be_read_is_not_saved(chat):
    async with chat(POTTERY) as person:
        await person.sends("go")
        await person.presses("f2")
        await person.sees("Friday at 6pm")
        await person.presses("down")
        await retypes(person, "blorp")
        await person.presses("enter")
        await person.sees("I cannot read “blorp” as a time.")
        await person.presses("escape")
    assert listed() == [("2027-03-12T18:00", "Pottery")]


async def test_the_addition_stays_if_its_correction_is_refused(chat, configure):
    configure("[permissions]\ncreate_reminder = 'ask'")
    async with chat(POTTERY) as person:
        await person.sends("go")
        await person.presses("f2")
        await person.sees("● Event")
        await person.presses("up", "right")
        await person.clicks("Save")
        await person.until(lambda: person.is_asked)
        await person.answers("escape")
    assert len(stored("VEVENT")) == 1 and not stored("VTODO")


async def test_a_time_that_counted_from_then_does_not_drift(chat, monkeypatch):
    async with chat({"go": [sure("create_reminder", text="tea", time="in 20 minutes")]}) as person:
        await person.sends("go")
        monkeypatch.setenv("ASSISTANT_NOW", "2027-03-10T10:05")
        await person.presses("f2")
        await person.sees("2027-03-10 10:20")


async def test_a_doubtful_addition_is_corrected_at_its_confirmation(chat):
    async with chat({"go": [Call("create_event", {"title": "Potery", "time": "Friday at 6pm"})]}) as person:
        await person.sends("go")
        await person.clicks("Edit")
        await person.sees("Where")
        await retypes(person, "Pottery")
        await person.presses("enter")
        await person.until(lambda: listed() == [("2027-03-12T18:00", "Pottery")])


async def test_a_corrected_change_is_asked_about_even_where_the_settings_allow_it(chat, configure):
    configure("[permissions]\nmove_event = 'allow'")
    put_event("Pottery", "DTSTART:20270311T180000|DURATION:PT1H")
    async with chat({"go": [Call("move_event", {"title": "Pottery", "time": "Friday"})]}) as person:
        await person.sends("go")
        await person.presses("f2")
        await person.sees("Every repeat")
        await person.presses("down")
        await retypes(person, "Sunday")
        await person.presses("enter")
        await person.sees("+ Pottery · Sun 14 Mar")
        assert starts() == ["2027-03-11T18:00"]
        await person.answers("right", "enter")
    assert starts() == ["2027-03-14T18:00"]


async def test_one_key_sends_a_declined_message_to_a_near_tool(chat):
    text = "pottery then, Friday at 6pm"
    script = {text: (lambda among: among[0] if among else "none", {"title": "pottery", "time": "Friday at 6pm"}, 0.01)}
    async with chat(script, reads=True) as person:
        await person.sends(text)
        await person.sees("F5 add an event", "F6 take a note")
        await person.presses("f5")
        await person.sees("+ pottery · Fri 12 Mar")
        await person.answers("right", "enter")
        await person.sees_no("F5")
    assert listed() == [("2027-03-12T18:00", "pottery")]


async def test_a_correction_is_remembered_and_takes_effect_at_once(chat):
    text = "ping re pottery Friday at 6pm"
    async with chat({text: ("create_event", {"title": "pottery", "time": "Friday at 6pm"}, 1)}, reads=True) as person:
        await person.sends(text)
        await person.presses("f2")
        await person.sees("● Event")
        await person.presses("up", "right")
        await person.clicks("Save")
        await person.sees("I will remember that.")
        person.types(text)
        await person.sees("Set a reminder · pottery")
    assert run("corrections").stdout == "  1  create_reminder: ping re [pottery](text) [Friday at 6pm](time)\n"


async def test_a_flag_is_a_box_to_tick(chat):
    async with chat({"go": [sure("create_reminder", text="tea", time="at 5pm")]}) as person:
        await person.sends("go")
        await person.presses("f2")
        await person.sees("☐ A to-do")
        await person.presses("ctrl+u", "down", "down", "down", "space")
        await person.sees("☑ A to-do")
        await person.clicks("Save")
        await person.sees("Added to your to-dos: tea")
