"""Loads what the plugins declare. A broken plugin is named, and the rest still work."""

import traceback
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from assistant import discovery
from assistant.plugin.hooks import Glance, Job
from assistant.plugin.tools import Tool
from assistant.settings import Settings

T = TypeVar("T", Tool, Job, Glance)


@dataclass
class Loaded(Generic[T]):
    found: list[T] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def load(declaration: type[T]) -> Loaded[T]:
    """Every tool, job or glance. Only the modules that declare one are imported."""
    loaded: Loaded[T] = Loaded()
    for source in discovery.sources():
        for name, _ in source.modules_with(declaration.__name__.lower()):
            try:
                members = vars(discovery.import_module(name)).values()
            except (Exception, SystemExit) as error:
                loaded.faults.append(_describe(source, error))
                continue
            loaded.found += [
                member for member in members if isinstance(member, declaration) and member.function.__module__ == name
            ]
    return loaded


def load_tools(settings: Settings) -> tuple[dict[str, Tool], list[str]]:
    """The tools on offer by name, and a line for each plugin that failed."""
    loaded = load(Tool)
    tools: dict[str, Tool] = {}
    for tool in loaded.found:
        if tool.name in tools:
            loaded.faults.append(f"{tool.function.__code__.co_filename}: the name {tool.name} is taken; rename it.")
        elif tool.available is None or tool.available(settings):
            tools[tool.name] = tool
    return tools, loaded.faults


def _describe(source: discovery.Source, error: BaseException) -> str:
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    own = [f"{file}, line {line}" for file, line in places if file.startswith(str(source.path))]
    reason = error.msg if isinstance(error, SyntaxError) else error
    return f"Skipped a broken plugin, {own[-1] if own else source.path}: {type(error).__name__}: {reason}"
