"""Times the installed chat in a pseudo-terminal: launch, 1,000 messages, and the live reading."""

import os
import pty
import select
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

from bench_scale import NOW, ZONE, Home

from assistant.agent.conversations import Conversation
from assistant.agent.events import Call, Outcome, Request, Status
from assistant.plugin import Listing, Result, Row

RUNS, MESSAGES, PAGES = 5, 1000, 10
DRAFTS = 120
PATIENCE = 300  # seconds
COMMAND = Path(sys.executable).with_name("assistant")


def timed(terminal: int, keys: str, awaited: str) -> float:
    """Milliseconds from the keys until the text is drawn."""
    start, drawn = time.perf_counter(), b""
    os.write(terminal, keys.encode())
    while awaited.encode() not in drawn:
        if not select.select([terminal], [], [], PATIENCE)[0]:
            sys.exit(f"The chat never showed {awaited!r}.")
        drawn += os.read(terminal, 1 << 16)
    return 1000 * (time.perf_counter() - start)


def settle(terminal: int) -> None:
    """Until all is drawn."""
    while select.select([terminal], [], [], 0.3)[0]:
        os.read(terminal, 1 << 16)


@contextmanager
def chat() -> Iterator[int]:
    terminal, theirs = pty.openpty()
    termios.tcsetwinsize(terminal, (40, 120))
    with subprocess.Popen([COMMAND], stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        try:
            yield terminal
        finally:
            process.kill()
            os.close(terminal)


def live_reading() -> list[float]:
    """From the last digit of a time until the line shows that time. The first also builds the indexes."""
    figures = []
    with chat() as terminal:
        timed(terminal, "", "PU")
        for number in range(1 + DRAFTS):
            clock = f"{13 + number % 6}:{10 + number % 47}"
            os.write(terminal, f"\x15add a piano tuning to my calendar on Friday at {clock[:-1]}".encode())  # Ctrl+U
            settle(terminal)
            figures.append(timed(terminal, clock[-1], f"Mar, {clock}"))
    return figures[1:]


def run() -> dict[str, float]:
    start = time.perf_counter()
    with chat() as terminal:
        timed(terminal, "", "for commands")
        timed(terminal, "菜", "菜")
        figures = {"launch to typing": 1000 * (time.perf_counter() - start)}
        figures["launch to model ready"] = figures["launch to typing"] + timed(terminal, "", "PU")  # CPU or GPU
        timed(terminal, "\x12", f"{MESSAGES} sent")  # Ctrl+R
        figures[f"open {MESSAGES:,} messages"] = timed(terminal, "\r", f"Event {MESSAGES - 1}.")
        pages = []
        for _ in range(PAGES):
            settle(terminal)
            pages.append(timed(terminal, "\x1b[5~", "Event"))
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
    with tempfile.TemporaryDirectory() as home:
        Home(Path(home), 1, "wall")
        os.environ.update(ASSISTANT_HOME=home, ASSISTANT_NOW=NOW.isoformat(), TZ=ZONE)
        figures = live_reading()
    print(
        f"key to live line, with years of data: {median(figures):.0f} ms, {quantiles(figures, n=20)[-1]:.0f} ms at p95"
    )


if __name__ == "__main__":
    main()
