"""`assistant models`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from assistant import weights
from assistant.cli.output import JsonFlag, TerminalReporter, note, show, show_json
from assistant.cli.root import new_app
from assistant.errors import AssistantError
from assistant.reporting import Reporter
from assistant.settings import Settings, save
from assistant.weights import catalogue, names, store

app = new_app(help="List, download and switch models.", no_args_is_help=True)


def complete_installed(incomplete: str) -> list[str]:
    return _starting(incomplete, [(model.name, model.level) for model in store.installed()])


def complete_model(incomplete: str) -> list[str]:
    listed = [(model.name, level) for model in catalogue.load().values() for level in model.levels]
    return sorted({*_starting(incomplete, listed), *complete_installed(incomplete)})


def _starting(incomplete: str, levels: list[tuple[str, str]]) -> list[str]:
    specs = {spec for name, level in levels for spec in (name, f"{name}:{level}")}
    return sorted(spec for spec in specs if spec.startswith(incomplete))


SPEC = "NAME[:LEVEL]"
ModelOption = Annotated[
    str | None, typer.Option("--model", metavar=SPEC, autocompletion=complete_model, help="Use this model.")
]


@app.command("list")
def list_models(
    in_full: Annotated[bool, typer.Option("--all", help="Every size of each, with its memory and licence.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show the models, and which are installed."""
    from assistant.weights import inventory

    rows = inventory.rows(Settings.load())
    if as_json:
        show_json([{"model": row.label, **asdict(row), "installed": row.state == "installed"} for row in rows])
        return
    shown = [row for row in rows if in_full or row.usual or row.state != "available"]
    _show_table([inventory.describe(row, in_full=in_full) for row in shown])
    hint = "Smaller sizes save little, and understand less." if in_full else "`--all` shows other sizes."
    note(f"To switch, run `assistant models use NAME`. {hint}")


@app.command()
def download(model: Annotated[str | None, typer.Argument(metavar=SPEC, autocompletion=complete_model)] = None) -> None:
    """Install a model, or check and repair an installed one. With no name, the one that would be used."""
    from assistant.weights import installation

    settings = Settings.load()
    active = None if model else weights.in_use(settings)
    with TerminalReporter() as reporter:
        spec = active.label if active else model
        installed = installation.install(spec, reporter) if spec else weights.resolve(None, settings, reporter)
    _show_installed(installed, settings)


@app.command()
def use(model: Annotated[str, typer.Argument(metavar=SPEC, autocompletion=complete_model)]) -> None:
    """Switch to a model, installing it if need be. The setting is saved only once the model has loaded."""
    names.parse(model)  # an empty name would mean the model in use
    settings = Settings.load()
    with TerminalReporter() as reporter:
        installed = weights.resolve(model, settings, reporter)
        _load(installed.path, settings, reporter)
    save("model.name", installed.label)
    show(f"Using {installed.label}.")


@app.command()
def remove(model: Annotated[str, typer.Argument(metavar=SPEC, autocompletion=complete_installed)]) -> None:
    """Delete a level and its caches. A bare name deletes every level."""
    from assistant.weights import installation

    settings = Settings.load()
    active = weights.in_use(settings)
    with TerminalReporter() as reporter:
        removed = installation.remove(model, reporter)
    show(f"Removed {', '.join(removed)}.")
    # Else the next request would fetch it again.
    if active and settings["model.name"] and weights.in_use(settings) is None:
        save("model.name", "")
        note(f"{active.label} was in use, so the setting model.name is cleared.")


@app.command("import")
def import_model(
    source: Annotated[str, typer.Argument(metavar="FILE|REPOSITORY", help="A GGUF file, or a hub repository.")],
    file: Annotated[str | None, typer.Argument(metavar="[FILE]", help="The GGUF file in that repository.")] = None,
    name: Annotated[str | None, typer.Option(help="What to call it, instead of a name made from the file's.")] = None,
    revision: Annotated[str, typer.Option(help="The repository's branch or commit.")] = "main",
) -> None:
    """Install a GGUF of your own. It must be a Gemma, a Granite or a ChatML model such as Qwen, and is copied."""
    from assistant.weights import imports

    settings = Settings.load()
    with TerminalReporter() as reporter:

        def check(path: Path) -> None:
            _load(path, settings, reporter)

        if file is None:
            installed = imports.import_file(Path(source).expanduser(), name, check, reporter)
        else:
            installed = imports.import_from_hub(source, file, revision, name, check, reporter)
    _show_installed(installed, settings)


@app.command()
def path(model: ModelOption = None) -> None:
    """Print the path of the GGUF in use."""
    with TerminalReporter() as reporter:
        installed = weights.resolve(model, Settings.load(), reporter)
    show(str(installed.path))


@app.command()
def bench(
    models: Annotated[
        list[str] | None, typer.Argument(metavar=f"[{SPEC}]...", autocompletion=complete_installed)
    ] = None,
    examples: Annotated[int, typer.Option(min=10, help="Held-out examples for each level.")] = 200,
    as_json: JsonFlag = False,
) -> None:
    """Compare installed levels on this machine, and recommend one. With no name, all of them."""
    from assistant.agent import benchmark

    results = []
    for label in benchmark.labels(models or ()):
        note(f"Measuring {label}...")
        try:
            results.append(benchmark.measure(label, examples, TerminalReporter()))
        except AssistantError as error:
            note(f"Skipped {label}: {error}")
    if not results:
        raise AssistantError("No level could be measured.")
    best = benchmark.recommend(results)
    if as_json:
        show_json({"levels": [asdict(result) for result in results], "recommended": best.model})
        return
    _show_table([benchmark.describe(result) for result in results])
    show(f"\nRecommended: {best.model}, {benchmark.REASON}. To switch, run `assistant models use {best.model}`.")
    note(benchmark.legend(best))


def _show_table(rows: list[dict[str, str]]) -> None:
    widths = {heading: max(len(heading), *(len(row[heading]) for row in rows)) for heading in rows[0]}
    for row in [{heading: heading for heading in widths}, *rows]:
        show("  ".join(row[heading].ljust(width) for heading, width in widths.items()).rstrip())


def _load(file: Path, settings: Settings, reporter: Reporter) -> None:
    from assistant.inference.engine import Engine

    Engine(file, settings, reporter).close()


def _show_installed(model: weights.Installed, settings: Settings) -> None:
    show(f"{model.label} is installed ({names.size_text(model.size)}, {model.origin}).")
    if weights.in_use(settings) != model:
        note(f"To switch to it, run `assistant models use {model.label}`.")
