"""The live reading: a thread that reads the draft, and the line that says what Enter would do."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING

from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from assistant.agent.dialogue import Dialogue
from assistant.tui.runner import Post
from assistant.tui.threads import Threads
from assistant.tui.words import plain, say

if TYPE_CHECKING:
    from assistant.agent.foresight import Foresight, Prospect

MOST_DETAILS = 3
TRIAL_SECONDS = 0.03

Errands = SimpleQueue[Callable[[], object] | None]


@dataclass
class Foreseen(Message):
    text: str
    foresight: "Foresight | None"


class Lookout:
    """One thread reads drafts and another tries their calls out. Of those that pile up, each takes only the latest."""

    def __init__(self, post: Post, threads: Threads, foresee: Callable[[str, Dialogue], "Foresight | None"]) -> None:
        self._post, self._threads, self._foresee = post, threads, foresee
        self._readings: Errands = SimpleQueue()
        self._trials: Errands = SimpleQueue()

    def start(self) -> None:
        for errands in self._readings, self._trials:
            self._threads.start(partial(_run_latest, errands))

    def look(self, text: str, dialogue: Dialogue) -> None:
        self._readings.put(partial(self._read, text, dialogue))

    def close(self) -> None:
        for errands in self._readings, self._trials:
            errands.put(None)

    def _read(self, text: str, dialogue: Dialogue) -> None:
        """If the trial is slow, what the words alone say is shown meanwhile."""
        try:
            foresight = self._foresee(text, dialogue)
        except Exception:  # sending the message meets the same fault, and reports it
            foresight = None
        trial: Future[Foresight] = Future()
        if foresight and (tried := foresight.tried):
            self._trials.put(lambda: trial.set_result(replace(foresight, prospects=tried())))
            wait([trial], TRIAL_SECONDS)
        if not trial.done():
            self._post(Foreseen(text, foresight))
        trial.add_done_callback(lambda done: self._post(Foreseen(text, done.result())))


def _run_latest(errands: Errands) -> None:
    while errand := errands.get():
        if errands.empty():
            with suppress(Exception):  # a trial that fails leaves the first line standing
                errand()


class Outlook(Static):
    def __init__(self) -> None:
        super().__init__()
        self.display = False

    def show(self, prospects: Sequence["Prospect"]) -> None:
        self.display = bool(prospects)
        self.update(Content("\n").join(map(_line, prospects)))


def _line(prospect: "Prospect") -> Content:
    details, left_out = prospect.details[:MOST_DETAILS], len(prospect.details) - MOST_DETAILS
    parts = [plain(prospect.action[:1].upper() + prospect.action[1:], "bold $primary")]
    parts += [plain(" ".join(detail.split())) for detail in details]
    if left_out > 0:
        parts.append(plain(say("more_details", count=left_out)))
    if prospect.remark:
        parts.append(plain(prospect.remark.splitlines()[0], "$warning"))
    return plain(" · ").join(filter(None, parts))
