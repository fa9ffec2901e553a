"""What the model is told of a call's outcome, and of earlier turns.

`Dialogue.memory` holds the last few turns whole, and a line for each of some more. So its size is bounded, however
long the conversation.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, TypedDict

from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Event, Outcome, Status, Text
from assistant.plugin import Tool

WHOLE_TURNS = 4
FOLDED_TURNS = 16
LONGEST_TEXT = 1000  # characters kept of any one text in a whole turn
LONGEST_LINE = 80  # and of the request in a folded one
TEXT = "result"  # the key of a response that holds a tool's own words


class Exchange(TypedDict):
    name: str
    arguments: Mapping[str, Any]
    response: Mapping[str, Any]


class Step(TypedDict):
    """One turn of the model: its words, and its calls with their responses."""

    words: str
    exchanges: list[Exchange]
    complaint: NotRequired[str]  # about a call too broken to respond to


class Turn(TypedDict):
    request: str
    steps: list[Step]  # none, once it is folded
    line: str
    exposed: bool  # stored text was read in this turn or before it; the model's words may have carried it on


def response(outcome: Outcome, tools: Mapping[str, Tool]) -> dict[str, Any]:
    """The reply of a tool that changes files may quote them, so the model gets only the resolved arguments."""
    status, tool = str(outcome.status), tools.get(outcome.call.tool)
    if tool is None or outcome.fault == "arguments":
        return {"error": outcome.result.text}
    if not tool.proposes:
        return {"status": status, TEXT: outcome.result.text}
    return {"status": status, "arguments": outcome.arguments} if outcome.status is Status.DONE else {"status": status}


def is_exposed(memory: Sequence[Turn], steps: Sequence[Step]) -> bool:
    """Whether text that the user did not type has reached the model."""
    read = any(TEXT in exchange["response"] for step in steps for exchange in step["exchanges"])
    return read or any(turn["exposed"] for turn in memory)


def quotable(memory: Sequence[Turn], steps: Sequence[Step]) -> list[str]:
    """The earlier requests and the tools' texts that the model has before it. Its own words are not among them."""
    seen = [*(step for turn in memory for step in turn["steps"]), *steps]
    results = [str(each["response"].get(TEXT, "")) for step in seen for each in step["exchanges"]]
    return list(filter(None, [*(turn["request"] for turn in memory), *results]))


def remember(dialogue: Dialogue, request: str, events: Sequence[Event], tools: Mapping[str, Tool]) -> None:
    """From the events, which also hold the calls that waited for an answer."""
    outcomes = [event for event in events if isinstance(event, Outcome)]
    exchanges = [
        Exchange(name=each.call.tool, arguments=_shortened(each.call.said), response=_shortened(response(each, tools)))
        for each in outcomes
    ]
    words = "".join(event.text for event in events if isinstance(event, Text)).strip()
    steps = [Step(words="", exchanges=exchanges)] if exchanges else []
    steps.append(Step(words=_shortened(words), exchanges=[]))
    done = ", ".join(dict.fromkeys(f"{each.call.tool} {each.status}" for each in outcomes))
    line = f"{_shortened(' '.join(request.split()), LONGEST_LINE)} ({done or 'no tool'})"
    turn = Turn(request=_shortened(request), steps=steps, line=line, exposed=is_exposed(dialogue.memory, steps))
    turns: list[Turn] = [*dialogue.memory, turn][-(WHOLE_TURNS + FOLDED_TURNS) :]
    dialogue.memory = [*map(folded, turns[:-WHOLE_TURNS]), *turns[-WHOLE_TURNS:]]


def folded(turn: Turn) -> Turn:
    return Turn(request="", steps=[], line=turn["line"], exposed=turn["exposed"])


def _shortened(value: Any, limit: int = LONGEST_TEXT) -> Any:
    if isinstance(value, Mapping):
        return {key: _shortened(each, limit) for key, each in value.items()}
    return f"{value[:limit]}…" if isinstance(value, str) and len(value) > limit else value
