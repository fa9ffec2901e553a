"""Who a message is from, and who it goes to."""

import re
from typing import NamedTuple

from assistant.plugin import Context, NotFound, Option, Texts, UsageError, best_matches

say = Texts(__file__)

# Narrower than the standard: nothing that could be read as a second address, a comment or an encoded word.
_ADDRESS = r"[\w%+'=-]+(?:\.[\w%+'=-]+)*@[\w-]+(?:\.[\w-]+)*"
_MAILBOX = re.compile(rf"({_ADDRESS})|\"?([^<>\"\x00-\x1f]*)\"? ?<({_ADDRESS})>", re.ASCII)


class Mailbox(NamedTuple):
    name: str
    address: str

    def __str__(self) -> str:
        return f"{self.name} <{self.address}>" if self.name else self.address


def sender(ctx: Context) -> Mailbox:
    return _from_setting(ctx, "message.sender", ctx.settings["message.sender"])


def recipient(ctx: Context, said: str) -> Mailbox:
    """An address as it was typed, or the contact of that name. Asks which when several fit."""
    if re.fullmatch(_ADDRESS, said.strip(), re.ASCII):
        return Mailbox("", said.strip())
    contacts: dict[str, str] = ctx.settings["message.contacts"]
    names = best_matches(said, contacts, str, whole=True)
    if not names:
        raise NotFound(say(ctx.language, "unknown", name=said))
    found = {
        name: Mailbox(name, _from_setting(ctx, f"message.contacts.{name}", contacts[name]).address) for name in names
    }
    if len({each.address for each in found.values()}) == 1:
        return found[names[0]]
    options = [Option(name, str(each)) for name, each in found.items()]
    return found[ctx.ask("recipient", say(ctx.language, "which"), options)]


def _from_setting(ctx: Context, key: str, value: str) -> Mailbox:
    if not (found := _MAILBOX.fullmatch(value.strip())):
        raise UsageError(say(ctx.language, "bad_address", setting=key, value=value))
    return Mailbox((found[2] or "").strip(), found[1] or found[3])
