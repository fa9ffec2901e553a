"""Whether what was read from a file has the types that its reader counts on."""

from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

_fields = cache(get_type_hints)


def fits(value: Any, hint: Any) -> bool:
    """JSON has no tuples or sets, so a list will do for them. A hint that is not understood fits anything."""
    origin, inner = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return any(fits(value, each) for each in inner)
    if origin is Literal:
        return value in inner
    if is_typeddict(hint):
        return isinstance(value, dict) and all(
            key in value and fits(value[key], each) for key, each in _fields(hint).items()
        )
    if is_dataclass(hint) or hasattr(hint, "_fields"):
        return isinstance(value, origin) and all(fits(getattr(value, key), each) for key, each in _fields(hint).items())
    if origin in (dict, Mapping):
        return isinstance(value, Mapping) and all(fits(each, inner[1]) for each in value.values() if inner)
    if origin is tuple and inner and inner[-1] is not ...:
        return isinstance(value, list | tuple) and len(value) == len(inner) and all(map(fits, value, inner))
    if origin in (list, tuple, set, frozenset, Sequence):
        return isinstance(value, list | tuple | set | frozenset) and all(
            fits(each, inner[0]) for each in value if inner
        )
    if origin is float:
        return isinstance(value, int | float)
    return isinstance(value, origin) if origin in (str, int, bool, type(None)) else True
