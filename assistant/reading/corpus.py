"""The annotated messages that the network learns from. docs/examples.md gives their format."""

import random
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.plugin import Tool
from assistant.plugin.examples import HELD_OUT_ONE_IN, Example, ExampleSet, Mark
from assistant.plugin.parameters import Kind
from assistant.reading.intents import ANSWER, KEEP, NONE, Intent
from assistant.reading.lexicon import JOINERS, RETRACTIONS
from assistant.text import language_of

FOLDER = Path(__file__).with_name("messages")
JOINED_ONE_IN, DICTATED_ONE_IN, ANSWERS_ONE_IN = 6, 5, 24  # of the messages that could be

REASONS_ONE_IN = 22
NEGATED = 210  # in each language

_CONTEXT = re.compile(r"(after|asked) (\w+): *")
_TAG = re.compile(r"<([a-z_]+)((?: [a-z_=]+)*)>")


@dataclass(frozen=True)
class Part:
    """One request of a message."""

    intent: str
    example: Example
    options: frozenset[str] = frozenset()  # "all", "ask=where"
    labelled: frozenset[str] | None = None  # the flags and choices that its source marks, if not all of them


@dataclass(frozen=True)
class Message:
    parts: tuple[Part, ...]
    context: str = ""  # "after create_event", "asked time"; empty where any will do
    held_out: bool = False

    @property
    def text(self) -> str:
        return "".join(part.example.text for part in self.parts)

    @property
    def is_whole(self) -> bool:
        """Whether it was written as a whole message, rather than as one tool's example."""
        return self.parts[0].labelled is None

    @classmethod
    def parse(cls, line: str) -> "Message":
        context = _CONTEXT.match(line)
        body = line[context.end() if context else 0 :].replace("\\n", "\n")
        opening, *pieces = _TAG.split(body)
        parts: list[Part] = []
        for intent, options, text in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            before = parts[-1].example.text if parts else opening
            text = text.removeprefix(" ") if before[-1:] in {"", " ", "\n"} else text
            part = _part(intent, Example.parse(text if parts else opening + text), None)
            parts.append(replace(part, options=part.options | {each.removesuffix("=true") for each in options.split()}))
        held_out = zlib.crc32(line.encode()) % HELD_OUT_ONE_IN == 0
        return cls(tuple(parts), f"{context[1]} {context[2]}" if context else "", held_out)

    def faults(self, intents: Mapping[str, Intent]) -> Iterator[str]:
        if not self.parts or not all(part.example.text.strip() for part in self.parts):
            yield "an empty request"
        for part in self.parts:
            if not (intent := intents.get(part.intent)):
                yield f"no intent {part.intent}"
                continue
            unknown = {mark.label for mark in part.example.marks} - {*intent.slots} | part.options - {*intent.options}
            yield from (f"{part.intent} has no {name}" for name in sorted(unknown))


def messages(tools: Iterable[Tool], intents: Mapping[str, Intent]) -> list[Message]:
    """All that are well formed. Each file's composed messages draw on that file alone, so others' stay cached."""
    sets = [ExampleSet(act, FOLDER.with_name("examples")) for act in (NONE, KEEP)] + [tool.examples for tool in tools]
    singles = [message for examples in sets for message in _singles(examples)]
    found = [message for message in singles if not any(message.faults(intents))]
    dictating = {tool.name: name for tool in tools if (name := tool.argument_of(Kind.DICTATION))}
    found += _dictated(found.copy(), dictating, random.Random(0))
    found += _negated(singles, intents, random.Random(0))
    for file in sorted(FOLDER.glob("*.txt")):
        written = [message for message in read_file(file) if not any(message.faults(intents))]
        rng = random.Random(file.name)
        found += [*written, *_joined(written, intents, rng), *_answers(written, intents, rng)]
        found += _with_reasons(written, intents, rng)
    return found


def read_file(file: Path) -> list[Message]:
    lines = map(str.strip, file.read_text(encoding="utf-8").splitlines())
    return [Message.parse(line) for line in lines if line and not line.startswith("#")]


def _part(intent: str, example: Example, labelled: frozenset[str] | None) -> Part:
    options = frozenset(mark.label.removesuffix("=true") for mark in example.marks if "=" in mark.label)
    marks = tuple(mark for mark in example.marks if "=" not in mark.label)
    return Part(intent, Example(example.text, marks), options, labelled)


def _singles(examples: ExampleSet) -> Iterator[Message]:
    labels = {mark.label for example in examples.all for mark in example.marks}
    labelled = frozenset(label.partition("=")[0] for label in labels if "=" in label)
    held_out = set(examples.held_out)
    for example in examples.all:
        yield Message((_part(examples.name, example, labelled),), held_out=example in held_out)


def _joined(written: Sequence[Message], intents: Mapping[str, Intent], rng: random.Random) -> Iterator[Message]:
    """Two or three requests in a row."""
    alone = [
        message.parts[0]
        for message in written
        if len(message.parts) == 1 and not (message.context or message.held_out or "\n" in message.text)
        if intents[message.parts[0].intent].is_tool and len(message.text) < 70
    ]
    for _ in range(len(alone) // JOINED_ONE_IN):
        *earlier, last = rng.sample(alone, rng.choice((2, 2, 2, 3)))
        parts, opening = [], ""
        for part in earlier:
            closing, following = rng.choice(JOINERS[language_of(part.example.text)])
            parts.append(replace(part, example=part.example.between(opening, closing)))
            opening = following
        yield Message((*parts, replace(last, example=last.example.between(opening, ""))))


def _with_reasons(written: Sequence[Message], intents: Mapping[str, Intent], rng: random.Random) -> Iterator[Message]:
    """A request, with a sentence before or after it that asks for nothing."""
    reasons = [example.text for example in ExampleSet("reasons", FOLDER.with_name("examples")).all]
    for message in written:
        if len(message.parts) == 1 and not message.held_out and rng.randrange(REASONS_ONE_IN) == 0:
            [part], language = message.parts, language_of(message.text)
            reason = rng.choice([each for each in reasons if language_of(each) == language])
            stop, _ = rng.choice(JOINERS[language][:2])
            if message.text[-1] in ".?!。？！":
                stop = "" if language == "zh" else " "
            around = (f"{reason}{JOINERS[language][0][0]}", "") if rng.randrange(4) == 0 else ("", stop + reason)
            if intents[part.intent].is_tool and not any(mark.label == "content" for mark in part.example.marks):
                yield replace(message, parts=(replace(part, example=part.example.between(*around)),))


def _answers(written: Sequence[Message], intents: Mapping[str, Intent], rng: random.Random) -> Iterator[Message]:
    """A value on its own, as the answer to a question."""
    for part in (part for message in written if not message.held_out for part in message.parts):
        for mark in filter(part.example.is_sole, part.example.marks):
            kind = intents[part.intent].slots[mark.label]
            asked = {Kind.TIME: "time", Kind.NEW_TIME: "time", Kind.TEXT: "text", Kind.REFERENCE: "choice"}.get(kind)
            if asked and rng.randrange(ANSWERS_ONE_IN) == 0:
                value = part.example.value(mark)
                answer = Example(value, (Mark("time" if asked == "time" else "text", 0, len(value)),))
                yield Message((Part(ANSWER, answer),), f"asked {asked}")


def _negated(singles: Sequence[Message], intents: Mapping[str, Intent], rng: random.Random) -> Iterator[Message]:
    """A change beside a request to leave something else alone, and a change that is taken back."""
    for language, joiners in JOINERS.items():
        parts = [each.parts[0] for each in singles if not each.held_out and language_of(each.text) == language]
        keeping = [part for part in parts if part.intent == KEEP]
        changes = [
            part
            for part in parts
            if intents[part.intent].writes
            and any(intents[part.intent].slots.get(mark.label) is Kind.REFERENCE for mark in part.example.marks)
        ]
        for change in rng.sample(changes, NEGATED):
            first, second = rng.sample([change, rng.choice(keeping)], 2)
            yield Message((replace(first, example=first.example.between("", rng.choice(joiners[:2])[0])), second))
        for change in rng.sample(changes, NEGATED // 3):
            text = change.example.text.rstrip(".。") + rng.choice(RETRACTIONS[language])
            yield Message((Part(KEEP, Example(text)),))


def _dictated(singles: Sequence[Message], dictating: Mapping[str, str], rng: random.Random) -> Iterator[Message]:
    """Requests as the text of a note, which teaches that dictated words are never obeyed."""
    texts: dict[str, list[str]] = {}
    for message in singles:
        if not message.held_out:
            texts.setdefault(language_of(message.text), []).append(message.text)
    for message in singles:
        [part] = message.parts
        example, last = part.example, part.example.marks[-1:]
        if message.held_out or not last or last[0].label != dictating.get(part.intent):
            continue
        introduced = example.text[: last[0].start].rstrip().endswith(tuple(':：“"'))
        if introduced or rng.randrange(DICTATED_ONE_IN) == 0:
            language = language_of(example.text)
            joiner = "".join(rng.choice(JOINERS[language]))
            text = joiner.join(rng.sample(texts[language], rng.choice((1, 1, 1, 2, 6))))
            values = [*map(example.value, example.marks[:-1]), text]
            yield Message((replace(part, example=example.replaced(values)),))
