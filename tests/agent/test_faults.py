"""Words that must not be dropped or misread, said to the real model. It is Wednesday 10 March 2027, 10:00."""

from datetime import date

import pytest
import recurring_ical_events
from icalendar import Calendar

from assistant.agent.conversations import Conversation
from assistant.agent.events import Consent, Request, Status


@pytest.fixture
def say(session):
    conversation = Conversation()

    def say(*texts):
        return [list(session.ask(Request(text, lambda _: Consent.YES), conversation))[-1] for text in texts][-1]

    return say


@pytest.fixture
def stored(home):
    def stored(until=date(2027, 4, 1)):
        found = []
        for path in home.glob("calendars/*/*.ics"):
            every = recurring_ical_events.of(Calendar.from_ical(path.read_bytes()), components=["VEVENT", "VTODO"])
            for each in every.between(date(2027, 3, 1), until):
                found.append(f"{each.get('DUE', each.get('DTSTART')).dt:%d %H:%M} {each['SUMMARY']}")
        return sorted(found)

    return stored


FAIR = ["add a haircut on Friday at 3pm", "add the craft fair on March 20 at 10am"]
POTTERY = ["add pottery every Thursday at 6pm"]


@pytest.mark.parametrize(
    ("texts", "left"),
    [
        ([*FAIR, "delete all events except the haircut"], ["12 15:00 haircut"]),
        ([*FAIR, "delete all past events"], ["12 15:00 haircut", "20 10:00 craft fair"]),
        ([*FAIR, "move the craft fair on March 20 to March 21"], ["12 15:00 haircut", "21 10:00 craft fair"]),
        ([*POTTERY, "cancel pottery for the next three weeks"], []),
        ([*POTTERY, "move pottery to 7pm from now on"], [f"{day} 19:00 pottery" for day in (11, 18, 25)]),
        (["添加日程每周六上午十点游泳课", "从3月27号起取消游泳课"], ["13 10:00 游泳课", "20 10:00 游泳课"]),
        (["call with the Berlin team next wed at 4pm Berlin time"], ["17 11:00 call with the Berlin team"]),
        pytest.param(
            ["remind me to pay the invoice from March 2nd tomorrow at 9am"],
            ["11 09:00 pay the invoice from March 2nd"],
            marks=pytest.mark.xfail(reason="both dates are taken for the time, so it asks when"),
        ),
        (["每天晚上九点提醒我喂药 连续三天"], [f"{day} 21:00 喂药" for day in (10, 11, 12)]),
        (["明天十一点提醒我订会议室，下午两点提醒我交周报"], ["11 11:00 订会议室", "11 14:00 交周报"]),
        (["下午四点半接娃别忘了"], ["10 16:30 接娃"]),
        (["add a sauna tomorrow at 6pm", "oops, not tomorrow, saturday"], ["13 18:00 sauna"]),
        (["remind me to oil the gate", "add a sauna on Friday at 6pm"], ["12 18:00 sauna"]),
        (
            [
                *("remind me tomorrow at 9am to oil the gate", "remind me on Friday at 9am to feed the fish"),
                *("list tomorrow's reminders", "delete all of them"),
            ],
            ["12 09:00 feed the fish"],
        ),
    ],
    ids=lambda value: value[-1] if value else "",
)
def test_every_word_counts(say, stored, texts, left):
    say(*texts)
    assert stored() == left


def test_a_day_that_is_not_understood_is_named_before_anything_is_set(session, stored):
    answer = list(session.ask(Request("remind me at 6pm on my birthday to call Dad"), Conversation()))[-1]
    assert (stored(), "birthday" in answer.reply) == ([], True)


def test_an_exception_in_a_repeat(say, stored):
    say("add standup every weekday at 9am except Friday")
    assert stored(date(2027, 3, 20)) == [f"{day} 09:00 standup" for day in (11, 15, 16, 17, 18)]


@pytest.mark.parametrize(
    ("text", "items"),
    [("购物清单加上鸡蛋 牛奶 酱油", 3), ("start a packing list: sunscreen, goggles", 2)],
)
def test_a_list_gets_each_item(say, home, text, items):
    say(text)
    [memo] = home.glob("memos/*.md")
    assert memo.read_text(encoding="utf-8").count("\n- ") == items


def test_a_long_addition_is_kept_whole(say, home):
    text = " ".join(["a kite made of old sails that flies in a light wind from the top of the hill"] * 4)
    say(f"add to my ideas list {text}")
    [memo] = home.glob("memos/*.md")
    assert text in memo.read_text(encoding="utf-8")


def test_a_named_item_comes_back_and_nothing_else_goes(say, home):
    say("start a shopping list: figs, leeks", "delete my shopping list", "make a note: the gate code is 4410")
    assert say("bring back my shopping list").status is Status.DONE
    assert len(list(home.glob("memos/*.md"))) == 2
