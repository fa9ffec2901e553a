"""Which stored item a call means, and which tool serves that kind of item.

"Move it" and "cancel the dentist" do not say what kind is meant, so tools with one verb stand in for each other: the
tool for the kind of item that is pointed at, or the one that finds the item that is named.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Call
from assistant.plugin import Item, NotFound, Ref, Texts, Tool
from assistant.plugin.parameters import Kind
from assistant.text import Language

say = Texts(__file__)


def pointed_items(tool: Tool, call: Call, dialogue: Dialogue) -> Sequence[Item]:
    """Where a call names none: those last listed, one by its place among them, or else the one last spoken of."""
    reference, place, focus, shown = (
        tool.argument_of(Kind.REFERENCE),
        call.points.get("place"),
        dialogue.focus,
        dialogue.shown,
    )
    if not reference or reference in call.said:
        return []
    if "those" in call.points and (shown or tool.argument_of(Kind.PERIOD) not in call.said):
        if not (shown or focus):
            raise NotFound(say(dialogue.language, "nothing_listed"))
        return shown or [*filter(None, [focus])]
    if place == "other":
        others = [item for item in shown if not focus or item.id != focus.id]
        return others if len(others) == 1 else []
    if isinstance(place, int) and not (place == -1 and focus and focus not in shown):  # "the last one" just added
        if shown and place >= len(shown):
            raise NotFound(say(dialogue.language, "no_such_place", count=len(shown)))
        return [shown[place]] if shown else []
    by_day = tool.argument_of(Kind.PERIOD) in call.said and place != "it"
    return [focus] if focus and not by_day and not call.said.get("all") else []


def with_references(tool: Tool, values: dict[str, Any], pointed: Sequence[Item], language: Language) -> dict[str, Any]:
    own = [item for item in pointed if item.kind == tool.kind]
    if pointed and not own and values.get("all"):  # or "all of them" would take every item of this other kind
        raise NotFound(say(language, "nothing_listed"))
    unsaid = Ref(items=own) if len(own) > 1 else Ref(item=own[0] if own else None)
    names = [name for name, parameter in tool.parameters.items() if parameter.kind is Kind.REFERENCE]
    values = {name: value for name, value in values.items() if not (own and name == "all")}
    return values | {name: Ref(values[name]) if name in values else unsaid for name in names}


def with_title_as_text(tool: Tool, call: Call, anchor: Item | None, focus: Item | None) -> Call:
    """In "remind me about it" and "nudge me before the recital", the text of an addition is that item's title."""
    lacking = [name for name, each in tool.parameters.items() if each.kind is Kind.TEXT and each.required]
    lacking = [name for name in lacking if name not in call.said]
    item = anchor or (focus if call.points.get("place") == "it" else None)
    is_other = item and item.kind not in {tool.kind, "slot"}
    title = item.title if item and is_other else None if item else call.points.get("anchor")
    if tool.risk == "add" and title and len(lacking) == 1:
        return replace(call, said={**call.said, lacking[0]: title})
    return call


def calls_to_try(call: Call, tools: Mapping[str, Tool], pointed: Sequence[Item], language: Language) -> list[Call]:
    """In order; the first that finds its item is the one meant."""
    tool = tools[call.tool]
    others = [other for other in tools.values() if other is not tool and tool.verb and other.verb == tool.verb]
    if pointed and all(item.kind != tool.kind for item in pointed) and tool.risk != "add":
        fitting = (_reworded(call, tool, other) for other in others if other.kind == pointed[0].kind)
        return [call if _names_its_kind(tool, call, language) else next(filter(None, fitting), call)]
    if tool.risk == "add" or _names_its_kind(tool, call, language):
        return [call]
    if call.said.keys().isdisjoint({_subject(tool), tool.argument_of(Kind.PERIOD)}):
        return [call]
    likely = [other for name in call.rivals for other in others if other.name == name]
    if _subject(tool) in call.said:
        likely += [other for other in others if other not in likely and _is_akin(tool, other)]
    return [call, *filter(None, (_reworded(call, tool, other) for other in likely))]


def _subject(tool: Tool) -> str:
    """The argument that names what the tool works on or looks for."""
    return tool.argument_of(Kind.REFERENCE) or (tool.argument_of(Kind.TEXT) if tool.risk == "read" else "")


def _is_akin(tool: Tool, other: Tool) -> bool:
    """Whether it is worth trying even where the reader gave it no chance."""
    one_plugin = tool.function.__module__.rpartition(".")[0] == other.function.__module__.rpartition(".")[0]
    return tool.risk == "read" or not other.examples or (one_plugin and bool(tool.time_argument))


def _names_its_kind(tool: Tool, call: Call, language: Language) -> bool:
    """Whether the user said "the reminder", by the nouns that the plugin lists for its kind of item."""
    key = f"{tool.kind}.nouns"
    return key in tool.texts and any(noun in call.text.casefold() for noun in tool.texts(language, key).split())


def _reworded(call: Call, tool: Tool, other: Tool) -> Call | None:
    """The same call to another tool, if that can take all that was said. A look-up may leave its choices behind."""
    if not (subject := _subject(other)):
        return None
    own = {name: value for name, value in call.said.items() if tool.risk != "read" or not tool.parameters[name].choices}
    said = {subject if name == _subject(tool) else name: value for name, value in own.items()}
    fits = len(said) == len(own) and all(name in other.parameters for name in said)
    return replace(call, tool=other.name, said=said) if fits else None
