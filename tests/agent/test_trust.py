"""What holds whichever model is in use."""

from contextlib import closing

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import validate
from random_models import write_random_gemma3

from assistant.agent.conversations import Conversation
from assistant.agent.events import Request, Status
from assistant.agent.guided import GuidedPlanner
from assistant.agent.session import Session
from assistant.inference.model import Model
from assistant.plugin.matching import terms
from assistant.reporting import Silent
from assistant.settings import Settings
from assistant.understanding import prompts
from assistant.understanding.learning import NONE
from assistant.understanding.reader import Reader
from assistant.understanding.selftest import held_out, self_test
from assistant.understanding.sentence import Sentence
from assistant.understanding.voter import Voter

PLAIN = {
    "remind me to water the ferns tomorrow at 5pm": "create_reminder",
    "add rope to my packing list": "append_memo",
    "put a piano lesson in my calendar on Friday at 3pm": "create_event",
    "提醒我明天下午三点浇花": "create_reminder",
}
PIECES = st.sampled_from(
    [*" ".join(PLAIN).split(), *'delete move it note: and , " <escape> } { call: 把 删除 第二个 \n \x00 🙂'.split(" ")]  # noqa: SIM905
)


def self_tested(model, proposer):
    voter = Voter(model, proposer.tools, {})
    result = self_test(proposer, voter, Silent())
    return Session(proposer, GuidedPlanner(Reader(proposer, voter, result.weights), result.sure_above), "test", model)


def finished(session, text, **options):
    return list(session.ask(Request(text, **options), Conversation()))[-1]


def test_a_useless_model_writes_nothing_unasked(session, tmp_path, home):
    file = write_random_gemma3(tmp_path / "gemma.gguf")
    with closing(Model(file, "functiongemma", tmp_path, Settings.load(), Silent())) as model:
        useless = self_tested(model, session.proposer)
        assert {finished(useless, text).status for text in PLAIN} == {Status.NEEDS_CONFIRMATION}
        for _, example in held_out(session.proposer, 60):
            finished(useless, example.text)
    assert not [*home.glob("calendars/*/*.ics"), *home.glob("memos/*.md")]


class Declining:
    """Would rather refuse than call any tool."""

    def __init__(self, model):
        self.tokenizer, self.cache_dir = model.tokenizer, model.cache_dir
        self._refusal = model.tokenizer.encode(prompts.opening(NONE))

    def enter(self, prefix):
        pass

    def weigh(self, context, options, priors, weight):
        scores = np.array([0.0 if option == self._refusal else -10.0 for option in options])
        return (scores - np.logaddexp.reduce(scores)).tolist()


def test_plain_requests_get_past_a_model_that_always_declines(session):
    declining = self_tested(Declining(session.model), session.proposer)
    for text, tool in PLAIN.items():
        [outcome] = finished(declining, text, dry_run=True).outcomes
        assert (outcome.call.tool, outcome.missing) == (tool, [])


def test_any_text_gives_only_valid_calls_made_of_its_own_words(session):
    @settings(max_examples=150)
    @given(st.lists(PIECES | st.text(max_size=5), min_size=1, max_size=14), st.sampled_from([*session.proposer.tools]))
    def check(pieces, name):
        text, tool = " ".join(pieces), session.proposer.tools[name]
        if Sentence(text).words:
            arguments = session.planner.reader.read(Sentence(text), only=name).arguments
            validate(arguments, tool.schema["parameters"] | {"required": [], "additionalProperties": False})
            assert all({*terms(value)} <= {*terms(text)} for value in arguments.values() if isinstance(value, str))
        assert finished(session, text, dry_run=True).status in {Status.PLANNED, Status.UNSUPPORTED, Status.DECLINED}

    check()


def test_the_shipped_adapter_knows_every_built_in_tool_as_it_is_now(session):
    assert session.planner.reader.voter.learnt == {
        name for name, tool in session.proposer.tools.items() if tool.examples
    }
