"""A chart parser: every way in which a table of rules matches a run of tokens."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from assistant.dates.tokens import Token

LONGEST = 64  # tokens in one phrase; the bound keeps parsing linear


class Rule(NamedTuple):
    """Patterns are parted by `;` and their slots by spaces.

    A slot lists choices with `|`, and is optional when it ends in `?`. A choice is a SYMBOL, or words joined by `_`.
    The meaning is a value, or a function of the symbols' values that returns None to refuse them.
    Of two readings of the same words, the one whose rules cost less wins.
    """

    symbol: str
    patterns: str
    meaning: Any
    cost: int = 1


class Match(NamedTuple):
    cost: int
    value: Any


Matches = dict[str, dict[int, Match]]  # of those that start at one token: by symbol, then by where they end
Node = dict[str, Any]  # of the trie: the next node by word or symbol, and under "" the rules that end here


def lexicon(symbol: str, meanings: Mapping[str, Any]) -> list[Rule]:
    return [Rule(symbol, patterns, meaning) for patterns, meaning in meanings.items()]


class Parser:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._root: Node = {}
        for rule in rules:
            for pattern in rule.patterns.split(";"):
                nodes = [self._root]
                for slot in pattern.split():
                    nodes = _extend(nodes, slot)
                for node in nodes:
                    node.setdefault("", []).append(rule)

    def parse(self, tokens: list[Token]) -> list[Matches]:
        """The matches that start at each token. Going from the right, all that may follow is already known."""
        words = [token.text for token in tokens] + [" "]
        chart: list[Matches] = [{} for _ in words]
        fresh: list[tuple[str, int, int, Any]] = []

        def walk(node: Node, position: int, cost: int, values: tuple[Any, ...]) -> None:
            for symbol, _, meaning, own_cost in node.get("", ()):
                value = meaning(*values) if callable(meaning) else meaning
                if value is not None:
                    fresh.append((symbol, position, cost + own_cost, value))
            if child := node.get(words[position]):
                walk(child, position + 1, cost, values)
            for symbol, matches in chart[position].items():
                if child := node.get(symbol):
                    for end, match in matches.items():
                        walk(child, end, cost + match.cost, (*values, match.value))

        for start in reversed(range(len(tokens))):
            if kind := tokens[start].kind:
                fresh.append((kind, start + 1, 0, words[start]))
            if first := self._root.get(words[start]):
                walk(first, start + 1, 0, ())
            for symbol, end, cost, value in fresh:  # it grows while it is read
                known = chart[start].setdefault(symbol, {})
                if end - start <= LONGEST and (end not in known or cost < known[end].cost):
                    known[end] = Match(cost, value)
                    if first := self._root.get(symbol):
                        walk(first, end, cost, (value,))
            fresh.clear()
        return chart


def _extend(nodes: list[Node], slot: str) -> list[Node]:
    reached = list(nodes) if slot.endswith("?") else []
    for choice in slot.removesuffix("?").split("|"):
        steps = choice.split("_") if choice.isascii() else choice  # each Chinese character is a token
        for node in nodes:
            for step in steps:
                node = node.setdefault(step, {})
            reached.append(node)
    return reached
