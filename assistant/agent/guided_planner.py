"""The default planner: the reader's steps become calls, in the light of the conversation."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from assistant.agent import answers, corrections
from assistant.agent.dialogue import Dialogue, Pending
from assistant.agent.events import Call, Planned, Request, Status, Text
from assistant.agent.permissions import ability, permission
from assistant.agent.planner import Plan, Stop
from assistant.errors import AssistantError
from assistant.plugin import Context, Texts, Tool
from assistant.plugin.guard import guarded
from assistant.plugin.parameters import Kind
from assistant.reading.habits import Habits, read_by
from assistant.reading.intents import ANCHOR, KEEP, NONE, POINTERS, SMALL_TALK
from assistant.reading.plan import Plan as Reading
from assistant.reading.plan import Step
from assistant.reading.reader import Reader
from assistant.reading.store import Store
from assistant.text import Language

say = Texts(__file__)

# Thresholds on the calibrated confidence, chosen on people whose misses had been read.
SURE = 0.65  # from here an addition runs unasked: the highest that lets 80% of the right ones do so
GUESS = 0.4  # below this nothing is changed: it brings wrong writes under 4% of cases
RIVAL = 0.002  # a tool this likely may stand in for the first
NEAR = 0.05  # and one this likely is named in a refusal


class GuidedPlanner:
    def __init__(
        self, reader: Reader, stored: Callable[[Context], Store], write_call: Callable[[str], Planned | None]
    ) -> None:
        """`write_call` has the model write the call of a tool that has no examples."""
        self.reader, self.tools, self._stored, self._write_call = reader, reader.tools, stored, write_call

    def plan(self, request: Request, dialogue: Dialogue, pending: Pending | None, ctx: Context) -> Plan:
        start, language = time.perf_counter(), ctx.language
        if request.tool == "none":
            yield self._refusal(Step(NONE, request.text), language)
            return
        among = {"auto": [], "required": list(self.tools)}.get(request.tool, [request.tool])
        context = answers.context(pending, self.tools) if pending else f"after {dialogue.last and dialogue.last.tool}"
        store = None if request.dry_run else self._stored(ctx)
        plan = self.reader.read(request.text, context, store, among)
        if not (pending or among):
            plan = self._as_corrected(plan, request.text, lambda rest, to: self.reader.read(rest, context, store, to))
        steps, first = plan.steps, plan.steps[0]
        calls = pending and answers.resumed(pending, plan, request.text, self.tools, ctx)
        if calls:
            steps = [step for step in steps[1:] if step.intent in self.tools]
        requests = [step for step in steps if step.intent in self.tools]
        # A tool that the user has chosen is no guess.
        if refusal := self._doubt(requests, 1 if request.tool in self.tools else plan.confidence, language):
            yield Planned([], "", first.chances, time.perf_counter() - start, steps=plan.steps)
            yield refusal
            return
        calls = [*(calls or ()), *self._calls(requests, dialogue, plan.confidence >= SURE, language)]
        if not (calls or request.is_draft) and (first.intent == NONE or request.tool in self.tools):
            if written := self._write_call(request.text):
                yield replace(written, scores=first.chances, seconds=time.perf_counter() - start)
                return
            calls = [] if request.dry_run else list(self._claimed(request.text, ctx))[:1]
        yield Planned(calls, "", first.chances, time.perf_counter() - start, steps=plan.steps)
        left_out = [step.text for step in steps if step.intent == NONE]
        ignored = [words for step in requests if self.tools[step.intent].risk == "read" for words in step.unplaced]
        if not calls:
            yield self._reply(first, language)
        elif requests and left_out + ignored:
            yield Text(say(language, "not_done", what="; ".join(left_out + ignored)))

    def _as_corrected(self, plan: Reading, text: str, read: Callable[[str, list[str]], Reading]) -> Reading:
        """One correction counts where nothing was understood, and two overrule a guess. No change is then sure."""
        if not (taught := corrections.load()):
            return plan
        habits = Habits(taught, self.tools)
        meant = [self.tools[each.intent] for each in plan.steps if each.intent in self.tools]
        if step := habits.recalled(text):
            plan = Reading([step], 1)
        elif habit := habits.shown_by(text):
            is_other = len(meant) > 1 or any(tool.verb != habit.tool.verb for tool in meant)
            if meant and plan.confidence >= GUESS and (not habit.is_settled or (is_other and plan.confidence >= SURE)):
                return plan
            plan = read_by(habit, text, read)
        else:
            return plan
        tool = self.tools.get(plan.steps[0].intent)
        adds = tool and tool.risk == "add" and tool.kind  # an undo counts as an addition, but adds no item
        return replace(plan, confidence=max(plan.confidence, GUESS) if adds else GUESS)

    def _doubt(self, steps: Sequence[Step], confidence: float, language: Language) -> Stop | None:
        """A change is not offered while some of its words are unaccounted for, nor any write on a mere guess."""
        writes = [step for step in steps if self.tools[step.intent].risk != "read"]
        if unplaced := [words for step in writes if self.tools[step.intent].risk != "add" for words in step.unplaced]:
            return Stop(Status.UNSUPPORTED, say(language, "not_understood", words=" … ".join(unplaced)))
        if writes and confidence < GUESS:
            nearest = ability(self.tools[writes[0].intent], language)
            return Stop(Status.UNSUPPORTED, say(language, "unsure", ability=nearest))
        return None

    def _calls(self, steps: Sequence[Step], dialogue: Dialogue, sure: bool, language: Language) -> list[Call]:
        calls: list[Call] = []
        for step in steps:
            tool, last = self.tools[step.intent], calls[-1] if calls else dialogue.last
            said = {name: value for name, value in step.values.items() if name in tool.parameters}
            points = {name: value for name, value in step.values.items() if name in {ANCHOR, *POINTERS}}
            points |= {"place": step.place} if step.place is not None else {}
            if points.pop("same", False) and last and last.tool == tool.name:
                said = _inherited(tool, last, points) | said
                points["beside"] = [{"day": _time_of(last, self.tools)}]
            caveat = say(language, "caveat", words=" … ".join(step.unplaced)) if step.unplaced else ""
            rivals = [name for name, chance in step.chances.items() if chance > RIVAL and name != tool.name]
            caveat = "" if tool.risk == "read" else caveat
            calls.append(Call(tool.name, said, sure, step.text, rivals, caveat=caveat, points=points))
        return _conditioned(_sharing_days(calls, self.tools), self.tools)

    def _claimed(self, text: str, ctx: Context) -> Iterator[Call]:
        """Reads that say that they can answer a declined message from the user's data."""
        for tool in self.tools.values():
            if tool.claims and permission(tool, Call(tool.name, {}), ctx.settings) == "allow":
                try:
                    if said := guarded(tool.claims, ctx, text):
                        yield Call(tool.name, said, text=text)
                except (AssistantError, OSError) as error:
                    ctx.warn(str(error))

    def _reply(self, step: Step, language: Language) -> Stop:
        if step.intent in SMALL_TALK:
            return Stop(Status.DONE, say(language, step.intent, examples=self._things_to_try(language)))
        return Stop(Status.DECLINED, say(language, "kept")) if step.intent == KEEP else self._refusal(step, language)

    def _refusal(self, step: Step, language: Language) -> Stop:
        near = [self.tools[name] for name, chance in step.chances.items() if name in self.tools and chance > NEAR]
        if near:
            return Stop(Status.UNSUPPORTED, say(language, "unsupported_near", ability=ability(near[0], language)))
        return Stop(Status.UNSUPPORTED, say(language, "unsupported"))

    def _things_to_try(self, language: Language) -> str:
        return "\n".join(f"  {line}" for line in say(language, "things_to_try").splitlines())


def _inherited(tool: Tool, last: Call, points: Mapping[str, object]) -> dict[str, object]:
    """The values of the previous call, less those that this one points at anew."""
    replaced = {tool.argument_of(Kind.REFERENCE)} if isinstance(points.get("place"), int) else set()
    replaced |= {tool.time_argument} if ANCHOR in points else set()
    return {name: value for name, value in last.said.items() if name not in replaced}


def _time_of(call: Call, tools: Mapping[str, Tool]) -> str | None:
    """The words of its first time, if it has any."""
    return call.said.get(tools[call.tool].time_argument)


def _sharing_days(calls: Sequence[Call], tools: Mapping[str, Tool]) -> list[Call]:
    """An addition may lean on the day or the anchor of another of its kind, or on a day that opens the message.

    A change to all items keeps to the day of a request before it.
    """
    shared = list(calls)
    for index, call in enumerate(calls):
        beside = list(call.points.get("beside", ()))
        for other in [*calls[:index][::-1], *calls[index + 1 :]] if tools[call.tool].risk == "add" else ():
            day = _time_of(other, tools)
            opens = other is calls[0] and day and tools[other.tool].risk == "add" and other.text.startswith(day[:2])
            beside += [{"day": day, **other.points}] if other.tool == call.tool or opens else []
        if call.said.get("all") and tools[call.tool].risk == "change":  # "I'm away on Friday, so clear it all"
            beside += [{"day": _time_of(other, tools)} for other in calls[:index][::-1]]
        shared[index] = replace(call, points={**call.points, "beside": beside}) if beside else call
    return shared


def _conditioned(calls: Sequence[Call], tools: Mapping[str, Tool]) -> list[Call]:
    """A condition governs the requests after it, or else the one before. It runs first, and they share a day."""
    ordered = list(calls)
    if len(calls) > 1 and tools[calls[-1].tool].condition:
        ordered[-2:] = calls[-1], calls[-2]
    condition = None
    for index, call in enumerate(ordered):
        tool = tools[call.tool]
        if tool.condition:
            condition = call
            if tool.time_argument not in call.said and ANCHOR not in call.points and ordered[index + 1 :]:
                before = [{"day": _time_of(each, tools)} for each in ordered[index - 1 : index]]
                about = _subject(ordered[index + 1], tools)
                about["beside"] = [*about.get("beside", ()), *before]
                condition = ordered[index] = replace(call, points={**call.points, **about})
        elif condition:
            day = {"day": _time_of(condition, tools), **condition.points}
            points = {
                **call.points,
                "beside": [day, *condition.points.get("beside", ()), *call.points.get("beside", ())],
                "if": condition.id,
            }
            ordered[index] = replace(call, points=points)
    return ordered


def _subject(call: Call, tools: Mapping[str, Tool]) -> dict[str, Any]:
    """The day that a condition with none of its own is about: that of the request, or of the item that it changes."""
    tool = tools[call.tool]
    times = {each.kind: call.said[name] for name, each in tool.parameters.items() if name in call.said}
    if day := times.get(Kind.PERIOD) or times.get(Kind.TIME):
        return {"beside": [{"day": day}]}
    return {ANCHOR: times[Kind.REFERENCE]} if Kind.REFERENCE in times else {}
