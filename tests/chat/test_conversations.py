import re

from scripted import sure

from assistant.agent import conversations
from assistant.agent.events import Request, Text
from assistant.tui.turns import TurnView
from calendar_support import listed

SCRIPT = {"ferns": [sure("create_reminder", text="water the ferns", time="tomorrow at 9am")], "hello": [Text("Hi.")]}


async def resume(person):
    await person.presses("ctrl+r")
    await person.sees(" sent")
    await person.presses("enter")


async def test_a_conversation_is_resumed_with_its_cards_and_its_undo(chat):
    async with chat(SCRIPT) as person:
        await person.sends("ferns")
    async with chat(SCRIPT) as person:
        await resume(person)
        await person.sees("› ferns", "water the ferns")
        await person.clicks("Undo")
        await person.sees("Undone")
        await person.presses("ctrl+n")
        await person.sees("What can I do for you?")
    assert listed() == []
    assert len(conversations.saved_files()) == 1


async def test_deleting_asks_and_also_erases_the_input_history(chat):
    async with chat(SCRIPT) as person:
        await person.sends("hello")
        await person.presses("ctrl+r")
        await person.sees("1 sent")
        for keys, left in (["enter"], 1), (["right", "enter"], 0):
            await person.presses("delete")
            await person.sees("Delete this conversation?")
            await person.answers(*keys)
            await person.until(lambda left=left: len(conversations.saved_files()) == left)
        await person.sees("Nothing is saved yet.")
        await person.presses("escape")
        await person.sees("What can I do for you?")
        await person.presses("up")
        assert person.chat.prompt.text == ""


async def test_a_thousand_messages_open_and_scroll_with_few_widgets(chat):
    conversation = conversations.Conversation()
    for number in range(1000):
        conversation.record(Request(f"request {number}."), [Text(f"answer {number}.")])

    def in_view():
        return [int(number) for number in re.findall(r"answer (\d+)\.", person.screen)]

    def has_room(turn):
        """Whether the page that lies in that direction has been built."""
        view = person.chat.transcript
        return (view.scroll_y if turn < 0 else view.max_scroll_y - view.scroll_y) >= view.size.height

    async with chat(SCRIPT) as person:
        await resume(person)
        await person.sees("answer 999.")
        for key, turn in [("pageup", -1)] * 12 + [("pagedown", 1)] * 6:
            await person.until(lambda turn=turn: has_room(turn))
            await person.pilot.pause()
            before = in_view()
            await person.presses(key)
            await person.until(lambda before=before: in_view() != before)
            after = in_view()
            assert after == list(range(after[0], after[-1] + 1))
            assert 0 < turn * (after[0] - before[0]) <= len(before) + 1  # nothing is skipped
            assert len(person.app.query(TurnView)) < 50
        await person.presses("ctrl+home")
        await person.sees("request 0.")
        await person.presses("ctrl+end")
        await person.sees("answer 999.")
        await person.presses("ctrl+home")
        await person.sends("hello")
        await person.sees("answer 999.", "Hi.")
