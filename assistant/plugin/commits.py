"""The one place where what a plugin proposed becomes real."""

from typing import Any

from assistant import settings
from assistant.errors import AssistantError
from assistant.plugin.context import Context
from assistant.plugin.results import Result
from assistant.storage import journal


def commit(ctx: Context, result: Result, request: str | None = None) -> None:
    """Make and journal the changes, then save the settings that the plugin asked to have remembered."""
    if result.changes or result.reverses:
        request, keep_days = request or journal.new_request_id(), ctx.settings["history.keep_days"]
        journal.commit(result.changes, result.reply, request, keep_days, count=result.count, mark=result.reverses)
    for key, value in ctx.remembered.items():
        remember(ctx, key, value)


def remember(ctx: Context, key: str, value: Any) -> None:
    """Settings that cannot be written are only a warning: the work itself has not failed."""
    try:
        settings.save(key, value)
    except (AssistantError, OSError) as error:
        ctx.warn(f"The setting {key} was not saved: {error}")
