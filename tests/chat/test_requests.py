import threading

from scripted import step, sure
from weather_tool.conftest import server  # noqa: F401

from assistant.agent.events import Text
from assistant.errors import AssistantError
from assistant.plugin import Context, Listing, Result, Row, tool
from assistant.tools.agenda.events import create_event
from calendar_support import add, component, listed, put, when
from support import REAL_MODEL, run

FERNS = sure("create_reminder", text="water the ferns", time="tomorrow at 9am")
SAVED_FERNS = [("2027-03-11T09:00", "water the ferns")]


async def test_the_real_model_sets_a_reminder_and_undo_removes_it(chat, configure):
    configure(f"[model]\nname = '{REAL_MODEL}'\ndevice = 'cpu'")
    async with chat(size=(120, 40)) as person:
        await person.sends("remind me to water the ferns tomorrow at 9am")
        if person.is_asked:
            await person.answers("right", "enter")
        assert listed() == SAVED_FERNS
        await person.presses("ctrl+o")
        await person.sees("create_reminder(", "Scores", f"{REAL_MODEL} · q8_0 · CPU")
        assert "▌ Model" not in person.screen  # it wrote nothing
        await person.clicks("Undo")
        await person.sees("Undone")
        assert listed() == []


async def test_what_is_sent_during_loading_waits_its_turn(chat):
    loaded = threading.Event()
    script = {"one": [FERNS], "two": [sure("list_reminders")]}
    async with chat(script, loading=lambda *_: loaded.wait() and None) as person:
        person.types("one\rtwo\rdraft")
        await person.sees("2 waiting", "Loading the model", "draft")
        assert listed() == []
        loaded.set()
        await person.until(lambda: person.screen.count("water the ferns") == 2)
        assert person.chat.prompt.text == "draft"


async def test_escape_drops_what_is_waiting(chat):
    loaded = threading.Event()
    async with chat({"one": [FERNS]}, loading=lambda *_: loaded.wait() and None) as person:
        person.types("one\r")
        await person.sees("1 waiting")
        await person.presses("escape")
        loaded.set()
        await person.sees("Cancelled.", "tiny · q8_0")
    assert listed() == []


async def test_escape_cancels_a_running_request_with_nothing_half_done(chat):
    running, released = threading.Event(), threading.Event()

    @tool(risk="add", proposes=True)
    def slowly(ctx: Context) -> Result:
        """Propose an event, slowly."""
        running.set()
        released.wait()
        return create_event(ctx, title="late", time=when("tomorrow at 9am"))

    async with chat({"go": [step(sure("slowly"), FERNS)]}, tools=[slowly]) as person:
        person.types("go\r")
        await person.until(running.is_set)
        person.types("still typing")
        await person.sees("still typing", "Esc cancels")
        await person.presses("escape")
        released.set()
        await person.sees("Cancelled.")
        await person.waits()
    assert listed() == []


async def test_text_streams(chat):
    released = threading.Event()

    def pieces():
        yield from (Text("Once "), Text("upon "))
        released.wait()
        yield Text("a time")

    async with chat({"story": pieces()}) as person:
        person.types("story\r")
        await person.sees("Once upon")
        assert "a time" not in person.screen
        released.set()
        await person.sees("Once upon a time")


async def test_a_step_opens_to_the_call_the_raw_output_and_the_time(chat):
    async with chat({"go": [step(FERNS, raw="<raw words>", seconds=0.25)]}) as person:
        await person.sends("go")
        assert "<raw words>" not in person.screen and "create_reminder" not in person.screen
        await person.presses("ctrl+o")
        await person.sees('create_reminder(text="water the ferns"', "<raw words>", "model 250 ms")
        await person.presses("ctrl+o")
        await person.sees_no("<raw words>")


async def test_undo_is_reached_by_keyboard_and_moves_to_the_change_before(chat):
    script = {"one": [FERNS], "two": [sure("create_event", title="Pottery", time="Friday at 6pm")]}
    async with chat(script) as person:
        await person.sends("one")
        await person.sends("two")
        assert person.screen.count("Undo") == 1
        await person.presses("tab", "enter")
        await person.sees("Undone")
        assert listed() == SAVED_FERNS
        await person.clicks("  Undo")
        await person.until(lambda: listed() == [])


async def test_redo_reverses_an_undo(chat):
    async with chat({"one": [FERNS]}) as person:
        for text in "one", "/undo", "/redo":
            await person.sends(text)
        await person.sees("Redone: Reminder set")
        await person.sends("/redo")
        await person.sees("There is nothing to redo.")
    assert listed() == SAVED_FERNS


async def test_undo_goes_away_once_another_program_has_changed_something(chat):
    async with chat({"one": [FERNS]}) as person:
        await person.sends("one")
        await person.sees("Undo")
        add("Pottery", "Friday at 6pm")
        await person.sees_no("Undo")


async def test_a_choice_between_items_is_a_pick_list(chat):
    add("Pottery class", "Thursday at 6pm")
    add("Pottery fair", "Friday at 6pm")
    async with chat({"drop pottery": ("delete_event", {"title": "pottery"}, 1)}, reads=True) as person:
        await person.sends("drop pottery")
        await person.sees("1. Pottery", "2. Pottery")
        await person.presses("down", "down", "enter")
        await person.until(lambda: person.is_asked)
        await person.answers("right", "enter")
    assert listed() == [("2027-03-11T18:00", "Pottery class")]


async def test_a_forecast_has_a_sparkline_and_reaches_the_panel(chat, server):  # noqa: F811
    server.use("home = 'Boston'\nunits = 'celsius'")
    async with chat({"go": [sure("get_weather", date="tomorrow")]}, size=(140, 40)) as person:
        await person.sends("go")
        await person.sees("▂", "█", "00:00", "12:00", "Temperature, °C · 0 to 12", "Weather in Boston")


async def test_a_long_result_opens_at_its_start_and_is_drawn_a_page_at_a_time(chat):
    @tool(risk="read")
    def many() -> Result:
        """List a lot."""
        return Result("Rows", [Listing([Row(f"row {number}.") for number in range(150)])])

    async with chat({"go": [sure("many")]}, tools=[many]) as person:
        await person.sends("go")
        await person.sees("› go", "row 0.")
        await person.presses(*["pagedown"] * 8)
        await person.clicks("Show more (50 left)")
        await person.presses(*["pagedown"] * 4)
        await person.sees("row 149.")


async def test_a_failed_load_is_explained_and_sending_tries_again(chat):
    faults = ["The disk is full."]

    def loading(*_):
        if faults:
            raise AssistantError(faults.pop())

    async with chat({"one": [FERNS]}, loading=loading) as person:
        await person.sees("The disk is full.", "No model")
        await person.sends("one")
    assert listed() == SAVED_FERNS


async def test_markup_and_escape_sequences_are_only_text(chat, home):
    title, shown = "[bold]a[/] [@click=app.quit]b \x1b[31mc", r"[bold]a[/] [@click=app.quit]b \x1b[31mc"
    put("odd", component("VEVENT", "odd", f"SUMMARY:{title}|DTSTART:20270310T150000"))
    (home / "memos").mkdir()
    (home / "memos" / "odd.md").write_text(f"memo {title} &#8238; <b>d</b>")
    script = {
        "[b]day": [sure("query_schedule", date="today")],
        "memo": [sure("read_memo", title="odd")],
        "drop": [sure("delete_event", date="today")],
    }
    async with chat(script, size=(160, 48)) as person:
        await person.sends("[b]day")
        await person.sends("memo")
        await person.sees("› [b]day", f"  {shown}", f"memo {shown} \\u202e <b>d</b>")
        await person.until(lambda: person.screen.count("[@click=app.quit]b") == 3)  # and in the panel
        await person.sends("drop")
        await person.sees(f"− {shown}")
        assert "\x1b" not in person.screen
        await person.answers("escape")
        await person.presses("ctrl+r")
        await person.sees("Conversations", "[b]day ")
    assert shown in run("agenda").stdout
