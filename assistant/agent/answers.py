"""Decides whether a message answers the open question, or the user has moved on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from assistant import dates
from assistant.agent.dialogue import WHICH_TOOL, Pending
from assistant.agent.events import Call
from assistant.dates.finding import parse
from assistant.plugin import Context, Option, Tool, best_matches
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.understanding import clauses
from assistant.understanding.learning import KEEP
from assistant.understanding.pointers import content_words, find_ordinal
from assistant.understanding.reader import Proposer, Reading
from assistant.understanding.sentence import Indices, Sentence
from assistant.understanding.values import EDGE_MARKS, arguments_of

JOINING = ("to", "about")
MOST_SPARE_WORDS = 3  # around a time that is given as an answer


def resume(pending: Pending, sentence: Sentence, proposer: Proposer, ctx: Context) -> list[Call] | None:
    """The waiting calls with the answer filled in, or None when the message is no answer."""
    call, *waiting = pending.calls
    tool = proposer.tools.get(call.tool)
    if tool is None or not sentence.words:
        return None
    reading = proposer.glance(sentence)
    if _kind_asked(pending, tool) is not Kind.DICTATION and len(clauses.split(sentence, proposer).sentences) > 1:
        return None
    if pending.options:
        answer = _option(pending.options, reading, tool, ctx)
        points = not spare_words(sentence) or _is_weak_change(reading, proposer.tools)
        if answer is None and pending.key != WHICH_TOOL and points:
            return list(pending.calls)  # at no one option, so the question stands
    elif pending.fills_argument:
        if (said := _arguments(pending.key, call, tool, reading, proposer.tools)) is None:
            return list(pending.calls) if _is_weak_change(reading, proposer.tools) else None
        return [replace(call, said={**call.said, **said}), *waiting]
    else:
        answer = None if reading.is_request else sentence.text.strip().strip("".join(EDGE_MARKS))
    if answer is None:
        return None
    if pending.key == WHICH_TOOL:
        alternatives, waiting = pending.calls[: len(pending.options)], list(pending.calls[len(pending.options) :])
        return [*(each for each in alternatives if each.tool == answer), *waiting]
    if pending.fills_argument:
        return [replace(call, said={**call.said, pending.key: answer}), *waiting]
    return [replace(call, answers={**call.answers, pending.key: answer}), *waiting]


def spare_words(sentence: Sentence) -> list[str]:
    """The words that are neither a time nor a pointer."""
    timed = {index for phrase in sentence.times for index in phrase}
    rest = " ".join(sentence.runs(tuple(index for index in range(len(sentence)) if index not in timed)))
    ordinal = find_ordinal(rest)
    return content_words(ordinal.rest if ordinal else rest)


def _kind_asked(pending: Pending, tool: Tool) -> Kind | None:
    return tool.parameters[pending.key].kind if pending.fills_argument else None


def _is_weak_change(reading: Reading, tools: Mapping[str, Tool]) -> bool:
    """A failed answer must not be taken for a change to whatever was last spoken of."""
    return reading.name in tools and tools[reading.name].risk == "change" and not reading.is_request


def _option(options: Sequence[Option], reading: Reading, tool: Tool, ctx: Context) -> str | None:
    sentence = reading.sentence
    text, spare = sentence.text.strip(), spare_words(sentence)
    if text.rstrip(".").isdecimal() and 1 <= int(text.rstrip(".")) <= len(options):
        return options[int(text.rstrip(".")) - 1].value
    ordinal = find_ordinal(text)
    if ordinal and ordinal.place < len(options) and (not content_words(ordinal.rest) or reading.name == tool.name):
        return options[ordinal.place].value
    fitting = list(options)
    if spare:
        named = [
            value
            for name, value in reading.arguments.items()
            if reading.name == tool.name and tool.parameters[name].kind is Kind.REFERENCE
        ]
        words = named[0] if named else " ".join(spare)
        # All the words must be the option's own: "when is the audit" is no choice of the audit.
        fitting = best_matches(words, fitting, lambda option: option.label)
        if (
            not named
            and reading.is_request
            and not all(best_matches(word, fitting, lambda option: option.label) for word in spare)
        ):
            return None
    if phrase := sentence.whole_time:
        starts = {option: datetime.fromisoformat(option.start) for option in fitting if option.start}
        fitting = [each for each, start in starts.items() if _falls_on(start, phrase, ctx)]
    elif not spare and ordinal:
        return None
    return fitting[0].value if len(fitting) == 1 else None


def _falls_on(start: datetime, phrase: str, ctx: Context) -> bool:
    said = parse(phrase) or {}
    any_week = "weekday" in said and said.keys() <= {"weekday", "clock", "part", "doubtful"}
    when = dates.read(phrase, start.astimezone(ctx.now.tzinfo) if any_week else ctx.now, ctx.conventions, past=True)
    if when is None or when.start is None:
        return False
    first, last = (date(each.year, each.month, each.day) for each in (when.start, when.end or when.start))
    if when.names_day and not (start.date() == first or first <= start.date() < last):
        return False
    if when.part_of_day:
        return when.part_of_day[0] <= start.time() <= when.part_of_day[1]
    if not isinstance(when.start, datetime):
        return True
    hours = 24 if when.names_half_day else 12
    return (start.hour % hours, start.minute) == (when.start.hour % hours, when.start.minute)


def _arguments(key: str, call: Call, tool: Tool, reading: Reading, tools: Mapping[str, Tool]) -> dict[str, Any] | None:
    sentence, parameter = reading.sentence, tool.parameters[key]
    if reading.name == KEEP and reading.is_request:
        return None
    if reading.name == tool.name and key in reading.arguments and reading.is_request:
        restated = any(name in call.said and value != call.said[name] for name, value in reading.arguments.items())
        if not restated:
            return reading.arguments
    lacking = {each.kind: name for name, each in tool.parameters.items() if each.required and name not in call.said}
    if {Kind.TIME, Kind.TEXT} <= lacking.keys() and spare_words(sentence) and not reading.is_request:
        # Both are open, so the answer may give either, or both.
        time = max(sentence.time_values, key=len, default=())
        spans = {lacking[Kind.TIME]: time, lacking[Kind.TEXT]: _inner(sentence, time)}
        return arguments_of(tool, sentence, spans)
    if parameter.kind in TIME_KINDS:
        spare = spare_words(sentence)
        other = tools.get(reading.name)
        # "Make it five" reads as a move, but one that names no item.
        corrects = other is not None and [other.parameters[name].kind for name in reading.arguments] == [Kind.NEW_TIME]
        answers = not spare or corrects or (len(spare) <= MOST_SPARE_WORDS and not reading.is_request)
        return {key: phrase} if answers and (phrase := sentence.whole_time) else None
    if reading.is_request:
        return None
    if not (inner := _inner(sentence)):
        return None
    words = tuple(range(len(sentence))) if parameter.kind is Kind.DICTATION else inner
    return arguments_of(tool, sentence, {key: words}) or None


def _inner(sentence: Sentence, without: Indices = ()) -> Indices:
    """The words of an answer, less its outer punctuation and a word that only joins it to the question."""
    words = [index for index in range(len(sentence)) if index not in without]
    while words and (sentence.folded[words[0]] in EDGE_MARKS or (sentence.folded[words[0]] in JOINING and words[1:])):
        del words[0]
    while words and sentence.folded[words[-1]] in EDGE_MARKS:
        del words[-1]
    return tuple(words)
