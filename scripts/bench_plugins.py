"""How well tools with eight examples are understood without retuning, and what fifty tools cost the built-in ones."""

import tomllib
from pathlib import Path
from statistics import median
from typing import Any

import typer
from timed import ask_each, scratch_home

from assistant import environment
from assistant.agent.assembling import load_proposer
from assistant.agent.events import Call
from assistant.agent.resolving import resolve
from assistant.cli.output import TerminalReporter
from assistant.plugin import Context, Tool
from assistant.plugin.examples import Example
from assistant.plugin.parameters import Kind
from assistant.plugin.registry import load_tools
from assistant.settings import Settings
from assistant.understanding.learning import ACTS
from assistant.understanding.selftest import held_out, same_arguments
from assistant.understanding.sentence import Sentence
from assistant.understanding.values import arguments_of, marked_spans

CASES = Path(__file__).with_name("plugin_cases.toml")
PLUGIN = '''from typing import Literal

from assistant.plugin import When, tool


@tool(risk="read", examples={examples!r})
def {name}({signature}) -> str:
    """{description}"""
    return "done"
'''


def install(cases: dict[str, Any]) -> None:
    environment.plugins_dir().mkdir(parents=True, exist_ok=True)
    for name, case in cases.items():
        (environment.plugins_dir() / f"{name}.py").write_text(PLUGIN.format(name=name, **case), encoding="utf-8")


def wanted_arguments(tool: Tool, example: Example) -> dict[str, Any]:
    """A value that a mark spells out stands, whether or not the product can tell it from the words."""
    sentence = Sentence(example.text)
    wanted = arguments_of(tool, sentence, marked_spans(tool, example, sentence))
    for name, _, value in (mark.label.partition("=") for mark in example.marks):
        if value and name in tool.parameters:
            wanted[name] = value != "false" if tool.parameters[name].kind is Kind.FLAG else value
    return wanted


def measure(label: str, requests: list[tuple[str, Example]]) -> None:
    tools, _ = load_tools(Settings.load())
    texts = [example.text for _, example in requests]
    first = ask_each(texts[:1], "--dry-run")[0][1]
    ask_each(texts, "--dry-run")  # each tagger and prefix is made on its first use
    answers = ask_each(texts, "--dry-run")
    routed = whole = 0
    for (name, example), (answer, _) in zip(requests, answers, strict=True):
        if [call["tool"] for call in answer["calls"]] != [name] * (name in tools):
            continue
        routed += 1
        if name in tools:
            tool = tools[name]
            said = wanted_arguments(tool, example)
            wanted = resolve(tool, Call(name, said), Context.current()).shown
            whole += same_arguments(tool, wanted, answer["calls"][0]["arguments"])
        else:
            whole += 1
    milliseconds = 1000 * median(seconds for _, seconds in answers[1:])
    print(
        f"{label}, {len(tools)} tools: of {len(requests)} requests, right tool {routed / len(requests):.1%}, "
        f"wholly right {whole / len(requests):.1%}; {milliseconds:.0f} ms each; start-up and the first {first:.1f} s"
    )


def main(file: Path = CASES, built_in: int = 300) -> None:
    cases = tomllib.loads(file.read_text(encoding="utf-8"))
    requests = [(name, Example.parse(line)) for name, case in cases.items() for line in case.get("requests", ())]
    with scratch_home():
        own = held_out(load_proposer(Settings.load(), TerminalReporter()), built_in)
        own_tools = [(name, example) for name, example in own if name not in ACTS]
        others = [(name, example) for name, example in own if name in ACTS]
        measure("Built-in", own_tools)
        measure("To decline", others)
        install({name: case for name, case in cases.items() if "requests" in case})
        measure("Plugins", requests)
        measure("To decline", others)
        install(cases)
        measure("Plugins", requests)
        measure("Built-in", own_tools)
        measure("To decline", others)  # some of these are now on a plugin's subject


if __name__ == "__main__":
    typer.run(main)
