"""Says how likely each word is to belong to each argument: a CRF for each tool, fitted to its examples."""

import random
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pycrfsuite
from numpy.typing import NDArray

from assistant.plugin import Tool
from assistant.plugin.examples import Example
from assistant.plugin.matching import terms
from assistant.storage import cache
from assistant.text import is_han
from assistant.understanding.learning import learnt_file, with_other_values
from assistant.understanding.sentence import Sentence
from assistant.understanding.values import Spans, marked_spans, wordings
from assistant.understanding.vectors import UNKNOWN, word_table

OUTSIDE = "-"
FEWEST_SENTENCES = 120  # a tool with fewer examples has its values swapped about until it has these
TRAINING = {"c2": 0.3, "max_iterations": 40, "feature.possible_transitions": True}


class Tagger:
    """Holds one sentence at a time: `read` it, then ask about it."""

    def __init__(self, tool: Tool) -> None:
        self._tool = tool
        self._choice_words = {
            word: name
            for name, parameter in tool.parameters.items()
            if parameter.choices
            for wording in wordings(tool, name)
            for word in terms(wording)
        }
        # The library does not copy these bytes, so they must outlive it.
        self._weights = cache.load_or_make(learnt_file("tagger", tool.version, tool.examples.digest), self._train)
        self._crf = pycrfsuite.Tagger()
        self._crf.open_inmemory(self._weights)
        self.labels = [label for label in self._crf.labels() if label != OUTSIDE]
        self._knows_outside = OUTSIDE in self._crf.labels()
        self._length = 0

    def read(self, sentence: Sentence) -> None:
        self._crf.set(self._features(sentence))
        self._length = len(sentence)

    def odds(self, name: str) -> NDArray[np.float64]:
        """For each word, the log-odds that it belongs to the argument."""
        shares = np.clip([self._crf.marginal(name, index) for index in range(self._length)], 1e-6, 1 - 1e-6)
        return np.log(shares / (1 - shares))  # type: ignore[no-any-return]

    def probability(self, spans: Spans) -> float:
        """That exactly these words make up these arguments."""
        labels = _labels(spans, self._length)
        return float(self._crf.probability(labels)) if self._knows_outside or OUTSIDE not in labels else 0.0

    def _train(self) -> bytes:
        taught, rng = self._tool.examples.taught, random.Random(0)
        examples: list[Example] = [*taught]
        while taught and len(examples) < FEWEST_SENTENCES:
            examples += with_other_values(taught, rng)
        trainer = pycrfsuite.Trainer(params=TRAINING, verbose=False)
        for example in examples or [Example(self._tool.description)]:
            sentence = Sentence(example.text)
            trainer.append(
                self._features(sentence), _labels(marked_spans(self._tool, example, sentence), len(sentence))
            )
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "crf"
            trainer.train(str(file))
            return file.read_bytes()

    def _features(self, sentence: Sentence) -> list[list[str]]:
        words = ["^", "^", "^", *(word.encode(errors="replace").decode() for word in sentence.folded), "$", "$", "$"]
        traits = [["^"], *_traits(sentence), ["$"]]
        features = []
        for index in range(len(sentence)):
            far_left, left2, left, word, right, right2, far_right = words[index : index + 7]
            own = [
                "bias",
                f"w {word}",
                f"l {left}",
                f"r {right}",
                f"ll {left2}",
                f"rr {right2}",
                f"lw {left} {word}",
                f"wr {word} {right}",
                f"l2 {left2} {left}",
                f"r2 {right} {right2}",
                f"l3 {far_left} {left2} {left}",
                f"r3 {right} {right2} {far_right}",
                f"start {min(index, 4)}",
                f"end {min(len(sentence) - index, 4)}",
                *traits[index + 1],
                *(f"l:{trait}" for trait in traits[index][:3]),
                *(f"r:{trait}" for trait in traits[index + 2][:3]),
                *(f"b {earlier}" for earlier in dict.fromkeys(words[max(3, index - 7) : index + 3])),
                *(f"a {later}" for later in dict.fromkeys(words[index + 4 : index + 12])),
            ]
            if word in self._choice_words:
                own.append(f"choice {self._choice_words[word]}")
            features.append(own)
        return features


def _labels(spans: Spans, length: int) -> list[str]:
    label_of = {index: name for name, words in spans.items() for index in words}
    return [label_of.get(index, OUTSIDE) for index in range(length)]


def _traits(sentence: Sentence) -> Sequence[list[str]]:
    """What is known of each word apart from its spelling. Its neighbours see the first three."""
    table = word_table()
    in_time = {index: (number, phrase) for number, phrase in enumerate(sentence.times) for index in phrase}
    traits: list[list[str]] = []
    for size, row in sentence.entries:
        entry = "".join(sentence.folded[len(traits) : len(traits) + size]).encode(errors="replace").decode()
        coarse, fine, rarity = (-1, -1, 8) if row == UNKNOWN else (*table.clusters[row], table.rarity[row])
        for offset in range(size):
            index = len(traits)
            own = [f"shape {_shape(sentence.words[index].text)}", f"class {coarse}", f"entry {entry} {offset}"]
            own += [f"kind {fine}", f"rarity {rarity}", f"part {offset} {size}"]
            own += ["rare"] * int(rarity >= 4) + ["quoted"] * (index in sentence.quoted)
            if index in in_time:
                number, phrase = in_time[index]
                before = sentence.folded[phrase[0] - 1] if phrase[0] else "^"
                own[1] = "time"
                own += [f"time {number} of {len(sentence.times)}", f"time after {before!a}"]
                own += [f"time opens {sentence.folded[phrase[0]]!a}", f"time length {min(len(phrase), 3)}"]
            traits.append(own)
    return traits


def _shape(word: str) -> str:
    if word[0].isdigit():
        return "digit"
    if is_han(word):
        return "han"
    return ("upper" if word[0].isupper() else "lower") if word[0].isalpha() else "mark"
