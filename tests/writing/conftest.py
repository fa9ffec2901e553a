import json
from functools import partial
from types import SimpleNamespace

import pytest
from model_fixtures import gemma, gemma_file, granite  # noqa: F401
from scripted import ScriptedWriter, User

from assistant.agent.conversations import Conversation
from assistant.agent.events import Request
from assistant.agent.session import Session
from assistant.inference.dialect import DIALECTS, Marker
from assistant.inference.tokenizer import Tokenizer
from assistant.plugin.registry import load_tools
from assistant.settings import Settings
from assistant.writing import gemma_format
from assistant.writing.planner import OpenPlanner
from assistant.writing.prompt import Prompter

# What stands in for the reader: the words that rank a tool first.
CUES = {
    "list_reminders": ["do I have"],
    "delete_reminder": ["delete that"],
    "get_weather": ["weather"],
    "create_reminder": ["remind me", "提醒我", "do I have"],
    "create_event": ["lunch"],
    "read_memo": ["read my"],
    "append_memo": ["add "],
    "delete_memo": ["delete my"],
    "search_memos": ["search"],
}


class Chat:
    """A conversation with the real loop and tools, in which the ranking and the model's turns are scripted."""

    def __init__(self, model, dialect):
        self.model, self.dialect = model, dialect
        self.tokenizer = Tokenizer(model.engine, dialect)
        self.tools = load_tools(Settings.load())[0]
        self.room = 4096 - 512

    def rank(self, text):
        cued = [name for name, cues in CUES.items() if any(cue in text for cue in cues)]
        return list(dict.fromkeys([*cued, "none", "undo", "redo", *self.tools]))

    def call(self, name, /, **arguments):
        if not self.dialect.json:
            return self.dialect.text(gemma_format.call(name, arguments))
        written = json.dumps({"name": name, "arguments": arguments}, ensure_ascii=False)
        return self.dialect.text([Marker.CALL, written, Marker.CALL_END])

    def __call__(self, text, *turns, answers=(), real=False, **options):
        writer, user = ScriptedWriter(*turns), User(*answers)
        planner = OpenPlanner(self.model, self.tools, Settings.load(), self.rank)
        planner.prompter = Prompter(self.tokenizer, self.room, 400)
        if not real:
            planner.write = writer
        session = Session(self.tools, planner, "scripted", None, remembers=True)
        events = list(session.ask(Request(text, user, **options), Conversation.latest()))
        return SimpleNamespace(
            **vars(events[-1]),
            events=events,
            ran=[(outcome.call.tool, outcome.status) for outcome in events[-1].outcomes],
            confirmations=user.asked,
            asked=writer.asked,
            prompts=[b"".join(map(self.tokenizer.piece, each.prompt)).decode() for each in writer.asked],
        )


@pytest.fixture(params=["functiongemma", "gemma-json"])
def chat(request, gemma):  # noqa: F811
    return Chat(gemma, DIALECTS[request.param])


@pytest.fixture
def real_chat(granite):  # noqa: F811
    return partial(Chat(granite, DIALECTS["granite"]), real=True)


@pytest.fixture
def memos(home):
    folder = home / "memos"
    folder.mkdir(parents=True)
    (folder / "Packing.md").write_text("# Packing\n\n- tent\n- stove\n")
    (folder / "Garden.md").write_text("# Garden\n\n- sow the beans\n")
    return folder


@pytest.fixture
def reminders(home):
    return lambda: [file.read_text() for file in home.glob("calendars/*/*.ics")]
