"""`assistant ask`."""

import sys
from collections.abc import Iterable
from functools import partial
from typing import Annotated

import typer

from assistant.agent.conversations import Conversation
from assistant.agent.events import Confirmation, Consent, Event, Finished, Note, Outcome, Request, Status, Text
from assistant.cli.output import JsonFlag, TerminalReporter, note, show, show_json
from assistant.cli.root import new_app
from assistant.errors import Exit, UsageError
from assistant.text import printable

app = new_app()


@app.command()
def ask(
    words: Annotated[list[str] | None, typer.Argument(metavar="TEXT", help="The request.")] = None,
    as_json: JsonFlag = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show how it is understood, and do nothing.")] = False,
    resume: Annotated[bool, typer.Option("--continue", help="Go on with the last conversation.")] = False,
    consent: Annotated[bool | None, typer.Option("--yes/--no", help="The answer to confirmations.")] = None,
    tool: Annotated[str, typer.Option(metavar="auto|required|none|NAME", help="Which tool may be used.")] = "auto",
    model: Annotated[str | None, typer.Option(metavar="NAME[:LEVEL]", help="Another model than usual.")] = None,
    no_adapter: Annotated[bool, typer.Option("--no-adapter", help="Use the model untuned.")] = False,
    planner: Annotated[str | None, typer.Option(metavar="auto|guided|open", help="Another planner than usual.")] = None,
    lines: Annotated[bool, typer.Option("--lines", help="Answer each line of standard input.")] = False,
) -> None:
    """Answer one request, in English or Chinese."""
    text = " ".join(words or ())
    if lines == bool(text.strip()):
        raise UsageError('Give either a request, as in `assistant ask "what is on today"`, or --lines.')
    from assistant.agent.startup import open_session

    with TerminalReporter() as reporter:
        session = open_session(reporter, model, adapter=not no_adapter, planner=planner)
    confirm = partial(_confirm, consent, can_ask=not lines and sys.stdin.isatty() and sys.stderr.isatty())
    codes = set()
    for line in (raw.decode("utf-8-sig", "replace") for raw in sys.stdin.buffer) if lines else [text]:
        request = Request(line.strip().encode(errors="replace").decode(), confirm, dry_run, tool)
        events = session.ask(request, Conversation.latest() if resume else Conversation())
        codes.add(display(events, as_json).exit_code)
    raise typer.Exit(Exit.FAILED if Exit.FAILED in codes else min(codes, default=Exit.DONE))


def display(events: Iterable[Event], as_json: bool) -> Status:
    shown = "\n"
    for event in events:
        match event:
            case Note(text):
                note(text)
            case Finished() if as_json:
                show_json(event.to_json())
            case Outcome() if not as_json:
                show(shown := "\n" * (shown[-1] != "\n") + event.result.text + "\n", end="")
            case Text(text) if text and not as_json:
                show(shown := text, end="")
    if shown[-1] != "\n":
        show("")
    assert isinstance(event, Finished)
    return event.status


def _confirm(preset: bool | None, confirmation: Confirmation, *, can_ask: bool) -> Consent:
    if preset is False or (preset and not confirmation.personal):
        return Consent.YES if preset else Consent.NO
    if not can_ask:
        return Consent.UNANSWERED
    for preview in confirmation.previews:
        note(f"  {preview}")
    return Consent.YES if typer.confirm(printable(confirmation.prompt), err=True) else Consent.NO
