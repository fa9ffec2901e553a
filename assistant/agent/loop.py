"""The one loop: it runs a planner's calls, within the step limit, and yields an event for all that happens."""

import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

from assistant.agent.dialogue import Pending
from assistant.agent.events import Call, Event, Finished, Note, Outcome, Planned, Status, Text
from assistant.agent.executor import Executor, ability
from assistant.agent.planner import Plan, Stop
from assistant.errors import AssistantError
from assistant.plugin import Texts

say = Texts(__file__)


class Loop:
    """Serves one request."""

    def __init__(self, executor: Executor, model: str) -> None:
        self._executor, self._model = executor, model
        self._dialogue, self._language = executor.dialogue, executor.language
        self._outcomes: list[Outcome] = []
        self._reply = ""
        self._stop: Stop | None = None

    def run(self, plan: Plan) -> Iterator[Event]:
        start, warned = time.perf_counter(), 0
        for event in self._follow(plan):
            yield from map(Note, self._executor.warnings[warned:])
            warned = len(self._executor.warnings)
            if isinstance(event, Outcome):
                self._reply = f"{self._reply.rstrip()}\n{event.result.text}\n"
            elif isinstance(event, Text):
                self._reply += event.text
            yield event
        options = self._dialogue.pending.options if self._dialogue.pending else ()
        seconds = time.perf_counter() - start
        yield Finished(self._status(), self._reply.strip(), self._outcomes, options, self._model, seconds)

    def _follow(self, plan: Plan) -> Iterator[Event]:
        with closing(plan):
            try:
                move = next(plan)
                while not isinstance(move, Stop):
                    yield move
                    outcomes = (yield from self._run_calls(move.calls)) if isinstance(move, Planned) else []
                    if self._dialogue.pending:
                        return
                    if self._stop is None and self._executor.request.cancelled.is_set() and not outcomes:
                        self._stop = Stop(Status.DECLINED, say(self._language, "cancelled"))
                    move = self._stop or plan.send(outcomes)
            except StopIteration:
                return
            except AssistantError as error:
                move = Stop(Status.FAILED, str(error))
        self._stop, self._dialogue.pending = move, move.pending
        yield self._line(move.reply)

    def _run_calls(self, calls: Sequence[Call]) -> Generator[Event, None, list[Outcome]]:
        limit, before = self._executor.settings["agent.max_steps"], len(self._outcomes)
        for index, call in enumerate(calls):
            if len(self._outcomes) == limit:
                reason = say(self._language, "too_many_steps", limit=limit)
                self._stop = Stop(Status.FAILED, f"{reason} {self._name('not_done', calls[index:])}")
                break
            outcome = self._executor.execute(call)
            self._outcomes.append(outcome)
            if tool := self._executor.tools.get(outcome.call.tool):
                self._dialogue.observe(tool, outcome)
            yield outcome
            waiting = calls[index + 1 :]
            if question := outcome.question:
                fills = question.key in outcome.missing
                self._dialogue.pending = Pending(
                    question.key, question.prompt, question.options, [outcome.call, *waiting], fills
                )
                if waiting:
                    yield self._line(self._name("waiting", waiting))
                break
            if outcome.status is Status.FAILED and waiting:
                yield self._line(self._name("not_done", waiting))
                break
        return self._outcomes[before:]

    def _line(self, text: str) -> Text:
        return Text("\n" * (self._reply[-1:] not in {"", "\n"}) + text)

    def _name(self, key: str, calls: Sequence[Call]) -> str:
        tools = self._executor.tools
        names = (
            call.text or (ability(tools[call.tool], self._language) if call.tool in tools else call.tool)
            for call in calls
        )
        return say(self._language, key, what="; ".join(names))

    def _status(self) -> Status:
        if self._stop:
            return self._stop.status
        statuses = [outcome.status for outcome in self._outcomes]
        worst_first = (Status.QUESTION, Status.FAILED, Status.NEEDS_CONFIRMATION, Status.DECLINED, Status.NOT_FOUND)
        return next((status for status in (*worst_first, Status.PLANNED) if status in statuses), Status.DONE)
