"""`assistant tools`."""

import json
import keyword
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from string import Template
from typing import Annotated, Any

import typer

from assistant import discovery, environment
from assistant.cli.output import JsonFlag, TerminalReporter, note, show, show_json
from assistant.cli.root import CORE_COMMANDS, new_app
from assistant.errors import Exit, UsageError
from assistant.plugin import Context, Table, Tool, registry
from assistant.plugin.parameters import Kind
from assistant.settings import Settings
from assistant.settings_schema import is_plugin, nearest
from assistant.storage import write_atomic

app = new_app()

STARTER = Path(registry.__file__).with_name("starter.txt")
MOST_SHOWN = 12  # findings for one tool
MOST_TRIED = 100  # examples of one tool


@app.callback(invoke_without_command=True)
def list_tools(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List the tools on offer. With --json, their function schemas."""
    if context.invoked_subcommand:
        return
    tools = _offered(Settings.load()).values()
    if as_json:
        show_json([{"type": "function", "function": tool.schema} for tool in tools])
        return
    rows = [[_signature(tool), tool.risk or "unstated", tool.description] for tool in tools]
    show(Table(["Tool", "Risk", "Description"], rows).plain())


@app.command()
def new(name: Annotated[str, typer.Argument(metavar="NAME", help="Such as roll_dice.")]) -> None:
    """Write a working tool into your plugin folder, and print its path."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,63}", name) or keyword.iskeyword(name):
        raise UsageError("A name is lower-case letters, digits and _, such as roll_dice, and no Python keyword.")
    taken = {*registry.RESERVED_NAMES, *(tool.name for tool in registry.load(Tool).found)}
    if name in taken or is_plugin(name):
        raise UsageError(f"There is already a tool or a plugin called {name}. Choose another name.")
    file = environment.plugins_dir() / f"{name}.py"
    code = Template(STARTER.read_text(encoding="utf-8")).substitute(name=name, words=name.replace("_", " "))
    write_atomic(file, code.encode())
    show(str(file))
    note(f"Edit it, then try `assistant tools check` and `assistant tools run {name} subject=tea`.")


@app.command()
def check(names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...")] = None) -> None:
    """Find broken plugins, names that clash, weak descriptions, and examples that go to another tool.

    With no name, it checks every tool that is not built in.
    """
    from assistant.plugin.weaknesses import weaknesses

    settings = Settings.load()
    declared = {tool.name: tool for tool in registry.load(Tool).found}
    own = [tool for tool in declared.values() if not tool.function.__module__.startswith(discovery.BUILT_IN_PACKAGE)]
    chosen = [_named(name, declared) for name in names] if names else own
    faults = [*registry.load_tools(settings)[1], *_command_clashes()]
    for fault in faults:
        show(fault)
    if not chosen:
        show(f"No tools of your own were loaded from {environment.plugins_dir()}.")
        raise typer.Exit(Exit.FAILED if faults else Exit.DONE)
    strays = _strays(chosen, settings)
    for tool in chosen:
        found = [*weaknesses(tool, declared.values()), *strays.get(tool.name, ())]
        show(f"{tool.name} ({tool.place}):" if found else f"{tool.name}: ok")
        for finding in found[:MOST_SHOWN]:
            show(f"  {finding}")
        if len(found) > MOST_SHOWN:
            show(f"  And {len(found) - MOST_SHOWN} more.")
        faults += found
    raise typer.Exit(Exit.FAILED if faults else Exit.DONE)


@app.command()
def run(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    arguments: Annotated[list[str] | None, typer.Argument(metavar="[ARGUMENT=VALUE]...")] = None,
    as_json: JsonFlag = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show how the values are read, and do nothing.")] = False,
    consent: Annotated[bool | None, typer.Option("--yes/--no", help="The answer to confirmations.")] = None,
) -> None:
    """Call a tool with no model. Permissions, guards, undo and the log apply as usual."""
    from assistant.agent.direct import call_directly
    from assistant.agent.events import Call, Request, Status
    from assistant.cli.terminal import consent_to, display

    settings = Settings.load()
    tools = _offered(settings)
    if name not in tools and any(tool.name == name for tool in registry.load(Tool).found):
        raise UsageError(f"{name} is not set up yet. `assistant config show` lists the settings.")
    tool = _named(name, tools)
    said = dict(_argument(tool, each) for each in arguments or ())
    confirm = partial(consent_to, consent, can_ask=sys.stdin.isatty() and sys.stderr.isatty())
    request = Request(" ".join([name, *(arguments or ())]), confirm, dry_run)
    status = display(call_directly(Call(name, said, sure=True), request, tools, settings), as_json)
    if status is Status.QUESTION:
        note("Answer with `assistant ask --continue ANSWER`.")
    raise typer.Exit(status.exit_code)


class _ProgressOnly(TerminalReporter):
    def note(self, message: str) -> None:
        """The broken plugins have been named already."""


def _offered(settings: Settings) -> dict[str, Tool]:
    tools, faults = registry.load_tools(settings)
    for fault in faults:
        note(fault)
    return tools


def _named(name: str, tools: Mapping[str, Tool]) -> Tool:
    if name not in tools:
        raise UsageError(f"There is no tool called {name}. The nearest is {nearest(name, tools)}.")
    return tools[name]


def _signature(tool: Tool) -> str:
    names = (name if each.required else f"{name}?" for name, each in tool.parameters.items())
    return f"{tool.name}({', '.join(names)})"


def _argument(tool: Tool, pair: str) -> tuple[str, Any]:
    """A value of the wrong type is left as text, for the schema to report."""
    name, equals, text = pair.encode(errors="replace").decode().partition("=")
    if not equals or name not in tool.parameters:
        raise UsageError(f"Write each argument of {_signature(tool)} as NAME=VALUE; “{pair}” is not one.")
    parameter = tool.parameters[name]
    if parameter.schema["type"] != "string":
        with suppress(ValueError):
            if isinstance(value := json.loads(text), list) or parameter.kind is not Kind.LIST:
                return name, value
    return name, re.split(r"\s*,\s*", text) if text and parameter.kind is Kind.LIST else text


def _command_clashes() -> Iterable[str]:
    taken = set()
    for listed in discovery.listed_commands():
        if listed.name in taken or listed.name.split()[0] in CORE_COMMANDS:
            yield f"Skipped the command “{listed.name}” of {listed.module}: that name is taken."
        taken.add(listed.name)


def _strays(tools: Iterable[Tool], settings: Settings) -> dict[str, list[str]]:
    """For each tool, a sentence on each of its examples that the model in use sends elsewhere."""
    from assistant import weights
    from assistant.agent.dialogue import Dialogue
    from assistant.agent.events import Planned, Request
    from assistant.agent.startup import open_session

    if weights.in_use(settings) is None:
        note("The examples were not tried, since no model is installed. `assistant models download` gets one.")
        return {}
    with _ProgressOnly() as reporter:
        session = open_session(reporter, planner="guided")
    strays: dict[str, list[str]] = {}
    with closing(session.model):
        for tool in tools:
            for example in tool.examples.all[:MOST_TRIED] if tool.name in session.tools else ():
                request = Request(example.text, dry_run=True)
                with closing(session.planner.plan(request, Dialogue(), None, Context.current(settings))) as plan:
                    move = next(plan, None)
                reached = [call.tool for call in move.calls] if isinstance(move, Planned) else []
                if tool.name not in reached:
                    target = " and ".join(reached) or "no tool"
                    advice = "Reword it, or add more examples like it."
                    strays.setdefault(tool.name, []).append(f"“{example.text}” goes to {target}. {advice}")
    return strays
