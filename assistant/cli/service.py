"""`assistant service`."""

import os
import sys

import typer

from assistant.cli.output import JsonFlag, note, show, show_json
from assistant.cli.root import new_app
from assistant.cli.words import language, say
from assistant.errors import Exit

app = new_app(help="Ring reminders while the chat is closed.", no_args_is_help=True)


@app.command()
def run() -> None:
    """Run in the foreground until stopped."""
    if sys.platform == "win32":  # there, exec would leave the foreground
        from assistant.service.daemon import serve

        serve(note)
    else:
        from assistant.service.startup import command

        os.execv(sys.executable, command())


@app.command()
def install() -> None:
    """Start the service now, and at every login."""
    from assistant.service import health, startup

    show(say("service.installed", file=startup.install()))
    if not (state := health.check(language())).ok:
        note(f"{state.summary} {state.fix}")
    if advice := health.trial(language()):
        note(advice)


@app.command()
def uninstall() -> None:
    """Stop the service, and no longer start it at login."""
    from assistant.service import startup

    if not startup.uninstall():
        note(say("service.absent"))
        raise typer.Exit(Exit.NOTHING_DONE)
    show(say("service.removed"))


@app.command()
def status(as_json: JsonFlag = False) -> None:
    """Say whether reminders will ring with the chat closed."""
    from assistant.service import health

    state = health.check(language())
    if as_json:
        found = {"running": state.running, "installed": state.installed is not None, "desktop": state.desktop}
        show_json(found | {"faults": state.faults} if state.faults else found)
    else:
        show(f"{state.summary} {state.fix}".strip())
