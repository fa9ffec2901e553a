"""`tune` from start to finish: score, train, score again, and adopt the adapter if it is better."""

import shutil
import tempfile
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch

from assistant.inference.engine import usable_cores
from assistant.inference.model import Model
from assistant.reporting import Reporter
from assistant.settings import Settings
from assistant.tuning.lessons import Course
from assistant.tuning.student import Student
from assistant.tuning.training import Budget, train
from assistant.understanding.calibration import Calibration
from assistant.understanding.reader import Proposer
from assistant.understanding.selftest import self_test
from assistant.understanding.voter import Voter
from assistant.weights import adapters, store


@dataclass(frozen=True)
class Report:
    before: Calibration
    after: Calibration
    losses: list[float]
    lessons: int
    adopted: bool


def tune(
    installed: store.Installed,
    proposer: Proposer,
    settings: Settings,
    reporter: Reporter,
    budget: Budget,
    seed: int,
    scored: int,
) -> Report:
    """Nothing that is in use changes before the last step, so it can be interrupted at any point."""

    def score(file: adapters.Runnable) -> Calibration:
        with closing(Model(file.path, installed.dialect, file.cache_dir, settings, reporter)) as model:
            voter = Voter(model, proposer.tools, file.adapter.tools if file.adapter else {})
            return self_test(proposer, voter, reporter, scored)

    current = adapters.with_adapter(installed, adapters.find(installed), settings, reporter)
    before = score(current)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "adapter.gguf"
        with closing(Model(current.path, installed.dialect, current.cache_dir, settings, reporter)) as model:
            course = Course(proposer, model.tokenizer, seed)
            torch.set_num_threads(settings["model.threads"] or usable_cores())
            student = Student(store.best_source(installed).path, seed)
            losses, lessons = train(student, course, budget, reporter)
        student.write_adapter(path)
        del student
        command = f"assistant tune --model {installed.label} --lessons {budget.lessons or lessons} --seed {seed}"
        adapter = adapters.Adapter(path, store.sha256(path)[:16], course.versions, command, {})
        candidate = adapters.with_adapter(installed, adapter, settings, reporter)
        adopted = False
        try:
            after = score(candidate)
            if (after.accuracy + after.score) > (before.accuracy + before.score):
                tested = replace(adapter, calibration={installed.level: asdict(after)})
                adapters.save(adapters.own_folder(installed), tested)
                adopted = True
        finally:
            if not adopted and candidate.cache_dir != current.cache_dir:
                shutil.rmtree(candidate.cache_dir, ignore_errors=True)
    return Report(before, after, losses, lessons, adopted)
