"""Says how likely each word is to belong to each argument: a CRF for each tool, fitted to its examples."""

import marshal
import random
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np
import pycrfsuite
from numpy.typing import NDArray

from assistant.plugin import Tool
from assistant.plugin.examples import Example
from assistant.plugin.matching import terms
from assistant.storage import cache
from assistant.text import is_han
from assistant.understanding.learning import has_few_examples, learnt_file, with_other_values
from assistant.understanding.sentence import Sentence
from assistant.understanding.spotter import Spotter
from assistant.understanding.values import Spans, marked_spans, wordings
from assistant.understanding.vectors import UNKNOWN, word_table

OUTSIDE = "-"
FEWEST_SENTENCES = 120  # a tool with fewer examples has its values swapped about until it has these
TRAINING = {"c2": 0.3, "max_iterations": 40, "feature.possible_transitions": True}

Usage = tuple[str, str]  # a word or a pair of words, and the argument that it lay in


class Tagger:
    """Holds one sentence at a time: `read` it, then ask about it."""

    def __init__(self, tool: Tool) -> None:
        self.spotter = Spotter(tool) if has_few_examples(tool) else None
        if self.spotter:  # it takes the CRF's place
            return
        self._tool = tool
        self._choice_words = {
            word: name
            for name, parameter in tool.parameters.items()
            if parameter.choices
            for wording in wordings(tool, name)
            for word in terms(wording)
        }
        self._usage: dict[str, dict[str, int]] = {}  # for each word or pair: in how many examples it had each role
        saved = cache.load_or_make(learnt_file("tagger", tool.version, tool.examples.digest), self._train)
        self._weights, self._usage = marshal.loads(saved)  # the library does not copy the weights, so keep them
        self._crf = pycrfsuite.Tagger()
        self._crf.open_inmemory(self._weights)
        self._tags: list[str] = self._crf.labels()
        self.labels = [name for name in tool.parameters if f"B {name}" in self._tags]
        self._length = 0

    def read(self, sentence: Sentence) -> None:
        self._crf.set(list(self._features(sentence)))
        self._length = len(sentence)

    def odds(self, name: str) -> NDArray[np.float64]:
        """For each word, the log-odds that it belongs to the argument."""
        tags = [tag for tag in self._tags if tag[2:] == name]
        shares = np.array([sum(self._crf.marginal(tag, index) for tag in tags) for index in range(self._length)])
        shares = shares.clip(1e-6, 1 - 1e-6)
        odds: NDArray[np.float64] = np.log(shares / (1 - shares))
        return odds

    def probability(self, spans: Spans) -> float:
        """That exactly these words make up these arguments."""
        tags = [tag if tag in self._tags else f"B {tag[2:]}" for tag in _tags(spans, self._length)]
        return float(self._crf.probability(tags)) if set(tags) <= set(self._tags) else 0.0

    def _train(self) -> bytes:
        taught, rng = self._tool.examples.taught or [Example(self._tool.description)], random.Random(0)
        examples = list(taught)
        while len(examples) < FEWEST_SENTENCES:
            examples += with_other_values(taught, rng)
        sentences = [Sentence(example.text) for example in examples]
        tags = [
            _tags(marked_spans(self._tool, example, sentence), len(sentence))
            for example, sentence in zip(examples, sentences, strict=True)
        ]
        usages = [set(_usages(sentence, each)) for sentence, each in zip(sentences, tags, strict=True)]
        for (gram, role), count in Counter(usage for each in usages[: len(taught)] for usage in each).items():
            self._usage.setdefault(gram, {})[role] = count
        trainer = pycrfsuite.Trainer(params=TRAINING, verbose=False)
        for index, sentence in enumerate(sentences):
            # An example must not count as evidence for itself, or the CRF would never meet a new word.
            trainer.append(list(self._features(sentence, usages[index] | usages[index % len(taught)])), tags[index])
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "crf"
            trainer.train(str(file))
            return marshal.dumps((file.read_bytes(), self._usage))

    def _features(self, sentence: Sentence, own: Collection[Usage] = ()) -> Iterator[list[str]]:
        words = ["^", "^", *sentence.folded, "$", "$"]
        traits = [["^"], *_traits(sentence), ["$"]]
        roles = ["^", *(self._usual_role(word, own) for word in sentence.folded), "$"]
        pair_roles = [self._usual_role(f"{words[index]} {words[index + 1]}", own) for index in range(1, len(words) - 2)]
        for index in range(len(sentence)):
            left2, left, word, right, right2 = words[index : index + 5]
            yield [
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
                f"start {min(index, 4)}",
                f"end {min(len(sentence) - index, 4)}",
                f"role {roles[index + 1]}",
                f"l:role {roles[index]}",
                f"r:role {roles[index + 2]}",
                f"l:pair {pair_roles[index]}",
                f"r:pair {pair_roles[index + 1]}",
                f"choice {self._choice_words.get(word)}",
                *traits[index + 1],
                *(f"l:{trait}" for trait in traits[index][:3]),
                *(f"r:{trait}" for trait in traits[index + 2][:3]),
                *(f"b {earlier}" for earlier in dict.fromkeys(words[max(2, index - 7) : index + 2])),
                *(f"a {later}" for later in dict.fromkeys(words[index + 3 : index + 10])),
            ]

    def _usual_role(self, gram: str, own: Collection[Usage]) -> str:
        """The part that a word or a pair mostly plays in the examples, and roughly how often and how surely."""
        counts = {role: count - ((gram, role) in own) for role, count in self._usage.get(gram, {}).items()}
        if (total := sum(counts.values())) <= 0:
            return "new"
        role = max(sorted(counts), key=counts.__getitem__)
        return f"{role} {(total > 1) + (total > 5)} {counts[role] > 0.8 * total}"


def _tags(spans: Spans, length: int) -> list[str]:
    """B begins a run of an argument's words, and I goes on with it."""
    name_of = {index: name for name, words in spans.items() for index in words}
    return [
        f"{'I' if name_of.get(index - 1) == name else 'B'} {name}" if (name := name_of.get(index)) else OUTSIDE
        for index in range(length)
    ]


def _usages(sentence: Sentence, tags: list[str]) -> Iterator[Usage]:
    words, roles = ["^", *sentence.folded, "$"], ["", *(tag[2:] for tag in tags), ""]
    for index in range(1, len(words)):
        yield words[index], roles[index]
        yield f"{words[index - 1]} {words[index]}", f"{roles[index - 1]}>{roles[index]}"


def _traits(sentence: Sentence) -> list[list[str]]:
    """What is known of each word apart from the examples. Its neighbours see the first three."""
    table = word_table()
    in_time = {index: (number, phrase) for number, phrase in enumerate(sentence.times) for index in phrase}
    traits: list[list[str]] = []
    for size, row in sentence.entries:
        entry = "".join(sentence.folded[len(traits) : len(traits) + size])
        coarse, fine, rarity = (-1, -1, 8) if row == UNKNOWN else (*table.clusters[row], table.rarity[row])
        for offset in range(size):
            index = len(traits)
            own = [f"shape {_shape(sentence.words[index].text)}", f"class {coarse}", f"rarity {rarity}"]
            own += [f"kind {fine}", f"part {offset} {size}", *[f"entry {entry}"] * (size > 1)]
            own += ["rare"] * int(rarity >= 4) + ["quoted"] * (index in sentence.quoted)
            if index in in_time:
                number, phrase = in_time[index]
                before = sentence.folded[phrase[0] - 1] if phrase[0] else "^"
                own[1] = "time" if index > phrase[0] else "time begins"
                own += [f"time {number} of {len(sentence.times)}", f"time after {before}"]
                own += [f"time opens {sentence.folded[phrase[0]]}", f"time length {min(len(phrase), 3)}"]
            traits.append(own)
    return traits


def _shape(word: str) -> str:
    if word[0].isdigit():
        return "digit"
    if is_han(word):
        return "han"
    return ("upper" if word[0].isupper() else "lower") if word[0].isalpha() else "mark"
