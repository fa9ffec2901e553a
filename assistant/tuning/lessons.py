"""The examples as token sequences, packed behind one shared prefix."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from assistant.inference import render
from assistant.inference.model import Tokens
from assistant.inference.tokenizer import Tokenizer
from assistant.plugin.examples import Example
from assistant.understanding import prompts
from assistant.understanding.learning import ACTS, with_other_values
from assistant.understanding.reader import Proposer
from assistant.understanding.sentence import Sentence
from assistant.understanding.values import arguments_of, marked_spans

PACK_TOKENS = 320
WITH_ARGUMENTS = 0.35  # the other lessons end once the tool is named, at half the cost
FEWEST_EACH = 150  # a tool with fewer examples is shown them again, with other values


class Lesson(NamedTuple):
    request: Tokens
    answer: Tokens


@dataclass
class Pack:
    """Lessons side by side. Each token sees the prefix, whose segment is 0, and its own segment."""

    tokens: list[int]
    positions: list[int]
    segments: list[int]
    targets: dict[int, int] = field(default_factory=dict)  # the token that should follow each place in an answer
    lessons: int = 0

    def add(self, lesson: Lesson, prefix_length: int) -> None:
        read = (lesson.request + lesson.answer)[:-1]
        self.targets |= dict(enumerate(lesson.answer, len(self.tokens) + len(lesson.request) - 1))
        self.lessons += 1
        self.tokens += read
        self.positions += range(prefix_length, prefix_length + len(read))
        self.segments += [self.lessons] * len(read)


class Course:
    def __init__(self, proposer: Proposer, tokenizer: Tokenizer, seed: int) -> None:
        self._tools, self._sets = proposer.tools, proposer.sets
        self._tokenizer, self._rng = tokenizer, random.Random(seed)
        self._prefix = tokenizer.encode(prompts.tuned_prefix())
        openings = {name: tokenizer.encode(prompts.opening(name)) for name in self._sets}
        self._openings = {name: _until_distinct(tokens, set(openings.values())) for name, tokens in openings.items()}
        self.opening_tokens = {token for tokens in self._openings.values() for token in tokens}
        self.versions = {name: self._tools[name].version for name in self._sets if name not in ACTS}

    def packs(self) -> Iterator[Pack]:
        """Without end. After the first round, values are swapped between patterns."""
        size = len(self._prefix)
        pack = None
        for lesson in self._lessons():
            if pack and len(pack.tokens) + len(lesson.request + lesson.answer) > PACK_TOKENS:
                yield pack
                pack = None
            pack = pack or Pack(list(self._prefix), list(range(size)), [0] * size)
            pack.add(lesson, size)

    def _lessons(self) -> Iterator[Lesson]:
        first = True
        while True:
            shuffled = []
            for name, each in self._sets.items():
                examples = [*each.taught] if first else []
                while each.taught and len(examples) < max(FEWEST_EACH, len(each.taught)):
                    examples += with_other_values(each.taught, self._rng)
                shuffled += [(name, example) for example in examples]
            self._rng.shuffle(shuffled)
            yield from (self._lesson(name, example) for name, example in shuffled)
            first = False

    def _lesson(self, name: str, example: Example) -> Lesson:
        sentence, answer = Sentence(example.text), self._openings[name]
        if name not in ACTS and self._rng.random() < WITH_ARGUMENTS:
            tool = self._tools[name]
            arguments = arguments_of(tool, sentence, marked_spans(tool, example, sentence))
            answer = self._tokenizer.encode(render.call(name, arguments))[:-1]
        return Lesson(self._tokenizer.encode(prompts.request(sentence)), answer)


def _until_distinct(tokens: Tokens, everyone: set[Tokens]) -> Tokens:
    others = everyone - {tokens}
    sizes = (size for size in range(1, len(tokens)) if all(other[:size] != tokens[:size] for other in others))
    return tokens[: next(sizes, len(tokens))]
