"""From the network's scores to the likeliest whole plan."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, groupby, pairwise, takewhile
from typing import Any, NamedTuple

import numpy as np

from assistant.dates.pieces import parse
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.reading import network
from assistant.reading.heads import OUTSIDE, Floats, Heads, Input
from assistant.reading.intents import ANCHOR, ANSWER, NONE, Intent
from assistant.reading.network import Seam
from assistant.reading.sentence import Indices, Sentence
from assistant.reading.store import unstored

DOUBTFUL = 3  # the least certain boundaries, or words of a time, that are tried both ways
UNLIKELY = -5.0  # a choice this many nats behind the best is not tried
RIVALS = 3  # intents that are tried for each request
SLOT_WEIGHT = 0.3  # of the words' log-probabilities, beside the intent's
PLAIN_OPENING = 0.9  # the chance from which the words before a colon alone settle that the rest is dictated
LONG_TEXT = 45  # words
# In nats.
UNREADABLE_TIME = -2.0
UNKNOWN_NAME = -1.5  # for a change to an item of which the user has stored no word
SPARE_WORD = 0.8  # for a word of an added text: a spare word does less harm than a lost one
INCOMPLETE = -1.5  # for one of several requests that lacks a value, and does not point at one
FURTHER_REQUEST = 0.3  # a seam's chance is spread over the words near it, and each request pays for its own intent
ONE_IN_TWO = -3.0  # for neighbours with one intent and no slot in common, which are halves of one request


class Reading(NamedTuple):
    """One request."""

    intent: str
    words: range
    slots: dict[str, Indices]
    options: dict[str, Any]
    chances: dict[str, float]
    evidence: tuple[float, float, float, float]  # log-probabilities: intent, all words, least sure word, options
    fit: float = 0  # with the user's data
    is_complete: bool = True

    @property
    def score(self) -> float:
        return self.evidence[0] + SLOT_WEIGHT * self.evidence[1] + self.fit


class Decoder:
    """Serves one message. `intents` are those on offer: the chance of any other goes to NONE.

    With `among`, each request is one of those intents; if that is only one, the message is not split.
    """

    def __init__(
        self,
        heads: Heads,
        intents: Mapping[str, Intent],
        sentence: Sentence,
        message: Input,
        among: Collection[str] = (),
    ) -> None:
        self._heads, self._intents, self._sentence, self._among = heads, intents, sentence, among
        self._encoded = list(zip(heads.networks, heads.encode(message), strict=True))
        self._unstored = unstored(message.stored)
        self._seams = _mixed(network.seams(np, *each) for each in self._encoded)
        self.request = cache(self._request)

    def best(self) -> tuple[list[Reading], Floats]:
        """The requests, and the evidence from which their confidence is calibrated."""
        plans = [(score, self._requests(starts)) for score, starts in self._splits()]
        plans.sort(key=lambda plan: -_score(*plan))
        split, readings = plans[0]
        other = (plan for plan in plans if len(plan[1]) != len(readings))
        margin = min(_score(split, readings) - max((_score(*plan) for plan in other), default=-np.inf), -2 * UNLIKELY)
        doubts = -np.array([split, *np.sum([each.evidence for each in readings], axis=0)])
        slots = [words for each in readings for words in each.slots.values()]
        unused = {index for phrase in self._sentence.times for index in phrase}.difference(*slots)
        pieces = sum(len(self._sentence.runs(words)) - 1 for words in slots)
        writes = any(self._intents[each.intent].writes for each in readings)
        counts = np.log1p([len(unused), pieces, len(readings), len(self._sentence)])
        return readings, np.array([1, writes, margin / -UNLIKELY, *counts, *np.log(doubts + 0.02)], np.float32)

    def _requests(self, starts: Sequence[int]) -> list[Reading]:
        readings: list[Reading] = []
        for start, end in pairwise([0, *starts, len(self._sentence)]):
            dictated = self._dictation(start, end) or self._long_text(self.request(start, end))
            readings.append(dictated or self.request(start, end))
            if readings[-1].words.stop == len(self._sentence):
                break
        return readings

    def _dictation(self, start: int, end: int) -> Reading | None:
        """A request whose opening words hand over a text, by a colon or quotation marks. The text has no say in what
        is done: after a colon it is all the rest of the message."""
        sentence, size = self._sentence, len(self._sentence)
        first = next((at for at in range(start + 1, min(end + 1, size)) if sentence.opens_text(at)), None)
        if first is None:
            return None
        opening, whole = self.request(start, first), self.request(start, end)
        for reading in (opening, whole):
            slots = self._intents[reading.intent].slots
            slot = next((name for name, kind in slots.items() if kind is Kind.DICTATION), "")
            own = whole.slots.get(slot, ()) if reading.intent == whole.intent else ()
            is_name = reading.intent == whole.intent and first in sentence.quoted and first not in own
            if not slot or is_name or (first not in own and reading.chances[reading.intent] < PLAIN_OPENING):
                continue
            quoted = first in sentence.quoted
            text = tuple(takewhile(sentence.quoted.__contains__, range(first, size)) if quoted else range(first, size))
            text = (*(index for index in own if index < first), *text) if own and own[0] < first - 1 else text
            reading = whole if reading.intent == whole.intent else reading
            others = {
                name: kept for name, words in reading.slots.items() if (kept := tuple(sorted({*words} - {*text})))
            }
            return reading._replace(words=range(start, end if quoted else size), slots=others | {slot: text})
        return None

    def _long_text(self, reading: Reading) -> Reading | None:
        """A text that follows the name of its note, and runs on longer than any example's, is all the rest."""
        intent, size = self._intents[reading.intent], len(self._sentence)
        if len(reading.slots) != 2 or not intent.writes or not TIME_KINDS.isdisjoint(intent.slots.values()):
            return None
        (_, name), (slot, text) = sorted(reading.slots.items(), key=lambda pair: pair[1])
        if intent.slots[slot] not in {Kind.TEXT, Kind.DICTATION} or size - text[0] < LONG_TEXT or name[-1] > text[0]:
            return None
        whole = tuple(range(min(text[0], name[-1] + 2), size))  # a word such as "list" may follow the name
        slots, evidence = reading.slots | {slot: whole}, (reading.evidence[0], 0, 0, 0)
        return reading._replace(words=range(reading.words.start, size), slots=slots, evidence=evidence)

    def _splits(self) -> Iterator[tuple[float, list[int]]]:
        """Where later requests may begin, with the log-probability of that. None begins within quotation marks."""
        scores = np.column_stack([np.logaddexp(*self._seams.T[:2]), self._seams[:, Seam.REQUEST]])
        places = [index for index in range(1, len(self._sentence)) if index not in self._sentence.quoted]
        places = [] if len(self._among) == 1 else places
        odds = scores[:, 1] - scores[:, 0]
        likeliest = {index for index in places if odds[index] > 0}
        doubtful = sorted((index for index in places if -abs(odds[index]) > UNLIKELY), key=lambda at: abs(odds[at]))
        for flipped in _subsets(doubtful[:DOUBTFUL]):
            yield float(scores[places].max(axis=1).sum() - abs(odds[flipped]).sum()), sorted(likeliest ^ {*flipped})

    def _request(self, start: int, end: int) -> Reading:
        members = np.zeros((1, len(self._sentence) + 1), np.float32)
        members[0, start : end + (end == len(self._sentence))] = 1
        pooled = [(*each, members, network.pooled(np, *each, members)) for each in self._encoded]
        chances: dict[str, float] = {}
        scores = _mixed(network.intents(np, weights, request)[0] for weights, *_, request in pooled)
        for name, chance in zip(self._heads.labels.intents, np.exp(scores).tolist(), strict=True):
            if name == ANSWER and name not in self._intents:
                continue
            name = name if name in self._intents else NONE
            chances[name] = chances.get(name, 1e-12) + chance
        ranked = sorted(chances, key=chances.__getitem__, reverse=True)
        chances = {name: min(chances[name], 1) for name in ranked}
        rivals = [name for name in ranked if name in self._among][:RIVALS] or ranked[:RIVALS]
        likely = (name for name in rivals if np.log(chances[name] / chances[rivals[0]]) > UNLIKELY)
        readings = (self._filled(name, range(start, end), pooled, chances) for name in likely)
        return max(readings, key=lambda reading: reading.score)

    def _filled(
        self, name: str, words: range, pooled: Sequence[tuple[Any, Any, Any, Any]], chances: dict[str, float]
    ) -> Reading:
        heads, intent = self._heads, self._intents[name]
        one_hot = heads.one_hot[name][None]
        scores = _mixed(
            network.slots(np, weights, vectors[words.start : words.stop], one_hot, heads.allowed)
            for weights, vectors in self._encoded
        )
        seams = self._seams[words.start : words.stop]
        texts = [slot in intent.required and intent.slots.get(slot) is Kind.TEXT for slot in heads.labels.slots]
        tags = _viterbi(scores + SPARE_WORD * np.array(texts, np.float32), seams[:, Seam.SLOT] - seams[:, Seam.NOTHING])
        penalty = 0.0
        for slot, kind in intent.slots.items():
            if kind in TIME_KINDS and slot in heads.labels.slots and heads.labels.slots.index(slot) in tags:
                readable = self._readable(tags, scores, heads.labels.slots.index(slot), words.start)
                tags, penalty = (tags, penalty + UNREADABLE_TIME) if readable is None else (readable, penalty)
        slots: dict[str, Indices] = {}
        for index, tag in zip(words, tags.tolist(), strict=True):
            if (slot := heads.labels.slots[tag]) != OUTSIDE and slot in intent.slots:
                slots[slot] = (*slots.get(slot, ()), index)
        chosen = scores[np.arange(len(tags)), tags]
        options, certainty = self._options(
            intent, np.mean([network.options(np, *each, one_hot)[0] for each in pooled], axis=0)
        )
        evidence = float(np.log(chances[name])), float(chosen.sum()) + penalty, float(chosen.min()), certainty
        lacking = {*intent.required} - {*slots} - {*options}
        is_complete = bool(options or ANCHOR in slots) or not (lacking or (intent.writes and not slots))
        names = (own for slot, own in slots.items() if intent.writes and intent.slots[slot] is Kind.REFERENCE)
        fit = UNKNOWN_NAME * sum(self._unstored[list(own)].all() for own in names)
        return Reading(name, words, slots, options, chances, evidence, float(fit), is_complete)

    def _readable(self, tags: Any, scores: Floats, time: int, offset: int) -> Any:
        """The likeliest tags whose time the grammar reads, if any."""
        whole, outside = tags.copy(), self._heads.labels.slots.index(OUTSIDE)
        is_free = (tags == outside) & (scores[:, time] > UNLIKELY)
        for phrase in self._sentence.times:  # part of a phrase may say the opposite, as "an hour" of "an hour earlier"
            own = [index - offset for index in phrase if 0 <= index - offset < len(tags)]
            if time in tags[own]:
                whole[[index for index in own if is_free[index]]] = time
        if self._parses(whole == time, offset):
            return whole
        others = np.where(np.arange(scores.shape[1]) == time, -np.inf, scores)
        margins = abs(scores[:, time] - others.max(axis=1)) + 1e-3
        doubtful = [index for index in np.argsort(margins)[: DOUBTFUL + 2].tolist() if -margins[index] > UNLIKELY]
        for flipped in sorted(_subsets(doubtful), key=lambda some: margins[some].sum()):
            changed = tags.copy()
            changed[flipped] = np.where(tags[flipped] == time, others[flipped].argmax(axis=1), time)
            if self._parses(changed == time, offset):
                return changed
        return None

    def _parses(self, chosen: Any, offset: int) -> bool:
        return parse(" ".join(self._sentence.runs((offset + np.flatnonzero(chosen)).tolist()))) is not None

    def _options(self, intent: Intent, scores: Floats) -> tuple[dict[str, Any], float]:
        odds = dict(zip(self._heads.labels.options, scores.tolist(), strict=True))
        own = [option for option in intent.options if option in odds]
        chosen: dict[str, Any] = {}
        for name, group in groupby(own, lambda option: option.partition("=")[0]):
            rivals = list(group)
            if np.logaddexp.reduce([odds[option] for option in rivals]) > 0:  # together they outweigh its absence
                chosen[name] = max(rivals, key=odds.__getitem__).partition("=")[2] or True
        return chosen, -float(sum(np.logaddexp(0, -abs(odds[option])) for option in own))


def _mixed(scores: Iterable[Floats]) -> Floats:
    """The log of the mean of the networks' probabilities."""
    each = list(scores)
    mean: Floats = np.logaddexp.reduce(each) - np.float32(np.log(len(each)))
    return mean


def _score(split: float, readings: Sequence[Reading]) -> float:
    halves = sum(a.intent == b.intent and a.slots.keys().isdisjoint(b.slots) for a, b in pairwise(readings))
    further = len(readings) - 1
    incomplete = sum(not each.is_complete for each in readings) if further else 0
    structure = FURTHER_REQUEST * further + ONE_IN_TWO * halves + INCOMPLETE * incomplete
    return split + sum(each.score for each in readings) + structure


def _viterbi(scores: Floats, changes: Floats) -> Any:
    """The best tag for each word, where `changes` are the log-odds that it differs from the tag before."""
    live = np.flatnonzero(scores.max(axis=0) > network.RULED_OUT / 2)
    differs = ~np.eye(len(live), dtype=bool)
    best, steps = scores[0, live], []
    for own, change in zip(scores[1:, live], changes[1:], strict=True):
        paths = best + differs * change
        steps.append(paths.argmax(axis=1))
        best = paths.max(axis=1) + own
    tags = [best.argmax()]
    for step in reversed(steps):
        tags.append(step[tags[-1]])
    return live[tags[::-1]]


def _subsets(items: Sequence[int]) -> list[list[int]]:
    return [list(some) for size in range(len(items) + 1) for some in combinations(items, size)]
