"""Reads a message in its context. It runs no tool and looks nothing up."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from assistant.inference.model import Model
from assistant.plugin import Tool
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.reading.decoder import Decoder, Reading
from assistant.reading.features import Features
from assistant.reading.heads import Heads, Input
from assistant.reading.intents import ANSWER, ASKED, KEEP, NONE, UNPLACED, intents_of
from assistant.reading.lexicon import CLAUSE, FRAME_AFTER_TIME, QUALIFYING, is_mere_pointer, place_in
from assistant.reading.plan import Plan, Step
from assistant.reading.sentence import Indices, Sentence
from assistant.reading.states import word_states
from assistant.reading.store import Store
from assistant.reading.values import value_of
from assistant.reporting import Reporter

if TYPE_CHECKING:
    from assistant.reading.plugins import Plugins

NEGATION = 0.6  # the chance from which a clause by itself says to leave things alone
MOST_CLAUSES = 4  # that are read again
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
        plan = self._read(text, context, store, among)
        return plan if among else self._without_negated(plan, text, context, store)

    def _without_negated(self, plan: Plan, text: str, context: str, store: Store | None) -> Plan:
        """In "keep A but cancel B", one clause's verb can leak into the other. So each clause that names an item to be
        changed is read again by itself, and is set aside if it then says to leave things alone."""
        names = [span for step in plan.steps for span in self._changed(step)]
        clauses = [found.span() for found in CLAUSE.finditer(text) if found[0].strip()]
        naming = [(start, end) for start, end in clauses if any(start <= first < end for first, _ in names)]
        rest = text
        for start, end in naming[:MOST_CLAUSES] if len(clauses) > 1 else ():
            if (
                self._read(re.sub(r"\W*(\bbut|但是?)?\W*$", "", text[start:end]), "", store)
                .steps[0]
                .chances.get(KEEP, 0)
                > NEGATION
            ):
                rest = rest[:start] + " " * (end - start) + rest[end:]
        if rest == text:
            return plan
        other = self._read(rest, context, store)
        requests = [step for step in other.steps if step.intent in self.tools]
        if not requests:
            return Plan([Step(KEEP, text)], other.confidence)
        # In "don't cancel fencing, just move it", the rest needs the name.
        points_back = not any(map(self._changed, requests)) and requests[-1].intent == plan.steps[-1].intent
        return replace(plan, steps=plan.steps[-1:]) if points_back else other

    def _changed(self, step: Step) -> Sequence[tuple[int, int]]:
        """Where the step names the items that it would change."""
        tool = self.tools.get(step.intent)
        return step.spans.get(tool.argument_of(Kind.REFERENCE), ()) if tool and tool.risk == "change" else ()

    def _read(self, text: str, context: str, store: Store | None, among: Collection[str] = ()) -> Plan:
        whole = Sentence(text)
        if not (whole.words if among else any(map(str.isalnum, text))):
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
        if self.intents[reading.intent].writes:
            unplaced += _qualifiers(whole, slots, [slot for slot in slots if kinds[slot] in TIME_KINDS], last)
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


def _qualifiers(whole: Sentence, slots: Mapping[str, set[int]], times: Sequence[str], last: int) -> list[str]:
    """Words that run on from a time and limit it, as in "at six on my birthday", where no slot has taken them."""
    taken = set[int]().union(*slots.values())
    found = []
    for start in (max(slots[slot]) + 1 for slot in times):
        words = list(takewhile(lambda at: at not in taken and whole.stems[at], range(start, last + 1)))
        if len(words) > 2 and " ".join(whole.folded[start : start + 2]).startswith(QUALIFYING):
            text = whole.runs(words)[0]
            found += [] if FRAME_AFTER_TIME.search(text) else [text.removesuffix(" to")]
    return found
