"""The training loop."""

import time
from dataclasses import dataclass
from itertools import islice

import torch

from assistant.reporting import Reporter
from assistant.tuning.lessons import Course
from assistant.tuning.student import Student

RATE = 1.2e-3
WARM_UP = 0.03  # of the run; the rate then falls in a line to nothing
PACKS_EACH_STEP = 2


@dataclass(frozen=True)
class Budget:
    """A run ends after so many lessons, which is repeatable, or else after so many minutes."""

    minutes: float
    lessons: int | None = None

    def spent(self, seconds: float, lessons: int) -> float:
        return lessons / self.lessons if self.lessons else seconds / (60 * self.minutes)


def train(student: Student, course: Course, budget: Budget, reporter: Reporter) -> tuple[list[float], int]:
    """The loss for each lesson at each step, and how many lessons were shown."""
    optimizer = torch.optim.AdamW(student.parameters, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    packs, start = course.packs(), time.monotonic()
    losses: list[float] = []
    shown = 0
    while (spent := budget.spent(time.monotonic() - start, shown)) < 1:
        reporter.progress("Tuning", spent, 1)
        optimizer.param_groups[0]["lr"] = RATE * min(0.1 + spent / WARM_UP, 1 - spent)
        batch = list(islice(packs, PACKS_EACH_STEP))
        lessons = sum(pack.lessons for pack in batch)
        losses.append(0.0)
        for pack in batch:
            loss = student.loss(pack, course.opening_tokens) / lessons
            loss.backward()  # type: ignore[no-untyped-call]
            losses[-1] += loss.item()
        torch.nn.utils.clip_grad_norm_(student.parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        shown += lessons
    reporter.progress("Tuning", 1, 1)
    return losses, shown
