"""`assistant tune`."""

from importlib.util import find_spec
from typing import Annotated

import typer

from assistant import weights
from assistant.cli.models import ModelOption
from assistant.cli.output import TerminalReporter, show
from assistant.cli.root import new_app
from assistant.errors import AssistantError, Exit, UsageError
from assistant.settings import Settings

app = new_app()


@app.command()
def tune(
    model: ModelOption = None,
    minutes: Annotated[float, typer.Option(min=0.01, help="How long to train. Scoring takes about 3 more.")] = 11,
    lessons: Annotated[int | None, typer.Option(min=1, help="Train on this many examples, however long.")] = None,
    scored: Annotated[int, typer.Option(min=20, help="Held-out examples to score on.")] = 200,
    seed: int = 0,
) -> None:
    """Train an adapter on the examples of all installed tools, and use it if it scores better."""
    if not all(map(find_spec, ("torch", "transformers", "peft"))):
        raise AssistantError('Tuning needs the extra packages: run `pip install ".[tune]"` in the project folder.')
    from assistant.agent.assembling import load_proposer
    from assistant.tuning import tune as tuning
    from assistant.tuning.training import Budget

    settings = Settings.load()
    with TerminalReporter() as reporter:
        installed = weights.resolve(model, settings, reporter)
        if installed.planner != "guided":
            raise UsageError(f"{installed.name} runs the open planner, which uses no adapter.")
        proposer = load_proposer(settings, reporter)
        report = tuning.tune(installed, proposer, settings, reporter, Budget(minutes, lessons), seed, scored)
    tenth = max(1, len(report.losses) // 10)
    first, last = report.losses[0], sum(report.losses[-tenth:]) / tenth
    show(f"Trained {installed.label} on {report.lessons} examples; the loss went from {first:.2f} to {last:.2f}.")
    for name, result in (("Before", report.before), ("After", report.after)):
        right = f"{result.accuracy:.1%} of {result.examples} held-out requests wholly right"
        show(f"{name}: {right}; the model alone scores {result.score:.1%}.")
    show("The new adapter is in use." if report.adopted else "That is no better, so nothing has changed.")
    raise typer.Exit(Exit.DONE if report.adopted else Exit.NOTHING_DONE)
