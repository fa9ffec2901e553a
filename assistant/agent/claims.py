"""A second look at a request that was declined. Wording cannot tell "cancel rowing" from "cancel my order", nor "what
is the gate code" from trivia; the user's own data can."""

from collections.abc import Mapping
from contextlib import suppress

from assistant.agent.events import Call
from assistant.agent.permissions import permission
from assistant.agent.resolving import resolve, with_references
from assistant.plugin import Context, Question, Tool
from assistant.plugin.parameters import Kind


def claimed(text: str, near_miss: Call | None, tools: Mapping[str, Tool], ctx: Context) -> Call | None:
    """`near_miss` is the reading that only just lost to declining."""
    with suppress(Exception):  # the request was unsupported anyway
        if near_miss and _finds_its_item(tools[near_miss.tool], near_miss, ctx):
            return near_miss
    for tool in tools.values():
        with suppress(Exception):
            allowed = tool.claims and permission(tool, Call(tool.name, {}), ctx.settings) == "allow"
            if tool.claims and allowed and (said := tool.claims(ctx, text)):
                return Call(tool.name, said, text=text)
    return None


def _finds_its_item(tool: Tool, call: Call, ctx: Context) -> bool:
    """A tool that only proposes can be tried without harm. It raises when it finds nothing."""
    names_one = any(tool.parameters[name].kind is Kind.REFERENCE for name in call.said)
    if not (names_one and tool.proposes and tool.risk == "change") or permission(tool, call, ctx.settings) == "deny":
        return False
    with suppress(Question):
        tool(ctx, **with_references(tool, resolve(tool, call, ctx).values, None))
    return True
