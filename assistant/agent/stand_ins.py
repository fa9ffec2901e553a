"""“Move it” and “cancel the dentist” do not say what kind of item is meant, so tools with one verb stand in for
each other: the tool for the kind of item that is pointed at, or the one that finds the item that is named."""

from collections.abc import Mapping
from dataclasses import replace

from assistant.agent.events import Call
from assistant.plugin import Item, Tool
from assistant.plugin.parameters import Kind
from assistant.text import Language


def calls_to_try(call: Call, tools: Mapping[str, Tool], pointed: Item | None, language: Language) -> list[Call]:
    """In order; the first that finds its item is the one meant."""
    tool = tools[call.tool]
    if not tool.verb or not tool.argument_of(Kind.REFERENCE) or _names_its_kind(tool, call, language):
        return [call]
    others = [other for other in tools.values() if other is not tool and other.verb == tool.verb]
    if pointed and pointed.kind != tool.kind:
        fitting = (_reworded(call, tool, other) for other in others if other.kind == pointed.kind)
        return [next(filter(None, fitting), call)]
    said = {each.kind for name, each in tool.parameters.items() if name in call.said}
    if said.isdisjoint({Kind.REFERENCE, Kind.PERIOD}):
        return [call]
    likely = [other for name in call.rivals for other in others if other.name == name]
    likely += [other for other in others if not other.examples]
    return [call, *filter(None, (_reworded(call, tool, other) for other in likely))]


def _names_its_kind(tool: Tool, call: Call, language: Language) -> bool:
    """Whether the user said "the reminder", by the nouns that the plugin lists for its kind of item."""
    key = f"{tool.kind}.nouns"
    return key in tool.texts and any(noun in call.text.casefold() for noun in tool.texts(language, key).split())


def _reworded(call: Call, tool: Tool, other: Tool) -> Call | None:
    """The same call to another tool, if that can take all that was said."""
    if not (reference := other.argument_of(Kind.REFERENCE)):
        return None
    own = tool.argument_of(Kind.REFERENCE)
    said = {reference if name == own else name: value for name, value in call.said.items()}
    fits = len(said) == len(call.said) and said.keys() <= other.parameters.keys()
    return replace(call, tool=other.name, said=said) if fits else None
