"""Loads what the plugins declare. A broken plugin is named, and the rest still work."""

import importlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, Generic, TypeVar

from assistant import discovery, environment
from assistant.errors import AssistantError, PluginFault, TimedOut
from assistant.plugin.guard import guarded
from assistant.plugin.hooks import Anchor, Glance, Job, Names
from assistant.plugin.tools import Tool
from assistant.settings import Settings
from assistant.settings_schema import nearest
from assistant.streams import divert_programs

T = TypeVar("T", Tool, Job, Glance, Names, Anchor)

RESERVED_NAMES = frozenset({"auto", "required", "none", "keep"})  # `--tool` and the reader give these a meaning
BUILT_IN_SECONDS = 600  # to import one of our own plugins, which only a busy machine makes slow


@dataclass
class Loaded(Generic[T]):
    found: list[T] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def modules(declaration: type[T]) -> Iterator[str]:
    """Those that may declare a tool, a job or another hook. None is imported."""
    for source in discovery.sources():
        if declaration is Tool and not (source.path and source.path.is_dir()):
            yield source.module  # a lone file is named when it is broken, even where it shows no decorator
        else:
            yield from (name for name, _ in source.modules_with(declaration.__name__.lower()))


def load(declaration: type[T], only: str = "") -> Loaded[T]:
    """Every tool, job or other hook of a kind, or those of `only` one module."""
    loaded: Loaded[T] = Loaded()
    for name in [only] if only else modules(declaration):
        try:
            members = vars(import_plugin(name)).values()
        except PluginFault as error:
            loaded.faults = list(dict.fromkeys([*loaded.faults, str(error)]))
            continue
        declared = (each for each in members if isinstance(each, declaration) and each.function.__module__ == name)
        loaded.found += dict.fromkeys(declared)
    if declaration is Tool:
        loaded.found = list(_usable(loaded.found, loaded.faults))
    return loaded


def import_plugin(name: str) -> ModuleType:
    """Raises a PluginFault that names the line at fault."""
    module = sys.modules.get(name)
    if module and not getattr(module.__spec__, "_initializing", False):
        return module
    if name.startswith(discovery.USER_PACKAGE):
        package = sys.modules.setdefault(discovery.USER_PACKAGE, ModuleType(discovery.USER_PACKAGE))
        package.__path__ = [str(environment.plugins_dir())]
    if not (built_in := name.startswith(discovery.BUILT_IN_PACKAGE)):
        divert_programs()
    try:
        return guarded(importlib.import_module, name, seconds=BUILT_IN_SECONDS if built_in else None, name=name)
    except (AssistantError, OSError) as error:
        raise PluginFault(f"Skipped a broken plugin, {_named(error, name)}") from error


def _named(error: Exception, module: str) -> str:
    return str(error) if isinstance(error, PluginFault | TimedOut) else discovery.describe(error, module)


def load_tools(settings: Settings) -> tuple[dict[str, Tool], list[str]]:
    """The tools on offer by name, and a line for each plugin that failed or setting that fits no tool."""
    loaded = load(Tool)
    tools: dict[str, Tool] = {}
    for tool in loaded.found:
        try:
            if tool.available is None or guarded(tool.available, settings):
                tools[tool.name] = tool
        except (AssistantError, OSError) as error:
            loaded.faults.append(f"Skipped {tool.name}, {_named(error, tool.function.__module__)}")
    wrong = setting_faults(settings.tables, loaded.found)
    return tools, loaded.faults + [f"{environment.config_file()}: {fault}" for fault in wrong]


def setting_faults(tables: Mapping[str, Any], tools: Iterable[Tool]) -> Iterator[str]:
    """What the schema cannot tell without the plugins: a tool that is not there, or one that may not be allowed."""
    risks = {tool.name: tool.risk for tool in tools}
    permissions, timeouts = tables.get("permissions", {}), tables.get("guards", {}).get("timeouts", {})
    for key, names in (("permissions", permissions), ("guards.timeouts", timeouts)):
        for name in names:
            if name not in risks:
                yield f"{key}.{name} names no tool. The nearest is {key}.{nearest(name, risks)}."
    for name, level in permissions.items():
        if level == "allow" and risks.get(name) == "irreversible":
            yield f'permissions.{name} cannot be "allow", since the tool is irreversible. The nearest is "ask".'


def _usable(tools: Iterable[Any], faults: list[str]) -> Iterator[Any]:
    taken = set(RESERVED_NAMES)
    for tool in tools:
        if tool.name in taken:
            faults.append(f"Skipped {tool.name}, {tool.place}: that name is taken; rename the function.")
            continue
        try:
            tool.examples.source.decode()
        except (OSError, UnicodeDecodeError) as error:
            files = tool.examples.folder / f"{tool.name}.*.txt"
            faults.append(f"Skipped {tool.name}: {files} must be readable UTF-8 text ({error}).")
            continue
        if not tool.function.__module__.startswith(discovery.BUILT_IN_PACKAGE) and (fault := tool.texts.fault()):
            faults.append(f"Skipped {tool.name}: {fault}")
            continue
        taken.add(tool.name)
        yield tool
