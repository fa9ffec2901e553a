"""Annotated messages made ready for the network: their states, their labels, and a made-up store around each."""

import random
import sqlite3
import tomllib
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from assistant.inference.model import Model
from assistant.reading.corpus import FOLDER, Message, Part
from assistant.reading.features import PLACE_TRAITS, Features
from assistant.reading.heads import OUTSIDE, Input
from assistant.reading.intents import ANCHOR, ASKED, POINTERS
from assistant.reading.lexicon import EDGE_MARKS
from assistant.reading.network import STATE_WIDTH
from assistant.reading.sentence import CLOSING, OPENING, Sentence
from assistant.reading.states import Basis, States, word_states
from assistant.reading.store import KINDS, Store, Title

PER_COMMIT = 256  # messages
STORES, TITLES = 40, 70  # made up for each language, and in each

# How often a made-up situation has each trait.
NO_STORE = 0.15  # as in a dry run or a new home
NAME_NOT_STORED = 0.06
ADDED_AGAIN, ADDED_ALIKE = 0.04, 0.3  # a stored title is that of the addition, or shares some of its words
SWAPPED = 0.35  # of the values, for that of another lesson
FOLLOWED = 0.12  # of the lessons, by a later request of another
IN_CONVERSATION, UNDER_A_QUESTION = 0.3, 0.15


@dataclass(frozen=True)
class Lesson:
    message: Message
    language: str
    stems: list[str]
    features: Features
    states: States
    starts: list[int]  # the first word of each request
    slots: list[str]  # of each word

    @classmethod
    def of(cls, message: Message, states: States | None = None) -> "Lesson":
        sentence = Sentence(message.text)
        if states is None:
            states = np.broadcast_to(np.int8(0), (len(sentence) + 1, STATE_WIDTH))
        slots, starts, offset = [OUTSIDE] * len(sentence), [], 0
        for part in message.parts:
            starts.append(sentence.within(offset, len(sentence.text))[0])
            for mark in part.example.marks:
                words = sentence.within(offset + mark.start, offset + mark.end)
                inner = [index for index in words if sentence.words[index].text not in EDGE_MARKS]
                if inner:
                    slots[inner[0] : inner[-1] + 1] = [mark.label] * (inner[-1] + 1 - inner[0])
            offset += len(part.example.text)
        return cls(message, sentence.language, sentence.stems, Features.of(sentence), states, starts, slots)

    def values(self) -> Iterator[tuple[Part, str, list[int]]]:
        """Each slot of each request, with its words."""
        for part, start, end in zip(self.message.parts, self.starts, [*self.starts[1:], len(self.slots)], strict=True):
            for slot in dict.fromkeys(filter(None, self.slots[start:end])):
                yield part, slot, [index for index in range(start, end) if self.slots[index] == slot]

    def spliced(self, words: Sequence[int], other: "Lesson", theirs: Sequence[int]) -> "Lesson":
        """With a run of the other's words, and their states, for a run of its own. Its message stays as it was."""
        start, end, taken = words[0], words[-1] + 1, slice(theirs[0], theirs[-1] + 1)

        def rows(own: Any, others: Any) -> Any:
            return np.concatenate([own[:start], others[taken], own[end:]])

        features = Features(*map(rows, self.features, other.features))
        features.traits[start, PLACE_TRAITS] = self.features.traits[start, PLACE_TRAITS]
        return replace(
            self,
            stems=[*self.stems[:start], *other.stems[taken], *self.stems[end:]],
            features=features,
            states=rows(self.states, other.states),
            starts=[each + len(theirs) - len(words) if each > start else each for each in self.starts],
            slots=[*self.slots[:start], *other.slots[taken], *self.slots[end:]],
        )

    def followed(self, other: "Lesson") -> "Lesson":
        """With the last request of the other after it."""
        start, size = other.starts[-1], len(self.slots)
        features: Iterator[Any] = (
            np.concatenate([own[:-1], rows[start:]]) for own, rows in zip(self.features, other.features, strict=True)
        )
        return replace(
            self,
            message=replace(self.message, parts=(*self.message.parts, other.message.parts[-1])),
            stems=self.stems + other.stems[start:],
            features=Features(*features),
            states=np.concatenate([self.states[:-1], other.states[start:]]),
            starts=[*self.starts, size],
            slots=self.slots + other.slots[start:],
        )


def lessons(
    messages: Sequence[Message], model: Model, basis: Basis, cache: Path, progress: Callable[[int, int], None]
) -> list[Lesson]:
    """`cache` holds the states of this model in this basis, so only new messages cost a pass."""
    messages = [message for message in messages if 0 < len(Sentence(message.text)) <= OPENING + CLOSING]
    texts = list(dict.fromkeys(message.text for message in messages))
    with closing(sqlite3.connect(cache)) as database:
        database.execute("CREATE TABLE IF NOT EXISTS states (text TEXT PRIMARY KEY, rows BLOB)")
        known = {text for (text,) in database.execute("SELECT text FROM states")}
        new = [text for text in texts if text not in known]
        for start in range(0, len(new), PER_COMMIT):
            progress(len(texts) - len(new) + start, len(texts))
            some = new[start : start + PER_COMMIT]
            rows = (basis.packed(each).tobytes() for each in word_states(model, list(map(Sentence, some))))
            with database:
                database.executemany("INSERT OR REPLACE INTO states VALUES (?, ?)", zip(some, rows, strict=True))
        progress(len(texts), len(texts))

        def states(text: str) -> States:
            [content] = database.execute("SELECT rows FROM states WHERE text = ?", [text]).fetchone()
            return np.frombuffer(content, np.int8).reshape(-1, STATE_WIDTH)

        return [Lesson.of(message, states(message.text)) for message in messages]


class Situations:
    """Makes up what was stored and what was said before, anew each time that a lesson is read."""

    def __init__(self, taught: Sequence[Lesson], contexts: Sequence[str], rng: random.Random) -> None:
        self._kinds = tomllib.loads((FOLDER / "stored.toml").read_text(encoding="utf-8"))
        self._contexts, self._rng = contexts, rng
        self._titles: dict[str, list[Title]] = {"en": [], "zh": []}
        self._donors: dict[Hashable, list[tuple[Lesson, list[int]]]] = {}
        self._several: dict[str, list[Lesson]] = {"en": [], "zh": []}
        for lesson in taught:
            self._titles[lesson.language] += (title for _, title in self._named(lesson))
            for key, words in _runs(lesson):
                self._donors.setdefault(key, []).append((lesson, words))
            if len(lesson.starts) > 1 and _stands_alone(lesson.message.parts[-1]):
                self._several[lesson.language].append(lesson)
        self._stores = {
            language: [Store(rng.choices(titles, k=TITLES)) for _ in range(STORES)]
            for language, titles in self._titles.items()
        }

    def varied(self, lesson: Lesson) -> Lesson:
        """With some of its values swapped for those that other lessons give to the same argument, and
        perhaps with a further request."""
        several, last = self._several[lesson.language], lesson.message.parts[-1]
        dictates = any(mark.label == "content" for mark in last.example.marks[-1:])
        if several and last.example.marks and not dictates and self._rng.random() < FOLLOWED:
            lesson = lesson.followed(self._rng.choice(several))
        for key, words in sorted(_runs(lesson), key=lambda run: -run[1][0]):
            if self._rng.random() < SWAPPED:
                lesson = lesson.spliced(words, *self._rng.choice(self._donors[key]))
        return lesson

    def around(self, lesson: Lesson) -> Input:
        rng, store = self._rng, Store()
        if rng.random() > NO_STORE:
            own = [self._stored(table, title, lesson) for table, title in self._named(lesson)]
            store = Store(filter(None, own), rng.choice(self._stores[lesson.language]))
        context = lesson.message.context
        if not context and rng.random() < IN_CONVERSATION:
            context = rng.choice(ASKED if rng.random() < UNDER_A_QUESTION else self._contexts)
        return Input(lesson.features, lesson.states, store.marks(lesson.stems), context)

    def _named(self, lesson: Lesson) -> Iterator[tuple[str, Title]]:
        for part, slot, words in lesson.values():
            for table, kinds in self._kinds.items():
                if own := kinds.get(f"{part.intent}.{slot}", kinds.get(slot)):
                    stems = frozenset(lesson.stems[index] for index in words) - {""}
                    yield table, (KINDS.index(self._rng.choice(own)), stems)

    def _stored(self, table: str, title: Title, lesson: Lesson) -> Title | None:
        """People name an item by some of its words, with others of their own."""
        rng, (kind, stems) = self._rng, title
        words = [stem for stem in dict.fromkeys(lesson.stems) if stem in stems]
        others = sorted(rng.choice(self._titles[lesson.language])[1])
        step, chance = 2 if lesson.language == "zh" else 1, rng.random()
        if table == "names":
            if chance < NAME_NOT_STORED:
                return None
            kept = len(words) if rng.random() < 0.7 else max(step, len(words) - step)
            extra = step * rng.choice((0, 0, 1, 1, 2, 3))
        elif chance < ADDED_AGAIN:
            return title
        elif chance < ADDED_AGAIN + ADDED_ALIKE and len(words) > step:
            kept, extra = rng.randint(step, max(step, 2 * len(words) // 3)), step * rng.choice((1, 1, 2))
        else:
            return None
        start = rng.choice((0, max(0, len(words) - kept)))
        return kind, frozenset([*words[start : start + kept], *others[:extra]])


def _runs(lesson: Lesson) -> Iterator[tuple[Hashable, list[int]]]:
    """The values that are in one piece, each under a key that it shares with those that could take its place."""
    for part, slot, words in lesson.values():
        if words[-1] - words[0] == len(words) - 1:
            anchored = any(mark.label == ANCHOR for mark in part.example.marks)
            yield (lesson.language, part.intent, slot, part.options, anchored), words


def _stands_alone(part: Part) -> bool:
    """Whether it reads the same after any request, as one that points back does not."""
    return bool(part.example.marks) and part.options.isdisjoint(POINTERS)
