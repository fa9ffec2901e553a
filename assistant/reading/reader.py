"""Reads a message in its context. It runs no tool and looks nothing up."""

from collections.abc import Collection, Mapping
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from assistant.inference.model import Model
from assistant.plugin import Tool
from assistant.plugin.parameters import Kind
from assistant.reading.decoder import Decoder, Reading
from assistant.reading.features import Features
from assistant.reading.heads import Heads, Input
from assistant.reading.intents import ANSWER, ASKED, NONE, UNPLACED, intents_of
from assistant.reading.lexicon import is_mere_pointer, place_in
from assistant.reading.plan import Plan, Step
from assistant.reading.sentence import Indices, Sentence
from assistant.reading.states import word_states
from assistant.reading.store import Store
from assistant.reading.values import value_of
from assistant.reporting import Reporter

if TYPE_CHECKING:
    from assistant.reading.plugins import Plugins

CHANCES_KEPT = 6
QUOTED_WORDS = 12  # of a stretch that was not read


class Reader:
    def __init__(self, model: Model, heads: Heads, tools: Mapping[str, Tool]) -> None:
        self.model, self.heads, self.tools = model, heads, tools
        self.intents = intents_of(tool for tool in tools.values() if tool.name in heads.labels.intents)
        self._plugins: Plugins | None = None

    def learn_plugins(self, folder: Path, reporter: Reporter) -> None:
        """The other tools that have examples. `folder` belongs to the model's file."""
        if tools := [tool for name, tool in self.tools.items() if name not in self.intents and tool.examples]:
            from assistant.reading.plugins import Plugins

            self._plugins = Plugins(tools, self.model, self.heads, folder, reporter)
            self.intents |= intents_of(tools)

    def read(self, text: str, context: str = "", store: Store | None = None, among: Collection[str] = ()) -> Plan:
        """`context` is as in the examples: "after create_event", "asked time". `among` forces one of those tools."""
        whole = Sentence(text)
        if not any(map(str.isalnum, text)):
            return Plan([Step(NONE, text)], 1)
        sentence, positions = whole.excerpt()
        [states] = word_states(self.model, [sentence])
        stored = (store or Store()).marks(sentence.stems)
        message = Input(Features.of(sentence), self.heads.basis.packed(states), stored, context)
        intents = {name: each for name, each in self.intents.items() if name != ANSWER or context in ASKED}
        decoder = Decoder(self.heads, intents, sentence, message, frozenset(among))
        readings, evidence = decoder.best()
        confidence = float(np.exp(-np.logaddexp(0, -evidence @ self.heads.calibration)))
        if self._plugins:
            readings, confidence = self._plugins.hearing(sentence, message, decoder, among).settle(readings, confidence)
        return Plan([self._step(reading, whole, positions) for reading in readings], confidence)

    def rank(self, text: str) -> list[str]:
        """The tools and acts that the message may be for, best first."""
        chances = [pair for step in self.read(text).steps for pair in step.chances.items()]
        ranked = (name for name, _ in sorted(chances, key=lambda pair: -pair[1]))
        return list(dict.fromkeys([*ranked, *self.intents]))

    def _step(self, reading: Reading, whole: Sentence, positions: Indices) -> Step:
        """`positions` says where in the whole message each word that was read stands."""
        first, last = positions[reading.words[0]], positions[reading.words[-1]]
        slots = {slot: {positions[index] for index in words} for slot, words in reading.slots.items()}
        spans = {slot: whole.spans(words) for slot, words in slots.items()}
        unplaced = whole.runs(slots.pop(UNPLACED, ()))
        kinds = self.intents[reading.intent].slots
        if unread := sorted({*range(first, last)} - {*positions}):
            # The middle of a long message belongs to the text that runs into it, which then runs to the end.
            slot = next((slot for slot, words in slots.items() if unread[0] - 1 in words), "")
            if kinds.get(slot) in {Kind.DICTATION, Kind.TEXT}:
                slots[slot] |= {*range(unread[0], max(unread[-1], *slots[slot]) + 1)}
            else:
                unplaced.append(f"{whole.runs(unread[:QUOTED_WORDS])[0]}…")
        values = {slot: value_of(kinds[slot], whole, tuple(sorted(words))) for slot, words in slots.items()}
        pointers = [
            slot for slot, text in values.items() if kinds[slot] is Kind.REFERENCE and is_mere_pointer(text or "")
        ]
        values = {slot: value for slot, value in values.items() if value is not None and slot not in pointers}
        frame = " ".join(whole.runs({*range(first, last + 1)}.difference(*(slots[slot] for slot in values))))
        [text] = whole.runs(range(first, last + 1))
        chances = dict(islice(reading.chances.items(), CHANCES_KEPT))
        return Step(reading.intent, text, values | reading.options, unplaced, chances, place_in(frame), spans)
