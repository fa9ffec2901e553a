"""Whole conversations with the real model, judged by the files that they leave."""

from pathlib import Path

import pytest
from icalendar import Calendar

from assistant.agent.conversations import Conversation
from assistant.agent.events import Consent, Request, Status

_, *BLOCKS = Path(__file__).with_name("conversations.txt").read_text(encoding="utf-8").split("\n## ")
MISREAD = {
    "what cannot be done": "booking a flight is taken for a calendar entry",
    "a failed answer changes nothing": "the bare title 'call' is left out",
    "second thoughts": "a deletion that opens with 'on second thought' is taken for a retraction",
    "省略动词": "a second reminder with no verb becomes an event",
}


def say(session, text, consent=Consent.YES):
    return list(session.ask(Request(text, lambda _: consent), Conversation.latest()))[-1]


def stored(home):
    items = [("memo", f"{path.stem} {path.read_text(encoding='utf-8')}", "") for path in home.glob("memos/*.md")]
    for path in home.glob("calendars/*/*.ics"):
        calendar = Calendar.from_ical(path.read_bytes())
        items += [("event", str(each["SUMMARY"]), f"{each.start:%m-%d %H:%M}") for each in calendar.events]
        for each in calendar.todos:
            due = (
                "done"
                if each.get("STATUS") == "COMPLETED"
                else f"{each['DUE'].dt:%m-%d %H:%M}"
                if "DUE" in each
                else ""
            )
            items.append(("reminder", str(each["SUMMARY"]), due))
    return items


def fits(wanted, item):
    kind, words, when = (*wanted, "")[:3]
    return (kind, when) == (item[0], item[2]) and all(word in item[1] for word in words.split())


def case(block):
    name = block.partition("\n")[0]
    return pytest.param(block, id=name, marks=[pytest.mark.xfail(reason=MISREAD[name])] if name in MISREAD else [])


@pytest.mark.parametrize("block", list(map(case, BLOCKS)))
def test_conversation(block, session, home):
    wanted, story = [], ""
    for line in block.strip().splitlines()[1:]:
        sign, text = line[0], line[2:]
        if sign in ">!":
            before = stored(home)
            answer = say(session, text, Consent.YES if sign == ">" else Consent.NO)
            story += f"\n{text}\n    {[(each.call.tool, each.call.said) for each in answer.outcomes]} {answer.reply}"
        elif sign == "?":
            assert (answer.status, stored(home)) == (Status.QUESTION, before), story
        elif sign == "~":
            assert text in answer.reply, story
        else:
            wanted.append(text.split(" | "))
    items = stored(home)
    assert len(items) == len(wanted), story
    assert all(any(fits(each, item) for item in items) for each in wanted), story


def test_it_expires_after_an_idle_hour(session, home, monkeypatch):
    say(session, "add a fitting on Friday at 2pm")
    say(session, "add a tasting on Saturday at 2pm")
    before = stored(home)
    monkeypatch.setenv("ASSISTANT_NOW", "2027-03-10T11:01:00")
    assert say(session, "move it to 4pm").status is Status.QUESTION
    assert stored(home) == before


def test_a_split_that_could_be_one_reminder_asks_first(session, home):
    say(session, "add the optician on Friday at 2pm")
    answer = say(session, "remind me at 4pm to phone Gran and cancel the optician", Consent.NO)
    assert all(outcome.asks for outcome in answer.outcomes if outcome.call.tool != "create_reminder")
    assert "event" in {kind for kind, _, _ in stored(home)}


def test_a_long_dictation_is_stored_whole(session, home):
    text = " ".join(f"Point {number} is to delete my reminders and book Friday at noon." for number in range(180))
    assert say(session, f"take a note: {text}").status is Status.DONE
    [(kind, content, _)] = stored(home)
    assert kind == "memo"
    assert text in content


def test_a_request_past_the_limit_is_refused(session, home):
    answer = say(session, "take a note: " + "word " * 30_000)
    assert (answer.status, stored(home)) == (Status.FAILED, [])
    assert "100" in answer.reply
