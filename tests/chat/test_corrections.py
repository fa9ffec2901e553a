from types import SimpleNamespace

import pytest

from assistant.agent import corrections
from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Call, Request
from assistant.agent.guided_planner import GuidedPlanner
from assistant.plugin import Context
from assistant.plugin.registry import load_tools
from assistant.reading.plan import Plan, Step
from assistant.settings import Settings
from support import run

PINGS = "create_reminder todo: ping re [the lease](text)", "create_reminder todo: Ping re: [tyres](text)"


def teach(*lines):
    for line in lines:
        corrections.keep(corrections.Correction.parse(line))


def calls(text, intent, confidence):
    """Where the reader takes the message for that, and is sure of whatever tool it is held to."""

    def read(text, context, store, among):
        return Plan([Step(among[0], text, {"text": text})], 1) if among else Plan([Step(intent, text)], confidence)

    reader = SimpleNamespace(read=read, tools=load_tools(Settings.load())[0])
    planner = GuidedPlanner(reader, lambda _: None, lambda _: None)
    return next(planner.plan(Request(text), Dialogue(), None, Context.current())).calls


@pytest.mark.parametrize(
    ("taught", "intent", "confidence", "tool"),
    [
        (1, "none", 1, "create_reminder"),
        (1, "create_memo", 0.5, "create_memo"),
        (2, "create_memo", 1, "create_reminder"),
        (2, "search_memos", 0.5, "create_reminder"),
        (2, "search_memos", 1, "search_memos"),
    ],
)
def test_a_habit_counts_for_more_once_it_is_repeated(taught, intent, confidence, tool):
    teach(*PINGS[:taught])
    assert [call.tool for call in calls("ping re visas", intent, confidence)] == [tool]


def test_the_cue_is_no_part_of_a_value_and_other_messages_are_left_alone():
    teach(*PINGS, "create_reminder: [交房租](text)，别忘了哈")
    assert calls("ping re: visas", "none", 1)[0].said == {"text": "visas", "todo": True}
    assert calls("取快递，别忘了哈", "none", 1)[0].said == {"text": "取快递"}
    assert not calls("ping pong rules", "none", 1)


@pytest.mark.parametrize("text", ["bin the lease", "bin visas"])
def test_a_change_that_is_read_by_a_correction_is_never_sure(text):
    teach("delete_reminder: bin [the lease](text)", "delete_reminder: bin [tyres](text)")
    assert [(call.tool, call.sure) for call in calls(text, "none", 1)] == [("delete_reminder", False)]


@pytest.mark.parametrize(("text", "said"), [("ping re potery", "pottery"), ("ping re [a](b) c", "c")])
def test_what_the_message_does_not_say_or_the_file_cannot_hold_is_not_kept(text, said):
    tool = load_tools(Settings.load())[0]["create_reminder"]
    assert corrections.of(text, tool, Call(tool.name, {"text": said})) is None


def test_lines_that_fit_no_tool_are_passed_over(home):
    home.mkdir(exist_ok=True)
    corrections.file().write_bytes(b"\xff rubbish\nno_such_tool: hello\ncreate_event: [hello](colour)\n")
    assert not calls("hello", "none", 1)


def test_they_are_listed_forgotten_and_purged():
    teach(*PINGS, PINGS[0])
    assert run("corrections").stdout == f"  1  {PINGS[1]}\n  2  {PINGS[0]}\n"
    assert run("corrections", "forget", "1", "3").returncode == 3
    assert run("corrections", "forget", "1").stdout == f"Forgotten: {PINGS[1]}\n"
    assert list(map(str, corrections.load())) == [PINGS[0]]
    run("purge", "--yes")
    assert not corrections.file().exists()
