"""The one irreversible tool."""

import os
from typing import TYPE_CHECKING

from assistant.plugin import AssistantError, Context, Dictation, Preview, Settings, Texts, Uncertain, tool, write_atomic

from .contacts import recipient, sender

if TYPE_CHECKING:
    from email.message import EmailMessage

say = Texts(__file__)


def _is_set_up(settings: Settings) -> bool:
    return bool(settings["message.host"] and settings["message.sender"])


def _preview(ctx: Context, contact: str, content: str) -> list[Preview]:
    heading = say(ctx.language, "heading", sender=sender(ctx), to=recipient(ctx, contact))
    return [Preview(None, f"{heading}\n{content}")]


@tool(risk="irreversible", available=_is_set_up, preview=_preview)
def send_message(ctx: Context, contact: str, content: Dictation) -> str:
    """Send an email to a contact.

    Args:
        contact: who it goes to
        content: the text to send
    """
    from . import mail

    origin, to = sender(ctx), recipient(ctx, contact)
    message = mail.compose(origin, to, content, ctx.now)
    try:
        mail.deliver(ctx, message, origin, to)
    except mail.NotSent as error:
        raise AssistantError(f"{say(ctx.language, 'not_sent', reason=error)} {_keep(ctx, message)}") from error
    except mail.Unconfirmed as error:
        raise Uncertain(f"{say(ctx.language, 'unconfirmed', to=to)} {_keep(ctx, message)}") from error
    return say(ctx.language, "sent", to=to)


def _keep(ctx: Context, message: "EmailMessage") -> str:
    """Save a draft, and say where. Nothing ever sends it: that is left to the user's mail program."""
    file = ctx.settings.folder("message.drafts", "drafts") / f"{ctx.now:%Y-%m-%d-%H%M}-{os.urandom(3).hex()}.eml"
    message["X-Unsent"] = "1"  # mail programs then open it for editing
    try:
        write_atomic(file, message.as_bytes())
    except OSError as error:
        return say(ctx.language, "no_draft", reason=error)
    return say(ctx.language, "draft", file=file)
