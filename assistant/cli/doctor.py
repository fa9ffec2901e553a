"""`assistant doctor`."""

import os
import platform
import shlex
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Literal, NamedTuple

import typer

from assistant import discovery, environment, weights
from assistant.cli.output import JsonFlag, show, show_json
from assistant.cli.root import new_app
from assistant.errors import AssistantError, Exit
from assistant.plugin.hooks import Glance, Job
from assistant.plugin.registry import load, load_tools
from assistant.reporting import Silent
from assistant.settings import Settings

app = new_app()


class Finding(NamedTuple):
    subject: str
    detail: str
    state: Literal["ok", "note", "fault"] = "ok"  # a note is something that works less well than it could
    fix: str = ""


@app.command()
def doctor(as_json: JsonFlag = False) -> None:
    """Check the settings, backend, model, folders, plugins and reminders. It changes and downloads nothing."""
    try:
        settings = Settings.load()
        findings = [Finding("Settings", str(environment.config_file()))]
    except (AssistantError, OSError) as error:
        settings = Settings.usable()[0]
        fix = "Run `assistant config edit`. The checks below use the last good settings."
        findings = [Finding("Settings", str(error), "fault", fix)]
    for subject, examine in CHECKS.items():
        try:
            findings += examine(settings)
        except (AssistantError, OSError) as error:  # its message holds the fix
            findings.append(Finding(subject, str(error), "fault"))
    if as_json:
        show_json([finding._asdict() for finding in findings])
    else:
        for subject, detail, state, fix in findings:
            lead = f"{state:<6}{subject:<11}"
            show(lead + f"{detail}\n{fix}".strip().replace("\n", "\n" + " " * len(lead)))
    raise typer.Exit(Exit.FAILED if any(finding.state == "fault" for finding in findings) else Exit.DONE)


def _clock(settings: Settings) -> Iterator[Finding]:
    now = environment.now()
    detail = f"{now:%Y-%m-%d %H:%M}, {now.tzinfo}"
    if os.environ.get("ASSISTANT_NOW"):
        yield Finding("Clock", f"It stands still at {detail}.", "note", "Unset ASSISTANT_NOW.")
    else:
        yield Finding("Clock", detail)


def _engine(settings: Settings) -> Iterator[Finding]:
    try:
        from assistant.inference.engine import default_threads, supports_gpu
    except AssistantError as error:
        yield Finding("Backend", str(error), "fault")
        return
    gpu = supports_gpu()
    build = f"llama-cpp-python {version('llama-cpp-python')} {'with' if gpu else 'without'} GPU offload"
    build += f", Python {platform.python_version()}, {platform.system()} {platform.machine()}"
    if impossible := settings["model.device"] == "gpu" and not gpu:
        fix = "model.device is gpu. Run `assistant config set model.device auto`, or install a GPU build."
        yield Finding("Backend", build, "fault", fix)
    else:
        yield Finding("Backend", build)
    cores = default_threads()
    threads = settings["model.threads"] or cores
    detail = f"{threads}, where this machine suits {cores}"
    if threads > cores:
        yield Finding("Threads", detail, "note", "More is slower. Run `assistant config unset model.threads`.")
    else:
        yield Finding("Threads", detail)
    if not impossible:
        yield _model(settings)


def _model(settings: Settings) -> Finding:
    from assistant.inference.engine import Engine

    try:
        if (model := weights.in_use(settings)) is None:
            detail = f"{settings['model.name'] or 'A model'} is not installed, so the first request must download it."
            return Finding("Model", detail, "fault", "Run `assistant models download`.")
        if not model.verify():
            raise model.damaged()
        engine = Engine(model.path, settings, Silent())
    except AssistantError as error:
        return Finding("Model", str(error), "fault")
    engine.close()
    return Finding("Model", f"{model.label} loads on the {engine.device}{_learning(model)}")


def _learning(model: weights.Installed) -> str:
    from assistant.reading.school import School

    school = School(model)
    if not (progress := school.progress()):
        return ", and has learnt all the examples"
    state = "is learning in the background" if school.is_studying else "goes on learning after the next request"
    return f", and {state} ({progress[0].lower()}: {progress[1]:.0%}). `assistant tune` finishes that now."


def _folders(settings: Settings) -> Iterator[Finding]:
    for subject, folder in {
        "Data": environment.data_dir(),
        "State": environment.state_dir(),
        "Cache": environment.cache_dir(),
        "Models": environment.models_dir(),
    }.items():
        yield _folder(subject, folder)
    for table in settings.tables:
        if settings.get(key := f"{table}.folder") and isinstance(settings[key], str):
            try:
                yield _folder(table.capitalize(), settings.folder(key, ""))
            except AssistantError as error:
                yield Finding(table.capitalize(), str(error), "fault")


def _folder(subject: str, folder: Path) -> Finding:
    """One that is not there yet is made when it is needed, so then its nearest parent must be writable."""
    existing = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    if not existing.is_dir():
        return Finding(subject, f"{existing} is not a folder.", "fault", "Move it out of the way.")
    if not os.access(existing, os.R_OK | os.W_OK | os.X_OK):
        fix = f"Run `chmod u+rwx {shlex.quote(str(existing))}`, or choose a folder of your own."
        return Finding(subject, f"{existing} cannot be written to.", "fault", fix)
    return Finding(subject, str(folder))


def _plugins(settings: Settings) -> Iterator[Finding]:
    tools, faults = load_tools(settings)
    faults = list(dict.fromkeys([*faults, *load(Job).faults, *load(Glance).faults]))
    names = ", ".join(source.name for source in discovery.sources())
    yield Finding("Plugins", f"{len(tools)} tools from {names}\nYour own go in {environment.plugins_dir()}")
    yield from (Finding("Plugins", fault, "fault", "Mend or remove it.") for fault in faults)


def _reminders(settings: Settings) -> Iterator[Finding]:
    from assistant.service import health

    found = health.check()
    yield Finding("Reminders", found.summary, "ok" if found.ok else "note", found.fix)


CHECKS: dict[str, Callable[[Settings], Iterator[Finding]]] = {
    "Clock": _clock,
    "Backend": _engine,
    "Folders": _folders,
    "Plugins": _plugins,
    "Reminders": _reminders,
}
