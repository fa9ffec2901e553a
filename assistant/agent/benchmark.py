"""Measures the installed levels on held-out examples, for `assistant models bench`."""

import multiprocessing
import random
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from assistant import dates
from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Call, Planned, Request
from assistant.agent.session import Session
from assistant.agent.startup import open_session
from assistant.errors import AssistantError, NotFound
from assistant.plugin import Context, Tool
from assistant.plugin.examples import Example
from assistant.plugin.matching import key_terms
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.reporting import Reporter, Silent
from assistant.settings import Settings
from assistant.weights import names, store

T = TypeVar("T")

TEXT_KINDS = {Kind.TEXT, Kind.DICTATION, Kind.REFERENCE}
MOST_TIMED = 40  # requests
AS_GOOD = 0.015  # accuracies this close count as the same
REASON = f"the fastest of those within {100 * AS_GOOD:g} points of the best accuracy"


@dataclass(frozen=True)
class Measure:
    model: str
    size: int
    examples: int
    accuracy: float  # the share with the right tool and arguments
    seconds: float  # the median for one request, until its calls are known
    memory: int  # the process's peak, in bytes


def labels(specs: Sequence[str]) -> list[str]:
    """The installed levels that these name. A bare name is all of its levels, and none is every model."""
    found = []
    for name, level in list(map(names.parse, specs)) or [("*", None)]:
        if not (levels := [each.label for each in store.installed(name) if level in {None, each.level}]):
            what = f"{name}:{level} is not" if level else f"{name} is not" if specs else "No model is"
            raise NotFound(f"{what} installed. See `assistant models list`.")
        found += levels
    return list(dict.fromkeys(found))


def measure(label: str, count: int, reporter: Reporter) -> Measure:
    """Time and memory come from a second process, so that they leave out what is prepared only once."""
    examples, accuracy = _in_own_process(partial(_score, label, count, reporter))
    size, seconds, memory = _in_own_process(partial(_time, label, min(count, MOST_TIMED)))
    return Measure(label, size, examples, accuracy, seconds, memory)


def recommend(results: Sequence[Measure]) -> Measure:
    least = round(max(result.accuracy for result in results) - AS_GOOD, 3)
    return min((result for result in results if result.accuracy >= least), key=lambda result: result.seconds)


def describe(result: Measure) -> dict[str, str]:
    """The cells, by column heading."""
    return {
        "Model": result.model,
        "Size": names.size_text(result.size),
        "Accuracy": f"{result.accuracy:.1%}",
        "Request": f"{1000 * result.seconds:.0f} ms",
        "Peak memory": names.size_text(result.memory),
    }


def legend(result: Measure) -> str:
    error = 100 * (result.accuracy * (1 - result.accuracy) / result.examples) ** 0.5
    return (
        f"Accuracy is the right tool and arguments, on {result.examples} held-out examples "
        f"(standard error {error:.1f} points)."
    )


def _in_own_process(work: Callable[[], T]) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        try:
            return pool.submit(work).result()
        except BrokenProcessPool as error:
            raise AssistantError("Its process died, perhaps for lack of memory.") from error


def _score(label: str, count: int, reporter: Reporter) -> tuple[int, float]:
    session, right = _open(label, reporter), 0
    examples = _held_out(session, count)
    for done, (tool, example) in enumerate(examples, 1):
        right += _is_right(_first_calls(session, example.text), tool, example)
        reporter.progress("Testing the model", done, len(examples))
    return len(examples), round(right / len(examples), 3)


def _open(label: str, reporter: Reporter) -> Session:
    """With no learning in the background, which would take the cores that are being timed."""
    tables = Settings.load().tables
    return open_session(reporter, label, settings=Settings({**tables, "model": {**tables["model"], "learn": False}}))


def _held_out(session: Session, count: int) -> list[tuple[Tool, Example]]:
    if not (examples := [(tool, example) for tool in session.tools.values() for example in tool.examples.held_out]):
        raise AssistantError("No tool has examples enough to hold some out.")
    return random.Random(0).sample(examples, min(count, len(examples)))


def _is_right(calls: Sequence[Call], tool: Tool, example: Example) -> bool:
    """Whether it is one call of that tool, with the same times and the same telling words in its texts."""
    if [call.tool for call in calls] != [tool.name]:
        return False
    ctx = Context.current()
    for name, parameter in tool.parameters.items():
        marked = " ".join(example.value(mark) for mark in example.marks if mark.label == name)
        values = marked, str(calls[0].said.get(name, ""))
        if parameter.kind in TIME_KINDS:
            wanted, read = (dates.read(value, ctx.now, ctx.conventions) for value in values)
            if wanted != read:
                return False
        elif parameter.kind in TEXT_KINDS and key_terms(values[0]) != key_terms(values[1]):
            return False
    return True


def _time(label: str, count: int) -> tuple[int, float, int]:
    session, seconds = _open(label, Silent()), []
    for _, example in _held_out(session, count):
        start = time.perf_counter()
        _first_calls(session, example.text)
        seconds.append(time.perf_counter() - start)
    return session.model.engine.path.stat().st_size, statistics.median(seconds), _peak_memory()


def _peak_memory() -> int:
    if sys.platform == "win32":
        import psutil

        return int(psutil.Process().memory_info().peak_wset)
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _first_calls(session: Session, text: str) -> Sequence[Call]:
    """Straight from the planner, so that nothing is run or logged."""
    with closing(session.planner.plan(Request(text, dry_run=True), Dialogue(), None, Context.current())) as plan:
        return next((move.calls for move in plan if isinstance(move, Planned)), ())
