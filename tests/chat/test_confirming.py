import threading

import pytest
from scripted import sure

from assistant.plugin import tool
from assistant.settings import Settings
from assistant.tui import confirm
from calendar_support import put_event, starts

MOVE = {"move": [sure("move_event", title="Pottery", time="Friday at 6pm")]}
UNMOVED, MOVED = ["2027-03-11T18:00"], ["2027-03-12T18:00"]


@pytest.fixture(autouse=True)
def pottery(home):
    put_event("Pottery", "DTSTART:20270311T180000|DURATION:PT1H")


@pytest.mark.parametrize(
    ("keys", "result"), [(["enter"], UNMOVED), (["right", "escape"], UNMOVED), (["right", "enter"], MOVED)]
)
async def test_only_a_deliberate_yes_approves(chat, keys, result):
    async with chat(MOVE) as person:
        await person.sends("move")
        await person.sees("− Pottery · Thu 11 Mar", "+ Pottery · Fri 12 Mar")
        await person.answers(*keys)
    assert starts() == result


@pytest.mark.parametrize(("word", "result"), [("Yes", MOVED), ("好的", MOVED), ("no", UNMOVED)])
async def test_a_typed_word_answers(chat, word, result):
    async with chat(MOVE) as person:
        await person.sends("move")
        person.types(word)
        await person.sees(f"› {word}")
        await person.answers("enter")
        assert person.chat.prompt.text == ""
    assert starts() == result


async def test_a_sentence_that_begins_like_an_answer_is_a_draft(chat):
    async with chat(MOVE) as person:
        await person.sends("move")
        person.types("yes but later")
        await person.until(lambda: person.chat.prompt.text == "yes but later")
        await person.answers("enter")
    assert starts() == UNMOVED


async def test_no_arrow_or_tab_reaches_always_allow_and_a_no_does_not_save_it(chat):
    async with chat(MOVE) as person:
        await person.sends("move")
        reached = set()
        for key in "right", "right", "right", "tab":
            await person.presses(key)
            reached.add(person.app.focused.id)
        assert reached == {"no", "yes", "edit"}
        await person.answers("f4", "escape")
    assert Settings.load()["permissions"] == {}


async def test_keys_typed_ahead_neither_answer_nor_get_lost(chat, monkeypatch):
    monkeypatch.setattr(confirm, "QUIET_SECONDS", 3600)
    async with chat(MOVE) as person:
        await person.sends("move")
        person.types("yes\r a\t\r")
        await person.presses("right", "enter", "tab", "enter")
        await person.clicks("Yes")
        assert person.is_asked and person.app.focused.id == "no"
        await person.answers("escape")
        assert person.chat.prompt.text == "yes a"
    assert starts() == UNMOVED


async def test_keys_already_on_their_way_when_it_opens_do_not_answer(chat, monkeypatch):
    monkeypatch.setattr(confirm, "QUIET_SECONDS", 3600)
    async with chat(MOVE) as person:
        person.types("move\r")
        await person.until(lambda: person.types("\t\r") or person.is_asked)
        await person.pilot.pause()
        assert person.is_asked
    assert starts() == UNMOVED  # and quitting is no approval


async def test_always_allow_is_saved_and_then_it_does_not_ask(chat):
    async with chat(MOVE | {"back": [sure("move_event", title="Pottery", time="Thursday at 6pm")]}) as person:
        await person.sends("move")
        await person.clicks("Always allow")
        await person.sees("☑ Always allow")
        assert starts() == UNMOVED
        await person.answers("right", "enter")
        await person.until(lambda: starts() == MOVED)
        await person.sends("back")
    assert starts() == UNMOVED
    assert Settings.load()["permissions"] == {"move_event": "allow"}


@pytest.mark.parametrize(("second", "runs"), [(["enter"], False), (["right", "enter"], True)])
async def test_an_irreversible_tool_asks_twice_and_never_for_always(chat, second, runs):
    launched = threading.Event()

    @tool(risk="irreversible")
    def launch(what: str) -> None:
        """Launch something."""
        launched.set()

    async with chat({"go": [sure("launch", what="the boat")]}, tools=[launch]) as person:
        await person.sends("go")
        await person.sees("the boat")
        assert "Always" not in person.screen
        await person.answers("right", "enter")
        await person.sees("cannot be undone")
        assert "Always" not in person.screen and not launched.is_set()
        await person.answers(*second)
    assert launched.is_set() == runs


async def test_it_asks_again_if_the_item_changed_meanwhile(chat):
    async with chat(MOVE) as person:
        await person.sends("move")
        put_event("Pottery", "DTSTART:20270313T093000|DURATION:PT1H")
        await person.answers("right", "enter")
        await person.sees("That has just changed", "− Pottery · Sat 13 Mar")
        await person.answers("escape")
    assert starts() == ["2027-03-13T09:30"]
