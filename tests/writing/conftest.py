import json
from contextlib import closing
from types import SimpleNamespace

import pytest
from random_models import write_random_gemma3
from scripted import ScriptedWriter, User

from assistant.agent.assembling import load_proposer
from assistant.agent.conversations import Conversation
from assistant.agent.events import Request
from assistant.writing.planner import OpenPlanner
from assistant.writing.prompt import Prompter
from assistant.agent.session import Session
from assistant.writing import gemma_format
from assistant.inference.dialect import DIALECTS, Marker
from assistant.inference.engine import Engine
from assistant.inference.tokenizer import Tokenizer
from assistant.reporting import Silent
from assistant.settings import Settings


@pytest.fixture(scope="session")
def gemma_file(tmp_path_factory):
    return write_random_gemma3(tmp_path_factory.mktemp("gemma") / "gemma.gguf")


class Chat:
    """A conversation with the real router, loop and tools, in which only the model's turns are scripted."""

    def __init__(self, tokenizer):
        self.tokenizer, self.dialect = tokenizer, tokenizer.dialect
        self.proposer = load_proposer(Settings.load(), Silent())
        self.room = 4096 - 512

    def call(self, name, /, **arguments):
        if not self.dialect.json:
            return self.dialect.text(gemma_format.call(name, arguments))
        written = json.dumps({"name": name, "arguments": arguments}, ensure_ascii=False)
        return self.dialect.text([Marker.CALL, written, Marker.CALL_END])

    def __call__(self, text, *turns, answers=(), **options):
        writer, user = ScriptedWriter(*turns), User(*answers)
        planner = OpenPlanner(self.proposer, Prompter(self.tokenizer, self.room, 400), writer)
        session = Session(self.proposer, planner, "scripted", None, remembers=True)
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
def chat(request, gemma_file):
    with closing(Engine(gemma_file, Settings.load(), Silent())) as engine:
        yield Chat(Tokenizer(engine, DIALECTS[request.param]))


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
