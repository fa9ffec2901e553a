"""Each example request in the READMEs and in the assistant's own suggestions reaches its tool."""

import pytest

from assistant.agent.conversations import Conversation
from assistant.agent.events import Request
from support import ROOT

REQUESTS = {
    "remind me to water the ferns tomorrow at 5pm": "create_reminder",
    "what is on today": "query_schedule",
    "piano lesson on Friday at 3pm": "create_event",
    "add lentils to my shopping list": "append_memo",
    "明早八点提醒我带工牌": "create_reminder",
    "周五下午三点钢琴课": "create_event",
    "今天有什么安排": "query_schedule",
    "购物清单加上小米": "append_memo",
    "后天上海冷不冷": "get_weather",
}
PAGES = ("README.md", "README.zh.md", "assistant/agent/replies.toml")


@pytest.mark.parametrize(("text", "tool"), REQUESTS.items())
def test_an_example_request(session, text, tool):
    assert any(text in (ROOT / page).read_text(encoding="utf-8") for page in PAGES)
    [outcome] = list(session.ask(Request(text, dry_run=True), Conversation()))[-1].outcomes
    assert (outcome.call.tool, outcome.missing) == (tool, [])
