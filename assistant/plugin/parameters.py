"""The kinds of argument that a tool can take, read from its type hints."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, StrEnum, auto
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from assistant.dates import When
from assistant.plugin.results import Item


class Kind(StrEnum):
    TEXT = auto()
    DICTATION = auto()
    REFERENCE = auto()
    LIST = auto()
    INTEGER = auto()
    NUMBER = auto()
    FLAG = auto()
    CHOICE = auto()
    TIME = auto()
    NEW_TIME = auto()
    PERIOD = auto()


@dataclass(frozen=True)
class Ref:
    """The user's words for a stored item, or the item that they pointed at, or neither. Give it to `ctx.pick`."""

    text: str | None = None
    item: Item | None = None
    items: Sequence[Item] = ()  # "those": all that were last listed


@dataclass(frozen=True)
class Needed:
    """Makes an argument with a default required, except for some calls: `unless` sees the other arguments."""

    unless: Callable[[Mapping[str, Any]], bool]


@dataclass(frozen=True)
class Adjusted:
    """Lets a tool read a value in the light of the other arguments, before it is shown or used."""

    by: Callable[[Any, Mapping[str, Any], datetime], Any]  # of the value, all the values, and the present


Dictation = Annotated[str, Kind.DICTATION]  # text to keep as it is: never split into requests, or searched for times
Period = Annotated[When, Kind.PERIOD]  # a time to look things up by, so it may lie in the past
NewTime = Annotated[When, Kind.NEW_TIME]  # where to move an item; what it leaves unsaid stays as it was

TIME_KINDS = frozenset({Kind.TIME, Kind.NEW_TIME, Kind.PERIOD})
_KINDS: dict[Any, Kind] = {
    str: Kind.TEXT,
    int: Kind.INTEGER,
    float: Kind.NUMBER,
    bool: Kind.FLAG,
    list[str]: Kind.LIST,
    When: Kind.TIME,
    Ref: Kind.REFERENCE,
}
_SAID_TYPES: dict[Kind, set[type]] = {
    Kind.INTEGER: {int},
    Kind.NUMBER: {int, float},
    Kind.FLAG: {bool},
    Kind.LIST: {list},
}
_JSON_TYPES = {Kind.INTEGER: "integer", Kind.NUMBER: "number", Kind.FLAG: "boolean", Kind.LIST: "array"}


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    description: str
    required: bool
    choices: Mapping[str, Any]  # by the name that the model uses
    waived: Callable[[Mapping[str, Any]], bool] | None = None
    adjusted: Adjusted | None = None

    @classmethod
    def from_hint(cls, name: str, hint: Any, description: str, has_default: bool) -> "Parameter":
        base, marks = _unwrap(hint)
        choices: dict[str, Any] = {}
        if get_origin(base) is Literal:
            choices = {str(choice): choice for choice in get_args(base)}
        elif isinstance(base, type) and issubclass(base, Enum):
            choices = {member.name.lower(): member for member in base}
        elif base not in _KINDS:
            raise TypeError(f"argument {name} has the type {hint}, which a request cannot fill")
        kind = Kind.CHOICE if choices else next((mark for mark in marks if isinstance(mark, Kind)), _KINDS[base])
        waived = next((mark.unless for mark in marks if isinstance(mark, Needed)), None)
        adjusted = next((mark for mark in marks if isinstance(mark, Adjusted)), None)
        return cls(name, kind, description, not has_default or waived is not None, choices, waived, adjusted)

    def accepts(self, value: object) -> bool:
        """Whether the value fits `schema`."""
        if isinstance(value, list):
            return self.kind is Kind.LIST and all(isinstance(each, str) for each in value)
        fits = type(value) in _SAID_TYPES.get(self.kind, {str})
        return fits and (not self.choices or value in self.choices)

    @property
    def schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = {"type": _JSON_TYPES.get(self.kind, "string"), "description": self.description}
        if self.choices:
            schema["enum"] = list(self.choices)
        if self.kind is Kind.LIST:
            schema["items"] = {"type": "string"}
        return schema


def _unwrap(hint: Any) -> tuple[Any, list[Any]]:
    """The type inside `Annotated` and `| None`, and the marks on it."""
    if get_origin(hint) is Annotated:
        base, marks = _unwrap(get_args(hint)[0])
        return base, [*marks, *get_args(hint)[1:]]
    if get_origin(hint) in {Union, UnionType}:
        types = [each for each in get_args(hint) if each is not NoneType]
        if len(types) == 1:
            return _unwrap(types[0])
    return hint, []
