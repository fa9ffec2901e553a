"""`assistant doctor`."""

import os
import platform
import shlex
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Literal, NamedTuple

import typer
from rich.cells import cell_len

from assistant import discovery, environment, weights
from assistant.cli.output import JsonFlag, show, show_json
from assistant.cli.root import new_app
from assistant.cli.words import language, say, translated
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
        fix = say("settings.fix")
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
            lead = _padded(translated(state), 6) + _padded(translated(subject), 11)
            show(lead + f"{detail}\n{fix}".strip().replace("\n", "\n" + " " * cell_len(lead)))
    raise typer.Exit(Exit.FAILED if any(finding.state == "fault" for finding in findings) else Exit.DONE)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def _clock(settings: Settings) -> Iterator[Finding]:
    now = environment.now()
    detail = f"{now:%Y-%m-%d %H:%M}, {now.tzinfo}"
    if os.environ.get("ASSISTANT_NOW"):
        yield Finding("Clock", say("clock.still", time=detail), "note", say("clock.fix"))
    else:
        yield Finding("Clock", detail)


def _engine(settings: Settings) -> Iterator[Finding]:
    try:
        from assistant.inference.engine import default_threads, supports_gpu
    except AssistantError as error:
        yield Finding("Backend", str(error), "fault")
        return
    gpu = supports_gpu()
    build = say("backend.gpu" if gpu else "backend.cpu", version=version("llama-cpp-python"))
    build += f", Python {platform.python_version()}, {platform.system()} {platform.machine()}"
    if impossible := settings["model.device"] == "gpu" and not gpu:
        yield Finding("Backend", build, "fault", say("backend.fix"))
    else:
        yield Finding("Backend", build)
    cores = default_threads()
    threads = settings["model.threads"] or cores
    detail = say("threads", threads=threads, cores=cores)
    if threads > cores:
        yield Finding("Threads", detail, "note", say("threads.fix"))
    else:
        yield Finding("Threads", detail)
    if not impossible:
        yield _model(settings)


def _model(settings: Settings) -> Finding:
    from assistant.inference.engine import Engine

    try:
        if (model := weights.in_use(settings)) is None:
            detail = say("model.absent", name=settings["model.name"] or say("model.any"))
            return Finding("Model", detail, "fault", say("model.fix"))
        if not model.verify():
            raise model.damaged()
        engine = Engine(model.path, settings, Silent())
    except AssistantError as error:
        return Finding("Model", str(error), "fault")
    engine.close()
    return Finding("Model", say("model.loads", name=model.label, device=engine.device, learning=_learning(model)))


def _learning(model: weights.Installed) -> str:
    from assistant.reading.school import School

    school = School(model)
    if not (progress := school.progress()):
        return say("model.learnt")
    state = say("model.learning" if school.is_studying else "model.will_learn")
    return say("model.progress", state=state, stage=translated(progress[0]).lower(), share=progress[1])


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
        return Finding(subject, say("folder.none", path=existing), "fault", say("folder.none.fix"))
    if not os.access(existing, os.R_OK | os.W_OK | os.X_OK):
        fix = say("folder.closed.fix", path=shlex.quote(str(existing)))
        return Finding(subject, say("folder.closed", path=existing), "fault", fix)
    return Finding(subject, str(folder))


def _plugins(settings: Settings) -> Iterator[Finding]:
    tools, faults = load_tools(settings)
    faults = list(dict.fromkeys([*faults, *load(Job).faults, *load(Glance).faults]))
    names = ", ".join(source.name for source in discovery.sources())
    yield Finding("Plugins", say("plugins", count=len(tools), names=names, folder=environment.plugins_dir()))
    yield from (Finding("Plugins", fault, "fault", say("plugins.fix")) for fault in faults)


def _reminders(settings: Settings) -> Iterator[Finding]:
    from assistant.service import health

    found = health.check(language())
    yield Finding("Reminders", found.summary, "ok" if found.ok else "note", found.fix)


CHECKS: dict[str, Callable[[Settings], Iterator[Finding]]] = {
    "Clock": _clock,
    "Backend": _engine,
    "Folders": _folders,
    "Plugins": _plugins,
    "Reminders": _reminders,
}
