"""Reads the held-out lessons: to measure the heads, and to calibrate their confidence."""

import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from assistant.dates.pieces import parse
from assistant.plugin.parameters import TIME_KINDS
from assistant.reading.corpus import Part
from assistant.reading.decoder import Decoder, Reading
from assistant.reading.heads import Floats, Heads
from assistant.reading.intents import Intent
from assistant.reading.lessons import Lesson, Situations
from assistant.reading.sentence import Sentence

SPARE_WORDS = 2  # that a text may hold beyond its marked words, and still serve


class Answer(NamedTuple):
    lesson: Lesson
    readings: list[Reading]
    evidence: Floats
    same_intents: bool
    serves: bool  # the same intents, options and times, and no word of a text is lost


def answers(heads: Heads, intents: Mapping[str, Intent], lessons: Sequence[Lesson]) -> list[Answer]:
    situations = Situations(lessons, heads.labels.contexts, random.Random(0))
    found = []
    for lesson in lessons:
        sentence, parts = Sentence(lesson.message.text), lesson.message.parts
        readings, evidence = Decoder(heads, intents, sentence, situations.around(lesson)).best()
        same = [each.intent for each in readings] == [part.intent for part in parts]
        spans = map(range, lesson.starts, [*lesson.starts[1:], len(sentence)])
        serves = same and all(
            _serves(reading, part, intents[part.intent], sentence, {at: lesson.slots[at] for at in span})
            for reading, part, span in zip(readings, parts, spans, strict=True)
        )
        found.append(Answer(lesson, readings, evidence, same, serves))
    return found


def calibration(given: Sequence[Answer]) -> Floats:
    """The weights of a logistic regression from a reading's evidence to whether it serves."""
    signed = np.array([answer.evidence * (1 if answer.serves else -1) for answer in given])
    fit = minimize(
        lambda weights: np.logaddexp(0, -signed @ weights).sum() + weights @ weights, np.zeros(len(signed.T))
    )
    weights: Floats = fit.x.astype(np.float32)
    return weights


def _serves(reading: Reading, part: Part, intent: Intent, sentence: Sentence, slots: Mapping[int, str]) -> bool:
    options = {
        name if value is True else f"{name}={value}"
        for name, value in reading.options.items()
        if part.labelled is None or name in part.labelled
    }
    for slot, kind in intent.slots.items():
        wanted, got = {at for at, own in slots.items() if own == slot}, set(reading.slots.get(slot, ()))
        if wanted == got:
            continue
        if kind in TIME_KINDS:
            meant, read = (parse(" ".join(sentence.runs(words))) for words in (wanted, got))
            if meant is None or meant != read:
                return False
        elif not wanted or not wanted <= got or len(got - wanted) > SPARE_WORDS:
            return False
    return options == part.options
