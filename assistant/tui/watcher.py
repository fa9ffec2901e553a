"""Follows what goes on outside the chat: the plugins' glances, notices that fall due, and the undo journal."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from queue import Empty, SimpleQueue

from textual.message import Message

from assistant.agent.conversations import past_requests
from assistant.errors import PluginFault
from assistant.plugin import Context, Listing, Result, Row, registry
from assistant.plugin.guard import guarded
from assistant.plugin.hooks import Glance
from assistant.service.ledger import Ring
from assistant.service.ringer import Ringer
from assistant.settings import Settings
from assistant.storage import history
from assistant.tui.runner import Post
from assistant.tui.threads import Threads, reason
from assistant.tui.words import say

POLL_SECONDS = 1.0
GLANCE_SECONDS = 2.0
GLANCE_SHARE = 0.02  # of one core: huge folders are looked at less often
LONGEST_GLANCE_PAUSE = 20.0
HISTORY_LENGTH = 500


@dataclass
class Suggested(Message):
    requests: Sequence[str]


@dataclass
class Recalled(Message):
    requests: Sequence[str]  # the latest first


@dataclass
class Glanced(Message):
    sections: Sequence[Result]
    opening: Sequence[Result]


@dataclass
class Undoable(Message):
    request: str | None


@dataclass
class Rang(Message):
    rings: Sequence[Ring]


@dataclass
class Remarked(Message):
    text: str
    is_fault: bool = False


class Watcher:
    def __init__(self, post: Post, threads: Threads) -> None:
        self._post, self._threads = post, threads
        self._errands: SimpleQueue[Callable[[Ringer], object]] = SimpleQueue()
        self._glances: list[Glance] = []
        self._next_glance = 0.0
        self._seen: tuple[list[Result], list[Result]] | None = None
        self.briefs = True  # the opening glances are on screen
        self._undoable: str | None = None
        self._faults: set[str] = set()

    def start(self, then: Callable[[], None]) -> None:
        """`then` is called once the plugins are imported: two threads that import one package can deadlock."""
        self._threads.start(lambda: self._watch(then))

    def look_now(self) -> None:
        self._errands.put(lambda _: self._glance())

    def recall(self) -> None:
        """The input history is read from the saved conversations, so it is erased with them."""
        self._errands.put(lambda _: self._post(Recalled(list(islice(past_requests(), HISTORY_LENGTH)))))

    def shown(self, ring: Ring) -> None:
        self._errands.put(lambda ringer: ringer.shown([ring]))

    def act(self, ring: Ring, action: int) -> None:
        def press(ringer: Ringer) -> None:
            try:
                self._post(Remarked(ringer.act(ring, action).reply))
            except Exception as error:
                self._post(Remarked(reason(error), is_fault=True))

        self._errands.put(press)
        self.look_now()

    def close(self) -> None:
        self._errands.put(lambda _: None)

    def _watch(self, then: Callable[[], None]) -> None:
        self._guarded(self._meet_plugins)
        then()
        self.recall()
        self._guarded(self._keep_watch)

    def _meet_plugins(self) -> None:
        tools, _ = registry.load_tools(Settings.load())  # loading the model names the broken ones
        keys = {f"{name}.try": tool.texts for name, tool in tools.items()}
        self._post(Suggested([texts(say.language, key) for key, texts in keys.items() if key in texts]))
        self._glances = sorted(registry.load(Glance).found, key=lambda glance: glance.order)

    def _keep_watch(self) -> None:
        with Ringer() as ringer:
            while not (self._threads.quitting.is_set() and self._errands.empty()):
                self._guarded(lambda: self._round(ringer))

    def _round(self, ringer: Ringer) -> None:
        try:
            self._errands.get(timeout=POLL_SECONDS if self._next_glance else 0)(ringer)
        except Empty:
            if time.monotonic() >= self._next_glance:
                self._glance()
            if rings := ringer.poll():
                self._post(Rang(rings))
            self._complain(*ringer.new_faults())

    def _glance(self) -> None:
        self._next_glance, start = time.monotonic() + GLANCE_SECONDS, time.process_time()
        if (undoable := history.last_request_id()) != self._undoable:
            self._undoable = undoable
            self._post(Undoable(undoable))
        ctx = Context.current()
        sections = [_section(glance, ctx) for glance in self._glances if not glance.opening]
        opening = [_section(glance, ctx) for glance in self._glances if glance.opening and self.briefs]
        if (sections, opening) != self._seen:
            self._seen = sections, opening
            self._post(Glanced(sections, opening))
        else:
            self._next_glance += min((time.process_time() - start) / GLANCE_SHARE, LONGEST_GLANCE_PAUSE)
        self._complain(*ctx.warnings)

    def _guarded(self, work: Callable[[], object]) -> None:
        try:
            work()
        except Exception as error:
            self._complain(reason(error))

    def _complain(self, *faults: str) -> None:
        for fault in faults:
            if fault not in self._faults:
                self._faults.add(fault)
                self._post(Remarked(fault, is_fault=True))


def _section(glance: Glance, ctx: Context) -> Result:
    try:
        section = guarded(glance.function, ctx)
        if not isinstance(section, Result):
            raise PluginFault("A glance must return a Result.")
    except Exception as error:  # one plugin's fault must not blank the panel
        return Result(glance.function.__name__, [Listing([Row(reason(error))])])
    return section
