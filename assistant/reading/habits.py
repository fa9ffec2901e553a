"""Reads a message by the user's own corrections: the very message, or the words that they open or close one with."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from assistant.plugin import Tool
from assistant.plugin.matching import key_terms
from assistant.reading.correction import Correction
from assistant.reading.plan import Plan, Step
from assistant.text import split_words

Cue = tuple[bool, tuple[str, ...]]  # whether it opens the message or closes it, and its words


class Habit(NamedTuple):
    tool: Tool
    options: Mapping[str, Any]
    start: int  # of the rest of the message
    end: int
    is_settled: bool  # its last two corrections agree


class Habits:
    def __init__(self, corrections: Sequence[Correction], tools: Mapping[str, Tool]) -> None:
        """Those that do not fit today's tools are left out."""
        self._tools = tools
        self._corrections = [each for each in corrections if each.tool in tools and _fits(each, tools[each.tool])]

    def recalled(self, text: str) -> Step | None:
        """The message has been corrected before."""
        for each in reversed(self._corrections):
            if each.example.text.lower() == text.lower():
                values = {mark.label: text[mark.start : mark.end] for mark in each.example.marks}
                spans = {mark.label: [(mark.start, mark.end)] for mark in each.example.marks}
                return Step(each.tool, text, values | _options(each.options), chances={each.tool: 1}, spans=spans)
        return None

    def shown_by(self, text: str) -> Habit | None:
        """Of the cues that the message has, the longest."""
        words, taught = _words(text), dict[Cue, list[Correction]]()
        for correction in self._corrections:
            for each in _cues(correction):
                taught.setdefault(each, []).append(correction)
        for opens, cue in sorted(taught, key=lambda each: -len(each[1])):
            own = words[: len(cue)] if opens else words[-len(cue) :]
            if tuple(word for word, *_ in own) == cue:
                *before, last = taught[opens, cue][-2:]
                agreeing = [each for each in before if each.tool == last.tool]
                shared = set(last.options).intersection(*(each.options for each in agreeing))
                rest = (own[-1][2], len(text)) if opens else (0, own[0][1])
                return Habit(self._tools[last.tool], _options(sorted(shared)), *rest, bool(agreeing))
        return None


def read_by(habit: Habit, text: str, read: Callable[[str, list[str]], Plan]) -> Plan:
    """`read` is given the message without its cue, and the tool that it must be for."""
    rest = text[habit.start : habit.end].lstrip(" ,:，：")
    start, name = habit.end - len(rest), habit.tool.name
    plan = read(rest.rstrip(" ,，"), [name]) if key_terms(rest) else Plan([Step(name, text)], 1)
    step = plan.steps[0]
    spans = {slot: [(first + start, end + start) for first, end in each] for slot, each in step.spans.items()}
    return replace(plan, steps=[replace(step, text=text, values={**habit.options, **step.values}, spans=spans)])


def _cues(correction: Correction) -> Iterator[Cue]:
    text, marks = correction.example.text, correction.example.marks
    for opens, frame in [(True, text[: marks[0].start]), (False, text[marks[-1].end :])] if marks else [(True, text)]:
        if key_terms(frame) and (words := _words(frame)):
            yield opens, tuple(word for word, *_ in words)


def _words(text: str) -> list[tuple[str, int, int]]:
    """Each with its start and end. Punctuation is left out."""
    return [
        (word.text.casefold(), word.start, word.end) for word in split_words(text) if any(map(str.isalnum, word.text))
    ]


def _fits(correction: Correction, tool: Tool) -> bool:
    said = {mark.label: "" for mark in correction.example.marks} | _options(correction.options)
    return all(name in tool.parameters and tool.parameters[name].accepts(value) for name, value in said.items())


def _options(options: Sequence[str]) -> dict[str, Any]:
    return {name: value or True for name, _, value in (option.partition("=") for option in options)}
