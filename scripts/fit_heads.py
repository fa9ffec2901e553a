"""Makes models/heads.npz from the examples, and prints its figures on those that are held out."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "2")

from collections.abc import Sequence
from pathlib import Path

import typer

from assistant import discovery, weights
from assistant.agent.startup import load_model
from assistant.cli.output import TerminalReporter
from assistant.plugin import Tool
from assistant.plugin.registry import load
from assistant.reading import exam, trainer
from assistant.reading.course import Course
from assistant.reading.heads import SHIPPED_FILE, Heads
from assistant.settings import Settings

MODEL = "granite-4.0-350m:q8_0"


def report(answers: Sequence[exam.Answer]) -> None:
    for language in ("en", "zh"):
        for whole, label in ((False, "single requests"), (True, "whole messages")):
            own = [
                each for each in answers if (each.lesson.language, each.lesson.message.is_whole) == (language, whole)
            ]
            routed = [each for each in own if each.same_intents]
            print(
                f"{language}, {len(own)} {label}: right intents {len(routed) / len(own):.1%}, "
                f"wholly right {sum(each.serves for each in own) / len(own):.1%}"
            )


def main(epochs: int = 16, output: Path = SHIPPED_FILE, start: Path | None = None) -> None:
    """START is heads to go on from, where only examples have been added since."""
    settings = Settings.load()
    tools = [tool for tool in load(Tool).found if tool.function.__module__.startswith(discovery.BUILT_IN_PACKAGE)]
    with TerminalReporter() as reporter:
        installed = weights.resolve(MODEL, settings, reporter)
        course = Course(
            load_model(installed, settings, reporter), tools, weights.cache_dir(installed), reporter.progress
        )
        lessons = course.lessons(course.messages)
        taught = [lesson for lesson in lessons if not lesson.message.held_out]
        heads = trainer.untrained(installed.base, course.intents, taught, course.basis)
        if start:
            trainer.transfer(Heads.from_bytes(start.read_bytes()), heads)
        heads = course.fitted(heads, lessons, epochs)
    output.write_bytes(heads.to_bytes())
    report(exam.answers(heads, course.intents, [lesson for lesson in lessons if lesson.message.held_out]))


if __name__ == "__main__":
    typer.run(main)
