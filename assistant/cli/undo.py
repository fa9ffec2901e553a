"""`assistant undo`."""

from typing import Annotated

import typer

from assistant.cli.output import JsonFlag, show, show_json
from assistant.cli.root import new_app
from assistant.storage import journal

app = new_app()


@app.command()
def undo(
    skip: Annotated[bool, typer.Option("--skip", help="Forget the last change instead of reversing it.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Reverse the last request that changed something. Run it again to go further back."""
    summaries = journal.undo(skip=skip)
    if as_json:
        show_json({"skipped" if skip else "undone": summaries})
    else:
        show("\n".join(f"{'Skipped' if skip else 'Undone'}: {summary}" for summary in summaries))
