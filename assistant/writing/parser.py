"""Recovers calls from a model's raw output, however untidy. It does not check names or arguments."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from assistant.inference.dialect import FUNCTIONGEMMA, Dialect, Marker

DEEPEST_NESTING = 16
_NAME = re.compile(r"(?:\w*[:： ])?\s*([A-Za-z_][\w.-]*)\s*(?=\{)")
_KEY = re.compile(r"\s*\"?([\w.-]+)\"?\s*[:：]\s*")
_BARE = re.compile(r"[^,}\]]*")
_QUOTED = re.compile(r'"([^"]*)"')
_SPACE = re.compile(r"\s*")
_NUMBER = re.compile(r"-?\d{1,18}(\.\d{1,18})?")
_CONSTANTS = {"true": True, "false": False, "none": None, "null": None, "": None}


class ParsedCall(NamedTuple):
    name: str
    arguments: dict[str, Any]


def parse_calls(raw: str, dialect: Dialect = FUNCTIONGEMMA) -> list[ParsedCall]:
    """Each name with closed braces, up to the first response marker: what follows that, the model made up."""
    if dialect.json:
        return _json_calls(raw, dialect)
    markers = dialect.markers
    calls = []
    opening, *chunks = raw.partition(markers[Marker.RESPONSE])[0].split(markers[Marker.CALL])
    if markers[Marker.CALL_END] in opening:  # a call whose first marker is missing
        chunks.insert(0, opening)
    for chunk in map(str.lstrip, chunks):
        if name := _NAME.match(chunk):
            with suppress(ValueError):
                calls.append(ParsedCall(name[1], _Values(chunk, name.end(), markers[Marker.ESCAPE]).read()))
    return calls


def _json_calls(raw: str, dialect: Dialect) -> list[ParsedCall]:
    """A marker inside a JSON string is only text, so the output is not split at them beforehand."""
    opening, closing, response = (dialect.markers[each] for each in (Marker.CALL, Marker.CALL_END, Marker.RESPONSE))
    if closing in raw.partition(opening)[0]:  # a call whose first marker is missing
        raw = opening + raw
    start = re.compile(rf"{re.escape(response)}|{re.escape(opening)}[\s`]*(?:json\s*)?")
    calls, position = [], 0
    while (found := start.search(raw, position)) and found[0] != response:
        position = found.end()
        with suppress(ValueError, RecursionError):
            value, position = json.JSONDecoder(strict=False).raw_decode(raw, position)
            calls += [_json_call(each) for each in (value if isinstance(value, list) else [value])]
    return calls


def _json_call(value: Any) -> ParsedCall:
    if not isinstance(value, dict) or not isinstance(value.get("name"), str):
        raise ValueError("no name")
    arguments = value.get("arguments", value.get("parameters")) or {}
    if isinstance(arguments, str):
        arguments = json.loads(arguments, strict=False)
    if not isinstance(arguments, dict):
        raise ValueError("no named arguments")
    json.dumps([value, arguments], ensure_ascii=False, allow_nan=False).encode()  # refuses NaN and half a character
    return ParsedCall(value["name"], arguments)


class _Values:
    """Reads one value; raises ValueError where it is not closed."""

    def __init__(self, text: str, position: int, escape: str) -> None:
        self.text, self.position, self.escape = text, position, escape

    def read(self, depth: int = 0) -> Any:
        if depth > DEEPEST_NESTING:
            raise ValueError("nested too deeply")
        if self._skip(self.escape):
            start, end = self.position, self.text.index(self.escape, self.position)
            self.position = end + len(self.escape)
            return self.text[start:end]
        if self._skip("{"):
            fields: dict[str, Any] = {}
            while not self._closes("}", bool(fields)):
                key = self._take(_KEY)[1]
                fields[key] = self.read(depth + 1)
            return fields
        if self._skip("["):
            items: list[Any] = []
            while not self._closes("]", bool(items)):
                items.append(self.read(depth + 1))
            return items
        if self.text.startswith('"', self.position):
            return self._take(_QUOTED)[1]
        bare = self._take(_BARE)[0].strip()
        if number := _NUMBER.fullmatch(bare):
            return float(bare) if number[1] else int(bare)
        return _CONSTANTS.get(bare.lower(), bare)

    def _closes(self, bracket: str, needs_comma: bool) -> bool:
        separated = not needs_comma or self._skip(",")
        if self._skip(bracket):
            return True
        if not separated:
            raise ValueError(f"expected a comma or {bracket}")
        return False

    def _skip(self, expected: str) -> bool:
        self._take(_SPACE)
        found = self.text.startswith(expected, self.position)
        if found:
            self.position += len(expected)
        return found

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if not (found := pattern.match(self.text, self.position)):
            raise ValueError(f"expected {pattern.pattern}")
        self.position = found.end()
        return found
