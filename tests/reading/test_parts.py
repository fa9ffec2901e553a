"""The reader's parts, with no model."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.plugin import Tool
from assistant.plugin.parameters import Kind
from assistant.plugin.registry import load
from assistant.reading import exam, network, trainer
from assistant.reading.corpus import Message
from assistant.reading.heads import Heads
from assistant.reading.intents import intents_of
from assistant.reading.lessons import Lesson, Situations
from assistant.reading.sentence import CLOSING, OPENING, Sentence
from assistant.reading.states import Basis
from assistant.reading.store import FEATURES, KINDS, Store
from assistant.reading.values import value_of

LINES = [
    "<create_event> [judo](title) [on Friday](time)",
    "<create_event> [tea with Bo](title) [at noon](time)",
    "<delete_event series> stop [judo](title) for good",
    "<get_weather> rain in [Oslo](city) <create_reminder> and ping me [at 5](time) to [shut the gate](text)",
    "<create_reminder>[明早](time)提醒我[浇花](text)",
]


def lesson(line):
    return Lesson.of(Message.parse(line))


@pytest.fixture
def intents():
    return intents_of(load(Tool).found)


@pytest.fixture
def untrained(intents):
    basis = Basis(np.zeros(4, np.float32), np.zeros((4, network.STATE_WIDTH), np.float32))
    return trainer.untrained("test", intents, list(map(lesson, LINES * 3)), basis)


@given(st.text(" \n-a'1.:天😀", max_size=40), st.integers(1, 40))
def test_an_excerpt_is_bounded_and_has_a_position_for_each_word(piece, times):
    whole = Sentence(piece * times)
    excerpt, positions = whole.excerpt()
    assert len(excerpt) == len(positions) == min(len(whole), OPENING + CLOSING)


def test_stored_words_are_marked_with_their_kind_and_the_share_of_the_title():
    store = Store.of([("event", "Judo class"), ("reminder", "pay the plumber"), ("recipe", "judo")])
    marks = store.marks(Sentence("paid for judo").stems)
    event, reminder = (FEATURES * KINDS.index(kind) for kind in ("event", "reminder"))
    assert marks[:3, event].tolist() == [0, 0, 1]
    assert marks[:3, reminder].tolist() == [1, 0, 0]
    assert marks[2, event + 1] == 0.5


def test_a_value_keeps_the_marks_inside_it_and_none_at_its_edges():
    sentence = Sentence('note "figs, dates", ok')
    assert value_of(Kind.TEXT, sentence, (1, 2, 4, 5, 6)) == "figs, dates"
    assert value_of(Kind.LIST, sentence, (2, 3, 4)) == ["figs", "dates"]
    assert value_of(Kind.INTEGER, sentence, (2,)) is None


def test_a_swapped_value_moves_the_words_after_it():
    spliced = lesson(LINES[3]).spliced([2], lesson(LINES[1]), [0, 1, 2])
    assert spliced.slots[:6] == ["", "", "title", "title", "title", ""]
    assert spliced.starts == [0, 5]
    assert len(spliced.states) == len(spliced.features.grams) == len(spliced.slots) + 1


def test_a_message_reads_the_same_alone_and_padded_in_a_batch(untrained):
    taught = list(map(lesson, LINES))
    inputs = list(map(Situations(taught, ["after undo"], random.Random(0)).around, taught))
    batch = untrained.batch(inputs)
    grams = untrained.networks[0]["grams"][batch.grams].sum(axis=1)
    together = network.encode(np, untrained.networks[0], batch.states, grams, batch.marks, batch.sizes)
    alone = untrained.encode(inputs[0])[0]
    assert np.allclose(together[: len(alone)], alone, atol=1e-4)


def test_training_fits_a_few_lessons_and_survives_saving(untrained, intents):
    taught = list(map(lesson, LINES))
    del untrained.networks[1:]
    teacher = trainer.Trainer(untrained, untrained.networks[0], taught * 3)
    for epoch in range(150):
        list(teacher.epoch(epoch, 150))
    saved = Heads.from_bytes(untrained.to_bytes())
    assert all(answer.serves for answer in exam.answers(saved, intents, taught))
