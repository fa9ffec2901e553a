import threading

import pytest

from assistant.plugin import tool
from calendar_support import put_event

TOMAS = "1:1 with Tomas at the annex tomorrow at 3pm"
SCRIPT = {
    TOMAS: ("create_event", {"title": "1:1 with Tomas", "location": "the annex", "time": "tomorrow at 3pm"}, 1),
    "drop standup": ("delete_event", {"title": "standup"}, 1),
    "drop standup unless busy": ("delete_event", {"title": "standup", "?": "unless busy"}, 1),
    "明天下午三点买菜": ("create_event", {"title": "买菜", "time": "明天下午三点"}, 1),
    "lentils": ("create_memo", {"content": "lentils"}, 1),
    "pottery": ("create_event", {"title": "pottery"}, 1),
}


@pytest.fixture(autouse=True)
def standup(home):
    put_event("Standup", "DTSTART:20270311T150000|DURATION:PT15M")


def files(home):
    kept = (file for file in home.rglob("*") if file.is_file() and not {"cache", "listeners"} & {*file.parts})
    return {file: file.read_bytes() for file in kept}


@pytest.mark.parametrize("colourless", [False, True])
async def test_the_words_are_tinted_and_a_line_says_what_enter_would_do(chat, monkeypatch, colourless):
    if colourless:
        monkeypatch.setenv("NO_COLOR", "1")
    async with chat(SCRIPT, reads=True, size=(99, 24)) as person:
        person.types(TOMAS)
        await person.sees("Add an event · 1:1 with Tomas · Thu 11 Mar, 15:00–16:00 · the annex", "Standup")
        styles = [person.style_of(words) for words in ("1:1 with Tomas", "the annex", "tomorrow at 3pm")]
        assert len({(style.color, style.bold, style.italic, style.underline) for style in styles}) == 3
        await person.presses("ctrl+u")
        await person.sees_no("Add an event")


async def test_nothing_is_changed_or_written_down(chat, home, configure):
    configure("[permissions]\ndelete_event = 'allow'")
    async with chat(SCRIPT, reads=True) as person:
        await person.sees("What can I do", "Wed 10 Mar")
        before = files(home)
        for text, line in [
            ("drop standup", "Cancel an event · Standup · Thu 11 Mar"),
            ("lentils", "Take a note"),
            ("明天下午三点买菜", "添加日程 · 买菜 · 3月11日"),
            ("pottery", "Add an event · pottery · When"),
        ]:
            person.types(text)
            await person.sees(line)
            await person.presses("ctrl+u")
        assert files(home) == before and person.chat.conversation.dialogue.pending is None


async def test_words_that_are_not_understood_are_marked(chat):
    async with chat(SCRIPT, reads=True) as person:
        person.types("drop standup unless busy")
        await person.sees("I did not understand “unless busy”")
        assert person.style_of("unless busy").underline


@pytest.mark.parametrize("declared", [{"risk": "read"}, {"risk": "add", "proposes": True, "kind": "boat"}])
async def test_a_plugin_is_never_run(chat, declared):
    launched = []

    @tool(**declared)
    def launch(what: str) -> None:
        """Launch something."""
        launched.append(what)

    async with chat({"the boat": ("launch", {"what": "boat"}, 1)}, reads=True, tools=[launch]) as person:
        person.types("the boat")
        await person.sees("Launch something · boat")
    assert not launched


async def test_a_slow_reading_holds_up_no_key_and_the_latest_text_wins(chat):
    reading, released = threading.Event(), threading.Event()

    def slowly(_):
        reading.set()
        released.wait()
        return "list_reminders"

    async with chat(SCRIPT | {"len": (slowly, {}, 1)}, reads=True) as person:
        person.types("len")
        await person.until(reading.is_set)
        person.types("tils")
        await person.sees("lentils")
        released.set()
        await person.sees("Take a note")
        assert "List your reminders" not in person.screen


async def test_a_setting_turns_it_off(chat, configure):
    configure("[chat]\nlive_reading = false")
    reads = []
    async with chat({"go": (lambda _: reads.append(1) or "list_reminders", {}, 1)}, reads=True) as person:
        person.types("go")
        await person.pilot.pause(0.5)
        assert not reads
        await person.sends("")
    assert reads == [1]
