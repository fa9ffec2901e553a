"""How a request is compared with a plugin's examples: words as rows of a table, and their likenesses.

What weighs them knows no tool and no model. scripts/fit_few_examples.py fits it.
"""

import zlib
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np

from assistant import SHIPPED
from assistant.plugin import Tool
from assistant.plugin.examples import Example, Mark
from assistant.plugin.matching import terms
from assistant.plugin.parameters import Kind, Parameter
from assistant.reading.features import TRAITS, Features
from assistant.reading.network import STATE_WIDTH
from assistant.reading.sentence import Sentence
from assistant.reading.states import Basis, States
from assistant.reading.values import number_in
from assistant.vectors import UNKNOWN, word_table

FITTED_FILE = SHIPPED / "models" / "few-examples.npz"
NUMBER_KINDS = frozenset({Kind.INTEGER, Kind.NUMBER})
FRAME = -1  # the role of a word that is in no argument
END, MARK, IN_TIME = (TRAITS.index(trait) for trait in ("end", "mark", "in time"))

# One word. Each line is followed by a row for its end.
ROW = np.dtype(
    [
        ("state", np.int8, STATE_WIDTH),
        ("entry", np.int32),  # in the word table
        ("stem", np.uint32),
        ("number", np.bool_),
        ("traits", np.bool_, len(TRAITS)),
        ("role", np.int16),  # the place of its argument among the tool's
        ("choice", np.int16),  # and of the choice that it stands for
        ("declared", np.bool_),  # its line comes from the tool's declaration, and is no example
        ("intent", np.int16),  # what the network, which knows only the built-in tools, takes its line for
    ]
)
Rows = Any  # an array of ROW


@cache
def fitted() -> dict[str, Any]:
    with np.load(FITTED_FILE) as file:
        return dict(file)


def judge(clues: Any) -> Any:
    """Log-odds for each candidate value, from its row of clues."""
    inner, bias, outer = (fitted()[part] for part in ("inner", "bias", "outer"))
    return np.maximum(clues @ inner + bias, 0) @ outer


def rows_of(sentence: Sentence, features: Features, states: States) -> Rows:
    rows = np.zeros(len(states), ROW)
    rows["state"][:-1], rows["entry"], rows["traits"], rows["role"] = (
        states[:-1],
        features.entries,
        features.traits,
        FRAME,
    )
    for row, word, stem in zip(rows, sentence.folded, sentence.stems, strict=False):
        number = _number(word)
        row["stem"] = zlib.crc32((stem or word if number is None else str(float(number))).encode())
        row["number"] = number is not None
    return rows


def marked(rows: Rows, tool: Tool, example: Example) -> Rows:
    """With the role of each word. A mark that fits no argument is left for `assistant tools check` to name."""
    rows, sentence, names = rows.copy(), Sentence(example.text), list(tool.parameters)
    for mark in example.marks:
        name, _, value = mark.label.partition("=")
        if parameter := tool.parameters.get(name):
            choices = [terms(str(choice)) for choice in choices_of(parameter)]
            meant = terms(value or ("true" if parameter.kind is Kind.FLAG else example.value(mark)))
            if not choices or meant in choices:
                words = [index for index in sentence.within(mark.start, mark.end) if index < len(rows) - 1]
                rows["role"][words], rows["choice"][words] = names.index(name), choices.index(meant) if choices else 0
    return rows


def choices_of(parameter: Parameter) -> list[Any]:
    return [True, False] if parameter.kind is Kind.FLAG else list(parameter.choices)


def declared_lines(tool: Tool) -> list[Example]:
    """Its name and description. Also, a number's name is often its unit, and a flag's or a choice's a way to say it."""
    lines = [Example(tool.name.replace("_", " ").strip() or tool.name), Example(tool.description)]
    for name, parameter in tool.parameters.items():
        if parameter.kind in NUMBER_KINDS:
            lines.append(Example(f"2 {name}".replace("_", " "), (Mark(name, 0, 1),)))
        for said in [name] if parameter.kind is Kind.FLAG else filter(str.strip, parameter.choices):
            lines.append(Example(said.replace("_", " "), (Mark(name, 0, len(said)),)))
    return lines


class Words:
    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.is_end = rows["traits"][:, END]
        self.is_word = ~(self.is_end | rows["traits"][:, MARK])
        self.marks = rows["number"], rows["traits"][:, IN_TIME]
        self.starts = np.flatnonzero(np.roll(self.is_end, 1))  # of the lines
        known = (rows["entry"] != UNKNOWN) & ~rows["number"]
        self._known = known
        # From 0 to 1: how many built-in intents are worded with it, how often off-topic requests are, and how often
        # it opens a clause, ends one, or follows an article. Then its leanings: to a built-in tool, and to a refusal.
        usage = fitted()["usage"][rows["entry"]] * known[:, None] / np.float32(255)
        self.usage, self.leanings = usage[:, :5], usage[:, 5:]
        # How much it says about the subject.
        self.weight = (self.is_word & ~rows["number"]) * (1.05 - self.usage[:, 0]) * (1 - 0.7 * self.usage[:, 1])

    @property
    def means(self) -> Any:
        """The state of each line."""
        weight = (self.weight + 1e-3 * ~self.is_end).astype(np.float32)[:, None]
        states = Basis.unpacked(self.rows["state"])
        return np.add.reduceat(states * weight, self.starts) / np.add.reduceat(weight, self.starts)

    @cached_property
    def vectors(self) -> Any:
        return word_table().vectors(self.rows["entry"]) * self._known[:, None]

    @cached_property
    def states(self) -> Any:
        return unit(self.rows["state"].astype(np.float32))

    def by_wording(self, other: "Words") -> Any:
        """From 0 to 1 for each pair of words. All numbers are alike."""
        same = self.rows["stem"][:, None] == other.rows["stem"]
        alike = (self.vectors @ other.vectors.T).clip(0) ** 2 + (self.rows["number"][:, None] & other.rows["number"])
        return np.maximum(0.9 * alike, same, dtype=np.float32)

    def by_state(self, other: "Words") -> Any:
        return self.states @ other.states.T + (self.is_end[:, None] & other.is_end)


def unit(vectors: Any) -> Any:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + np.float32(1e-6))


@lru_cache(4096)
def _number(word: str) -> float | None:
    """Also of a word that, like "hundred", is only part of a number."""
    if word in {"a", "an", "几"}:
        return None
    return number_in(word) if number_in(word) is not None else number_in(f"1 {word}")
