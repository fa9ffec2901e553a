"""`assistant corrections`."""

from typing import Annotated

import typer

from assistant.agent import corrections
from assistant.cli.output import JsonFlag, note, show, show_json
from assistant.cli.root import new_app
from assistant.cli.words import say
from assistant.errors import NotFound

app = new_app()


@app.callback(invoke_without_command=True)
def listed(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List and forget what your corrections have taught it."""
    if context.invoked_subcommand:
        return
    lines = list(map(str, corrections.load()))
    if as_json:
        show_json(lines)
    elif lines:
        show("\n".join(f"{number:3}  {line}" for number, line in enumerate(lines, 1)))
    else:
        note(say("corrections.none"))


@app.command()
def forget(numbers: Annotated[list[int], typer.Argument(min=1, help="As `corrections` shows them.")]) -> None:
    """Forget some corrections."""
    kept = corrections.load()
    if max(numbers) > len(kept):
        raise NotFound(say("corrections.no_such", number=max(numbers)))
    corrections.forget(chosen := [kept[number - 1] for number in dict.fromkeys(numbers)])
    show("\n".join(say("corrections.forgotten", line=each) for each in chosen))
