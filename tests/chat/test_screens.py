"""The main screens as plain text. After a wanted change, rerun with UPDATE_SCREENS=1 and read the diff."""

import os
from pathlib import Path

import pytest
from scripted import sure

from calendar_support import put_event, put_task

SCREENS = Path(__file__).with_name("screens")
SCRIPT = {
    "What is on this week?": [sure("query_schedule", date="this week")],
    "Show my packing memo": [sure("read_memo", title="packing")],
    "周六下午三点买菜": [sure("create_event", title="买菜", time="周六下午三点")],
    "Move pottery to Friday": [sure("move_event", title="pottery", time="Friday")],
}


@pytest.fixture(autouse=True)
def furnished(home):
    put_event("Stand-up", "DTSTART:20270310T110000|DURATION:PT15M")
    put_event("Pottery", "DTSTART:20270311T180000|DURATION:PT2H|LOCATION:The old mill")
    put_task("Call the vet", "DUE:20270312T090000")
    (home / "memos").mkdir()
    (home / "memos" / "Packing.md").write_text("- [x] passport\n- [ ] **two** chargers\n")


async def matches(person, name):
    file = SCREENS / f"{name}.txt"
    if os.environ.get("UPDATE_SCREENS"):
        await person.pilot.pause(3)
        file.write_text(person.screen, encoding="utf-8")
    expected = file.read_text(encoding="utf-8")
    try:
        await person.until(lambda: person.screen == expected)
    finally:
        assert person.screen == expected


async def test_the_empty_chat(chat):
    async with chat(SCRIPT) as person:
        await matches(person, "empty")


async def test_a_conversation_beside_the_panel(chat):
    async with chat(SCRIPT, size=(120, 36)) as person:
        for request in list(SCRIPT)[:3]:
            await person.sends(request)
        await matches(person, "conversation")


async def test_a_confirmation(chat):
    async with chat(SCRIPT) as person:
        await person.sends("Move pottery to Friday")
        await matches(person, "confirmation")


async def test_the_edit_form(chat):
    async with chat(SCRIPT) as person:
        await person.sends("周六下午三点买菜")
        await person.presses("f2")
        await matches(person, "form")
