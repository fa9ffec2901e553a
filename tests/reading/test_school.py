"""A model that is new to the reader: a generated Gemma 3, whose states say nothing. It gets a short course."""

from contextlib import closing

import pytest
from random_models import write_random_gemma3

from assistant import environment, weights
from assistant.agent.conversations import Conversation
from assistant.agent.events import Request, Status
from assistant.agent.startup import load_model, open_session
from assistant.reading import corpus, lessons
from assistant.reading.course import EPOCHS
from assistant.reading.school import School
from assistant.reporting import Silent
from assistant.settings import Settings
from support import run


class Killed(Exception):
    pass


class Killer(Silent):
    def progress(self, task, done, total):
        if task == "Learning" and done > 2:
            raise Killed


@pytest.fixture
def installed(tmp_path, monkeypatch, configure):
    monkeypatch.setenv("ASSISTANT_MODELS", str(tmp_path / "models"))
    configure("[model]\nlearn = false")
    run("models", "import", write_random_gemma3(tmp_path / "noise.gguf"), check=True)
    some = corpus.messages
    monkeypatch.setattr(corpus, "messages", lambda *arguments: some(*arguments)[::40])
    return weights.resolve("noise", Settings.load(), Silent())


def test_a_useless_model_still_reads_by_wording_and_writes_nothing_wrong_unasked(installed, home):
    session = open_session(Silent(), "noise", planner="guided")

    def say(text):
        return list(session.ask(Request(text), Conversation()))[-1]

    with closing(session.model):
        for text in ("play some jazz", "我今天好累", "do not add anything on Friday", "who won the cup last year"):
            assert say(text).status in {Status.UNSUPPORTED, Status.DECLINED, Status.NOT_FOUND, Status.QUESTION}
        assert not [*home.glob("calendars/*/*.ics"), *home.glob("memos/*.md")]
        [outcome] = say("remind me to water the ferns tomorrow at 5pm").outcomes
        assert outcome.arguments == {"text": "water the ferns", "time": "2027-03-11T17:00:00-05:00"}


def test_learning_goes_on_where_it_was_killed(installed, monkeypatch):
    with closing(load_model(installed, Settings.load(), Silent())) as model:
        School(installed).enrol(model, Silent())
        with pytest.raises(Killed):
            School(installed).finish(model, Killer(), take_over=False)
        school = School(installed)
        assert school.progress()[0] == "Learning"
        assert not (school.is_studying or school.heads().complete)

        shares = []
        reporter = Silent()
        reporter.progress = lambda task, done, total: shares.append(done) if total == EPOCHS else None
        monkeypatch.setattr(lessons, "word_states", None)  # every state is cached
        school.finish(model, reporter, take_over=True)
    assert min(shares) == 2
    assert School(installed).progress() is None


def test_learning_trims_the_other_caches_to_their_limit(installed, configure):
    configure("[model]\nlearn = false\ncache_mb = 1")
    environment.learnt_dir().mkdir()
    (stale := environment.learnt_dir() / "router").write_bytes(b"old")
    with closing(load_model(installed, Settings.load(), Silent())) as model:
        School(installed).enrol(model, Silent())
    assert not stale.exists()
    assert School(installed).heads()
