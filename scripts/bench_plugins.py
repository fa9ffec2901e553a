"""How well tools with eight examples are understood, and what dozens of them cost the built-in ones."""

import random
import time
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import typer

from assistant import dates, weights
from assistant.agent.startup import load_model
from assistant.cli.output import TerminalReporter
from assistant.plugin import Context, Tool, When, terms, tool
from assistant.plugin.examples import Example, ExampleSet
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.plugin.registry import load_tools
from assistant.reading import corpus
from assistant.reading.intents import KEEP, NONE
from assistant.reading.plan import Step
from assistant.reading.reader import Reader
from assistant.reading.school import School
from assistant.reading.values import whole_value
from assistant.settings import Settings

CASES = Path(__file__).with_name("plugin_cases.toml")
ARTICLES = {"a", "an", "the", "my"}


def read_cases(file: Path) -> dict[str, Any]:
    return tomllib.loads(file.read_text(encoding="utf-8"))


def tool_of(name: str, case: Mapping[str, Any]) -> Tool:
    names: dict[str, Any] = {"Literal": Literal, "When": When}
    exec(compile(f"def {name}({case['signature']}): {case['description']!r}", __file__, "exec"), names)
    return tool(risk="read", examples=case["examples"])(names[name])


def essence(tool: Tool, values: Mapping[str, Any]) -> dict[str, Any]:
    """Apart from case, punctuation and articles, and with each time as it is read."""
    ctx = Context.current()
    return {
        name: dates.read(value, ctx.now.replace(second=0, microsecond=0), ctx.conventions)
        if tool.parameters[name].kind in TIME_KINDS
        else [word for word in terms(str(value)) if word not in ARTICLES]
        for name, value in values.items()
        if name in tool.parameters and value is not False
    }


def is_right(tool: Tool, example: Example, step: Step) -> bool:
    wanted: dict[str, Any] = {}
    for mark in example.marks:
        name, _, value = mark.label.partition("=")
        kind = tool.parameters[name].kind
        words = " ".join(example.value(each) for each in example.marks if each.label == name)
        wanted[name] = value != "false" if kind is Kind.FLAG else value or whole_value(kind, words)
    return essence(tool, wanted) == essence(tool, step.values)


def requests_in(reader: Reader, text: str) -> list[Step]:
    return [step for step in reader.read(text).steps if step.intent in reader.tools]


def measure(
    reader: Reader,
    requests: Sequence[tuple[str, Example]],
    off_topic: Sequence[str],
    built_in: Sequence[corpus.Message],
) -> None:
    start, routed, whole = time.perf_counter(), 0, 0
    for name, example in requests:
        steps = requests_in(reader, example.text)
        if [step.intent for step in steps] == [name]:
            routed += 1
            whole += is_right(reader.tools[name], example, steps[0])
    reached = [{step.intent for step in requests_in(reader, text)} for text in off_topic]
    declined, taken = reached.count(set()), sum(not names <= {*reader.heads.labels.intents} for names in reached)
    kept = sum(
        [step.intent for step in reader.read(each.text, each.context).steps] == [part.intent for part in each.parts]
        for each in built_in
    )
    milliseconds = 1000 * (time.perf_counter() - start) / (len(requests) + len(off_topic) + len(built_in))
    print(
        f"{len(reader.tools)} tools, {milliseconds:.0f} ms a message\n"
        f"  {len(requests)} requests to plugins: right tool {routed}, wholly right {whole}\n"
        f"  {len(off_topic)} off-topic requests and refusals: declined {declined}, taken by a plugin {taken}\n"
        f"  {len(built_in)} built-in messages: right tools {kept}"
    )


def main(file: Path = CASES, built_in: int = 200, model: str | None = None) -> None:
    """With no plugins, with those that have requests, and with all. Some off-topic requests are then on a subject."""
    cases, settings = read_cases(file), Settings.load()
    requests = [(name, Example.parse(line)) for name, case in cases.items() for line in case.get("requests", ())]
    acts = (ExampleSet(act, corpus.FOLDER.with_name("examples")) for act in (NONE, KEEP))
    off_topic = [each.text for examples in acts for each in examples.held_out[1::2]]
    written = [each for path in sorted(corpus.FOLDER.glob("*.txt")) for each in corpus.read_file(path)]
    own = [each for each in written if each.held_out and all(part.intent != NONE for part in each.parts)]
    own = random.Random(0).sample(own, min(built_in, len(own)))
    with TerminalReporter() as reporter:
        installed = weights.resolve(model, settings, reporter)
        loaded, school = load_model(installed, settings, reporter), School(installed)
        heads = school.heads() or school.enrol(loaded, reporter)
    for names in ([], [name for name, case in cases.items() if "requests" in case], list(cases)):
        tools = load_tools(settings)[0] | {name: tool_of(name, cases[name]) for name in names}
        reader = Reader(loaded, heads, tools)
        reader.learn_plugins(weights.cache_dir(installed), TerminalReporter())
        measure(reader, requests if names else [], off_topic, own)


if __name__ == "__main__":
    typer.run(main)
