"""The answer to a question that a written call left open. Code reads it: the model would write the call anew."""

from dataclasses import replace
from typing import Any

from assistant.agent.dialogue import Pending
from assistant.agent.events import Call
from assistant.plugin import Context, Tool
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.reading.choices import fitting
from assistant.reading.sentence import Sentence
from assistant.reading.values import whole_value

MOST_OTHER_WORDS = 3  # beside a time or a choice; with more, it is a new request
MOST_WORDS = 12  # in any answer but dictation


def resumed(pending: Pending, tool: Tool, text: str, ctx: Context) -> list[Call] | None:
    """The calls that waited, or None when the user has moved on."""
    call, *waiting = pending.calls
    kind = tool.parameters[pending.key].kind if pending.key in tool.parameters else Kind.TEXT
    if (answer := _answer(pending, kind, Sentence(text.strip()), ctx)) is None:
        return None
    if not pending.fills_argument:
        return [replace(call, answers={**call.answers, pending.key: answer}), *waiting]
    # Any words at all would pass for a text, so the user is shown what was made of them.
    sure = call.sure and bool(pending.options or kind in TIME_KINDS)
    return [replace(call, said={**call.said, pending.key: answer}, sure=sure), *waiting]


def _answer(pending: Pending, kind: Kind, sentence: Sentence, ctx: Context) -> Any:
    if kind is Kind.DICTATION:
        return sentence.text
    if len(sentence) > MOST_WORDS or sentence.text.endswith(("?", "？")):
        return None
    if pending.options:
        found = fitting(pending.options, sentence.text, "", ctx)
        return found[0].value if len(found) == 1 else None
    if kind not in TIME_KINDS:
        return whole_value(kind, sentence.text)
    timed = {index for phrase in sentence.times for index in phrase}
    others = [stem for index, stem in enumerate(sentence.stems) if stem and index not in timed]
    return " ".join(sentence.runs(timed)) if timed and len(others) <= MOST_OTHER_WORDS else None
