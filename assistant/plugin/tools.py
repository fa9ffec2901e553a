"""A tool is a typed function with a docstring, a risk level and examples. All else is derived from those."""

import hashlib
import inspect
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, get_args, get_type_hints

from assistant.plugin.context import Context
from assistant.plugin.examples import ExampleSet
from assistant.plugin.parameters import TIME_KINDS, Kind, Parameter
from assistant.plugin.results import Preview, Result
from assistant.plugin.texts import Texts
from assistant.settings import Settings

say = Texts(__file__)

Risk = Literal["read", "add", "change", "irreversible"]
Claims = Callable[[Context, str], Mapping[str, Any] | None]
Function = Callable[..., Any]  # returns a Result, or else what to reply


@dataclass(frozen=True, eq=False)
class Tool:
    function: Function
    description: str
    parameters: Mapping[str, Parameter]
    takes_context: bool
    proposes: bool  # it only returns changes, so it may run before it is permitted
    risk: Risk | None
    examples: ExampleSet
    kind: str
    verb: str
    available: Callable[[Settings], bool] | None
    preview: Callable[..., Sequence[Preview]] | None
    claims: Claims | None
    condition: bool

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def place(self) -> str:
        code = inspect.unwrap(self.function).__code__
        return f"{code.co_filename}, line {code.co_firstlineno}"

    @property
    def has_effects(self) -> bool:
        """Whether running it may by itself change something, so that it is never repeated or taken as not run."""
        return self.risk != "read" and not self.proposes

    @cached_property
    def texts(self) -> Texts:
        return Texts(inspect.getfile(inspect.unwrap(self.function)))

    @cached_property
    def schema(self) -> dict[str, Any]:
        """The standard function schema."""
        parameters = {
            "type": "object",
            "properties": {name: parameter.schema for name, parameter in self.parameters.items()},
            "required": [name for name, parameter in self.parameters.items() if parameter.required],
        }
        return {"name": self.name, "description": self.description, "parameters": parameters}

    @cached_property
    def version(self) -> str:
        """Changes with anything that a model is told about the tool."""
        return hashlib.sha256(json.dumps(self.schema, sort_keys=True).encode()).hexdigest()[:12]

    @cached_property
    def time_argument(self) -> str:
        """The name of its first time, which may count from a stored item; or an empty string."""
        return next((name for name, each in self.parameters.items() if each.kind in TIME_KINDS), "")

    def argument_of(self, kind: Kind) -> str:
        """The name of the first argument of that kind, or an empty string."""
        return next((name for name, each in self.parameters.items() if each.kind is kind), "")

    def __call__(self, ctx: Context, /, **arguments: Any) -> Result:
        result = self.function(ctx, **arguments) if self.takes_context else self.function(**arguments)
        if inspect.iscoroutine(result):
            import asyncio

            result = asyncio.run(result)
        if result is None:
            return Result(say(ctx.language, "done"))
        return result if isinstance(result, Result) else Result(str(result))


def tool(
    bare: None = None,
    /,
    *,
    risk: Risk | None = None,
    examples: Sequence[str] = (),
    kind: str = "",
    verb: str = "",
    available: Callable[[Settings], bool] | None = None,
    preview: Callable[..., Sequence[Preview]] | None = None,
    claims: Claims | None = None,
    proposes: bool = False,
    condition: bool = False,
) -> Callable[[Function], Tool]:
    """Declare a tool. Its first parameter may be a `Context`; the docstring describes the rest under `Args:`.

    Args:
        risk: Left out, the tool asks before it runs.
        examples: Requests with the arguments marked, as in "convert [5](amount) euros". More are read from
            examples/NAME.*.txt beside the module.
        kind: The kind of `Item` that the tool works on.
        verb: What it does to one. Tools with the same verb stand in for each other, so "move it" reaches the
            tool for the kind of item that is meant.
        available: Whether the settings let the tool be offered at all.
        preview: For a tool with effects beyond files: takes the tool's arguments, and says what will happen.
        claims: For a read: takes the context and a request that reached no tool, and returns the arguments that
            answer it from the user's own data, or None.
        proposes: It changes nothing itself, and returns its changes in a `Result`. So it runs before the user is
            asked, and they see the very changes.
        condition: A read whose `Result.holds` decides whether the request beside it runs, as in "if it snows".
    """
    if bare is not None:
        raise TypeError('write the decorator with brackets and keywords, as in @tool(risk="read")')
    if isinstance(examples, str) or not all(isinstance(each, str) for each in examples):
        raise TypeError("examples must be a list of requests")

    def declare(function: Function) -> Tool:
        name = function.__name__
        if risk is not None and risk not in get_args(Risk):
            raise TypeError(f"{name}: the risk {risk!r} is not one of {', '.join(get_args(Risk))}")
        description, notes = _read_docstring(function)
        hints = get_type_hints(function, include_extras=True)
        parameters: dict[str, Parameter] = {}
        for key, declared in inspect.signature(function).parameters.items():
            if key not in hints:
                raise TypeError(f"{name}: argument {key} has no type hint")
            if declared.kind not in {declared.POSITIONAL_OR_KEYWORD, declared.KEYWORD_ONLY}:
                raise TypeError(f"{name}: argument {key} cannot be filled by name")
            if hints[key] is Context and parameters:
                raise TypeError(f"{name}: the Context must be the first argument")
            if hints[key] is not Context:
                note = notes.get(key, key.replace("_", " "))
                parameters[key] = Parameter.from_hint(key, hints[key], note, declared.default is not declared.empty)
        folder = Path(inspect.getfile(inspect.unwrap(function))).parent
        return Tool(
            function,
            description,
            parameters,
            takes_context=Context in hints.values(),
            proposes=proposes and risk in {"add", "change"},
            risk=risk,
            examples=ExampleSet(name, folder / "examples", tuple(examples)),
            kind=kind,
            verb=verb,
            available=available,
            preview=preview,
            claims=claims if risk == "read" else None,
            condition=condition,
        )

    return declare


def _read_docstring(function: Function) -> tuple[str, dict[str, str]]:
    """The first paragraph, and the note on each argument."""
    text, _, arguments = (inspect.getdoc(function) or "").partition("Args:")
    if not text.strip():
        raise TypeError(f"{function.__name__}: a docstring must say what the tool does")
    notes = re.findall(r"^\s+(\w+): *(.+)$", arguments, re.MULTILINE)
    return " ".join(text.split("\n\n")[0].split()), dict(notes)
