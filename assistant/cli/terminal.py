"""Shows the loop's events in a terminal, and puts its confirmations to the user."""

from collections.abc import Iterable

import typer

from assistant.agent.events import Confirmation, Consent, Event, Finished, Note, Outcome, Status, Text
from assistant.cli.output import note, show, show_json
from assistant.text import printable


def display(events: Iterable[Event], as_json: bool) -> Status:
    shown = "\n"
    for event in events:
        match event:
            case Note(text):
                note(text)
            case Finished() if as_json:
                show_json(event.to_json())
            case Outcome() if not as_json:
                show(shown := ("" if shown[-1] == "\n" else "\n") + event.result.text + "\n", end="")
            case Text(text) if text and not as_json:
                show(shown := text, end="")
    if shown[-1] != "\n":
        show("")
    assert isinstance(event, Finished)
    return event.status


def consent_to(preset: bool | None, confirmation: Confirmation, *, can_ask: bool) -> Consent:
    if preset is False or (preset and not confirmation.personal):
        return Consent.YES if preset else Consent.NO
    if not can_ask:
        return Consent.UNANSWERED
    for preview in confirmation.previews:
        note(f"  {preview}")
    return Consent.YES if typer.confirm(printable(confirmation.prompt), err=True) else Consent.NO
