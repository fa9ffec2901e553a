"""`assistant log`."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any

import typer

from assistant.agent import log
from assistant.cli.output import JsonFlag, show, show_json
from assistant.cli.root import new_app
from assistant.errors import NotFound
from assistant.plugin import Table
from assistant.settings import Settings

app = new_app()

LABEL_WIDTH = 10
LONGEST_LISTED = 60  # characters of a request


@app.callback(invoke_without_command=True)
def latest(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Show how the last request was handled, step by step."""
    if context.invoked_subcommand is None:
        show_one("", as_json)


@app.command("show")
def show_one(
    request: Annotated[str, typer.Argument(metavar="[ID]", help="From `log list`; its start is enough.")] = "",
    as_json: JsonFlag = False,
) -> None:
    """Show one request step by step."""
    record = next((each for each in log.records() if each["id"].startswith(request)), None)
    if record is None:
        raise NotFound(f"The log has no request {request}. `assistant log list` lists them." if request else _empty())
    if as_json:
        show_json(record)
        return
    for label, text in _lines(record):
        if text:
            show(label.ljust(LABEL_WIDTH) + text.replace("\n", "\n" + " " * LABEL_WIDTH))


@app.command("list")
def list_requests(
    count: Annotated[int, typer.Option("--count", "-n", min=1, max=10**9, help="How many of the latest.")] = 20,
    as_json: JsonFlag = False,
) -> None:
    """List the latest requests, oldest first."""
    records = list(islice(log.records(), count))[::-1]
    if as_json:
        show_json(records)
        return
    rows = [
        [each["id"], _moment(each), each["status"], " ".join(each["text"].split())[:LONGEST_LISTED]] for each in records
    ]
    show(Table(["Id", "When", "Status", "Request"], rows).plain() if rows else _empty())


@app.command()
def stats(as_json: JsonFlag = False) -> None:
    """Show each tool's success rate, argument errors and time. Only calls that were done or failed count."""
    figures = log.statistics()
    if as_json:
        show_json([each._asdict() for each in figures])
        return
    rows = [
        [
            *(each.tool, str(each.calls), f"{each.success_rate:.0%}", str(each.argument_errors)),
            *map(_duration, (each.median_seconds, each.slowest_seconds)),
        ]
        for each in figures
    ]
    columns = ["Tool", "Calls", "Success", "Argument errors", "Median", "Slowest"]
    show(Table(columns, rows).plain() if rows else "The log has no finished calls.")


@app.command()
def clear() -> None:
    """Erase the log."""
    log.clear()
    show("The log is erased.")


def _empty() -> str:
    return "The log is empty." if Settings.load()["log.enabled"] else "The log is empty: log.enabled turns it off."


def _lines(record: log.Record) -> Iterator[tuple[str, str]]:
    yield "Request", record["text"]
    facts = [record["id"], _moment(record), record["model"] or "no model"]
    yield "", ", ".join([*facts, "dry run"] if record["dry_run"] else facts)
    for step in record["steps"]:
        if step["step"] == "plan":
            yield "Routed", ", ".join(f"{name} {score:.2f}" for name, score in step["scores"])
            yield "Model", step["raw"] and f"{step['raw']} ({_duration(step['seconds'])})"
            yield from (
                ("Parsed", _call(call["tool"], call["said"]) + (", sure" if call["sure"] else ""))
                for call in step["calls"]
            )
        elif step["step"] == "call":
            yield "Resolved", _call(step["tool"], step["arguments"])
            yield "Missing", ", ".join(step["missing"])
            yield "Decision", step["decision"]
            status = ", ".join(filter(None, [step["status"], step["fault"]]))
            yield "Result", f"{status} ({_duration(step['seconds'])})\n{step['reply']}".rstrip()
            yield "Changed", "\n".join(step["changed"])
        else:
            yield "Note", step["text"]
    yield "Said", record["reply"]
    yield "Status", f"{record['status']} ({_duration(record['seconds'])})"


def _call(tool: str, arguments: dict[str, Any]) -> str:
    return f"{tool} {json.dumps(arguments, ensure_ascii=False)}"


def _moment(record: log.Record) -> str:
    return str(record["at"])[:19].replace("T", " ")


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
