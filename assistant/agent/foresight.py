"""What a message would do, found out while it is typed. Nothing is changed, fetched, logged or remembered."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from assistant import dates, discovery, environment
from assistant.agent.arguments import resolve
from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Call, Planned, Request, Status
from assistant.agent.executor import Executor
from assistant.agent.guided_planner import RIVAL
from assistant.agent.permissions import Permit, ability
from assistant.agent.planner import Stop
from assistant.agent.session import Session
from assistant.plugin import Context, Result, Tool, When
from assistant.plugin.guard import guarded, name_of
from assistant.plugin.parameters import TIME_KINDS
from assistant.reading.intents import ANCHOR, UNPLACED
from assistant.reading.plan import Step
from assistant.settings import Settings

LONGEST_DRAFT = 500  # characters

Part = Literal["text", "time", "place", "unplaced"]

PARTS: dict[str, Part] = {UNPLACED: "unplaced", ANCHOR: "time", "time": "time", "location": "place", "city": "place"}


class Tint(NamedTuple):
    start: int
    end: int
    part: Part


class Prospect(NamedTuple):
    """What one call would do."""

    action: str
    details: Sequence[str] = ()
    remark: str = ""  # a clash, the question that would be asked, or why it cannot be done
    is_whole: bool = True  # it would need no more than a yes


@dataclass(frozen=True)
class Foresight:
    tints: Sequence[Tint] = ()
    prospects: Sequence[Prospect] = ()  # from the words alone
    tried: Callable[[], Sequence[Prospect]] | None = None  # from the stored items too: slower, but it needs no model


class Rehearsal(Executor):
    """Stops at the proposal. Give it only tools that propose."""

    def _context(self, call: Call) -> Context:
        return replace(super()._context(call), is_draft=True)

    def _propose_then_ask(self, permit: Permit, values: dict[str, Any]) -> Result:
        return guarded(lambda: permit.tool(permit.ctx, **values), name=name_of(permit.tool.function))


def foresee(session: Session, text: str, dialogue: Dialogue) -> Foresight:
    if session.reader is None or len(text) > LONGEST_DRAFT:
        return Foresight()
    dialogue, now = replace(dialogue), environment.now()
    dialogue.begin(now, text)
    ctx = Context(Settings.load(), now, dialogue.language)
    with closing(session.planner.plan(Request(text, is_draft=True), dialogue, dialogue.pending, ctx)) as plan:
        planned = next(plan)
        if not isinstance(planned, Planned):
            return Foresight()
        prospects = [_as_said(session.tools[call.tool], call, ctx) for call in planned.calls]
        # Any half-typed message would be declined, so that is said only of words that stand in a request's way.
        is_blocked = any(step.unplaced and step.intent in session.tools for step in planned.steps)
        if is_blocked and not prospects and isinstance(stop := next(plan), Stop):
            prospects = [Prospect("", remark=stop.reply, is_whole=False)]
    tints, calls = [tint for step in planned.steps for tint in _tints(step, session.tools)], planned.calls
    return Foresight(
        tints, prospects, lambda: [rehearse(call, session.tools, dialogue, ctx) for call in calls] or prospects
    )


def rehearse(call: Call, tools: Mapping[str, Tool], dialogue: Dialogue, ctx: Context) -> Prospect:
    """Only the built-in tools for stored items are tried out: another's proposal might use the network."""
    built_in = f"{discovery.BUILT_IN_PACKAGE}."
    safe = {name: each for name, each in tools.items() if each.function.__module__.startswith(built_in)}
    safe = {name: each for name, each in safe.items() if each.proposes and each.kind}
    tool = tools[call.tool]
    if call.tool not in safe:
        return _as_said(tool, call, ctx)
    outcome = Rehearsal(safe, ctx.settings, Request(call.text), dialogue, ctx.now).execute(call)
    action, result = ability(tools[outcome.call.tool], ctx.language), outcome.result
    if outcome.status is Status.DONE and result.previews:
        details = [str(each) if each.before and each.after else each.after or each.before for each in result.previews]
        return Prospect(action, list(filter(None, details)), call.caveat or result.remark or result.caveat)
    remark = outcome.question.prompt if outcome.question else result.reply
    return Prospect(action, _as_said(tool, call, ctx).details, remark, is_whole=False)


def nearest_tools(planned: Planned, tools: Mapping[str, Tool]) -> list[Tool]:
    """For a declined message: the likely ones, and then those that add an item.

    One for which some words were not understood would decline it again.
    """
    likely = [tools[name] for name, chance in planned.scores.items() if name in tools and chance > RIVAL]
    adding = [tool for tool in tools.values() if tool.verb == "add"]
    futile = {step.intent for step in planned.steps if step.unplaced}
    return [tool for tool in dict.fromkeys([*likely, *adding]) if not (tool.condition or tool.name in futile)]


def _tints(step: Step, tools: Mapping[str, Tool]) -> Iterator[Tint]:
    parameters = tools[step.intent].parameters if step.intent in tools else {}
    parts: dict[str, Part] = {name: "time" for name, each in parameters.items() if each.kind in TIME_KINDS}
    parts |= PARTS
    for slot, spans in step.spans.items():
        yield from (Tint(start, end, parts.get(slot, "text")) for start, end in spans)


def _as_said(tool: Tool, call: Call, ctx: Context) -> Prospect:
    """The call's values, with its times as they were understood."""
    words = []
    for name, value in resolve(tool, call, ctx).values.items():
        if isinstance(value, When) and value.start and ANCHOR not in call.points:
            words.append(dates.describe_span(value.start, value.end, ctx.now, ctx.language, ctx.conventions))
        elif not (isinstance(value, bool) or tool.parameters[name].choices):
            said = call.said.get(name, "")
            words.append(", ".join(said) if isinstance(said, list) else str(said))
    return Prospect(ability(tool, ctx.language), list(filter(None, words)), call.caveat)
