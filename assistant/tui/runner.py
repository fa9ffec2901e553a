"""Loads models and serves requests, one at a time, away from the screen. It touches no widget: it posts messages."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from threading import Condition, Lock
from threading import Event as Flag
from typing import TYPE_CHECKING

from textual.message import Message

from assistant import settings
from assistant.agent import corrections
from assistant.agent.conversations import Conversation, Turn
from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Call, Confirmation, Consent, Event, Finished, Note, Planned, Request, Status, Text
from assistant.errors import AssistantError, NotFound
from assistant.plugin import Tool
from assistant.reporting import Reporter
from assistant.storage import history
from assistant.tui.threads import Threads, reason
from assistant.tui.words import say

if TYPE_CHECKING:
    from assistant.agent.foresight import Foresight
    from assistant.agent.session import Session

Post = Callable[[Message], object]
Opener = Callable[[Reporter, str | None], "Session"]

QUIT_CHECK_SECONDS = 0.1
LEARNING_CHECK_SECONDS = 5.0


@dataclass
class Happened(Message):
    turn: Turn
    event: Event


@dataclass
class ConsentWanted(Message):
    request: Request
    confirmation: Confirmation
    answer: Future[Consent | Call]


@dataclass
class Declined(Message):
    text: str
    nearest: Sequence[Tool]


@dataclass
class Learning(Message):
    """How far the model has come with the examples, in words. Empty when it is not learning."""

    progress: str


@dataclass
class Noted(Message):
    text: str


@dataclass
class Progressed(Message):
    task: str
    share: float | None = None


@dataclass
class Loaded(Message):
    """Loading has ended, and this is the model in use. Both are empty when there is none."""

    label: str
    device: str


class Cancelled(AssistantError):
    """The user pressed Esc, or quit."""


@dataclass(frozen=True)
class _Job:
    turn: Turn
    request: Request
    events: Callable[[Request], Iterable[Event]]


def open_session(reporter: Reporter, spec: str | None) -> "Session":
    from assistant.agent import startup

    return startup.open_session(reporter, spec)


class _Loading:
    """The reporter of one load, through which it is also cancelled."""

    def __init__(self, post: Post) -> None:
        self._post = post
        self._told: tuple[str, int] | None = None
        self.cancelled = Flag()

    def note(self, message: str) -> None:
        self._post(Noted(message))

    def progress(self, task: str, done: float, total: float) -> None:
        self.stop_if_cancelled()
        share = done / total if total else 0.0
        if self._told != (latest := (task, int(100 * share))):
            self._told = latest
            self._post(Progressed(_stage(task), share) if share < 1 else Progressed(say("loading")))

    def stop_if_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise Cancelled(say("load_cancelled"))


class Runner:
    def __init__(self, post: Post, threads: Threads, opener: Opener) -> None:
        self._post, self._threads, self._opener = post, threads, opener
        self._session: Session | None = None
        self._session_in_use = Lock()
        self._changed = Condition()  # guards the rest
        self._loading: _Loading | None = _Loading(post)  # the first load, which `start` begins
        self._waiting: deque[_Job] = deque()
        self._running: _Job | None = None

    @property
    def is_loading(self) -> bool:
        return self._loading is not None

    @property
    def tools(self) -> Mapping[str, Tool]:
        return session.tools if (session := self._session) else {}

    def start(self) -> None:
        self._threads.start(partial(self._load, None))
        self._threads.start(self._serve)
        self._threads.start(self._follow_learning)

    def load(self, spec: str | None) -> None:
        """The model in use goes on answering until the new one has loaded."""
        with self._changed:
            if self._loading is None:
                self._loading = _Loading(self._post)
                self._threads.start(partial(self._load, spec))

    def ask(self, text: str, conversation: Conversation, tool: str = "auto") -> Turn:
        if self._session is None:
            self.load(None)
        return self._submit(Request(text, self._confirm, tool=tool), partial(self._answer, conversation))

    def amend(self, turn: Turn, call: Call, conversation: Conversation) -> Turn:
        """Make the call in place of the turn's addition."""
        return self._submit(Request(turn.text, self._confirm, call=call), partial(self._replace, turn, conversation))

    def undo(self, only: str | None, conversation: Conversation) -> Turn:
        """It waits its turn, so that it reverses what was sent just before it."""
        return self._submit(Request("/undo"), partial(_turn, "undone", partial(history.undo, only=only), conversation))

    def redo(self, conversation: Conversation) -> Turn:
        return self._submit(Request("/redo"), partial(_turn, "redone", history.redo, conversation))

    def foresee(self, text: str, dialogue: Dialogue) -> "Foresight | None":
        """On the caller's thread, once the model is free."""
        if self._session is None:  # and while it loads, importing could deadlock
            return None
        from assistant.agent.foresight import foresee

        with self._session_in_use:
            return foresee(self._session, text, dialogue) if self._session else None

    def cancel_requests(self) -> None:
        with self._changed:
            if self._running:
                self._running.request.cancelled.set()
            while self._waiting:
                self._tell(self._waiting.popleft().turn, _ending(Status.DECLINED, say("cancelled")))

    def cancel_loading(self) -> None:
        if loading := self._loading:
            loading.cancelled.set()

    def close(self) -> None:
        """Call it once `threads.quitting` is set."""
        self.cancel_requests()
        self.cancel_loading()
        with self._changed:
            self._changed.notify()

    def _submit(self, request: Request, events: Callable[[Request], Iterable[Event]]) -> Turn:
        job = _Job(Turn(request.id, request.text), request, events)
        with self._changed:
            self._waiting.append(job)
            self._changed.notify()
        return job.turn

    def _load(self, spec: str | None) -> None:
        assert self._loading
        self._post(Progressed(say("loading")))
        try:
            self._use(self._opener(self._loading, spec), spec)
        except Exception as error:
            self._post(Noted(reason(error)))
        with self._changed:
            session, self._loading = self._session, None
            self._post(Loaded(session.label, session.model.engine.device) if session else Loaded("", ""))
            self._changed.notify()

    def _use(self, session: "Session", spec: str | None) -> None:
        assert self._loading
        spare: Session | None = session
        try:
            if spec or self._threads.quitting.is_set():
                self._loading.stop_if_cancelled()
                settings.save("model.name", session.label)
            with self._session_in_use:
                spare, self._session = self._session, session
        finally:
            if spare:
                spare.model.close()

    def _serve(self) -> None:
        while job := self._next_job():
            try:
                self._tell(job.turn, job.events(job.request))
            except Exception as error:
                self._tell(job.turn, _ending(Status.FAILED, reason(error)))
        with self._session_in_use:
            if self._session:
                self._session.model.close()
                self._session = None

    def _next_job(self) -> _Job | None:
        quitting = self._threads.quitting
        with self._changed:
            self._changed.wait_for(
                lambda: quitting.is_set() or (self._waiting and (self._session or not self._loading))
            )
            self._running = None if quitting.is_set() else self._waiting.popleft()
            return self._running

    def _answer(self, conversation: Conversation, request: Request) -> Iterable[Event]:
        with self._session_in_use:
            if self._session is None:
                raise AssistantError(say("no_model_reply"))
            planned = Planned(())
            for event in self._session.ask(request, conversation):
                planned = event if isinstance(event, Planned) else planned
                if isinstance(event, Finished) and self._session.reader:
                    yield from _learn(request, event, self._session.tools)
                yield event
                if isinstance(event, Finished) and event.status is Status.UNSUPPORTED and request.tool == "auto":
                    from assistant.agent.foresight import nearest_tools

                    self._post(Declined(request.text, nearest_tools(planned, self._session.tools)))

    def _replace(self, turn: Turn, conversation: Conversation, request: Request) -> Iterable[Event]:
        """The addition comes back if nothing takes its place, unless that only waits for an answer."""
        summaries, stands = history.undo(only=turn.request), False
        try:
            *events, ending = self._answer(conversation, request)
            assert isinstance(ending, Finished)
            stands = ending.status is Status.QUESTION or any(outcome.changed for outcome in ending.outcomes)
        finally:
            if not stands:
                history.redo(request=turn.request)
        return [*events, *(Note(say("undone", summary=summary)) for summary in summaries if stands), ending]

    def _follow_learning(self) -> None:
        while not self._threads.quitting.wait(LEARNING_CHECK_SECONDS):
            with suppress(AssistantError, OSError, ValueError):  # the next look may find the files whole
                self._post(Learning(self._learnt()))

    def _learnt(self) -> str:
        """Takes up the new heads once there are any."""
        session = self._session
        if not (session and session.reader and session.school) or session.reader.heads.complete:
            return ""
        if progress := session.school.progress():
            return f"{_stage(progress[0])} {progress[1]:.0%}" if session.school.is_studying else ""
        if heads := session.school.heads():
            with self._session_in_use:
                session.reader.heads = heads
        return ""

    def _confirm(self, confirmation: Confirmation) -> Consent | Call:
        assert self._running
        answer: Future[Consent | Call] = Future()
        request = self._running.request
        self._post(ConsentWanted(request, confirmation, answer))
        while not request.cancelled.is_set():
            with suppress(TimeoutError):
                return answer.result(QUIT_CHECK_SECONDS)
        return Consent.NO

    def _tell(self, turn: Turn, events: Iterable[Event]) -> None:
        for event in events:
            self._post(Happened(turn, event))


def _learn(request: Request, ending: Finished, tools: Mapping[str, Tool]) -> Iterable[Note]:
    """From a message of one request that was done as the user had corrected it."""
    if ending.status is not Status.DONE or len(ending.outcomes) != 1:
        return
    call = ending.outcomes[0].call
    is_corrected = call.is_corrected or call.tool == request.tool
    if is_corrected and (correction := corrections.of(request.text, tools[call.tool], call)):
        try:
            corrections.keep(correction)
            yield Note(say("learnt"))
        except (AssistantError, OSError) as error:
            yield Note(reason(error))


def _stage(task: str) -> str:
    return say.or_else(f"stage.{task}", task)


def _turn(done: str, turn: Callable[..., list[str]], conversation: Conversation, request: Request) -> Iterable[Event]:
    """Undo or redo. `done` is the key of the words for it."""
    try:
        lines = [say(done, summary=summary) for summary in turn(request=request.id)]
    except NotFound:
        return _ending(Status.NOT_FOUND, say(f"nothing_{done}"))
    events = _ending(Status.DONE, "\n".join(lines))
    with suppress(OSError):  # it has happened, whether or not it can be written down
        conversation.record(request, events)
    return events


def _ending(status: Status, reply: str) -> list[Event]:
    """The events of a turn that the model had no part in."""
    return [Text(reply), Finished(status, reply, (), (), model="", seconds=0.0)]
