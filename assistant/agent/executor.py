"""Takes one call through resolve, validate, permit, run and commit."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from itertools import takewhile
from typing import Any

from assistant import discovery
from assistant.agent.arguments import InvalidCall, completed, resolve
from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Call, Confirmation, Consent, Fault, Outcome, Request, Status
from assistant.agent.guards import Cancelled, Guards, Resting
from assistant.agent.permissions import Amended, Permit, Refused, permission
from assistant.agent.references import calls_to_try, pointed_items, with_references, with_title_as_text
from assistant.agent.times import anchor_of
from assistant.errors import AssistantError, Conflict, NotFound, TimedOut, Uncertain
from assistant.plugin import Context, Item, Preview, Question, Ref, Result, Texts, Tool
from assistant.plugin.commits import commit
from assistant.plugin.parameters import Kind
from assistant.settings import Settings
from assistant.tasks import Stopwatch, Task
from assistant.text import Language

say = Texts(__file__)

MOST_CONFLICTS = 50  # other writers may get there first this often
OWN_CHANGES_KEPT = 20
# These say in their own words what happened.
_FAULTS: dict[type[Exception], Fault] = {
    InvalidCall: "arguments",
    TimedOut: "timeout",
    Uncertain: "uncertain",
    Resting: "breaker",
}


@dataclass
class Executor:
    """Serves one request. A planner must be given this `request`, whose confirmations stop the stopwatch."""

    tools: Mapping[str, Tool]
    settings: Settings
    request: Request
    dialogue: Dialogue
    now: datetime
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.stopwatch = Stopwatch()
        self._ask_user, self.request = self.request.confirm, replace(self.request, confirm=self._confirm)
        self._guards = Guards(self.settings, self.language, self.request.cancelled, self.stopwatch)
        self._started: dict[int, tuple[Context, Task[Result]]] = {}  # by the identity of the call

    @property
    def language(self) -> Language:
        return self.dialogue.language

    def is_read(self, call: Call) -> bool:
        return call.tool in self.tools and self.tools[call.tool].risk == "read"

    def start_reads(self, calls: Sequence[Call]) -> None:
        """Set going the independent reads with which these calls begin; `execute` then only waits for them."""
        reads = list(takewhile(self.is_read, calls))
        self._started = {id(call): self._started[id(call)] for call in reads if id(call) in self._started}
        if len(reads) < 2 or self.request.dry_run:
            return
        for call in reads:
            tool = self.tools[call.tool]
            points = call.points or any(
                each.kind is Kind.REFERENCE and not call.said.get(key) for key, each in tool.parameters.items()
            )
            if id(call) not in self._started and not points and permission(tool, call, self.settings) == "allow":
                ctx = self._context(call)
                with suppress(Exception):  # `execute` meets the same fault in the call's turn, and reports it
                    values = with_references(tool, completed(tool, resolve(tool, call, ctx), ctx), (), ctx.language)
                    self._guards.check_breaker(tool)
                    self._started[id(call)] = ctx, Task(partial(tool, ctx, **values))

    def execute(self, call: Call) -> Outcome:
        """A fault becomes the outcome: a plugin's bug must not end the conversation."""
        start = self.stopwatch.seconds
        try:
            if call.tool not in self.tools:
                raise InvalidCall(f"There is no tool called {call.tool}.")
            outcome = self._first_that_finds(call)
        except Amended as amended:
            return self.execute(amended.call)
        except Exception as error:
            outcome = self._ended_by(error, Outcome(call, Status.FAILED, Result()))
        return replace(outcome, seconds=self.stopwatch.seconds - start)

    def _confirm(self, confirmation: Confirmation) -> Consent | Call:
        try:
            with self.stopwatch.paused():
                return self._ask_user(confirmation)
        except Exception:  # Ctrl-C or the end of input at the prompt
            self.request.cancelled.set()
            return Consent.NO

    def _context(self, call: Call) -> Context:
        focus, own = self.dialogue.focus, self.dialogue.own_changes
        return Context(self.settings, self.now, self.language, focus, call.answers, self.warnings, own_changes=own)

    def _first_that_finds(self, call: Call) -> Outcome:
        tool, outcomes = self.tools[call.tool], []
        if self.request.dry_run:
            return self._attempt(with_title_as_text(tool, call, None, None))
        anchor = anchor_of(tool, call, self._context(call))
        call = with_title_as_text(tool, call, anchor, self.dialogue.focus)
        pointed = pointed_items(tool, call, self.dialogue)
        for each in calls_to_try(call, self.tools, pointed, self.language):
            outcomes.append(self._attempt(each, pointed, anchor))
            if outcomes[-1].status is not Status.NOT_FOUND:
                return outcomes[-1]
        return outcomes[0]

    def _attempt(self, call: Call, pointed: Sequence[Item] = (), anchor: Item | None = None) -> Outcome:
        tool = self.tools[call.tool]
        ctx, started = self._started.pop(id(call), (self._context(call), None))
        resolved = resolve(tool, call, ctx, anchor)
        permit = Permit(tool, permission(tool, call, self.settings), self.request, ctx, call)
        outcome = Outcome(call, Status.DONE, Result(), resolved.shown, resolved.missing)
        in_words = f"{tool.name}({', '.join(f'{name}: {value}' for name, value in resolved.shown.items())})"
        try:
            if permit.level == "deny":
                raise Refused(Status.DECLINED, say(self.language, "denied", tool=tool.name))
            if self.request.dry_run:
                outcome = replace(outcome, status=Status.PLANNED, result=Result(in_words))
            else:
                values = with_references(tool, completed(tool, resolved, ctx), pointed, ctx.language)
                if not started:
                    self._guards.check_breaker(tool)
                if tool.proposes:
                    result = self._propose_then_ask(permit, values)
                else:
                    self._ask_first(permit, values, in_words)
                    result = self._run_once(permit, values, started)
                outcome = replace(outcome, result=result)
        except Amended:
            raise
        except Exception as error:
            outcome = self._ended_by(error, outcome)
        return replace(outcome, asks=permit.asks, decision=permit.decision)

    def _ended_by(self, error: Exception, outcome: Outcome) -> Outcome:
        reply = self._guards.cut(str(error))
        match error:
            case Question():
                return replace(outcome, status=Status.QUESTION, result=Result(reply), question=error)
            case Refused(status=status):
                return replace(outcome, status=status, result=Result(reply))
            case Cancelled():
                return replace(outcome, status=Status.DECLINED, result=Result(say(self.language, "cancelled")))
            case NotFound():
                return replace(outcome, status=Status.NOT_FOUND, result=Result(reply))
        if type(error) not in _FAULTS:
            if not isinstance(error, AssistantError | OSError):  # a bug, so its author is told where
                module = self.tools[outcome.call.tool].function.__module__
                reply = self._guards.cut(discovery.describe(error, module))
            reply = say(self.language, "failed", reason=reply)
        return replace(outcome, status=Status.FAILED, result=Result(reply), fault=_FAULTS.get(type(error), "error"))

    def _propose_then_ask(self, permit: Permit, values: dict[str, Any]) -> Result:
        """The user sees the very changes. If a file changes meanwhile, the tool proposes afresh and they see that."""
        conflicts = 0
        while True:
            result = self._run(permit, values)
            permit.confirm_changes(result)
            self._stop_if_cancelled()
            try:
                self._commit(permit.ctx, result)
            except Conflict:
                # Proposed afresh, an undo would take the other writer's change.
                if result.reverses or (conflicts := conflicts + 1) == MOST_CONFLICTS:
                    raise
            else:
                return result

    def _ask_first(self, permit: Permit, values: dict[str, Any], in_words: str) -> None:
        """A tool that does not merely propose is permitted on its arguments."""
        count = max((len(each.items) for each in values.values() if isinstance(each, Ref)), default=1)
        if permit.level != "ask" and not permit.is_many(count):
            return
        tool, previews = permit.tool, [Preview(None, in_words)]
        if preview := tool.preview:
            previews = self._guards.wait(tool, Task(lambda: list(preview(permit.ctx, **values))))
        permit.confirm(previews, count=count)
        if tool.risk == "irreversible":
            permit.confirm(previews, "confirm_again")

    def _run_once(self, permit: Permit, values: dict[str, Any], started: Task[Result] | None) -> Result:
        """What such a tool has done is done: neither a conflict nor a late cancel runs it again or hides it."""
        result = self._run(permit, values, started)
        permit.confirm_changes(result, asked_first=True)
        self._commit(permit.ctx, result)
        return result

    def _commit(self, ctx: Context, result: Result) -> None:
        commit(ctx, result, self.request.id)
        if result.changes:
            self.dialogue.own_changes = [*self.dialogue.own_changes, self.request.id][-OWN_CHANGES_KEPT:]

    def _run(self, permit: Permit, values: dict[str, Any], started: Task[Result] | None = None) -> Result:
        self._stop_if_cancelled()
        return self._guards.run(permit.tool, partial(permit.tool, permit.ctx, **values), started)

    def _stop_if_cancelled(self) -> None:
        if self.request.cancelled.is_set():
            raise Cancelled
