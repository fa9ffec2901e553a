"""What holds for any text."""

from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import validate

from assistant.agent.conversations import Conversation
from assistant.agent.events import Request, Status
from assistant.plugin.matching import terms

WORDS = "remind me to water the ferns tomorrow at 5pm add rope my packing list delete move it note: and 提醒我明天浇花"
PIECES = st.sampled_from([*WORDS.split(), *', " <escape> } { call: 把 删除 第二个 \n \x00 🙂'.split(" ")])  # noqa: SIM905


def test_any_text_gives_only_valid_calls_made_of_its_own_words(session):
    @settings(max_examples=100)
    @given(st.lists(PIECES | st.text(max_size=5), min_size=1, max_size=14), st.sampled_from(["auto", *session.tools]))
    def check(pieces, name):
        text = " ".join(pieces)
        answer = list(session.ask(Request(text, dry_run=True, tool=name), Conversation()))[-1]
        assert answer.status in {Status.PLANNED, Status.UNSUPPORTED, Status.DECLINED, Status.DONE}
        for call in (outcome.call for outcome in answer.outcomes):
            tool = session.tools[call.tool]
            validate(dict(call.said), tool.schema["parameters"] | {"required": [], "additionalProperties": False})
            words = [
                each for key, each in call.said.items() if isinstance(each, str) and not tool.parameters[key].choices
            ]
            assert {*"".join(terms(" ".join(words)))} <= {*"".join(terms(text))}

    check()


def test_the_middle_of_a_long_message_is_never_dropped_in_silence(session):
    text = f"cancel judo on Friday. {'The hall is shut for repairs and so on. ' * 60} Thanks."
    steps = session.planner.reader.read(text, among=["delete_event"]).steps
    assert any(words.endswith("…") for step in steps for words in step.unplaced)
