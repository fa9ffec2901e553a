"""Undo, asked for in words."""

from assistant.plugin import Context, Preview, Texts, tool
from assistant.storage import journal

say = Texts(__file__)


def _preview(ctx: Context) -> list[Preview]:
    return [Preview(summary, None) for summary in journal.last_summaries()]


@tool(risk="add", preview=_preview)  # like an addition, it runs unasked only when the reading is sure
def undo(ctx: Context) -> str:
    """Undo the last change."""
    return "\n".join(say(ctx.language, "undone", summary=summary) for summary in journal.undo())
