"""Times the commands on years of data, against an empty home and against `khal list` on the same vdir.

Run it with the Python of an installation that has the dev extra. It needs a POSIX system.
"""

import argparse
import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

EVENTS, REMINDERS, MEMOS = 20_000, 5_000, 10_000
NOW, ZONE = datetime(2027, 3, 10, 10), "America/New_York"
KHAL = f"khal list {NOW:%Y-%m-%d} 7d"
COMMANDS = ["assistant --help", "assistant agenda", "assistant reminders", "assistant memos", "assistant when friday"]
REQUESTS = [
    "what have I got on this Thursday",
    "put a piano tuning in my calendar on Friday at 2pm",
    "remind me to descale the kettle tomorrow at 6pm",
    "cancel the regatta",
    "search my notes for lighthouse",
    "add oats to my pantry list",
]
RULES = (
    ["FREQ=WEEKLY;COUNT=12"] * 10 + ["FREQ=DAILY;COUNT=5"] * 4 + ["FREQ=YEARLY"] * 4 + ["FREQ=MONTHLY", "FREQ=WEEKLY"]
)
KHAL_FOLDERS = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"]
KHAL_CONFIG = """[calendars]
[[all]]
path = {home}/calendars/personal
[locale]
dateformat = %Y-%m-%d
longdateformat = %Y-%m-%d
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


class Home:
    """Events over the last ten years and the next, a tenth of them repeating; open reminders within a year; memos."""

    def __init__(self, path: Path, scale: float, clock: str) -> None:
        self.path, self.scale, self._clock = path, scale, clock
        self._chance = random.Random(1)
        syllables = [first + second for first in "bdfgklmnprstv" for second in "aeiou"]
        self._words = ["".join(self._chance.choices(syllables, k=3)) for _ in range(5000)]
        for folder in ("calendars/personal", "memos", "khal"):
            (path / folder).mkdir(parents=True)
        (path / "khal/config").write_text(KHAL_CONFIG.format(home=path))
        for number in range(int(EVENTS * scale)):
            lines = [f"DTSTART{self._moment(-3650, 365)}", "DURATION:PT1H", f"LOCATION:{self._text(1)}"]
            lines += [f"RRULE:{self._chance.choice(RULES)}"] if number % 10 == 0 else []
            lines += ["BEGIN:VALARM", "ACTION:DISPLAY", "TRIGGER:-PT10M", "END:VALARM"] if number % 3 == 0 else []
            self._item("VEVENT", number, lines)
        for number in range(int(REMINDERS * scale)):
            self._item("VTODO", number, [f"DUE{self._moment(-365, 365)}"])
        for number in range(int(MEMOS * scale)):
            body = "\n".join(f"- {self._text(2)}" for _ in range(8)) if number % 4 == 0 else self._text(120)
            (path / f"memos/{number}.md").write_text(f"# {self._text(3)}\n\n{body}\n")

    def _text(self, count: int) -> str:
        return " ".join(self._chance.choices(self._words, k=count))

    def _moment(self, first_day: int, last_day: int) -> str:
        moment = NOW + timedelta(days=self._chance.randint(first_day, last_day), hours=self._chance.randint(-2, 9))
        return f";TZID={ZONE}:{moment:%Y%m%dT%H%M%S}"

    def _item(self, kind: str, number: int, lines: Sequence[str]) -> None:
        head = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//bench//EN", f"BEGIN:{kind}", f"UID:{kind}-{number}"]
        whole = [*head, "DTSTAMP:20270101T000000Z", f"SUMMARY:{self._text(3)}", *lines, f"END:{kind}", "END:VCALENDAR"]
        (self.path / f"calendars/personal/{kind}-{number}.ics").write_text("\r\n".join([*whole, ""]), newline="")

    def run(self, command: str) -> Cost:
        program, *arguments = shlex.split(command)
        variables = dict.fromkeys(["ASSISTANT_HOME"] if program == "assistant" else KHAL_FOLDERS, str(self.path))
        variables |= {"ASSISTANT_NOW": NOW.isoformat(), "ASSISTANT_OFFLINE": "1", "TZ": ZONE}
        variables["PYTHONDONTWRITEBYTECODE"] = ""  # an installed program is compiled, as khal is
        with tempfile.TemporaryFile("w+") as output:
            started = time.perf_counter()
            process = subprocess.Popen(
                [Path(sys.executable).with_name(program), *arguments],
                env=os.environ | variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started if self._clock == "wall" else usage.ru_utime + usage.ru_stime
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            text = output.read()
        if process.returncode not in {0, 3}:
            sys.exit(f"`{command}` failed: {text}")
        return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024), text)


def show_indexing(homes: Sequence[Home]) -> None:
    print("| Indexing | Files | Seconds | ms a file | Peak MB |\n| --- | --- | --- | --- | --- |")
    for command, files in (("agenda", EVENTS + REMINDERS), ("memos", MEMOS)):
        for home in homes:
            cost, count = home.run(f"assistant {command}"), int(files * home.scale)
            figures = f"{cost.seconds:.1f} | {1000 * cost.seconds / count:.2f} | {cost.megabytes:.0f}"
            print(f"| `{command}` | {count:,} | {figures} |", flush=True)


def medians(commands: Sequence[str], homes: Sequence[Home], runs: int) -> dict[str, list[float]]:
    """Each round runs everything once, so that a slow moment of the machine falls on all alike."""
    times: dict[tuple[str, Home], list[float]] = {(command, home): [] for command in commands for home in homes}
    for _ in range(runs + 1):  # the first fills the caches
        for (command, home), seconds in times.items():
            seconds.append(home.run(command).seconds)
    return {command: [statistics.median(times[command, home][1:]) for home in homes] for command in commands}


def show_times(times: dict[str, list[float]]) -> None:
    print("\n| Command | Empty, ms | Full, ms | Full / empty | Of khal's, empty | Of khal's, full |")
    print("| --- " * 6 + "|")
    for command, (empty, full) in times.items():
        ratios = f"{full / empty:.2f} | {empty / times[KHAL][0]:.2f} | {full / times[KHAL][1]:.2f}"
        print(f"| `{command}` | {1000 * empty:.0f} | {1000 * full:.0f} | {ratios} |")


def show_outside_edits(home: Home) -> None:
    """Made in place, with the file's size and time kept: the hardest kind to notice."""
    print()
    for command, name, mark in (
        ("reminders --all", "calendars/personal/VTODO-0.ics", b"SUMMARY:"),
        ("memos --all", "memos/0.md", b"# "),
    ):
        file = home.path / name
        status, (head, _, tail) = file.stat(), file.read_bytes().partition(mark)
        file.write_bytes(head + mark + b"EDITED" + tail[len("EDITED") :])
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
        if "EDITED" not in (cost := home.run(f"assistant {command}")).output:
            sys.exit(f"`{command}` did not see an outside edit.")
        print(f"`{command}` saw an outside edit in {1000 * cost.seconds:.0f} ms.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="1 is 20,000 events, 5,000 reminders and 10,000 memos")
    parser.add_argument("--runs", type=int, default=7, help="of each command; the median is shown")
    parser.add_argument("--clock", choices=["wall", "cpu"], default="wall", help="cpu is steadier on a busy machine")
    parser.add_argument("--ask", action="store_true", help="time requests too, with the model in use")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="build the homes here, and leave them")
    options = parser.parse_args()
    if options.scale < 0.001 or options.runs < 1:
        parser.error("--scale must be at least 0.001, and --runs at least 1")
    with tempfile.TemporaryDirectory() as scratch:
        sizes = {"empty": 0, "quarter": options.scale / 4, "full": options.scale}
        root = (options.keep or Path(scratch)).absolute()
        empty, quarter, full = (Home(root / name, scale, options.clock) for name, scale in sizes.items())
        show_indexing([quarter, full])
        requests = [f"assistant ask --yes {shlex.quote(request)}" for request in REQUESTS if options.ask]
        times = medians([KHAL, *COMMANDS], [empty, full], options.runs)
        # Afterwards, since what they write would make khal scan its folder again in every round.
        show_times(times | medians(requests, [empty, full], options.runs))
        show_outside_edits(full)


if __name__ == "__main__":
    main()
