"""The top-level command group. It lists commands by name, and imports one only to run it."""

import importlib
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from assistant import discovery
from assistant.cli.help import HelpContext, speak_locally

# Each is the `app` of the module of that name in this package.
CORE_COMMANDS = {
    "ask": "Answer one request.",
    "when": "Show how a date phrase is read.",
    "corrections": "List and forget what your corrections have taught it.",
    "purge": "Erase the undo journal, log, conversations and corrections.",
    "service": "Ring reminders while the chat is closed.",
    "models": "List, download and switch models.",
    "tune": "Have the model learn all the examples now.",
    "tools": "List, write, check and run tools.",
    "log": "Show how past requests were handled.",
    "config": "Show and change settings.",
    "doctor": "Check the installation.",
}


def new_app(**options: Any) -> typer.Typer:
    """Plain help and errors: drawing them with Rich would double the start-up time."""
    return typer.Typer(**{"add_completion": False, **options}, rich_markup_mode=None, pretty_exceptions_enable=False)


class LazyGroup(TyperGroup):
    """Holds a placeholder for each command, and swaps in the real one when it is called."""

    context_class = HelpContext

    def list_commands(self, ctx: Any) -> list[str]:
        self._add_placeholders()
        return list(self.commands)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.commands:
            self._add_placeholders()
        return self.commands.get(cmd_name)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if command := _load(args[0]):
            self.add_command(speak_locally(typer.main.get_command(command)), args[0])
        return super().resolve_command(ctx, args)

    def _add_placeholders(self) -> None:
        summaries: dict[str, list[discovery.ListedCommand]] = {}
        for listed in discovery.listed_commands():
            summaries.setdefault(listed.name.split()[0], []).append(listed)
        plugins = {name: _summary(name, group) for name, group in summaries.items() if name not in CORE_COMMANDS}
        for name, summary in {"ask": CORE_COMMANDS["ask"], **plugins, **CORE_COMMANDS}.items():
            self.commands.setdefault(name, TyperCommand(name, help=summary))


def _summary(name: str, group: list[discovery.ListedCommand]) -> str:
    own = [listed.help for listed in group if listed.name == name]
    return own[0] if own else f"Subcommands: {', '.join(listed.name.split()[1] for listed in group)}."


def _load(name: str) -> typer.Typer | None:
    if name in CORE_COMMANDS:
        core: typer.Typer = importlib.import_module(f"assistant.cli.{name}").app
        return core
    if group := [listed for listed in discovery.listed_commands(name) if listed.name.split()[0] == name]:
        from assistant.cli.plugin_commands import build_app

        return build_app(name, group)
    return None


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        from assistant.environment import APP

        print(version(APP))
        raise typer.Exit


app = new_app(cls=LazyGroup, add_completion=True)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")] = False,
) -> None:
    """An offline assistant for weather, memos, calendar and reminders. With no command, it opens the chat."""
    if context.invoked_subcommand is None:
        from assistant.tui import run_chat

        run_chat()
