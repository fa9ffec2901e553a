"""The reader's part for the tools that the network does not know: it hands them the requests that are theirs."""

import math
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from assistant.inference.model import Model
from assistant.plugin import Tool
from assistant.plugin.parameters import Kind
from assistant.reading.decoder import Decoder, Reading
from assistant.reading.digests import digests
from assistant.reading.heads import Heads, Input
from assistant.reading.intents import ACTS, ANSWER, KEEP, NONE, UNPLACED
from assistant.reading.lexicon import FOLLOW_UP, PRESENT
from assistant.reading.likeness import Words, choices_of, rows_of
from assistant.reading.sentence import Indices, Sentence
from assistant.reading.spans import Filling, Spans
from assistant.reading.subjects import Subjects
from assistant.reporting import Reporter

LIKELY, SURE = 0.5, 0.9  # a plugin takes a request from the first chance on, and from the second an answer too
WORTH_NAMING = 0.02
FOLLOWING = 0.7  # the chance that is given to "and in Oslo?"
INTRODUCING = frozenset(':："“「')


class Verdict(NamedTuple):
    reading: Reading
    certainty: float  # of a plugin's reading; of the network's, that no plugin is meant


class Plugins:
    def __init__(self, tools: Sequence[Tool], model: Model, heads: Heads, folder: Path, reporter: Reporter) -> None:
        self._subjects = Subjects(heads, digests(tools, model, heads, folder, reporter))

    def hearing(self, sentence: Sentence, message: Input, decoder: Decoder, among: Collection[str]) -> "Hearing":
        return Hearing(self._subjects, sentence, message, decoder, among)


class Hearing:
    """Serves one message."""

    def __init__(
        self, subjects: Subjects, sentence: Sentence, message: Input, decoder: Decoder, among: Collection[str]
    ) -> None:
        self._subjects, self._sentence, self._decoder, self._among = subjects, sentence, decoder, among
        self._rows = rows_of(sentence, message.features, message.states)
        self._last = subjects.tools.get(message.context.removeprefix("after "))
        self._gist = cache(lambda words: subjects.gist(Words(self._rows[[*words, -1]])))

    def settle(self, readings: Sequence[Reading], confidence: float) -> tuple[list[Reading], float]:
        """Takes the network's readings and its confidence, and gives those that stand."""
        verdicts = self._verdicts(readings)
        if all(verdict.reading.intent in self._subjects.tools for verdict in verdicts):
            confidence = 1
        return [each.reading for each in verdicts], confidence * math.prod(each.certainty for each in verdicts)

    def _verdicts(self, readings: Sequence[Reading]) -> list[Verdict]:
        """The network has never seen these tools, so where it cut the message is open to doubt too."""
        verdicts: list[Verdict] = []
        for reading in readings:
            verdict = self._judged(reading)
            if dictated := self._dictated(verdict, reading.words):
                return [*verdicts, dictated]
            if verdicts and (joined := self._joined(verdicts[-1], verdict)):
                verdicts[-1] = joined
            else:
                verdicts.append(verdict)
        return verdicts

    def _judged(self, reading: Reading) -> Verdict:
        own = self._subjects.chances(self._gist(reading.words), reading.chances)
        own = {name: chance for name, chance in own.items() if name in (self._among or own)}
        rest = 1 - sum(own.values())
        chances = {name: chance * rest for name, chance in reading.chances.items()}
        chances |= {name: chance for name, chance in own.items() if chance > WORTH_NAMING}
        best = max(own, key=own.__getitem__, default="")
        if self._among:
            rival = chances[reading.intent] if reading.intent in self._among else 0
            if best and own[best] >= rival:
                return self._filled(best, reading.words, chances, own[best] if len(self._among) > 1 else 1)
        elif 1 - rest > (SURE if reading.intent == ANSWER else LIKELY):
            return self._filled(best, reading.words, chances, own[best])
        return self._followed(reading, chances) or Verdict(reading._replace(chances=_ranked(chances)), rest)

    def _filled(self, name: str, words: range, chances: Mapping[str, float], chance: float) -> Verdict:
        tool, gist = self._subjects.tools[name], self._gist(words)
        filling, certainty = Spans(tool, self._subjects.known(name, gist), self._sentence, words, gist.words).best()
        choices = {key: choices_of(tool.parameters[key]) for key in filling}
        options = {key: choices[key][span.choice] for key, span in filling.items() if choices[key]}
        slots = {key: span.words for key, span in filling.items() if key not in options}
        if unplaced := self._unplaced(tool, words, filling):
            slots[UNPLACED] = unplaced
        reading = Reading(name, words, slots, options, _ranked({**chances, name: chance}), (0, 0, 0, 0))
        return Verdict(reading, chance * certainty)

    def _unplaced(self, tool: Tool, words: range, filling: Filling) -> Indices:
        """A time that a write would disregard. One within an aside seldom has a number, or comes last."""
        free = {*words}.difference(*(span.words for span in filling.values()))
        final = max((index for index in words if self._sentence.stems[index]), default=0)
        phrases = (phrase for phrase in self._sentence.times if phrase and {*phrase} <= free and tool.risk != "read")
        later = (phrase for phrase in phrases if not PRESENT.search(*self._sentence.runs(phrase)))
        return tuple(
            at for phrase in later if final in phrase or self._rows["number"][[*phrase]].any() for at in phrase
        )

    def _followed(self, reading: Reading, chances: Mapping[str, float]) -> Verdict | None:
        """The last call with other values: nothing is said but those."""
        if not self._last or self._among or not FOLLOW_UP.search(*self._sentence.runs(reading.words)):
            return None
        own, certainty = self._filled(self._last.name, reading.words, chances, FOLLOWING)
        weights = self._gist(reading.words).words.leanings.max(axis=1)
        if (own.slots or own.options) and (
            reading.intent in {NONE, ANSWER} or weights.max() < LIKELY or "same" in reading.options
        ):
            return Verdict(own._replace(options={**own.options, "same": True}), certainty)
        return None

    def _dictated(self, verdict: Verdict, words: range) -> Verdict | None:
        """Dictation runs to the end of the message, and whatever it says has no bearing on the tool."""
        marks = (index for index in words[1:-1] if self._sentence.words[index].text in INTRODUCING)
        if not any(tool.argument_of(Kind.DICTATION) for tool in self._subjects.tools.values()):
            return None
        if mark := next(marks, 0):
            verdict = self._judged(self._decoder.request(words.start, mark + 1))
        own, tool = verdict.reading, self._subjects.tools.get(verdict.reading.intent)
        if not tool or not (name := tool.argument_of(Kind.DICTATION)):
            return None
        if not mark and words[-1] - own.slots.get(name, [-2])[-1] > 1:
            return None
        if mark + 1 in self._sentence.quoted and words.stop < len(self._sentence):
            return self._filled(tool.name, words, own.chances, own.chances[tool.name])
        return self._filled(tool.name, range(words.start, len(self._sentence)), own.chances, own.chances[tool.name])

    def _joined(self, first: Verdict, second: Verdict) -> Verdict | None:
        """Two pieces as one request to a plugin, unless each is a request of its own."""
        pieces = first.reading, second.reading
        if all(map(self._stands, pieces)) or any(each.intent == KEEP for each in pieces):
            return None
        whole = self._judged(self._decoder.request(pieces[0].words.start, pieces[1].words.stop))
        name = whole.reading.intent
        if name not in self._subjects.tools or any(self._stands(each) and each.intent != name for each in pieces):
            return None
        alone = [each for each in pieces if each.intent == name and self._stands(each)]
        gains = not alone or len(whole.reading.slots) + len(whole.reading.options) > len(alone[0].slots) + len(
            alone[0].options
        )
        return whole if gains or whole.reading.chances[name] >= alone[0].chances[name] else None

    def _stands(self, reading: Reading) -> bool:
        """Whether it is a whole request."""
        if tool := self._subjects.tools.get(reading.intent):
            return all(
                name in reading.slots | reading.options for name, each in tool.parameters.items() if each.required
            )
        return reading.intent not in ACTS and reading.chances[reading.intent] > LIKELY


def _ranked(chances: Mapping[str, float]) -> dict[str, float]:
    return dict(sorted(chances.items(), key=lambda pair: -pair[1]))
