"""Which calls run, which ask, and which are refused."""

from typing import Literal

from assistant.agent.events import Call
from assistant.plugin import Tool
from assistant.settings import Settings

Permission = Literal["allow", "ask", "deny"]


def permission(tool: Tool, call: Call, settings: Settings) -> Permission:
    chosen: Permission | None = settings["permissions"].get(tool.name)
    if chosen == "deny":
        return chosen
    if tool.risk == "irreversible" or (call.must_ask and tool.risk != "read"):
        return "ask"
    if chosen is not None:
        return "allow" if chosen == "allow" else "ask"
    return "allow" if tool.risk == "read" or (tool.risk == "add" and call.sure) else "ask"
