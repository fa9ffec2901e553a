"""Which settings there are and what each may be. Every command checks them, so jsonschema is too slow to load."""

import math
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from assistant import discovery

Rule = Mapping[str, Any]

RETIRED = {"model.adapter"}  # an older file may still hold these, which do nothing

_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}
_IN_WORDS = {
    "boolean": "true or false, with no quotes",
    "integer": "a whole number, with no quotes",
    "number": "a number, with no quotes",
    "string": "text in quotes",
    "array": "a list",
    "object": "a table",
}


def faults(own: Mapping[str, Any], defaults: Mapping[str, Any]) -> Iterator[str]:
    """A sentence for each wrong key or value. A table that bears the name of a plugin is that plugin's own affair."""
    for table, entries in own.items():
        if table not in defaults and isinstance(entries, dict) and is_plugin(table):
            continue
        if table in defaults:
            yield from _faults(table, entries, defaults)
        elif isinstance(entries, dict):
            yield f"[{table}] is not a table of settings. The nearest is [{nearest(table, defaults)}]."
        else:
            yield unknown(table, defaults)


def right_part(own: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """The tables without their wrong keys."""
    return {
        table: {name: value for name, value in entries.items() if not any(faults({table: {name: value}}, defaults))}
        for table, entries in own.items()
        if isinstance(entries, dict)
    }


def rule(key: str, defaults: Mapping[str, Any]) -> Rule | None:
    """None when there is no such setting."""
    table, _, name = key.partition(".")
    for owner, each in _rules().items():
        if "values" in each and key.startswith(f"{owner}."):
            return {**each["values"]}
    if table not in defaults or (name and name not in defaults[table]):
        return None
    return {"type": _TYPES[type(defaults[table][name] if name else defaults[table])], **_rules().get(key, {})}


def must_exist(key: str) -> bool:
    return bool(_rules().get(key, {}).get("exists"))


def is_plugin(name: str) -> bool:
    return any(source.name == name for source in discovery.sources())


def keys(defaults: Mapping[str, Any]) -> list[str]:
    return [f"{table}.{name}" for table, entries in defaults.items() for name in entries]


def unknown(key: str, defaults: Mapping[str, Any]) -> str:
    misplaced = [each for each in keys(defaults) if each.partition(".")[2] == key.rpartition(".")[2]]
    return f"{key} is not a setting. The nearest is {nearest(key, misplaced or keys(defaults))}."


def nearest(word: str, words: Iterable[str]) -> str:
    from difflib import get_close_matches
    from unicodedata import normalize

    return get_close_matches(normalize("NFKC", word[:100]).lower(), list(words), 1, 0)[0]


def _faults(key: str, value: Any, defaults: Mapping[str, Any]) -> Iterator[str]:
    if key in RETIRED:
        return
    if (found := rule(key, defaults)) is None:
        yield unknown(key, defaults)
    elif cure := _cure(value, found):
        import json

        yield f"{key} cannot be {json.dumps(value, ensure_ascii=False, default=str)}. {cure}"
    elif isinstance(value, dict):
        for name, each in value.items():
            yield from _faults(f"{key}.{name}", each, defaults)


def _cure(value: Any, rule: Rule) -> str:
    """Empty when the value is right."""
    if choices := rule.get("enum"):
        if value in choices:
            return ""
        return f'The nearest is "{nearest(str(value), choices)}"; the choices are {", ".join(choices)}.'
    kind = _TYPES.get(type(value))
    fits = kind == rule["type"] or (kind, rule["type"]) == ("integer", "number")
    if not fits or (kind == "number" and not math.isfinite(value)):
        return f"It must be {_IN_WORDS[rule['type']]}."
    if kind in {"integer", "number"}:
        if value < (least := rule.get("minimum", 0)):
            return f"The least is {least}."
        if value > (most := rule.get("maximum", math.inf)):
            return f"The most is {most}."
    return "It may not hold a null character." if kind == "string" and "\0" in value else ""


@cache
def _rules() -> dict[str, Rule]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
