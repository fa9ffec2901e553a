"""The model writes calls, reads their results, and goes on until it answers in words."""

import json
import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Call, Outcome, Planned, Request, Status, Text
from assistant.agent.open_planner.memory import Exchange, Step, is_exposed, response
from assistant.agent.open_planner.prompting import Prompter, declaration
from assistant.agent.open_planner.routing import Route
from assistant.agent.planner import Plan, Stop
from assistant.inference.model import Model
from assistant.inference.parse import ParsedCall
from assistant.inference.sampling import Sampler
from assistant.inference.stream import Stream
from assistant.inference.writing import ModelWriter, OutOfTokens, Writer
from assistant.plugin import Context, Texts
from assistant.plugin.parameters import Kind
from assistant.settings import Settings
from assistant.understanding.pointers import is_mere_pointer
from assistant.understanding.reader import Proposer

say = Texts(__file__)

MOST_RETRIES = 2  # in one request, after a call that is invalid, unknown or cut off
BROKEN = "Your last function call was malformed or too long, and was not run. Write it again."
NOT_RUN = {"error": "Not run, because of the error before it."}


@dataclass(frozen=True)
class OpenPlanner:
    proposer: Proposer
    prompter: Prompter
    write: Writer

    @classmethod
    def of(cls, model: Model, proposer: Proposer, settings: Settings) -> "OpenPlanner":
        capacity, most_tokens = model.engine.capacity, settings["model.max_tokens"]
        prompter = Prompter(
            model.tokenizer, capacity - min(most_tokens, capacity // 4), settings["model.result_tokens"]
        )
        sampler = Sampler(settings["model.temperature"], settings["model.top_p"])
        return cls(proposer, prompter, ModelWriter(model.engine, model.tokenizer, sampler, most_tokens))

    def plan(self, request: Request, dialogue: Dialogue) -> Plan:
        return _Work(self, request, dialogue).plan()


class _Written(NamedTuple):
    words: str
    calls: list[ParsedCall]
    broken: bool  # a further call was begun, and cannot be read
    cut: bool
    record: Planned  # with no calls yet


class _Work:
    """Serves one request."""

    def __init__(self, planner: OpenPlanner, request: Request, dialogue: Dialogue) -> None:
        self._planner, self._request, self._dialogue = planner, request, dialogue
        self._tools, self._ctx = planner.proposer.tools, Context.current()
        self._route = Route.of(request, dialogue, planner.proposer)
        self._functions = [declaration(tool) for tool in self._route.offered.values()]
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
            calls = [self._call(each, alone=len(written.calls) == 1) for each in written.calls]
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

    def _prompt(self) -> Sequence[int] | None:
        memory, text = self._dialogue.memory, self._request.text
        return self._planner.prompter.prompt(self._ctx.now, self._functions, memory, text, self._steps)

    def _must_call(self) -> bool:
        return self._request.tool != "auto" and bool(self._functions) and not self._ran

    def _write(self, prompt: Sequence[int], *, may_call: bool) -> Generator[Text, Any, _Written]:
        """Shows the words as they come."""
        start, stream = time.perf_counter(), Stream(self._planner.prompter.tokenizer.dialect)
        tokens, cut = 0, False
        try:
            for chunk in self._planner.write(prompt, self._functions * may_call, must_call=self._must_call()):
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
        record = Planned([], stream.raw, self._route.scores, time.perf_counter() - start, tokens)
        return _Written(stream.words, ending.calls, ending.broken, cut, record)

    def _text(self, words: str, *, opens: bool, tokens: int = 0) -> Text:
        gap, self._in_line = "\n" * (opens and self._in_line), True
        return Text(gap + words, tokens)

    def _call(self, parsed: ParsedCall, *, alone: bool) -> Call:
        """A mere pointer is no value: it goes in the call's text, where the loop looks for it."""
        said = {name: value for name, value in parsed.arguments.items() if value not in (None, "", [])}
        if (tool := self._route.offered.get(parsed.name)) is None:
            return Call(parsed.name, said)
        text = self._route.readings[0].sentence.text if alone and len(self._route.readings) == 1 else ""
        for name, parameter in tool.parameters.items():
            if parameter.kind is Kind.REFERENCE and isinstance(said.get(name), str) and is_mere_pointer(said[name]):
                text = said.pop(name)
        sure = self._route.vouches_for(tool, said, self._ctx)
        return Call(tool.name, said, sure, text, must_ask=is_exposed(self._dialogue.memory, self._steps))

    def _fresh(self, calls: Sequence[Call]) -> list[Call]:
        """The calls to run: no repeat, and none from an unknown one on."""
        fresh: dict[str, Call] = {}
        for call in calls:
            if call.tool not in self._route.offered:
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
            elif call.tool in self._route.offered:
                answer = NOT_RUN
            else:
                answer = {"error": f"There is no such function. There are: {', '.join(self._route.offered) or 'none'}."}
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
        if not self._changed and any(tool.risk != "read" for tool in self._route.wanted):
            return "nothing_changed"
        return "nothing_read" if self._route.wanted and not self._ran else None

    def _say(self, key: str, **values: object) -> str:
        return say(self._dialogue.language, key, **values)


def _is_invalid(outcome: Outcome) -> bool:
    return outcome.fault == "arguments"


def _likeness(call: Call) -> str:
    """The same for calls that differ only in the order or the case of their arguments."""
    return json.dumps([call.tool, call.said], sort_keys=True, ensure_ascii=False).casefold()
