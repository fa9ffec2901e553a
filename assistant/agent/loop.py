"""The one loop: it runs a planner's calls within the request's budgets, and yields an event for all that happens."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

from assistant.agent.dialogue import Pending
from assistant.agent.events import Call, Event, Finished, Note, Outcome, Planned, Status, Text
from assistant.agent.executor import Executor
from assistant.agent.permissions import ability
from assistant.agent.planner import Plan, Stop
from assistant.errors import AssistantError
from assistant.plugin import Question, Texts

say = Texts(__file__)

WORST_FIRST = (
    Status.QUESTION,
    Status.FAILED,
    Status.NEEDS_CONFIRMATION,
    Status.DECLINED,
    Status.NOT_FOUND,
    Status.PLANNED,
)


class Loop:
    """Serves one request."""

    def __init__(self, executor: Executor, model: str) -> None:
        self._executor, self._model = executor, model
        self._dialogue, self._language = executor.dialogue, executor.language
        self._steps: list[list[Outcome]] = []
        self._tokens = 0
        self._reply = ""
        self._stop: Stop | None = None

    @property
    def _outcomes(self) -> list[Outcome]:
        return [outcome for step in self._steps for outcome in step]

    def run(self, plan: Plan) -> Iterator[Event]:
        stopwatch, warned = self._executor.stopwatch, 0
        for event in self._follow(plan):
            if isinstance(event, Outcome):
                self._reply = f"{self._reply.rstrip()}\n{event.result.text}\n"
            elif isinstance(event, Text):
                self._reply += event.text
            warnings = self._executor.warnings[warned:]
            warned += len(warnings)
            with stopwatch.paused():  # whoever displays the events may be slow to take them
                yield from map(Note, warnings)
                yield event
        options = self._dialogue.pending.options if self._dialogue.pending else ()
        yield Finished(self._status(), self._reply.strip(), self._outcomes, options, self._model, stopwatch.seconds)

    def _follow(self, plan: Plan) -> Iterator[Event]:
        with closing(plan):
            try:
                move = next(plan)
                while not isinstance(move, Stop):
                    outcomes = yield from self._make(move)
                    if self._dialogue.pending:
                        return
                    move = self._stop or plan.send(outcomes)
            except StopIteration:
                return
            except AssistantError as error:
                move = Stop(Status.FAILED, str(error))
        self._stop, self._dialogue.pending = move, move.pending
        if move.reply:
            yield self._line(move.reply)

    def _make(self, move: Planned | Text) -> Generator[Event, None, list[Outcome]]:
        self._tokens += move.tokens
        if isinstance(move, Planned) and move.calls:
            yield move
            self._steps.append([])
            yield from self._run_calls(move.calls)
            return self._steps[-1]
        self._stop = self._reason_to_stop()
        if not self._stop:
            yield move
        return []

    def _run_calls(self, calls: Sequence[Call]) -> Iterator[Event]:
        executor = self._executor
        dropped: list[Call] = []
        for index, call in enumerate(calls):
            if stop := self._reason_to_stop(calling=True):
                self._stop = Stop(stop.status, f"{stop.reply} {self._name('not_done', [*dropped, *calls[index:]])}")
                return
            if not self._may_run(call):
                dropped.append(call)
                continue
            executor.start_reads(calls[index:][: executor.settings["guards.max_calls"] - len(self._outcomes)])
            self._steps[-1].append(outcome := executor.execute(call))
            if tool := executor.tools.get(outcome.call.tool):
                self._dialogue.observe(tool, outcome)
            yield outcome
            rest = calls[index + 1 :]
            if executor.request.cancelled.is_set() and outcome.status is not Status.DONE:
                self._stop, dropped = Stop(outcome.status, ""), [*dropped, *rest]
                break
            if outcome.question:
                dropped += [each for each in rest if not self._may_run(each)]
                yield from self._wait_for_answer(outcome, outcome.question, list(filter(self._may_run, rest)))
                break
        if dropped:
            yield self._line(self._name("not_done", dropped))

    def _wait_for_answer(self, outcome: Outcome, question: Question, waiting: list[Call]) -> Iterator[Event]:
        fills = question.key in outcome.missing
        self._dialogue.pending = Pending(
            question.key, question.prompt, question.options, [outcome.call, *waiting], fills
        )
        if waiting:
            yield self._line(self._name("waiting", waiting))

    def _may_run(self, call: Call) -> bool:
        """Its condition must hold. After a failure nothing more is changed, since it may have counted on that."""
        conditions = (each for each in self._outcomes if each.call.id == call.points.get("if"))
        if any(each.status not in {Status.PLANNED, Status.QUESTION} and not _holds(each) for each in conditions):
            return False
        return self._executor.is_read(call) or all(each.status is not Status.FAILED for each in self._standing())

    def _standing(self) -> list[Outcome]:
        """The outcomes, without the invalid calls that the planner has since had another go at."""
        earlier = [outcome for step in self._steps[:-1] for outcome in step if outcome.fault != "arguments"]
        return earlier + (self._steps[-1] if self._steps else [])

    def _reason_to_stop(self, *, calling: bool = False) -> Stop | None:
        if self._executor.request.cancelled.is_set():
            return Stop(Status.DECLINED, say(self._language, "cancelled"))
        spent = {"guards.max_seconds": self._executor.stopwatch.seconds, "guards.max_tokens": self._tokens}
        if calling:
            spent |= {"agent.max_steps": len(self._steps), "guards.max_calls": len(self._outcomes) + 1}
        for key, amount in spent.items():
            if amount > (limit := self._executor.settings[key]):
                return Stop(Status.FAILED, say(self._language, key, limit=limit))
        return None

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
        statuses = {outcome.status for outcome in self._standing()}
        return next((status for status in WORST_FIRST if status in statuses), Status.DONE)


def _holds(condition: Outcome) -> bool:
    return condition.status is Status.DONE and condition.result.holds
