"""The reader's part for the tools that the network does not know: it hands them the requests that are theirs."""

import math
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from assistant.dates.pieces import parse
from assistant.inference.model import Model
from assistant.plugin import Tool
from assistant.plugin.parameters import Kind
from assistant.reading.decoder import Decoder, Reading
from assistant.reading.digests import digests
from assistant.reading.heads import Heads, Input
from assistant.reading.intents import ACTS, ANSWER, KEEP, NONE, UNPLACED
from assistant.reading.lexicon import FOLLOW_UP, FURTHER, PRESENT
from assistant.reading.likeness import Words, choices_of, rows_of
from assistant.reading.sentence import Indices, Sentence
from assistant.reading.spans import Spans
from assistant.reading.subjects import Subjects
from assistant.reporting import Reporter

LIKELY, SURE = 0.4, 0.9  # a plugin may take a request from the first chance on, and from the second an answer too
BUILT_IN_BAR = 0.6  # of the network's chance, which a plugin's must pass to take a request from a built-in tool
BARE_BAR = 0.8  # that the chance must pass where a value is needed and none is said
WORTH_NAMING = 0.02
FOLLOWING = 0.7  # the chance that is given to "and in Oslo?"
SPARE, BUILT_IN_WORD = 1.0, 0.7  # the most weight of its other words, and leaning of its values
STANDING = 0.7  # from this chance on, a piece that the network reads is never joined to a plugin's
SLACK = 0.02  # by which an aside may lower a request's chance
SPARE_FIGURE = 0.6  # the certainty that is left when no argument holds a figure
MOST_CUTS = 3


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
        others = [each.reading for each in verdicts if each.reading.intent not in self._subjects.tools]
        if len(others) < len(verdicts):  # then the network's doubt is mostly about what it has never seen
            confidence = max(confidence, math.prod(STANDING * each.chances[each.intent] for each in others))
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
        return [part for verdict in verdicts for part in self._parted(verdict)]

    def _judged(self, reading: Reading) -> Verdict:
        own = self._subjects.chances(self._gist(reading.words), reading.chances)
        own = {name: chance for name, chance in own.items() if name in (self._among or own)}
        rest, best = 1 - sum(own.values()), max(own, key=own.__getitem__, default="")
        chances = {name: chance * rest for name, chance in reading.chances.items()}
        chances |= {name: chance for name, chance in own.items() if chance > WORTH_NAMING}
        if self._among:
            wins = bool(own) and (reading.intent not in self._among or own[best] > chances[reading.intent])
        else:
            bar = SURE if reading.intent == ANSWER else BUILT_IN_BAR * (reading.intent not in ACTS)
            wins = own[best] > max(LIKELY, chances[reading.intent], bar * reading.chances[reading.intent])
        if wins:
            verdict = self._filled(best, reading.words, chances, 1 if len(self._among) == 1 else own[best])
            if self._among or own[best] > BARE_BAR or verdict.reading.slots or self._stands(verdict.reading):
                return verdict
        return self._followed(reading, chances) or Verdict(reading._replace(chances=_ranked(chances)), rest)

    def _parted(self, verdict: Verdict) -> list[Verdict]:
        """Two requests that the network took for one, since it knows neither."""
        own = verdict.reading
        if len(self._among) == 1 or own.intent not in {NONE, *self._subjects.tools}:
            return [verdict]
        taken = self._sentence.quoted.union(*own.slots.values())
        cuts = [at for at in own.words[2:-1] if at not in taken and self._opens_request(at)]
        for cut in cuts[:MOST_CUTS]:
            ranges = (own.words.start, cut), (cut, own.words.stop)
            first, second = (self._judged(self._decoder.request(*pair)) for pair in ranges)
            readings = first.reading, second.reading
            names = {each.intent for each in readings}
            sure = all(self._stands(each) and each.chances[each.intent] > STANDING for each in readings)
            if sure and len(names) > 1 and not names.isdisjoint(self._subjects.tools):
                return [first, *self._parted(second)]
        return [verdict]

    def _opens_request(self, index: int) -> bool:
        return FURTHER.match(self._sentence.text, self._sentence.words[index].start) is not None

    def _filled(self, name: str, words: range, chances: Mapping[str, float], chance: float) -> Verdict:
        tool, gist = self._subjects.tools[name], self._gist(words)
        filling, certainty = Spans(tool, self._subjects.known(name, gist), self._sentence, words, gist.words).best()
        choices = {key: choices_of(tool.parameters[key]) for key in filling}
        options = {key: choices[key][span.choice] for key, span in filling.items() if choices[key]}
        slots = {key: span.words for key, span in filling.items() if key not in options}
        free = {*words}.difference(*(span.words for span in filling.values()))
        if tool.risk != "read" and (unplaced := self._unplaced(words, free)):
            slots[UNPLACED] = unplaced
        if any(self._sentence.folded[index][0].isdigit() for index in free):
            certainty *= SPARE_FIGURE
        if tool is self._last and filling and FOLLOW_UP.search(self._sentence.runs(words)[0]):
            options["same"] = True
        reading = Reading(name, words, slots, options, _ranked({**chances, name: chance}), (0, 0, 0, 0))
        return Verdict(reading, chance * certainty)

    def _unplaced(self, words: range, free: set[int]) -> Indices:
        """A time that no argument holds. One within an aside seldom has a number, or comes last."""
        final = max((index for index in words if self._sentence.stems[index]), default=0)
        unplaced: list[int] = []
        for phrase in self._sentence.times:
            own = [*takewhile(free.__contains__, reversed(phrase))]
            text = " ".join(self._sentence.runs(own))
            if (final in own or self._rows["number"][own].any()) and parse(text) and not PRESENT.search(text):
                unplaced += own
        return tuple(sorted(unplaced))

    def _followed(self, reading: Reading, chances: Mapping[str, float]) -> Verdict | None:
        """The last call with other values."""
        if not self._last or self._among:
            return None
        own, _ = verdict = self._filled(self._last.name, reading.words, chances, FOLLOWING)
        said = self._gist(reading.words).words
        taken = [at - reading.words.start for words in own.slots.values() for at in words]
        spare = np.delete(said.weight, taken).sum() - len(own.options.keys() - {"same"})
        only_values = spare < SPARE and said.leanings[taken].max(initial=0) < BUILT_IN_WORD
        return verdict if "same" in own.options and only_values else None

    def _dictated(self, verdict: Verdict, words: range) -> Verdict | None:
        """Dictation runs to the end of the message, and what follows a colon has no bearing on the choice of tool."""
        dictating = {
            name: key for name, tool in self._subjects.tools.items() if (key := tool.argument_of(Kind.DICTATION))
        }
        colon = next((index for index in words[1:] if self._sentence.folded[index] == ":"), 0)
        own = verdict.reading
        if colon and dictating:
            opening = self._judged(self._decoder.request(words.start, colon + 1)).reading
            own = opening if opening.intent in dictating else own
        if own.intent not in dictating:
            return None
        last = own.slots.get(dictating[own.intent], [0])[-1]
        if own is verdict.reading and (last < words[-1] - 1 or last in self._sentence.quoted):
            return None
        return self._filled(own.intent, range(words.start, len(self._sentence)), own.chances, own.chances[own.intent])

    def _joined(self, first: Verdict, second: Verdict) -> Verdict | None:
        """Two pieces as one request to a plugin, unless each is a request of its own."""
        pieces = first.reading, second.reading
        standing = [each for each in pieces if self._stands(each)]
        if len(standing) == len(pieces) or any(each.intent == KEEP for each in pieces):
            return None
        verdict = self._judged(self._decoder.request(pieces[0].words.start, pieces[1].words.stop))
        whole, name = verdict.reading, verdict.reading.intent
        if name not in self._subjects.tools or any(each.intent != name for each in standing):
            return None
        # A piece that adds no argument, and follows "and" or takes from the chance, is another request.
        sizes = [len(each.slots | each.options) for each in (whole, *standing)]
        if not standing or sizes[0] > sizes[1]:
            return verdict
        apart = self._opens_request(pieces[1].words.start) or whole.chances[name] < standing[0].chances[name] - SLACK
        return None if apart else verdict

    def _stands(self, reading: Reading) -> bool:
        """Whether it is a whole request."""
        if tool := self._subjects.tools.get(reading.intent):
            said = reading.slots | reading.options
            return all(name in said for name, each in tool.parameters.items() if each.required)
        return reading.intent not in ACTS and reading.chances[reading.intent] > STANDING


def _ranked(chances: Mapping[str, float]) -> dict[str, float]:
    return dict(sorted(chances.items(), key=lambda pair: -pair[1]))
