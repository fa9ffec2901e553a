"""All that has been learnt for one model, and the network's input for some messages."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant import SHIPPED
from assistant.reading import network
from assistant.reading.features import Features
from assistant.reading.states import Basis, States
from assistant.vectors import UNKNOWN, word_table

SHIPPED_FILE = SHIPPED / "models" / "heads.npz"
OUTSIDE = ""  # the slot of words that only frame a request, and of asides
GRAM_STEPS = 64  # of a saved weight, to one unit
# They bring each kind of input to about the weight of a state.
VECTOR_SCALE, MARK_SCALE = np.float32(6), np.float32(3)

Floats = NDArray[np.float32]


class Labels(NamedTuple):
    intents: list[str]
    options: list[str]
    slots: list[str]
    contexts: list[str]
    allowed: dict[str, list[str]]  # each intent's slots


class Input(NamedTuple):
    """One message."""

    features: Features
    states: States
    stored: Floats
    context: str


class Batch(NamedTuple):
    """A row for each word of each message, with padding."""

    states: Floats
    grams: NDArray[np.intp]  # rows of the table of n-grams; 0 is any that is not in it
    marks: Floats
    sizes: list[int]


@dataclass
class Heads:
    model: str
    labels: Labels
    keys: NDArray[np.uint32]  # of the n-grams, sorted
    basis: Basis
    networks: list[dict[str, Floats]]  # the weights of each; they are trained apart, and their scores averaged
    calibration: Floats  # of a logistic regression on a reading's evidence
    complete: bool  # whether they have learnt all the examples
    # Whitens the mean state of a request, for comparing it with a plugin's examples.
    gists: Basis

    @classmethod
    def from_bytes(cls, content: bytes) -> "Heads":
        with np.load(io.BytesIO(content)) as file:
            model, labels, complete, names, count = json.loads(file["about"].tobytes())

            def floats(name: str) -> Floats:
                saved = file[name]
                array: Floats = (
                    saved * np.float32(1 / GRAM_STEPS) if saved.dtype == np.int8 else saved.astype(np.float32)
                )
                return array

            basis, gists = (Basis(floats(f"{name} centre"), floats(f"{name} axes")) for name in ("basis", "gists"))
            networks = [{name: floats(f"{number} {name}") for name in names} for number in range(count)]
            return cls(model, Labels(*labels), file["keys"], basis, networks, floats("calibration"), complete, gists)

    def to_bytes(self) -> bytes:
        about = json.dumps([self.model, self.labels, self.complete, list(self.networks[0]), len(self.networks)])
        groups = {"gists": self.gists._asdict(), **{str(number): each for number, each in enumerate(self.networks)}}
        arrays: dict[str, Any] = {"basis centre": self.basis.centre, "basis axes": _compact("axes", self.basis.axes)}
        for group, own in groups.items():
            arrays |= {f"{group} {name}": _compact(name, each) for name, each in own.items()}
        buffer = io.BytesIO()
        np.savez(
            buffer,
            about=np.frombuffer(about.encode(), np.uint8),
            keys=self.keys,
            calibration=self.calibration,
            **arrays,
        )
        return buffer.getvalue()

    @cached_property
    def allowed(self) -> Floats:
        """For each intent and slot, 1 if it has that slot."""
        labels = self.labels
        rows = [[slot in {OUTSIDE, *labels.allowed[name]} for slot in labels.slots] for name in labels.intents]
        return np.array(rows, np.float32)

    @cached_property
    def one_hot(self) -> Mapping[str, Floats]:
        return dict(zip(self.labels.intents, np.eye(len(self.labels.intents), dtype=np.float32), strict=True))

    def batch(self, inputs: Sequence[Input]) -> Batch:
        sizes = [len(each.states) for each in inputs]

        def stacked(arrays: Sequence[Any], padding: int = 0) -> Any:
            rows = np.full((len(sizes), max(sizes), *arrays[0].shape[1:]), padding, arrays[0].dtype)
            for row, array in zip(rows, arrays, strict=True):
                row[: len(array)] = array
            return rows.reshape(-1, *rows.shape[2:])

        hashes = stacked([each.features.grams for each in inputs])
        grams = np.searchsorted(self.keys, hashes).clip(max=len(self.keys) - 1)
        entries = stacked([each.features.entries for each in inputs], UNKNOWN)
        contexts = np.array([each.context for each in inputs])[:, None] == np.array(self.labels.contexts)
        marks = [
            word_table().vectors(entries) * (entries != UNKNOWN)[:, None] * VECTOR_SCALE,
            stacked([each.features.traits for each in inputs]) * MARK_SCALE,
            stacked([each.stored for each in inputs]) * MARK_SCALE,
            contexts.repeat(max(sizes), axis=0) * MARK_SCALE,
        ]
        states = Basis.unpacked(stacked([each.states for each in inputs]))
        return Batch(states, grams * (self.keys[grams] == hashes), np.hstack(marks, dtype=np.float32), sizes)

    def encode(self, message: Input) -> list[Floats]:
        """Each network's vectors for its words."""
        states, grams, marks, sizes = self.batch([message])
        return [
            network.encode(np, each, states, each["grams"][grams].sum(axis=1), marks, sizes) for each in self.networks
        ]


def _compact(name: str, array: Floats) -> Any:
    """The table of n-grams is most of the file, so it gets one byte for a number."""
    return np.rint(array * GRAM_STEPS).clip(-127, 127).astype(np.int8) if name == "grams" else array.astype(np.float16)
