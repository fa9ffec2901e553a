"""What a model may write in one turn: free text, then calls that fit their schemas.

It is an automaton over bytes and markers, whose states are made when they are first reached. So keys can come in any
order, each at most once, without a state for every subset of them.
"""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from assistant.inference.dialect import STOPS, Dialect, Marker
from assistant.writing.gemma_format import Json

Symbol = int | Marker
Then = Callable[[], "State"]

MOST_DIGITS = 15
_PRINTABLE = range(0x20, 0x7F)
_TAIL = range(0x80, 0xC0)
# The bytes of each longer form of UTF-8, less the C1 controls and the surrogates.
_WIDE = (
    ([0xC2], range(0xA0, 0xC0)),
    (range(0xC3, 0xE0), _TAIL),
    ([0xE0], range(0xA0, 0xC0), _TAIL),
    ([*range(0xE1, 0xED), 0xEE, 0xEF], _TAIL, _TAIL),
    ([0xED], range(0x80, 0xA0), _TAIL),
    ([0xF0], range(0x90, 0xC0), _TAIL, _TAIL),
)
_HEX = b"0123456789abcdefABCDEF"
# What follows \u in JSON: a character of its own, or both halves of a surrogate pair.
_ESCAPED: tuple[Sequence[Iterable[int]], ...] = (
    (set(_HEX) - set(b"dD"), _HEX, _HEX, _HEX),
    (b"dD", b"01234567", _HEX, _HEX),
    (b"dD", b"89abAB", _HEX, _HEX, b"\\", b"u", b"dD", b"cdefCDEF", _HEX, _HEX),
)
_PLAIN = [*_PRINTABLE, *b"\n\t"]


@dataclass(frozen=True, eq=False)
class State:
    edges: Mapping[Symbol, Then]
    free: bool = False  # in the model's own words, rather than in a call or what may open one

    @property
    def ends(self) -> bool:
        return not self.edges

    def after(self, symbols: Sequence[Symbol]) -> "State | None":
        state = self
        for symbol in symbols:
            if symbol not in state.edges:
                return None
            state = state.edges[symbol]()
        return state if symbols else None

    def forced(self) -> list[Symbol]:
        """What must come next, as far as there is no choice."""
        state, symbols = self, []
        while len(state.edges) == 1:
            [(symbol, then)] = state.edges.items()
            symbols.append(symbol)
            state = then()
        return symbols


END = State({})


class Grammar:
    def __init__(self, dialect: Dialect, tokens: Collection[Marker], functions: Sequence[Json]) -> None:
        """`tokens` are the markers that the model has a token for; it spells out the others."""
        self._dialect, self._tokens, self._functions = dialect, tokens, functions
        self._comma = ", " if dialect.json else ","
        self._stop = State({marker: lambda: END for marker in STOPS if marker in tokens})
        self._opening = self._spell([Marker.CALL])
        self._text = cache(self._text_after)

    def start(self, *, must_call: bool = False) -> State:
        return self._literal([Marker.CALL], self._call) if must_call else self._text(0)

    def _text_after(self, matched: int) -> State:
        """Free text that ends in so many symbols of the call marker."""
        if matched == len(self._opening):
            return self._call()
        edges = {**_character(_PLAIN, partial(self._text, 0)).edges, **self._stop.edges}
        edges[self._opening[0]] = partial(self._text, 1)
        edges[self._opening[matched]] = partial(self._text, matched + 1)
        if matched + 1 == len(self._opening) and not self._functions:
            del edges[self._opening[-1]]
        return State(edges, free=not matched)

    def _call(self) -> State:
        return _either(map(self._call_to, self._functions))

    def _call_to(self, function: Json) -> State:
        head, tail = f"call:{function['name']}{{", ""
        if style := self._dialect.json:
            head, tail = f'{style.padding}{{"name": "{function["name"]}", "arguments": {{', f"}}{style.padding}"
        close = partial(self._literal, ["}", tail, Marker.CALL_END], self._after_call)
        parameters = function["parameters"]
        required = parameters.get("required", ())
        return self._literal([head], partial(self._arguments, parameters["properties"], required, "", close))

    def _after_call(self) -> State:
        ways = [self._stop, self._literal([Marker.RESPONSE], lambda: END), self.start(must_call=True)]
        return _either([*ways, self._literal(["\n"], lambda: _either(ways))])

    def _arguments(self, unwritten: Mapping[str, Json], required: Collection[str], lead: str, close: Then) -> State:
        ways = [] if any(name in unwritten for name in required) else [close()]
        for name, schema in unwritten.items():
            others = {key: each for key, each in unwritten.items() if key != name}
            value = partial(self._value, schema, cache(partial(self._arguments, others, required, self._comma, close)))
            ways.append(self._literal([lead, f'"{name}": ' if self._dialect.json else f"{name}:"], value))
        return _either(ways)

    def _value(self, schema: Json, then: Then) -> State:
        if "enum" in schema:
            return _either(self._literal(self._quoted(choice), then) for choice in schema["enum"])
        match schema["type"]:
            case "boolean":
                return _either(self._literal([word], then) for word in ("true", "false"))
            case "integer":
                return _integer(then)
            case "number":
                fraction = self._literal(["."], partial(_digits, MOST_DIGITS, then))
                return _integer(lambda: _either([fraction, then()]))
            case "array":
                return self._array(schema["items"], then)
        return self._string(then)

    def _array(self, items: Json, then: Then) -> State:
        close = self._literal(["]"], then)

        def item() -> State:
            return self._value(items, lambda: _either([close, self._literal([self._comma], item)]))

        return self._literal(["["], lambda: _either([close, item()]))

    def _string(self, then: Then) -> State:
        quote: list[str | Marker] = ['"' if self._dialect.json else Marker.ESCAPE]

        @cache
        def inside() -> State:
            ways = [_character(_PLAIN, inside)]
            if self._dialect.json:
                ways = [
                    _character(set(_PRINTABLE) - set(b'"\\'), inside),
                    _sequence([b"\\", b'"\\/nt'], inside),
                    *(_sequence([b"\\", b"u", *places], inside) for places in _ESCAPED),
                ]
            return _either([*ways, self._literal(quote, then)])

        return self._literal(quote, inside)

    def _quoted(self, text: str) -> list[str | Marker]:
        return [json.dumps(text, ensure_ascii=False)] if self._dialect.json else [Marker.ESCAPE, text, Marker.ESCAPE]

    def _literal(self, pieces: Iterable[str | Marker], then: Then) -> State:
        return _sequence([[symbol] for symbol in self._spell(pieces)], then)

    def _spell(self, pieces: Iterable[str | Marker]) -> list[Symbol]:
        symbols: list[Symbol] = []
        for piece in pieces:
            if isinstance(piece, Marker) and piece in self._tokens:
                symbols.append(piece)
            else:
                symbols += self._dialect.text([piece]).encode()
        return symbols


def _sequence(places: Sequence[Iterable[Symbol]], then: Then) -> State:
    """One of the symbols of each place in turn."""
    return State(dict.fromkeys(places[0], partial(_sequence, places[1:], then))) if places else then()


def _either(states: Iterable[State]) -> State:
    ways: dict[Symbol, list[Then]] = {}
    for state in states:
        for symbol, then in state.edges.items():
            ways.setdefault(symbol, []).append(then)
    return State({symbol: thens[0] if len(thens) == 1 else partial(_merged, thens) for symbol, thens in ways.items()})


def _merged(thens: Sequence[Then]) -> State:
    return _either(then() for then in thens)


def _character(narrow: Iterable[int], then: Then) -> State:
    return _either(_sequence(places, then) for places in ([narrow], *_WIDE))


def _integer(then: Then) -> State:
    rest = partial(_digits, MOST_DIGITS - 1, then)
    whole = _either([_sequence([b"0"], then), _sequence([b"123456789"], lambda: _either([rest(), then()]))])
    return _either([whole, _sequence([b"-"], lambda: whole)])


def _digits(most: int, then: Then) -> State:
    """From one digit to so many."""
    return _sequence([b"0123456789"], then if most == 1 else lambda: _either([_digits(most - 1, then), then()]))
