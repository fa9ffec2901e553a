"""What a plugin can add besides tools: commands, background jobs, and glances for the chat's side panel."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from assistant.dates import When
from assistant.plugin.context import Context
from assistant.plugin.parameters import Ref
from assistant.plugin.results import Item, Result


@dataclass(frozen=True)
class Command:
    name: str
    function: Callable[..., Result]


@dataclass(frozen=True)
class Action:
    """A button on a notice. The core commits the changes that `run` proposes."""

    label: str
    run: Callable[[Context], Result]


@dataclass(frozen=True)
class Notice:
    """Something to tell the user once, however often a job yields it."""

    key: str
    title: str
    body: str
    due: datetime
    actions: Sequence[Action] = ()


@dataclass(frozen=True)
class Job:
    function: Callable[[Context], Iterable[Notice]]
    every: float
    standing: bool = False


@dataclass(frozen=True)
class Glance:
    function: Callable[[Context], Result]
    order: int
    opening: bool = False


@dataclass(frozen=True)
class Names:
    function: Callable[[Context], Iterable[tuple[str, str]]]


@dataclass(frozen=True)
class Anchor:
    function: Callable[[Context, Ref, When | None], Item]


def names(function: Callable[[Context], Iterable[tuple[str, str]]]) -> Names:
    """Yield the kind and title of each stored item that the user might speak of. It runs before every request."""
    return Names(function)


def anchor(function: Callable[[Context, Ref, When | None], Item]) -> Anchor:
    """Find the item that a time counts from, as in "a week before the recital"; the `When` is its day, if said.

    It raises NotFound when it has none.
    """
    return Anchor(function)


def command(name: str) -> Callable[[Callable[..., Result]], Command]:
    """Add `assistant NAME`; two words make a subcommand. Write the name as a literal: it is read without importing.

    The function takes a `Context`, then Typer arguments and options. The core adds `--json`, which prints the
    result's `data`, and commits its changes without asking.
    """
    return lambda function: Command(name, function)


def job(*, every: float, standing: bool = False) -> Callable[[Callable[[Context], Iterable[Notice]]], Job]:
    """Run every so many seconds while the service or the chat is open.

    A `standing` job yields every notice that still holds, each time. One that it stops yielding is withdrawn.
    """
    if not isinstance(every, int | float):
        raise TypeError("every must be a number of seconds")
    return lambda function: Job(function, every, standing)


def glance(*, order: int, opening: bool = False) -> Callable[[Callable[[Context], Result]], Glance]:
    """Fill a section of the side panel; the reply is its heading. It must be quick, and use no network.

    An `opening` glance is shown in a new conversation instead.
    """
    return lambda function: Glance(function, order, opening)
