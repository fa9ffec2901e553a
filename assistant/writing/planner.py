"""The model writes calls, reads their results, and goes on until it answers in words."""

import json
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from assistant.agent.dialogue import Dialogue, Pending
from assistant.agent.events import Call, Outcome, Planned, Request, Status, Text
from assistant.agent.planner import Plan, Stop
from assistant.inference.model import Model
from assistant.plugin import Context, Texts, Tool
from assistant.settings import Settings
from assistant.writing import answers
from assistant.writing.call_writer import likeliest
from assistant.writing.grounds import Grounds
from assistant.writing.memory import Exchange, Step, is_exposed, quotable, response
from assistant.writing.parser import ParsedCall
from assistant.writing.prompt import Prompter, declaration
from assistant.writing.sampler import Sampler
from assistant.writing.stream import Stream
from assistant.writing.writer import ModelWriter, OutOfTokens, Writer

say = Texts(__file__)

MOST_TOOLS = 4  # that the model is shown
MOST_RETRIES = 2  # in one request, after a call that is invalid, unknown or cut off
BROKEN = "Your last function call was malformed or too long, and was not run. Write it again."
NOT_RUN = {"error": "Not run, because of the error before it."}


class OpenPlanner:
    def __init__(
        self, model: Model, tools: Mapping[str, Tool], settings: Settings, rank: Callable[[str], Sequence[str]]
    ) -> None:
        """`rank` names what a text may ask for, best first: the tools that it knows, and other names for none."""
        self.tools, self.rank = tools, rank
        capacity, most_tokens = model.engine.capacity, settings["model.max_tokens"]
        room = capacity - min(most_tokens, capacity // 4)
        self.prompter = Prompter(model.tokenizer, room, settings["model.result_tokens"])
        sampler = Sampler(settings["model.temperature"], settings["model.top_p"])
        self.write: Writer = ModelWriter(model.engine.tape, model.tokenizer, sampler, most_tokens)

    def plan(self, request: Request, dialogue: Dialogue, pending: Pending | None, ctx: Context) -> Plan:
        asking = self.tools.get(pending.calls[0].tool) if pending else None
        if pending and asking and (calls := answers.resumed(pending, asking, request.text, ctx)):
            yield Planned(calls)
        else:
            yield from _Work(self, request, dialogue, ctx).plan()


class _Written(NamedTuple):
    words: str
    calls: list[ParsedCall]
    broken: bool  # a further call was begun, and cannot be read
    cut: bool
    record: Planned  # with no calls yet


class _Work:
    """Serves one request."""

    def __init__(self, planner: OpenPlanner, request: Request, dialogue: Dialogue, ctx: Context) -> None:
        self._planner, self._request, self._dialogue, self._ctx = planner, request, dialogue, ctx
        self._tools = planner.tools
        self._ranked = [request.tool] if request.tool in self._tools else list(planner.rank(request.text))
        self._wanted = self._tools.get(self._ranked[0]) if self._ranked else None
        self._offered = self._offer()
        self._functions = [declaration(tool) for tool in self._offered.values()]
        self._steps: list[Step] = []
        self._results: dict[str, Outcome] = {}  # of the calls that are not to be run again, by their likeness
        self._ran = self._changed = False
        self._in_line = False  # the last thing shown was words

    def plan(self) -> Plan:
        request, faults, unmended, only_repeats = self._request, 0, False, False
        while prompt := self._prompt():
            written = yield from self._write(prompt, may_call=not only_repeats)
            if only_repeats or not (written.calls or written.broken or self._must_call()):
                yield written.record
                yield from self._conclude(written, unmended)
                return
            calls = [self._call(each, len(written.calls)) for each in written.calls]
            fresh = self._fresh(calls)
            outcomes = (yield replace(written.record, calls=fresh)) or ()
            self._in_line &= not outcomes
            # A refusal or a failure has been shown in the tool's own words, and is not the model's to work around.
            if any(each.status not in {Status.DONE, Status.NOT_FOUND} and not _is_invalid(each) for each in outcomes):
                return
            self._steps.append(step := self._step(written, calls, outcomes))
            faulty = "complaint" in step or any("error" in each["response"] for each in step["exchanges"])
            only_repeats = not (fresh or faulty)
            unmended = faulty or (unmended and only_repeats)
            if (faults := faults + faulty) > MOST_RETRIES:
                yield Stop(Status.FAILED, self._say("no_valid_call"))
                return
            if request.dry_run and not faulty:
                return
        yield Stop(Status.FAILED, self._say("no_room", limit=self._ctx.settings["model.context"]))

    def _offer(self) -> dict[str, Tool]:
        """In a fixed order, so that requests for the same tools share the start of the prompt."""
        if (choice := self._request.tool) not in {"auto", "required"}:
            return {choice: self._tools[choice]} if choice in self._tools else {}
        # Shown a tool, a small model finds a use for it. So one that seems to want none is shown none of the ranked.
        names = [name for name in self._ranked if name in self._tools][:MOST_TOOLS]
        names = names if self._wanted or choice == "required" else []
        names += [self._dialogue.last.tool] if self._dialogue.last else []  # "and on Friday?" names no tool
        unranked = [tool for name, tool in self._tools.items() if name not in self._ranked]
        names += [tool.name for tool in likeliest(self._request.text, unranked)]
        return {name: tool for name, tool in self._tools.items() if name in names}

    def _prompt(self) -> Sequence[int] | None:
        memory, text = self._dialogue.memory, self._request.text
        return self._planner.prompter.prompt(self._ctx.now, self._functions, memory, text, self._steps)

    def _must_call(self) -> bool:
        return self._request.tool != "auto" and bool(self._functions) and not self._ran

    def _write(self, prompt: Sequence[int], *, may_call: bool) -> Generator[Text, Any, _Written]:
        """Shows the words as they come."""
        start, stream = time.perf_counter(), Stream(self._planner.prompter.tokenizer.dialect)
        tokens, cut, functions = 0, False, self._functions if may_call else []
        try:
            for chunk in self._planner.write(prompt, functions, must_call=self._must_call()):
                if cut := self._request.cancelled.is_set():
                    break
                tokens += bool(chunk)
                if words := stream.feed(chunk):
                    yield self._text(words, opens=words == stream.words, tokens=tokens)
                    tokens = 0
        except OutOfTokens:
            cut = True
        ending = stream.finish(cut=cut)
        if ending.text:
            yield self._text(ending.text, opens=ending.text == stream.words)
        record = Planned([], stream.raw, {}, time.perf_counter() - start, tokens)
        return _Written(stream.words, ending.calls, ending.broken, cut, record)

    def _text(self, words: str, *, opens: bool, tokens: int = 0) -> Text:
        gap, self._in_line = "\n" if opens and self._in_line else "", True
        return Text(gap + words, tokens)

    def _call(self, parsed: ParsedCall, count: int) -> Call:
        """One of `count` calls in a turn. It is sure if the ranking agrees, and the request bears all of it out."""
        if (tool := self._offered.get(parsed.name)) is None:
            return Call(parsed.name, parsed.arguments)
        memory, text = self._dialogue.memory, self._request.text
        grounds = Grounds(text, self._ctx, quotable(memory, self._steps))
        said, place, exact = grounds.call(tool, parsed.arguments, alone=count == 1)
        sure = exact and self._wanted is not None and tool.name in self._ranked[:count] and not self._changed
        points = {} if place is None else {"place": place}
        exposed = is_exposed(memory, self._steps)
        return Call(tool.name, said, sure, text if count == 1 else "", must_ask=exposed, points=points)

    def _fresh(self, calls: Sequence[Call]) -> list[Call]:
        """The calls to run: no repeat, and none from an unknown one on."""
        fresh: dict[str, Call] = {}
        for call in calls:
            if call.tool not in self._offered:
                break
            if _likeness(call) not in self._results:
                fresh.setdefault(_likeness(call), call)
        return list(fresh.values())

    def _step(self, written: _Written, calls: Sequence[Call], outcomes: Sequence[Outcome]) -> Step:
        """Gives each call its response. The loop leaves out the changes that follow an invalid call."""
        by_id = {outcome.call.id: outcome for outcome in outcomes}
        known = self._results | {_likeness(call): by_id[call.id] for call in calls if call.id in by_id}
        step = Step(words=written.words, exchanges=[])
        for parsed, call in zip(written.calls, calls, strict=True):
            if outcome := known.get(_likeness(call)):
                answer = response(outcome, self._tools)
            elif call.tool in self._offered:
                answer = NOT_RUN
            else:
                answer = {"error": f"There is no such function. There are: {', '.join(self._offered) or 'none'}."}
            step["exchanges"].append(Exchange(name=parsed.name, arguments=parsed.arguments, response=answer))
        if written.broken or not calls:
            step["complaint"] = BROKEN
        changed = any(each.status is Status.DONE and not self._is_read(each) for each in outcomes)
        # What was read before a change may be out of date.
        self._results = {
            key: each for key, each in known.items() if not (_is_invalid(each) or (changed and self._is_read(each)))
        }
        self._ran |= not all(map(_is_invalid, outcomes))
        self._changed |= changed
        return step

    def _is_read(self, outcome: Outcome) -> bool:
        return self._tools[outcome.call.tool].risk == "read"

    def _conclude(self, written: _Written, unmended: bool) -> Plan:
        """The model's words count for nothing in the status, and cannot pass for a change or a look-up."""
        if written.cut and written.words:
            yield self._text(self._say("answer_cut"), opens=True)
        if written.words and not unmended and (caveat := self._caveat()):
            yield self._text(self._say(caveat), opens=True)
        if unmended:
            yield Stop(Status.FAILED, self._say("no_valid_call"))
        elif not (self._ran or written.words):
            yield Stop(Status.FAILED, self._say("no_answer"))
        elif not self._ran and self._request.tool != "none":
            yield Stop(Status.QUESTION if written.words.endswith(("?", "？")) else Status.UNSUPPORTED, "")

    def _caveat(self) -> str | None:
        if self._wanted and self._wanted.risk != "read" and not self._changed:
            return "nothing_changed"
        return "nothing_read" if self._wanted and not self._ran else None

    def _say(self, key: str, **values: object) -> str:
        return say(self._dialogue.language, key, **values)


def _is_invalid(outcome: Outcome) -> bool:
    return outcome.fault == "arguments"


def _likeness(call: Call) -> str:
    """The same for calls that differ only in the order or the case of their arguments."""
    return json.dumps([call.tool, call.said], sort_keys=True, ensure_ascii=False).casefold()
