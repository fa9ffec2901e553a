"""Times the installed chat in a pseudo-terminal: launch to typing, and opening and paging 1,000 messages."""

import os
import pty
import select
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path
from statistics import median

from assistant.agent.conversations import Conversation
from assistant.agent.events import Call, Outcome, Request, Status
from assistant.plugin import Listing, Result, Row

RUNS, MESSAGES, PAGES = 5, 1000, 10
COMMAND = Path(sys.executable).with_name("assistant")


def timed(terminal: int, keys: str, awaited: str) -> float:
    """Milliseconds from the keys until the text is drawn."""
    start, drawn = time.perf_counter(), b""
    os.write(terminal, keys.encode())
    while awaited.encode() not in drawn:
        drawn += os.read(terminal, 1 << 16)
    return 1000 * (time.perf_counter() - start)


def run() -> dict[str, float]:
    terminal, theirs = pty.openpty()
    termios.tcsetwinsize(terminal, (40, 120))
    start = time.perf_counter()
    with subprocess.Popen([COMMAND], stdin=theirs, stdout=theirs, stderr=theirs) as chat:
        os.close(theirs)
        timed(terminal, "", "for commands")
        timed(terminal, "菜", "菜")
        figures = {"launch to typing": 1000 * (time.perf_counter() - start)}
        figures["launch to model ready"] = figures["launch to typing"] + timed(terminal, "", "PU")  # CPU or GPU
        timed(terminal, "\x12", f"{MESSAGES} sent")  # Ctrl+R
        figures[f"open {MESSAGES:,} messages"] = timed(terminal, "\r", f"Event {MESSAGES - 1}.")
        pages = []
        for _ in range(PAGES):
            while select.select([terminal], [], [], 0.3)[0]:  # until the last page is wholly drawn
                os.read(terminal, 1 << 16)
            pages.append(timed(terminal, "\x1b[5~", "Event"))
        chat.kill()
    os.close(terminal)
    return figures | {"slowest page up": max(pages)}


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(ASSISTANT_HOME=home, ASSISTANT_OFFLINE="1", LC_ALL="C.UTF-8", TERM="xterm-256color")
        conversation = Conversation()
        for number in range(MESSAGES):
            result = Result("", [Listing([Row(f"Event {number}.", "09:00")] * 3, "Monday")])
            conversation.record(Request("What is on?"), [Outcome(Call("query_schedule", {}), Status.DONE, result)])
        runs = [run() for _ in range(RUNS)]
    for name in runs[0]:
        print(f"{name}: {median(each[name] for each in runs):.0f} ms")


if __name__ == "__main__":
    main()
