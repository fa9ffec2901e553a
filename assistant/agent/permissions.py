"""Which calls run, which ask, and which are refused; and the asking."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from assistant.agent.events import Call, Confirmation, Consent, Request, Status
from assistant.plugin import Context, Preview, Result, Texts, Tool
from assistant.plugin.commits import remember
from assistant.settings import Settings
from assistant.text import Language

say = Texts(__file__)

Permission = Literal["allow", "ask", "deny"]


class Refused(Exception):
    """The call was not permitted."""

    def __init__(self, status: Status, reply: str) -> None:
        super().__init__(reply)
        self.status = status


class Amended(Exception):
    """The user wants this call in place of the one that they were asked about."""

    def __init__(self, call: Call) -> None:
        super().__init__()
        self.call = call


def permission(tool: Tool, call: Call, settings: Settings) -> Permission:
    chosen: Permission | None = settings["permissions"].get(tool.name)
    if chosen == "deny":
        return chosen
    if tool.risk == "read":
        return "ask" if call.caveat else chosen or "allow"
    if tool.risk == "irreversible" or call.must_ask or call.caveat:
        return "ask"
    if tool.risk == "add":
        return chosen or ("allow" if call.sure else "ask")
    return (chosen or "ask") if call.sure else "ask"


@dataclass
class Permit:
    """The decision on one call: what the table says, and what the user has answered."""

    tool: Tool
    level: Permission
    request: Request
    ctx: Context
    call: Call
    answers: list[Consent] = field(default_factory=list)

    @property
    def asks(self) -> bool:
        return self.level == "ask" or bool(self.answers)

    @property
    def decision(self) -> str:
        answers = ", ".join(answer.name.lower() for answer in self.answers)
        return f"ask: {answers}" if answers else self.level

    def confirm_changes(self, result: Result, *, asked_first: bool = False) -> None:
        """Ask about proposed changes where that is needed. `asked_first`: the call was permitted on its arguments."""
        count = max(result.count, sum(change.after is None for change in result.changes) if not result.reverses else 0)
        by_table = self.tool.risk == "read" if asked_first else self.level == "ask"
        if result.changes and (by_table or result.caution or result.caveat or self.is_many(count)):
            lead = "changed_meanwhile" if self.answers and not asked_first else "confirm"
            previews = result.previews or [Preview(None, result.reply)]
            self.confirm(previews, lead, count=count, caution=result.caution, caveat=result.caveat)

    def is_many(self, count: int) -> bool:
        """A change to several items is asked about whatever the settings allow."""
        return count > 1 and self.tool.risk not in {"read", "add"}

    def confirm(
        self, previews: Sequence[Preview], lead: str = "confirm", *, count: int = 1, caution: str = "", caveat: str = ""
    ) -> None:
        """Returns only on a yes."""
        tool, language = self.tool, self.ctx.language
        doubts = list(
            filter(None, [self.call.caveat, caveat, say(language, "several", count=count) if count > 1 else ""])
        )
        sentences = filter(None, [*doubts, caution, say(language, lead, action=ability(tool, language))])
        personal = bool(caution) or tool.risk == "irreversible"
        prompt = ("" if language == "zh" else " ").join(sentences)
        confirmation = Confirmation(prompt, previews, tool.name, tool.risk, personal, bool(doubts), self.call)
        if isinstance(consent := self.request.confirm(confirmation), Call):
            raise Amended(consent)
        self.answers.append(consent)
        if consent is Consent.UNANSWERED:
            raise Refused(Status.NEEDS_CONFIRMATION, unanswered(confirmation, language))
        if consent not in {Consent.YES, Consent.ALWAYS}:
            raise Refused(Status.DECLINED, say(language, "declined"))
        if consent is Consent.ALWAYS and confirmation.may_be_always:
            self.ctx.settings["permissions"][tool.name] = "allow"  # for the rest of this request
            remember(self.ctx, f"permissions.{tool.name}", "allow")


def ability(tool: Tool, language: Language) -> str:
    """What the tool does, in a few words that can follow "I can"."""
    if f"{tool.name}.can" in tool.texts:
        return tool.texts(language, f"{tool.name}.can")
    return tool.description[0].lower() + tool.description[1:].rstrip(".")


def unanswered(confirmation: Confirmation, language: Language) -> str:
    how = say(language, "needs_person" if confirmation.personal else "needs_yes")
    return "\n".join([confirmation.prompt, *(f"  {preview}" for preview in confirmation.previews), how])
