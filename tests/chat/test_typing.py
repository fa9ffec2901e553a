from collections import defaultdict

from rich.cells import cell_len
from scripted import sure
from textual import events

from assistant.agent.events import Text
from assistant.settings import Settings

ANYTHING = defaultdict(lambda: [Text("Noted.")])


def sent(person):
    return [turn.text for turn in person.chat.transcript.turns]


async def test_a_thing_to_try_is_put_in_the_prompt_unsent(chat):
    async with chat(ANYTHING) as person:
        await person.sees("› What does my week look like?")
        await person.presses("down", "down", "enter")
        assert person.chat.prompt.text == "What does my week look like?"
        assert sent(person) == []


async def test_history_keeps_the_draft_and_outlives_the_chat(chat):
    async with chat(ANYTHING) as person:
        await person.sends("first")
        await person.sends("second")
        person.types("draft")
        for key, text in [("up", "second"), ("up", "first"), ("up", "first"), ("down", "second"), ("down", "draft")]:
            await person.presses(key)
            assert person.chat.prompt.text == text
    async with chat(ANYTHING) as person:
        await person.until(lambda: person.chat.prompt._history)
        await person.presses("up")
        assert person.chat.prompt.text == "second"


async def test_a_pasted_text_of_several_lines_is_one_request(chat):
    async with chat(ANYTHING) as person:
        person.app.post_message(events.Paste("one\rtwo\r\n三\x1b[2J"))
        await person.sees("two")
        await person.presses("ctrl+j")
        assert sent(person) == []
        await person.sends("four")
        assert sent(person) == ["one\ntwo\n三\\x1b[2J\nfour"]


async def test_a_paste_reaches_the_prompt_from_a_button(chat):
    async with chat({"go": [sure("list_reminders")]}) as person:
        await person.sends("go")
        await person.presses("tab")
        person.app.post_message(events.Paste("pasted"))
        await person.until(lambda: person.chat.prompt.text == "pasted")
        person.types(" and typed")
        await person.until(lambda: person.chat.prompt.text == "pasted and typed")


async def test_typing_on_a_button_keeps_its_order_and_presses_nothing(chat):
    async with chat(ANYTHING | {"go": [sure("create_memo", content="keep me")]}) as person:
        await person.sends("go")
        await person.presses("tab")
        assert person.app.focused.name == "undo"
        await person.sends("周六买菜 ok")
        assert sent(person) == ["go", "周六买菜 ok"]


async def test_wide_characters_are_edited_whole_and_keep_the_frame_straight(chat):
    async with chat(ANYTHING) as person:
        person.types("周六买菜" * 12)
        await person.presses("left", "backspace")
        assert person.chat.prompt.text == "周六买菜" * 11 + "周六菜"
        assert {cell_len(line) for line in person.screen.splitlines() if "周" in line or "╭" in line} == {79}


async def test_editing_keys_that_arrive_together_with_text_keep_their_place(chat):
    async with chat(ANYTHING) as person:
        for text, key in ("wrong", "ctrl+u"), ("rght", "home"), ("", "right"), ("i", "enter"):
            person.types(text)
            person.app.post_message(events.Key(key, None))
        await person.sees("Noted.")
        assert sent(person) == ["right"]


async def test_slash_commands_complete_and_an_unknown_one_is_named(chat):
    async with chat(ANYTHING) as person:
        person.types("/h")
        await person.sees("/help     Things to say")
        await person.presses("tab")
        assert person.chat.prompt.text == "/help"
        await person.presses("enter")
        await person.sees("Move it to Saturday")
        await person.presses("escape")
        person.types("/nope\r")
        await person.sees("There is no command /nope")
        await person.sends("/etc/hosts is full")
        assert sent(person) == ["/etc/hosts is full"]


async def test_the_palette_switches_the_theme_and_that_is_saved(chat):
    async with chat(ANYTHING) as person:
        await person.presses("ctrl+p")
        await person.sees("switch the model")
        person.types("light and dark")
        await person.sees_no("switch the model")
        await person.sees("/theme")
        await person.presses("enter")
        await person.until(lambda: Settings.load()["chat.theme"] == "light")
    async with chat(ANYTHING) as person:
        assert not person.app.current_theme.dark


async def test_a_double_enter_in_the_palette_leaves_the_chat_open(chat):
    async with chat(ANYTHING) as person:
        await person.presses("ctrl+p")
        await person.sees("/model")
        person.types("came about")
        await person.sees_no("/model")
        await person.sees("/steps")
        await person.pilot.pause()
        person.types("\r\r\r")
        await person.until(lambda: person.chat.is_active)
        await person.sends("still here")
        await person.sees("Noted.")


async def test_its_own_words_follow_the_language_setting(chat, configure):
    configure("[locale]\nlanguage = 'zh'")
    async with chat(ANYTHING) as person:
        await person.sees("需要我做什么？", "看看我这周的日程安排", "^q 退出", "^p 命令")
