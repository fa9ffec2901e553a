"""Measures the installed levels on held-out examples, for `assistant models bench`."""

import multiprocessing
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

from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Call, Planned, Request
from assistant.agent.guided import GuidedPlanner
from assistant.agent.session import Session
from assistant.agent.startup import open_session
from assistant.errors import AssistantError, NotFound
from assistant.plugin.examples import Example
from assistant.reporting import Reporter, Silent
from assistant.understanding.learning import ACTS
from assistant.understanding.selftest import held_out, same_arguments, self_test
from assistant.understanding.sentence import Sentence
from assistant.understanding.values import arguments_of, marked_spans
from assistant.weights import names, store

T = TypeVar("T")

MOST_TIMED = 40  # requests
AS_GOOD = 0.015  # accuracies this close count as the same
REASON = f"the fastest of those within {100 * AS_GOOD:g} points of the best accuracy"


@dataclass(frozen=True)
class Measure:
    model: str
    size: int
    examples: int
    accuracy: float  # the share with the right tool and arguments
    model_alone: float | None  # the self-test's score, which the open planner does not have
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
    examples, accuracy, model_alone = _in_own_process(partial(_score, label, count, reporter))
    size, seconds, memory = _in_own_process(partial(_time, label, min(count, MOST_TIMED)))
    return Measure(label, size, examples, accuracy, model_alone, seconds, memory)


def recommend(results: Sequence[Measure]) -> Measure:
    least = round(max(result.accuracy for result in results) - AS_GOOD, 3)
    return min((result for result in results if result.accuracy >= least), key=lambda result: result.seconds)


def describe(result: Measure) -> dict[str, str]:
    """The cells, by column heading."""
    return {
        "Model": result.model,
        "Size": names.size_text(result.size),
        "Accuracy": f"{result.accuracy:.1%}",
        "Model alone": "-" if result.model_alone is None else f"{result.model_alone:.1%}",
        "Request": f"{1000 * result.seconds:.0f} ms",
        "Peak memory": names.size_text(result.memory),
    }


def legend(result: Measure) -> str:
    error = 100 * (result.accuracy * (1 - result.accuracy) / result.examples) ** 0.5
    return (
        f"Accuracy is the right tool and arguments, on {result.examples} held-out examples "
        f"(standard error {error:.1f} points).\n"
        "Model alone is how often it tells the right tool from a near miss; a coin gets 50%."
    )


def _in_own_process(work: Callable[[], T]) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        try:
            return pool.submit(work).result()
        except BrokenProcessPool as error:
            raise AssistantError("Its process died, perhaps for lack of memory.") from error


def _score(label: str, count: int, reporter: Reporter) -> tuple[int, float, float | None]:
    session = open_session(reporter, label)
    if isinstance(session.planner, GuidedPlanner):
        result = self_test(session.proposer, session.planner.reader.voter, reporter, count)
        return result.examples, result.accuracy, result.score
    examples, right = held_out(session.proposer, count), 0
    for done, (name, example) in enumerate(examples, 1):
        right += _is_right(session, name, example)
        reporter.progress("Testing the model", done, len(examples))
    return len(examples), round(right / len(examples), 3), None


def _is_right(session: Session, name: str, example: Example) -> bool:
    calls = _first_calls(session, example.text)
    if name in ACTS:
        return not calls
    tool, sentence = session.proposer.tools[name], Sentence(example.text)
    wanted = arguments_of(tool, sentence, marked_spans(tool, example, sentence))
    return [call.tool for call in calls] == [name] and same_arguments(tool, wanted, calls[0].said)


def _time(label: str, count: int) -> tuple[int, float, int]:
    session, seconds = open_session(Silent(), label), []
    for _, example in held_out(session.proposer, count):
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
    with closing(session.planner.plan(Request(text, dry_run=True), Dialogue())) as plan:
        return next((move.calls for move in plan if isinstance(move, Planned)), ())
