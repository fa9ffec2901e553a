"""The router's view of a request: which tools the model is shown, and which of its calls can be trusted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from assistant import dates
from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Request
from assistant.plugin import Context, Tool
from assistant.plugin.matching import terms
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.understanding import clauses
from assistant.understanding.reader import Proposer, Reading
from assistant.understanding.sentence import Sentence

MOST_TOOLS = 5
SURE_ABOVE = 0.75  # the router's probability for a tool, from which an addition may run unasked


@dataclass(frozen=True)
class Route:
    offered: Mapping[str, Tool]
    scores: Mapping[str, float]  # of the offered tools
    readings: list[Reading]  # of each clause
    wanted: list[Tool]  # those that the clauses seem to ask for

    @classmethod
    def of(cls, request: Request, dialogue: Dialogue, proposer: Proposer) -> "Route":
        tools, whole = proposer.tools, Sentence(request.text).head
        if request.tool in tools:
            readings = [Reading(whole, request.tool, {request.tool: 1.0})]
        else:
            readings = [proposer.glance(clause) for clause in clauses.split(whole, proposer).sentences]
        chances: dict[str, float] = {}
        for reading in readings if request.tool != "none" else ():
            chances |= {name: max(chance, chances.get(name, 0)) for name, chance in reading.chances.items()}
        # "And on Friday?" names no tool, and means the last one.
        last = dialogue.last and dialogue.last.tool
        ranked = sorted((name for name in chances if name in tools), key=lambda name: (name != last, -chances[name]))
        scores = {name: float(chances[name]) for name in ranked[:MOST_TOOLS]}
        wanted = [tools[reading.name] for reading in readings if reading.name in tools]
        # In a fixed order, so that requests for the same tools share the start of the prompt.
        return cls({name: tool for name, tool in tools.items() if name in scores}, scores, readings, wanted)

    def vouches_for(self, tool: Tool, said: Mapping[str, Any], ctx: Context) -> bool:
        """Whether a clause clearly asks for this tool, and holds every value."""
        return any(
            reading.chances.get(tool.name, 0) >= SURE_ABOVE
            and all(
                name in tool.parameters and _holds(reading.sentence, tool.parameters[name].kind, str(value), ctx)
                for name, value in said.items()
            )
            for reading in self.readings
        )


def _holds(clause: Sentence, kind: Kind, value: str, ctx: Context) -> bool:
    if kind in TIME_KINDS:
        written, typed = (dates.read(each, ctx.now, ctx.conventions) for each in (value, clause.whole_time))
        return written is not None and written == typed
    return kind in {Kind.FLAG, Kind.CHOICE} or set(terms(value)) <= set(terms(clause.text))
