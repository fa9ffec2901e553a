"""Turns plugins' commands into Typer ones."""

import inspect
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import typer

from assistant import discovery
from assistant.cli.output import JsonFlag, note, show, show_json
from assistant.cli.root import new_app
from assistant.errors import PluginFault
from assistant.plugin import Context, Result
from assistant.plugin.commits import commit
from assistant.plugin.guard import guarded, name_of
from assistant.plugin.registry import import_plugin


def build_app(name: str, group: Sequence[discovery.ListedCommand]) -> typer.Typer:
    """The command NAME with its subcommands. Where it has both, NAME runs when no subcommand is given."""
    app = new_app(name=name)
    group = [listed for index, listed in enumerate(group) if all(each.name != listed.name for each in group[:index])]
    for listed in group:
        command = _adapt(getattr(import_plugin(listed.module), listed.attribute).function)
        if listed.name != name:
            app.command(listed.name.split()[1])(command)
        elif len(group) == 1:
            app.command(name)(command)
        else:
            app.callback(invoke_without_command=True)(command)
    if all(listed.name != name for listed in group):
        app.callback()(lambda: None)
    return app


def _adapt(function: Callable[..., Result]) -> Callable[..., None]:
    def run(invocation: typer.Context, as_json: bool, **arguments: Any) -> None:
        if invocation.invoked_subcommand:
            return
        ctx = Context.current()
        try:
            result = guarded(partial(function, ctx, **arguments), seconds=ctx.settings["guards.max_seconds"])
            if not isinstance(result, Result):
                raise PluginFault(f"{name_of(function)} must return a Result.")
            commit(ctx, result)
        except PluginFault as error:
            if isinstance(error.__cause__, typer.Exit | typer.Abort | typer.BadParameter):
                raise error.__cause__ from None
            raise
        finally:
            for warning in ctx.warnings:
                note(warning)
        if result.output is not None and sys.stdout.isatty():
            show(result.output.decode(errors="replace"))
        elif result.output is not None:
            sys.stdout.buffer.write(result.output)
            sys.stdout.flush()
        elif as_json:
            show_json({"reply": result.text} if result.data is None else result.data)
        elif result.text:
            show(result.text)

    _, *own = inspect.signature(function, eval_str=True).parameters.values()
    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = [
        inspect.Parameter("invocation", keyword, annotation=typer.Context),
        *(parameter.replace(kind=keyword) for parameter in own),
        inspect.Parameter("as_json", keyword, annotation=JsonFlag, default=False),
    ]
    run.__doc__ = function.__doc__
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return run
