"""`assistant purge`."""

import os
import shutil
from pathlib import Path
from typing import Annotated

import typer

from assistant import environment
from assistant.agent import corrections
from assistant.cli.output import show
from assistant.cli.root import new_app
from assistant.cli.words import say
from assistant.errors import Exit
from assistant.storage import journal, locked
from assistant.storage.files import remove_leftovers

app = new_app()


@app.command()
def purge(yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Erase the undo journal, log, conversations and corrections. Calendars and memos stay."""
    try:
        if not yes:
            typer.confirm(say("purge.question"), abort=True, err=True)
    except typer.Abort as error:  # declined, or nobody is there to answer
        raise typer.Exit(Exit.NOTHING_DONE) from error
    with locked():
        entries = filter(None, map(journal.load, journal.files().values()))
        # A write through a link is prepared beside the file that it points to.
        written_to = {Path(os.path.realpath(change.path)).parent for entry in entries for change in entry.changes}
        remove_leftovers([environment.data_dir(), environment.state_dir(), environment.cache_dir()], written_to)
        # The indexes go too: until next used, they still hold the text of deleted items.
        for index in environment.cache_dir().glob("index-*"):
            index.unlink()
        corrections.file().unlink(missing_ok=True)
        if environment.history_dir().exists():
            shutil.rmtree(environment.history_dir())
    show(say("purge.done"))
