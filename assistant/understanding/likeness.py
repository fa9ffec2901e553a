"""What serves every tool with few examples: how alike words are, and two small networks that weigh the likenesses.

The networks know no tool. scripts/fit_few_examples.py fits them, on tools with eight examples each.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

import numpy as np

from assistant import SHIPPED
from assistant.dates.numbers import read_number
from assistant.text import is_han
from assistant.understanding.sentence import Sentence
from assistant.understanding.vectors import UNKNOWN, word_table

NETWORKS_FILE = SHIPPED / "models" / "few-examples.npz"
NUMBER = "<number>"
SHORTEST_STEM = 4  # letters; one Chinese character will do
ALIKE, CLOSE = 0.5, 0.03
_UNIT = re.compile(r"(?<=\d)(?!k$)[a-z]+$|-[a-z]+$", re.IGNORECASE)  # "k" may be a thousand


@cache
def fitted() -> dict[str, Any]:
    return dict(np.load(NETWORKS_FILE))


def judge(network: str, clues: Any) -> Any:
    """A score for each row of clues."""
    inner, bias, outer = (fitted()[f"{network} {part}"] for part in ("inner", "bias", "outer"))
    return np.maximum(clues @ inner + bias, 0) @ outer


def number_in(text: str) -> float | None:
    """A unit may be joined to it: "5kg", "twelve-sided"."""
    number = read_number(text)
    return read_number(_UNIT.sub("", text)) if number is None and _UNIT.search(text) else number


def forms_of(sentence: Sentence) -> list[str]:
    """Each word as it is compared: a Chinese character as the word that it is part of, and all numbers as one."""
    forms: list[str] = []
    for size, _ in sentence.entries:
        word = "".join(sentence.folded[len(forms) : len(forms) + size])
        if forms[-1:] in ([NUMBER], ["a"]) and _form(word) != NUMBER and is_numeral(word):  # "a hundred"
            forms[-1:] = [NUMBER] * (1 + size)
        else:
            forms += [_form(word)] * size
    return forms


def is_numeral(word: str) -> bool:
    """Whether it is a number, or like "hundred", a part of one."""
    return NUMBER in (_form(word), _form(f"2 {word}"))


@lru_cache(4096)
def _form(word: str) -> str:
    return NUMBER if word not in {"a", "an"} and number_in(word) is not None else word


class Words:
    def __init__(self, forms: Iterable[str]) -> None:
        self.forms, table = list(forms), word_table()
        rows = np.array([table.segment(form if is_han(form) else [form])[0][1] for form in self.forms], int)
        self.known = rows != UNKNOWN
        self.vectors = table.vectors(rows.tolist()) * self.known[:, None]
        self.lengths = np.array([len(form) for form in self.forms])
        self.is_word = np.array([form[0].isalnum() for form in self.forms], bool)
        self.rarity = np.where(self.known, table.rarity[rows], 8) / 8 * self.is_word
        # From 0 to 1: how many built-in classes are worded with it, how often off-topic requests are, and how often
        # it opens a clause, ends one, or follows an article.
        self.spread, self.frequency, *self.habits = fitted()["usage"][rows].T / 255 * self.known
        self.weight = self.is_word * (1.05 - self.spread) * (1 - 0.7 * self.frequency)  # as a sign of the subject

    def likeness(self, others: "Words") -> Any:
        """From 0 to 1 for each pair, by meaning or by a shared stem."""
        from rapidfuzz.distance import Prefix
        from rapidfuzz.process import cdist

        shared = cdist(self.forms, others.forms, scorer=Prefix.similarity)
        share = shared / np.maximum(self.lengths[:, None], others.lengths)
        is_stem = (shared >= [[1 if is_han(form) else SHORTEST_STEM] for form in self.forms]) | (share == 1)
        return np.maximum((self.vectors @ others.vectors.T).clip(0), is_stem * np.sqrt(share)).astype(np.float32)


def nearest(text: str, wordings: Iterable[str]) -> list[str]:
    """Those that mean much the same as the text, with any close second. One number never stands for another."""
    said, scores = Words(forms_of(Sentence(text))), {}
    for wording in wordings:
        if (forms := forms_of(Sentence(wording))) and NUMBER not in forms:
            likeness = said.likeness(words := Words(forms))
            sides = ((likeness.max(axis=1), said), (likeness.max(axis=0), words))
            scores[wording] = np.mean([np.average(best, weights=side.weight + 0.01) for best, side in sides])
    best = max(scores.values(), default=0)
    return [wording for wording, score in scores.items() if best >= ALIKE and score >= best - CLOSE]
