"""`assistant ask`."""

import sys
from functools import partial
from typing import Annotated

import typer

from assistant.agent.conversations import Conversation
from assistant.agent.events import Request
from assistant.cli.models import ModelOption
from assistant.cli.output import JsonFlag, TerminalReporter, note
from assistant.cli.root import new_app
from assistant.cli.terminal import consent_to, display
from assistant.errors import Exit, UsageError

app = new_app()


@app.command()
def ask(
    words: Annotated[list[str] | None, typer.Argument(metavar="TEXT", help="The request.")] = None,
    as_json: JsonFlag = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show how it is understood, and do nothing.")] = False,
    resume: Annotated[bool, typer.Option("--continue", help="Go on with the last conversation.")] = False,
    consent: Annotated[bool | None, typer.Option("--yes/--no", help="The answer to confirmations.")] = None,
    tool: Annotated[str, typer.Option(metavar="auto|required|none|NAME", help="Which tool may be used.")] = "auto",
    model: ModelOption = None,
    planner: Annotated[str | None, typer.Option(metavar="auto|guided|open", help="Another planner than usual.")] = None,
    lines: Annotated[bool, typer.Option("--lines", help="Answer each line of standard input.")] = False,
) -> None:
    """Answer one request, in English or Chinese."""
    text = " ".join(words or ())
    if lines == bool(text.strip()):
        raise UsageError('Give either a request, as in `assistant ask "what is on today"`, or --lines.')
    from assistant.agent.startup import open_session
    from assistant.service.ringer import missed

    with TerminalReporter() as reporter:
        session = open_session(reporter, model, planner=planner)
    for line in () if dry_run else missed():
        note(line)
    confirm = partial(consent_to, consent, can_ask=not lines and sys.stdin.isatty() and sys.stderr.isatty())
    codes = set()
    for line in (raw.decode("utf-8-sig", "replace") for raw in sys.stdin.buffer) if lines else [text]:
        request = Request(line.strip().encode(errors="replace").decode(), confirm, dry_run, tool)
        events = session.ask(request, Conversation.latest() if resume else Conversation())
        codes.add(display(events, as_json).exit_code)
    raise typer.Exit(Exit.FAILED if Exit.FAILED in codes else min(codes, default=Exit.DONE))
