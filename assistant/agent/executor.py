"""Takes one call through resolve, validate, permit, run and commit."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from assistant import dates, settings
from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Call, Confirmation, Consent, Outcome, Request, Status
from assistant.agent.permissions import permission
from assistant.agent.resolving import InvalidCall, Resolved, pointed_item, resolve, with_references
from assistant.agent.stand_ins import calls_to_try
from assistant.errors import AssistantError, Conflict, NotFound
from assistant.plugin import Context, Item, Option, Preview, Question, Result, Texts, Tool, When
from assistant.plugin.committing import commit
from assistant.plugin.parameters import Kind
from assistant.settings import Settings
from assistant.text import Language

say = Texts(__file__)

MOST_CONFLICTS = 50  # other writers may get there first this often


class Refused(Exception):
    """The call was not permitted."""

    def __init__(self, status: Status, reply: str) -> None:
        super().__init__(reply)
        self.status = status


@dataclass
class Executor:
    """Serves one request."""

    tools: Mapping[str, Tool]
    settings: Settings
    request: Request
    dialogue: Dialogue
    now: datetime
    warnings: list[str] = field(default_factory=list)

    @property
    def language(self) -> Language:
        return self.dialogue.language

    def execute(self, call: Call) -> Outcome:
        """Never raises: a fault becomes the outcome."""
        start = time.perf_counter()
        try:
            if call.tool not in self.tools:
                raise InvalidCall(f"There is no tool called {call.tool}.")
            outcome = self._attempt(call, None) if self.request.dry_run else self._first_that_finds(call)
        except AssistantError as error:
            outcome = Outcome(
                call, Status.NOT_FOUND if isinstance(error, NotFound) else Status.FAILED, Result(str(error))
            )
        return replace(outcome, seconds=time.perf_counter() - start)

    def _first_that_finds(self, call: Call) -> Outcome:
        pointed = pointed_item(self.tools[call.tool], call, self.dialogue)
        outcomes = []
        for each in calls_to_try(call, self.tools, pointed, self.language):
            outcomes.append(
                self._attempt(each, pointed if pointed and pointed.kind == self.tools[each.tool].kind else None)
            )
            if outcomes[-1].status is not Status.NOT_FOUND:
                return outcomes[-1]
        return outcomes[0]

    def _attempt(self, call: Call, pointed: Item | None) -> Outcome:
        tool = self.tools[call.tool]
        ctx = Context(self.settings, self.now, self.language, self.dialogue.focus, call.answers, self.warnings)
        resolved = resolve(tool, call, ctx)
        allowed = permission(tool, call, self.settings)
        outcome = Outcome(call, Status.DONE, Result(), resolved.shown, resolved.missing, asks=allowed == "ask")
        try:
            if allowed == "deny":
                raise Refused(Status.DECLINED, say(self.language, "denied", tool=tool.name))
            if self.request.dry_run:
                return replace(outcome, status=Status.PLANNED, result=Result(_in_words(tool, resolved.shown)))
            values = with_references(tool, _completed(tool, resolved, ctx), pointed)
            run = self._propose_then_ask if tool.proposes else self._ask_then_run
            return replace(outcome, result=run(tool, ctx, values, outcome))
        except Question as question:
            return replace(outcome, status=Status.QUESTION, result=Result(str(question)), question=question)
        except Refused as refusal:
            return replace(outcome, status=refusal.status, result=Result(str(refusal)), asks=allowed != "deny")
        except NotFound as error:
            return replace(outcome, status=Status.NOT_FOUND, result=Result(str(error)))
        except Exception as error:  # a plugin's bug must not end the conversation
            reason = str(error) if isinstance(error, AssistantError | OSError) else f"{type(error).__name__}: {error}"
            return replace(outcome, status=Status.FAILED, result=Result(say(self.language, "failed", reason=reason)))

    def _propose_then_ask(self, tool: Tool, ctx: Context, values: dict[str, Any], outcome: Outcome) -> Result:
        """The user sees the very changes. If a file changes meanwhile, the tool proposes afresh and they see that."""
        conflicts = 0
        while True:
            result = self._run(tool, ctx, values)
            if result.changes and (outcome.asks or result.caution):
                previews = result.previews or [Preview(None, result.reply)]
                self._confirm(tool, previews, "changed_meanwhile" if conflicts else "", result.caution)
            try:
                return self._commit(ctx, result)
            except Conflict:
                if (conflicts := conflicts + 1) == MOST_CONFLICTS:
                    raise

    def _ask_then_run(self, tool: Tool, ctx: Context, values: dict[str, Any], outcome: Outcome) -> Result:
        """For a tool whose effects are its own: it is permitted on its arguments."""
        if outcome.asks:
            described = [Preview(None, _in_words(tool, outcome.arguments))]
            previews = tool.preview(ctx, **values) if tool.preview else described
            self._confirm(tool, previews)
            if tool.risk == "irreversible":
                self._confirm(tool, previews, "confirm_again")
        result = self._run(tool, ctx, values)
        if result.changes and (result.caution or (tool.risk == "read" and not outcome.asks)):
            self._confirm(tool, result.previews or [Preview(None, result.reply)], caution=result.caution)
        return self._commit(ctx, result)

    def _run(self, tool: Tool, ctx: Context, values: dict[str, Any]) -> Result:
        self._stop_if_cancelled()
        return tool(ctx, **values)

    def _commit(self, ctx: Context, result: Result) -> Result:
        if result.changes:
            self._stop_if_cancelled()
        commit(ctx, result, self.request.id)
        return result

    def _stop_if_cancelled(self) -> None:
        if self.request.cancelled.is_set():
            raise Refused(Status.DECLINED, say(self.language, "cancelled"))

    def _confirm(self, tool: Tool, previews: Sequence[Preview], lead: str = "", caution: str = "") -> None:
        action = ability(tool, self.language)
        prompt = say(self.language, lead or "confirm", action=action)
        personal = bool(caution) or tool.risk == "irreversible"
        confirmation = Confirmation(f"{caution} {prompt}".strip(), previews, tool.name, tool.risk, personal)
        consent = self.request.confirm(confirmation)
        if consent is Consent.NO:
            raise Refused(Status.DECLINED, say(self.language, "declined"))
        if consent is Consent.UNANSWERED:
            raise Refused(Status.NEEDS_CONFIRMATION, unanswered(confirmation, self.language))
        if consent is Consent.ALWAYS and confirmation.may_be_always:
            settings.save(f"permissions.{tool.name}", "allow")


def ability(tool: Tool, language: Language) -> str:
    """What the tool does, in a few words that can follow "I can"."""
    if f"{tool.name}.can" in tool.texts:
        return tool.texts(language, f"{tool.name}.can")
    return tool.description[0].lower() + tool.description[1:].rstrip(".")


def unanswered(confirmation: Confirmation, language: Language) -> str:
    how = say(language, "needs_person" if confirmation.personal else "needs_yes")
    return "\n".join([confirmation.prompt, *(f"  {preview}" for preview in confirmation.previews), how])


def _completed(tool: Tool, resolved: Resolved, ctx: Context) -> dict[str, Any]:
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
            starts = {start.isoformat(): start for start in sorted([when.start, when.other_start])}
            options = [
                Option(iso, dates.describe(start, ctx.now, ctx.language, ctx.conventions), iso)
                for iso, start in starts.items()
            ]
            start = starts[ctx.ask(f"{name} reading", say(ctx.language, "which_time"), options)]
            values[name] = replace(
                when, start=start, end=when.end and when.end + (start - when.start), other_start=None
            )
    return values


def _in_words(tool: Tool, arguments: Mapping[str, Any]) -> str:
    return f"{tool.name}({', '.join(f'{name}: {value}' for name, value in arguments.items())})"
