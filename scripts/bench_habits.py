"""How messages are read before and after ten corrections of one habit of speech, and whether others change.

The habits and their values are model-written. The other messages are the tools' held-out examples, and any of their
examples that happens to show a habit's words.
"""

import os
import random
import tempfile
from itertools import product

from assistant.agent import corrections
from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Call, Planned, Request
from assistant.agent.session import Session
from assistant.agent.startup import open_session
from assistant.plugin import Context
from assistant.plugin.examples import Example
from assistant.reading.habits import Habits
from assistant.reporting import Silent

TAUGHT, TRIED, OTHERS = 10, 20, 300
HABITS = {
    "ping re [{}](text) [{}](time)": "create_reminder",
    "pencil in [{}](text) [{}](time)": "create_reminder",
    "lock down [{}](title) [{}](time)": "create_event",
    "[{}](text) [{}](time), buzz buzz": "create_reminder",
    "敲我一下[{1}](time)[{0}](text)": "create_reminder",
    "[{1}](time)[{0}](title)，占个坑": "create_event",
}
ENGLISH = (
    ["tyre change", "lease renewal", "choir practice", "visa paperwork", "boiler service", "tax return"],
    ["kayak lesson", "passport photos", "bike repair", "quarterly budget", "eye test"],
    ["tomorrow at 3pm", "on Friday at 10", "next Monday at noon", "tonight at 8"],
)
CHINESE = (
    ["换轮胎", "续租约", "合唱排练", "办签证", "修热水器", "报税"],
    ["皮划艇课", "拍证件照", "修自行车", "季度预算", "验光"],
    ["明天下午三点", "周五上午十点", "下周一中午", "今晚八点"],
)


def reading(session: Session, text: str) -> list[tuple[str, dict[str, object]]]:
    planned = next(session.planner.plan(Request(text, is_draft=True), Dialogue(), None, Context.current()))
    return [(call.tool, dict(call.said)) for call in planned.calls] if isinstance(planned, Planned) else []


def said(example: Example) -> dict[str, object]:
    return {mark.label: example.value(mark) for mark in example.marks}


def right(session: Session, tool: str, examples: list[Example]) -> int:
    """The tool and the subject are exact. A time may lack its preposition."""

    def bare(values: dict[str, object]) -> dict[str, str]:
        return {name: str(value).removeprefix("on ") for name, value in values.items()}

    readings = ([(name, bare(values)) for name, values in reading(session, each.text)] for each in examples)
    return sum(found == [(tool, bare(said(each)))] for found, each in zip(readings, examples, strict=True))


def main() -> None:
    chance, session = random.Random(0), open_session(Silent())
    lessons, trials = [], {}
    for pattern, tool in HABITS.items():
        *subjects, times = ENGLISH if pattern.isascii() else CHINESE
        taught, tried = ([Example.parse(pattern.format(*pair)) for pair in product(each, times)] for each in subjects)
        for each in chance.sample(taught, TAUGHT):
            lessons.append(corrections.of(each.text, session.tools[tool], Call(tool, said(each))))
        trials[pattern] = tried[:TRIED]
    habits = Habits(list(filter(None, lessons)), session.tools)
    held_out = [each.text for tool in session.tools.values() for each in tool.examples.held_out]
    alike = [each.text for tool in session.tools.values() for each in tool.examples.all if habits.shown_by(each.text)]
    others = [*chance.sample(held_out, OTHERS), *alike]

    before = {pattern: right(session, HABITS[pattern], examples) for pattern, examples in trials.items()}
    untaught = [reading(session, text) for text in others]
    for lesson in filter(None, lessons):
        corrections.keep(lesson)
    for pattern, examples in trials.items():
        print(f"{before[pattern]:2} -> {right(session, HABITS[pattern], examples):2} of {len(examples)}  {pattern}")
    changed = [
        (text, old, new) for text, old in zip(others, untaught, strict=True) if (new := reading(session, text)) != old
    ]
    print(f"Read differently: {len(changed)} of {len(others)} others, {len(alike)} of which have a habit's words")
    for text, old, new in changed:
        print(f"  {text}: {old} -> {new}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(ASSISTANT_HOME=home, ASSISTANT_OFFLINE="1")
        main()
