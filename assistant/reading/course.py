"""How a model comes by its heads. The shipped ones serve one model, and any other learns from there."""

import random
import zlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from assistant.inference.model import Model
from assistant.plugin import Tool
from assistant.reading import corpus, exam
from assistant.reading.heads import Heads
from assistant.reading.intents import intents_of
from assistant.reading.lessons import Lesson, lessons
from assistant.reading.likeness import rows_of
from assistant.reading.sentence import Sentence
from assistant.reading.states import Basis, word_states
from assistant.reading.subjects import gist_basis
from assistant.reading.trainer import Trainer
from assistant.storage import cache

FOR_BASIS = 300  # messages
FOR_GISTS = 4000
FIRST_LESSONS, FIRST_EXAM, FIRST_EPOCHS = 500, 250, 3  # what there is time for before a first answer
# A model that starts from the shipped heads reads so many of the messages, and learns the others by their wording.
WITH_STATES, EPOCHS = 14_000, 3

Progress = Callable[[str, float, float], None]


class Course:
    """`folder` belongs to the model's file, and keeps its states."""

    def __init__(self, model: Model, tools: Sequence[Tool], folder: Path, progress: Progress) -> None:
        self._model, self._folder, self._progress = model, folder, progress
        self.intents = intents_of(tools)
        self.messages = corpus.messages(tools, self.intents)
        whole = [message for message in self.messages if message.is_whole]
        self._shuffled = random.Random(0).sample(whole, len(whole))
        saved = cache.load_or_make(cache.cache_file(folder, "basis"), self._new_basis)
        rows = np.frombuffer(saved, np.float32).reshape(model.engine.width, -1)
        self.basis = Basis(rows[:, 0], rows[:, 1:])
        self._states = cache.cache_file(folder, "states", saved)

    def lessons(self, messages: Sequence[corpus.Message]) -> list[Lesson]:
        return lessons(
            messages, self._model, self.basis, self._states, lambda *done: self._progress("Reading examples", *done)
        )

    def all_lessons(self) -> list[Lesson]:
        """With states for the held-out whole messages, and for a sample of the rest."""
        taught = [message for message in self.messages if not message.held_out]
        sample = set(sorted(taught, key=_draw)[:WITH_STATES])
        held_out = [message for message in self._shuffled if message.held_out]
        read = self.lessons([*(message for message in taught if message in sample), *held_out])
        return read + [Lesson.of(message) for message in taught if message not in sample]

    def first(self, shipped: Heads, name: str) -> Heads:
        """The shipped network, with a way in for this model's states that is fitted to a few lessons."""
        networks = [each | {"from states": np.zeros_like(each["from states"])} for each in shipped.networks]
        heads = replace(shipped, model=name, basis=self.basis, networks=networks, complete=False)
        taught = [message for message in self._shuffled if not message.held_out][:FIRST_LESSONS]
        held_out = [message for message in self._shuffled if message.held_out][:FIRST_EXAM]
        return self.fitted(heads, self.lessons(taught + held_out), FIRST_EPOCHS, only=["from states"])

    def fitted(
        self,
        heads: Heads,
        prepared: Sequence[Lesson],
        epochs: int,
        only: Collection[str] = (),
        done: int = 0,
        after_epoch: Callable[[Heads, int], None] = lambda *_: None,
    ) -> Heads:
        """Trained and calibrated. `done` epochs were run before an interruption."""
        taught = [lesson for lesson in prepared if not lesson.message.held_out]
        read = [lesson for lesson in taught if lesson.states.any()]
        sample = random.Random(0).sample(read, min(len(read), FOR_GISTS))
        gists = gist_basis([rows_of(Sentence(each.message.text), each.features, each.states) for each in sample])
        networks = [{name: array.copy() for name, array in each.items()} for each in heads.networks]
        heads = replace(heads, gists=gists, networks=networks)
        trainers = [Trainer(heads, each, taught, only, seed=number + 10 * done) for number, each in enumerate(networks)]
        for epoch in range(done, epochs):
            for number, trainer in enumerate(trainers):
                for share in trainer.epoch(epoch, epochs):
                    self._progress("Learning", epoch + (number + share) / len(trainers), epochs)
            after_epoch(heads, epoch + 1)
        held_out = [lesson for lesson in prepared if lesson.message.held_out and lesson.message.is_whole]
        calibration = exam.calibration(exam.answers(heads, self.intents, held_out))
        self._progress("Learning", 1, 1)
        return replace(heads, calibration=calibration, complete=not only)

    def _new_basis(self) -> bytes:
        sentences = [Sentence(message.text) for message in self._shuffled[:FOR_BASIS]]
        return np.column_stack(Basis.of(np.vstack(word_states(self._model, sentences)))).tobytes()


def _draw(message: corpus.Message) -> int:
    """A rank that stays the same as examples are added. Whole messages come early three times as often."""
    return zlib.crc32(message.text.encode()) // (3 if message.is_whole else 1)
