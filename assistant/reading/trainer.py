"""Fits the network to lessons by gradient descent. This is the only importer of autograd."""

import random
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import autograd.numpy as xp
import numpy as np
from autograd import grad
from scipy.sparse import csr_array

from assistant.reading import features, network, store
from assistant.reading.heads import OUTSIDE, Batch, Floats, Heads, Labels
from assistant.reading.intents import ANCHOR, ASKED, KEEP, Intent
from assistant.reading.lessons import Lesson, Situations
from assistant.reading.network import Seam
from assistant.reading.states import Basis
from assistant.vectors import word_table

NETWORKS = 2
WORDS_PER_STEP = 640
RATE, GRAM_RATE, DECAY = 2.5e-3, 6e-3, 0.15  # of AdamW, at the peak of one cycle
FEWEST_SIGHTINGS = 3  # of an n-gram that gets a vector
SINGLES_SHARE = 0.5  # of the tools' own examples in each epoch: whole messages are nearer to what people write
# Dropout. A message loses all its states now and then, so that the network also reads with a model that is new to it.
DROPPED_UNITS, DROPPED_STATES, DROPPED_GRAMS, WITHOUT_STATES = 0.2, 0.4, 0.45, 0.1
DROPPED_WORDS = 0.05  # that lose their spelling; as many again lose their state
SMOOTHING = 0.02  # of the intents
SLOT_WEIGHT, OPTION_WEIGHT = 0.5, 1.5  # in the loss, beside the intent


class Targets(NamedTuple):
    members: Floats  # for each request, 1 at its words
    intents: Floats
    options: Floats
    labelled: Floats  # 1 where the option is known
    seams: Floats
    slots: Floats


def untrained(model: str, intents: Mapping[str, Intent], taught: Sequence[Lesson], basis: Basis) -> Heads:
    labels = Labels(
        list(intents),
        sorted({option for intent in intents.values() for option in intent.options}),
        [OUTSIDE, *sorted({slot for intent in intents.values() for slot in intent.slots})],
        [*(f"after {name}" for name, intent in intents.items() if intent.is_tool), *ASKED],
        {name: list(intent.slots) for name, intent in intents.items()},
    )
    sightings = Counter(key for each in taught for key in set(each.features.grams.ravel().tolist()))
    keys = np.array(sorted({0} | {key for key, count in sightings.items() if count >= FEWEST_SIGHTINGS}), np.uint32)
    marks = word_table().width + len(features.TRAITS) + store.WIDTH + len(labels.contexts)
    shapes = network.shapes(marks, len(keys), len(labels.intents), len(labels.options), len(labels.slots))
    rng = np.random.default_rng(0)
    networks = [
        {
            name: rng.standard_normal(shape, np.float32) * (0.1 if name == "grams" else 0.6 * shape[0] ** -0.5)
            for name, shape in shapes.items()
        }
        for _ in range(NETWORKS)
    ]
    return Heads(model, labels, keys, basis, networks, np.zeros(0, np.float32), complete=False, gists=basis)


def transfer(old: Heads, new: Heads) -> None:
    """Start the new heads from the old ones' weights. They must have the same labels."""
    _, old_rows, new_rows = np.intersect1d(old.keys, new.keys, return_indices=True)
    for source, weights in zip(old.networks, new.networks, strict=True):
        weights["grams"][new_rows] = source["grams"][old_rows]
        weights |= source | {"grams": weights["grams"]}


class Trainer:
    """Changes the weights of one of the heads' networks in place: all of them, or those named in `only`."""

    def __init__(
        self,
        heads: Heads,
        weights: dict[str, Floats],
        taught: Sequence[Lesson],
        only: Collection[str] = (),
        seed: int = 0,
    ) -> None:
        self._heads, self._weights, self._taught = heads, weights, taught
        self._rng, self._noise = random.Random(seed), np.random.default_rng(seed)
        self._situations = Situations(taught, heads.labels.contexts, self._rng)
        self._moments = {name: np.zeros((2, *weights[name].shape), np.float32) for name in only or weights}
        self._steps = 0

    def epoch(self, number: int, count: int) -> Iterator[float]:
        """One of so many. Before each step it yields the share of it that is done."""
        groups = list(self._groups())
        self._rng.shuffle(groups)
        for index, group in enumerate(groups):
            yield index / len(groups)
            done = (number + index / len(groups)) / count
            self._step(group, min(1, (self._steps + 1) / 100) * min(1, 1.3 * (1 - done)))

    def _groups(self) -> Iterator[list[Lesson]]:
        """Lessons of about one length, so that little is padding."""
        drawn = [each for each in self._taught if _is_always_taught(each) or self._rng.random() < SINGLES_SHARE]
        drawn += [each for each in drawn if ANCHOR in each.slots or each.message.context]  # rare, and easily misread
        chosen = map(self._situations.varied, drawn)
        group: list[Lesson] = []
        for lesson in sorted(chosen, key=lambda each: len(each.states) * self._rng.uniform(1, 1.2)):
            group.append(lesson)
            if len(group) * (len(lesson.states) + 4) >= WORDS_PER_STEP:
                yield group
                group = []
        if group:
            yield group

    def _step(self, group: Sequence[Lesson], pace: float) -> None:
        weights = self._weights
        batch = self._heads.batch([self._situations.around(lesson) for lesson in group])
        with_states = (self._noise.random(len(group)) > WITHOUT_STATES).repeat(max(batch.sizes))
        with_states &= self._noise.random(len(with_states)) > DROPPED_WORDS
        spelt = (self._noise.random(len(with_states)) > DROPPED_WORDS)[:, None]
        vectors = batch.marks[:, : word_table().width]
        vectors[:] = self._dropped(vectors) * spelt
        batch = batch._replace(states=self._dropped(batch.states, DROPPED_STATES) * with_states[:, None])
        # Only the rows of the n-grams in this batch are differentiated and moved.
        rows, places = np.unique(batch.grams, return_inverse=True)
        kept = self._dropped(np.ones(batch.grams.shape, np.float32) * spelt, DROPPED_GRAMS).ravel()
        lookup = csr_array((kept, places.ravel(), np.arange(0, places.size + 1, features.GRAMS)))
        fixed = weights | {"grams": lookup @ weights["grams"][rows]}
        targets = self._targets(group, max(batch.sizes))
        gradients = grad(lambda free: self._loss(fixed | dict(free.items()), batch, targets))(
            {name: fixed[name] for name in self._moments}
        )
        self._steps += 1
        pace *= (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for name, gradient in gradients.items():
            if name == "grams":
                self._descend(name, rows, lookup.T @ gradient, GRAM_RATE * pace)
            else:
                self._descend(name, slice(None), gradient, RATE * pace)

    def _descend(self, name: str, rows: Any, gradient: Floats, rate: float) -> None:
        weights, (mean, square) = self._weights[name], self._moments[name]
        mean[rows] = moved = 0.9 * mean[rows] + 0.1 * gradient
        square[rows] = spread = 0.99 * square[rows] + 0.01 * gradient * gradient + 1e-18
        weights[rows] = (1 - rate * DECAY) * weights[rows] - rate * moved / (np.sqrt(spread) + 1e-7)

    def _loss(self, weights: network.Weights, batch: Batch, targets: Targets) -> Any:
        words = network.encode(
            xp, weights, batch.states, weights["grams"], batch.marks, batch.sizes, lambda x: self._dropped(x)
        )
        requests = network.pooled(xp, weights, words, targets.members)
        odds = network.options(xp, weights, words, targets.members, requests, targets.intents)
        wrongness = odds * (1 - 2 * targets.options)
        slots = network.slots(xp, weights, words, targets.members.T @ targets.intents, self._heads.allowed)
        smoothed = (1 - SMOOTHING) * targets.intents + SMOOTHING / targets.intents.shape[1]
        total = (
            xp.sum(xp.logaddexp(np.float32(0), wrongness) * targets.labelled) * OPTION_WEIGHT
            - xp.sum(network.intents(xp, weights, requests) * smoothed)
            - xp.sum(network.seams(xp, weights, words) * targets.seams)
            - xp.sum(slots * targets.slots) * SLOT_WEIGHT
        )
        return total / 32

    def _dropped(self, x: Any, share: float = 0) -> Any:
        share = share or DROPPED_UNITS
        return x * ((self._noise.integers(256, size=x.shape, dtype=np.uint8) >= 256 * share) / np.float32(1 - share))

    def _targets(self, group: Sequence[Lesson], size: int) -> Targets:
        labels = self._heads.labels
        parts = [part for lesson in group for part in lesson.message.parts]
        members = np.zeros((len(parts), len(group) * size), np.float32)
        seams, slots = (np.zeros((len(group) * size, len(each)), np.float32) for each in (Seam, labels.slots))
        request = 0
        for offset, lesson in zip(range(0, len(seams), size), group, strict=True):
            words = offset + np.arange(len(lesson.slots))
            tags = np.array(list(map(labels.slots.index, lesson.slots)))
            kinds = np.where(tags == np.roll(tags, 1), Seam.NOTHING, Seam.SLOT)
            kinds[lesson.starts] = Seam.REQUEST
            seams[words[1:], kinds[1:]] = slots[words, tags] = 1
            for start, end in zip(lesson.starts, [*lesson.starts[1:], len(lesson.states)], strict=True):
                members[request, offset + start : offset + max(end, start + 1)] = 1
                request += 1
        names = [option.partition("=")[0] for option in labels.options]
        return Targets(
            members,
            np.array([self._heads.one_hot[part.intent] for part in parts]),
            np.array([[option in part.options for option in labels.options] for part in parts], np.float32),
            np.array(
                [[part.labelled is None or name in part.labelled for name in names] for part in parts], np.float32
            ),
            seams,
            slots,
        )


def _is_always_taught(lesson: Lesson) -> bool:
    """A negation differs from a request by one word, and to miss it does harm."""
    return lesson.message.is_whole or lesson.message.parts[0].intent == KEEP
