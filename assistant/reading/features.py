"""What the network is told of each word, beside the model's state. The last row of each array is the message's end."""

import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.reading.sentence import Sentence
from assistant.text import is_han
from assistant.vectors import UNKNOWN, word_table

GRAMS = 7  # for each word
TRAITS = (
    *("time begins", "in time", "quoted", "digit", "han", "capital", "mark", "after space", "after line"),
    *("first", "end", "compound begins", "in compound", "rare", "unknown"),
)
PLACE_TRAITS = [TRAITS.index(name) for name in ("after space", "after line", "first")]  # of where a word stands


class Features(NamedTuple):
    grams: NDArray[np.uint32]  # hashes of its n-grams and classes
    entries: NDArray[np.int32]  # its row in the word table
    traits: NDArray[np.bool_]

    @classmethod
    def of(cls, sentence: Sentence) -> "Features":
        table, size = word_table(), len(sentence)
        begins = {phrase[0] for phrase in sentence.times if phrase}
        timed = {index for phrase in sentence.times for index in phrase}
        shapes = ["^", *("0" if word[:1].isdigit() else word for word in sentence.folded), "$"]
        grams, traits = [], []
        entries: list[int] = []
        for length, row in table.segment(sentence.folded):
            start = len(entries)
            compound = "".join(sentence.folded[start : start + length])
            for index in range(start, start + length):
                text, word, gap = sentence.words[index].text, sentence.folded[index], sentence.gaps[index]
                left, own, right = shapes[index : index + 3]
                cluster = -1 if row == UNKNOWN else table.clusters[row, 1]
                grams.append(
                    (
                        *(f"w {word}", f"l {left} {own}", f"r {own} {right}", f"k {cluster}"),
                        *(f"s {sentence.stems[index]}", f"p {compound[:4]}", f"e {compound[-3:]}"),
                    )
                )
                entries.append(row)
                traits.append(
                    (
                        *(index in begins, index in timed, index in sentence.quoted),
                        *(text[0].isdigit(), is_han(text), text[0].isupper(), not text[0].isalnum()),
                        *(bool(gap), "\n" in gap, index == 0, False, length > 1 and index == start, index > start),
                        *(row != UNKNOWN and table.rarity[row] >= 4, row == UNKNOWN),
                    )
                )
        hashes = np.zeros((size + 1, GRAMS), np.uint32)
        hashes[:size] = [[zlib.crc32(gram.encode()) for gram in own] for own in grams]
        end = tuple(trait == "end" for trait in TRAITS)
        return cls(hashes, np.array([*entries, UNKNOWN], np.int32), np.array([*traits, end]))
