"""`assistant tune`."""

from typing import Annotated

import typer

from assistant import weights
from assistant.cli.models import ModelOption
from assistant.cli.output import TerminalReporter, show
from assistant.cli.root import new_app
from assistant.settings import Settings

app = new_app()


@app.command()
def tune(
    model: ModelOption = None,
    background: Annotated[bool, typer.Option(hidden=True)] = False,
) -> None:
    """Have the model learn all the examples now, instead of in the background."""
    from assistant.agent.startup import load_model
    from assistant.reading.school import School, yield_to_others

    settings = Settings.load()
    if background:
        yield_to_others()
        settings["model"]["threads"] = 1
    with TerminalReporter() as reporter:
        installed = weights.resolve(model, settings, reporter)
        school = School(installed)
        if school.progress():
            school.finish(load_model(installed, settings, reporter), reporter, take_over=not background)
    show(f"{installed.label} has learnt all the examples.")
