"""What would make a tool hard to reach, as far as its declaration shows."""

from collections.abc import Iterable, Iterator

from assistant import dates
from assistant.dates.numbers import read_number
from assistant.plugin.examples import Example, Mark
from assistant.plugin.matching import terms
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.plugin.tools import Tool
from assistant.settings_schema import nearest

FEWEST_EXAMPLES = 6
FEWEST_WORDS = 3  # in a description


def weaknesses(tool: Tool, others: Iterable[Tool]) -> Iterator[str]:
    """A sentence for each, with its cure."""
    words = terms(tool.description)
    if len(words) < FEWEST_WORDS:
        yield f"The description “{tool.description}” is too short. Say in a sentence what the tool does."
    for other in others:
        if other is not tool and terms(other.description) == words:
            yield f"{other.name} has the same description. Say what tells them apart."
    if tool.risk is None:
        yield 'It states no risk, so it always asks first. Add risk="read", "add", "change" or "irreversible".'
    examples = tool.examples.all
    if len(examples) < FEWEST_EXAMPLES and not (tool.verb and not examples):  # a stand-in needs none
        yield f"Too few examples ({len(examples)}). Write at least {FEWEST_EXAMPLES}, each worded differently."
    marked = {mark.label.partition("=")[0] for example in examples for mark in example.marks}
    for name, parameter in tool.parameters.items():
        if parameter.description == name.replace("_", " "):
            yield f"The argument {name} has no description. Add one under `Args:` in the docstring."
        if examples and name not in marked:
            yield f"No example marks {name}, so it is never filled. Write [some words]({name}) in a few."
    for example in examples:
        for mark in example.marks:
            if fault := _mark_fault(tool, example, mark):
                yield f"In “{example.text}”, {fault}"


def _mark_fault(tool: Tool, example: Example, mark: Mark) -> str:
    (name, _, value), words = mark.label.partition("="), example.value(mark)
    if (parameter := tool.parameters.get(name)) is None:
        return f"{name} is no argument." + (
            f" The nearest is {nearest(name, tool.parameters)}." if tool.parameters else ""
        )
    choices = list(parameter.choices or (["true", "false"] if parameter.kind is Kind.FLAG else []))
    if value and value not in choices:
        return f"{name} cannot be {value}. " + (f"It is one of {', '.join(choices)}." if choices else "Drop the =.")
    if parameter.choices and not value and terms(words) not in map(terms, choices):
        return f"“{words}” is none of {', '.join(choices)}. Say which it means: [{words}]({name}={choices[0]})."
    if parameter.kind in {Kind.INTEGER, Kind.NUMBER} and read_number(words) is None:
        return f"“{words}” cannot be read as a number. Mark the number alone."
    if parameter.kind in TIME_KINDS and not dates.find(example.text):
        return f"“{words}” cannot be read as a time. Try it with `assistant when`."
    return ""
