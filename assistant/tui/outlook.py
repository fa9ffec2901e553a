"""The live reading: a thread that reads the draft, and the line that says what Enter would do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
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


@dataclass
class Foreseen(Message):
    text: str
    foresight: "Foresight | None"


class Lookout:
    """Of the drafts that pile up while one is read, only the latest is read next."""

    def __init__(self, post: Post, threads: Threads, foresee: Callable[[str, Dialogue], "Foresight | None"]) -> None:
        self._post, self._threads, self._foresee = post, threads, foresee
        self._drafts: SimpleQueue[tuple[str, Dialogue] | None] = SimpleQueue()

    def start(self) -> None:
        self._threads.start(self._serve)

    def look(self, text: str, dialogue: Dialogue) -> None:
        self._drafts.put((text, dialogue))

    def close(self) -> None:
        self._drafts.put(None)

    def _serve(self) -> None:
        while draft := self._drafts.get():
            if self._drafts.empty():
                try:
                    foresight = self._foresee(*draft)
                except Exception:  # sending the message meets the same fault, and reports it
                    foresight = None
                self._post(Foreseen(draft[0], foresight))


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
