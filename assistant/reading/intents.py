"""What a request can be: a call of a tool, or an act of dialogue."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from assistant.plugin import Tool
from assistant.plugin.parameters import TIME_KINDS, Kind

NONE = "none"  # a remark, or a request that no tool serves
KEEP = "keep"  # a request that nothing be done
ANSWER = "answer"  # to the open question
SMALL_TALK = ("greet", "thanks", "help")
ASKED = ("asked time", "asked text", "asked choice")  # the contexts of an open question

UNPLACED = "?"  # the slot of words that bear on a request, and that none of its arguments can hold
ANCHOR = "anchor"  # the slot of the stored item from which a time counts
POINTERS = ("same", "those", "from_it", "from_end")  # flags of any request, which the core resolves


@dataclass(frozen=True)
class Intent:
    slots: Mapping[str, Kind]  # filled with words
    options: tuple[str, ...] = ()  # flags, and choices as "name=value"
    is_tool: bool = False
    writes: bool = False
    required: tuple[str, ...] = ()

    @classmethod
    def of(cls, tool: Tool) -> "Intent":
        slots, options = {UNPLACED: Kind.TEXT}, list(POINTERS)
        for name, parameter in tool.parameters.items():
            if parameter.kind is Kind.FLAG:
                options.append(name)
            elif parameter.kind is Kind.CHOICE:
                options += [f"{name}={choice}" for choice in parameter.choices]
            else:
                slots[name] = parameter.kind
        if not TIME_KINDS.isdisjoint(slots.values()):
            slots[ANCHOR] = Kind.REFERENCE
        required = tuple(name for name, each in tool.parameters.items() if each.required)
        return cls(slots, tuple(options), is_tool=True, writes=tool.risk != "read", required=required)


ACTS = dict.fromkeys((NONE, KEEP, *SMALL_TALK), Intent({})) | {
    ANSWER: Intent(
        {"time": Kind.TIME, "text": Kind.TEXT, "location": Kind.TEXT, ANCHOR: Kind.REFERENCE, UNPLACED: Kind.TEXT},
        ("todo", "series", *POINTERS),
    )
}


def intents_of(tools: Iterable[Tool]) -> dict[str, Intent]:
    return ACTS | {tool.name: Intent.of(tool) for tool in sorted(tools, key=lambda tool: tool.name)}
