"""Holds a written call to the user's own words. A small model invents places, flags and dates, and rewords titles."""

import tomllib
from collections.abc import Collection, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from assistant import dates
from assistant.plugin import Context, Tool, When
from assistant.plugin.matching import key_terms, stem, terms
from assistant.plugin.parameters import TIME_KINDS, Kind, Parameter
from assistant.reading.lexicon import is_mere_pointer, place_in
from assistant.reading.sentence import Indices, Sentence
from assistant.reading.values import number_in

LEAST_SHARE = 0.5  # of a value's words that the user must have said, and of the words of the stretch that holds them
LONGEST_NUMBER = 4  # words


class Grounded(NamedTuple):
    said: dict[str, Any]
    place: int | str | None  # what the other words point at
    exact: bool  # every value was found in this request, and no time in it was left over


class Grounds:
    """What a call may draw on. Each word of the request serves one argument of a call at most."""

    def __init__(self, request: str, ctx: Context, earlier: Sequence[str] = ()) -> None:
        """`earlier` is the other texts that the model has seen, from which it may quote a value that is needed."""
        self._sentence, self._ctx, self._earlier = Sentence(request), ctx, earlier

    def call(self, tool: Tool, written: Mapping[str, Any], *, alone: bool = True) -> Grounded:
        """A value that does not fit the schema is left as it is, for the loop to refuse."""
        said = {name: value for name, value in written.items() if value not in (None, "", [])}
        known = [each for name, each in tool.parameters.items() if name in said and each.accepts(said[name])]
        free, exact = set(range(len(self._sentence))), True
        for each in sorted(known, key=_precedence):
            wanted = said.pop(each.name)
            if each.kind is Kind.REFERENCE and is_mere_pointer(wanted):
                continue
            value = self._value(each, wanted, free, alone)
            if value is None and (each.required or tool.risk == "read") and each.kind not in {Kind.FLAG, Kind.CHOICE}:
                value = wanted if any(_holds(text, str(wanted)) for text in self._earlier) else None
                exact = False
            exact &= value is not None or tool.risk == "add"  # without it, a change may reach other items
            # A model that cannot find a value often gives all of the request, or the tool's own verb.
            exact &= not (isinstance(wanted, str) and self._is_echo(tool, wanted))
            if value is not None:
                said[each.name] = value
        unused = [phrase for phrase in self._sentence.times if free.issuperset(phrase)]
        first = tool.parameters.get(tool.time_argument)
        if alone and first and first.name not in said and len(unused) == 1:  # a time that the model overlooked
            said[first.name] = self._take(unused.pop(), free)
        frame = " ".join(self._sentence.runs(free))
        return Grounded(said, place_in(frame) if alone else None, exact and not (alone and unused))

    def _value(self, parameter: Parameter, wanted: Any, free: set[int], alone: bool) -> Any:
        """The user's words for it, which are then no longer `free`. None if there are none."""
        match parameter.kind:
            case Kind.FLAG if parameter.required:
                return wanted if self._mentions(str(wanted).lower()) else None
            case Kind.FLAG:
                return wanted if self._mentions(parameter.name) else None
            case Kind.CHOICE:
                return wanted if self._mentions(wanted) else None
            case Kind.INTEGER | Kind.NUMBER:
                return wanted if self._take(self._number(wanted, free), free) else None
            case Kind.LIST:
                return [text for item in wanted if (text := self._take(self._stretch(item, free), free))] or None
            case kind if kind in TIME_KINDS:
                return self._take(self._time(parameter, wanted, free, alone), free)
        return self._take(self._stretch(wanted, free), free)

    def _is_echo(self, tool: Tool, text: str) -> bool:
        own = {stem(word) for word in (*terms(tool.name), "me")}
        return _holds(text, self._sentence.text) or own.issuperset(map(stem, key_terms(text)))

    def _take(self, words: Indices, free: set[int]) -> str | None:
        free.difference_update(words)
        return " ".join(self._sentence.runs(words)) or None

    def _mentions(self, name: str) -> bool:
        """Whether the request has each telling word of a flag's or a choice's name, in some form."""
        words = key_terms(name.replace("_", " ")) or [name]
        return all(any(_holds(self._sentence.text, form) for form in (word, *_cues().get(word, ()))) for word in words)

    def _number(self, wanted: float, free: Collection[int]) -> Indices:
        runs = (tuple(range(start, start + size)) for start in sorted(free) for size in range(1, LONGEST_NUMBER + 1))
        whole = (run for run in runs if all(index in free for index in run))
        return next((run for run in whole if number_in(self._sentence.runs(run)[0]) == wanted), ())

    def _time(self, parameter: Parameter, wanted: str, free: set[int], alone: bool) -> Indices:
        """The whole of the phrase that the model quoted from or worked out. Failing that, the only one there is."""
        sentence = self._sentence
        values = (
            [index for span in spans for index in sentence.within(*span)] for spans in dates.phrases(sentence.text)
        )
        texts = {tuple(words): " ".join(sentence.runs(words)) for words in values if free.issuperset(words)}
        phrases = {words: when for words, text in texts.items() if (when := self._read(text))}
        meant, quoted = self._read(wanted), set(self._stretch(wanted, free))
        fitting = [words for words, when in phrases.items() if when == meant or _holds(texts[words], wanted)]
        fitting = fitting or [words for words in phrases if not quoted.isdisjoint(words)]
        if not fitting and parameter.required and alone:
            fitting = [words for words in phrases if all(set(words) >= set(other) for other in phrases)]
        return max(fitting, key=len, default=())

    def _read(self, phrase: str) -> When | None:
        return dates.read(phrase, self._ctx.now, self._ctx.conventions)

    def _stretch(self, wanted: str, free: Collection[int]) -> Indices:
        """The words of the request that a text was made from."""
        sentence, stems = self._sentence, list(filter(None, Sentence(wanted).stems))
        places = [index for index in sorted(free) if sentence.stems[index]]
        blocks = SequenceMatcher(
            None, stems, [sentence.stems[at] for at in places], autojunk=False
        ).get_matching_blocks()
        runs = [places[block.b : block.b + block.size] for block in blocks]
        runs = [run for run in runs if key_terms(" ".join(sentence.runs(run))) or len(run) == len(stems) > 0]
        if not runs:
            return ()
        found = [index for run in runs for index in run]
        if len(found) < LEAST_SHARE * sum(found[0] <= index <= found[-1] for index in places):
            found = max(runs, key=len)
        if len(found) < LEAST_SHARE * len(stems):
            return ()
        return tuple(index for index in range(found[0], found[-1] + 1) if index in free)


def _precedence(parameter: Parameter) -> tuple[bool, ...]:
    """Dictation may hold anything. Then times go first, so that a title does not keep one, and optional values last."""
    return parameter.kind is not Kind.DICTATION, parameter.kind not in TIME_KINDS, not parameter.required


def _holds(text: str, part: str) -> bool:
    whole, words = (" ".join(map(stem, terms(each))) for each in (text, part))
    return bool(words) and f" {words} " in f" {whole} "


@cache
def _cues() -> dict[str, list[str]]:
    table = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
    return {word: others.split() for word, others in table.items()}
