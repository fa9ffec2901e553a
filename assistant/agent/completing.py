"""Asks for what a call still lacks before its tool can run."""

from dataclasses import replace
from typing import Any

from assistant import dates
from assistant.agent.resolving import Resolved
from assistant.plugin import Context, Option, Question, Texts, Tool, When
from assistant.plugin.parameters import Kind

say = Texts(__file__)


def completed(tool: Tool, resolved: Resolved, ctx: Context) -> dict[str, Any]:
    """The values, once nothing required is missing and no time has two readings. A tool asks for its own items."""
    for name in resolved.missing:
        parameter = tool.parameters[name]
        if parameter.kind is not Kind.REFERENCE:
            key = f"{tool.name}.{name}"
            prompt = (
                tool.texts(ctx.language, key)
                if key in tool.texts
                else say(ctx.language, "missing", what=parameter.description)
            )
            raise Question(name, prompt, [Option(choice, choice) for choice in parameter.choices])
    values = dict(resolved.values)
    for name, when in resolved.values.items():
        if isinstance(when, When) and when.start and when.other_start and tool.risk != "read":
            starts = {start.isoformat(): start for start in (when.start, when.other_start)}
            options = [
                Option(iso, dates.describe(start, ctx.now, ctx.language, ctx.conventions), iso)
                for iso, start in sorted(starts.items())
            ]
            start = starts[ctx.ask(f"{name} reading", say(ctx.language, "which_time"), options)]
            values[name] = replace(
                when, start=start, end=when.end and when.end + (start - when.start), other_start=None
            )
    return values
