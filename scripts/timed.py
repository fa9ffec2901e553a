"""What the benchmarks share: an empty home, and `assistant ask` under a stopwatch."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

COMMAND = str(Path(sys.executable).with_name("assistant"))


@contextmanager
def scratch_home() -> Iterator[Path]:
    """For this process and its children, with a clock that stands still and no network."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(
            ASSISTANT_HOME=home, ASSISTANT_NOW="2027-03-10T10:00", ASSISTANT_OFFLINE="1", LC_ALL="C.UTF-8"
        )
        yield Path(home)


def ask_each(texts: Sequence[str], *options: str) -> list[tuple[dict[str, Any], float]]:
    """Each answer of one process, with its seconds. Those of the first include the start."""
    answers = []
    command = [COMMAND, "ask", "--lines", "--json", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        assert process.stdin and process.stdout
        for text in texts:
            start = time.perf_counter()
            print(text, file=process.stdin, flush=True)
            answers.append((json.loads(process.stdout.readline()), time.perf_counter() - start))
    return answers
