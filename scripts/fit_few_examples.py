"""Fit models/few-examples.npz: the two networks that serve every tool with few examples.

Each lesson shows a tool with eight of its examples, and asks about others. The tools are those of plugin_tuning.toml,
those of plugin_cases.toml that the benchmark has no requests for, and the built-in ones.
"""

import os
import random
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from bench_plugins import install
from timed import scratch_home

from assistant.agent.assembling import load_proposer
from assistant.cli.output import TerminalReporter
from assistant.plugin import Tool
from assistant.plugin.examples import Example
from assistant.plugin.parameters import Kind
from assistant.plugin.registry import load_tools
from assistant.settings import Settings
from assistant.text import language_of
from assistant.understanding import likeness
from assistant.understanding.learning import NONE, with_other_values
from assistant.understanding.reader import Proposer
from assistant.understanding.sentence import Sentence
from assistant.understanding.spotter import Spotter
from assistant.understanding.subjects import Subjects
from assistant.understanding.values import marked_spans
from assistant.understanding.vectors import UNKNOWN, word_table

SHOWN, ROUNDS = 8, 16
HIDDEN, NETWORKS, STEPS, BATCH = 48, 4, 2000, 48
ON_SUBJECT = 0.55  # an off-topic example this near a tool's centre, which is the first clue, may be a request for it
RATE, DECAY, DROPOUT = 0.01, 0.0005, 0.15
REFUSALS = {"en": ["don't", "do not", "no need to", "please don't"], "zh": ["不要", "别", "不用", "先别"]}
COURTESIES = {
    "en": ["{} please", "{} thanks", "{} for me", "{}, thank you", "hey, {}", "ok so {}", "{} now", "{}?", "{}."],
    "zh": ["请{}", "麻烦{}", "{}谢谢", "{}吧", "{}，好吗？", "那个，{}", "请问{}", "{}。"],
}
OPENERS = {".", "to", "you", "please", "i", "我", "请", "要", "想"}
ARTICLES = {"the", "a", "an", "my", "的", "个", "把"}

Lesson = tuple[str, Any, Any]  # the tool, a row of clues for each answer, and which are right: with none, "neither" is
Pool = tuple[Tool, list[Example]]
rng = random.Random(0)


def usage(proposer: Proposer) -> Any:
    """What the built-in examples show of each row of the word table, in the order that `Words` reads it."""
    table = word_table()
    framing = {name: np.zeros(len(table.rarity)) for name in proposer.sets}
    places = np.zeros((len(table.rarity), 4))  # how often it is met, opens a clause, ends one, and follows an article
    for name, examples in proposer.sets.items():
        for example in examples.taught:
            frame, sentence = Sentence(example.replaced("," for _ in example.marks).text), Sentence(example.text)
            framing[name][[row for _, row in frame.entries if row != UNKNOWN]] += 1
            words, position = [".", *sentence.folded, "."], 0
            for size, row in sentence.entries:
                before, after = words[position], words[position + size + 1]
                places[row] += np.array([1, before in OPENERS, not after.isalnum(), before in ARTICLES]) * (
                    row != UNKNOWN
                )
                position += size
    # A word that was seldom met is taken to behave like those of similar meaning.
    vectors = np.column_stack([table.vectors(range(len(places))), np.ones(len(places))])
    met, counts = places[:, :1], places[:, 1:]
    weighted = vectors * met.clip(max=3)
    slopes = np.linalg.solve(weighted.T @ vectors + np.eye(vectors.shape[1]), weighted.T @ (counts / met.clip(1)))
    habits = (counts + 4 * (vectors @ slopes).clip(0, 1)) / (met + 4)
    spread, off_topic = np.mean(np.clip(list(framing.values()), 0, 2) / 2, axis=0), np.log1p(framing[NONE])
    return (255 * np.column_stack([spread, off_topic / off_topic.max(), habits])).astype(np.uint8)


def episode(tool: Tool, examples: Sequence[Example]) -> Pool:
    """The tool with a few of the examples, and some others to ask about."""
    shuffled = rng.sample(examples, min(len(examples), 2 * SHOWN))
    count = min(SHOWN, len(shuffled) - 2)
    shown = replace(tool.examples, name="-", inline=tuple(map(written, shuffled[:count])))
    return replace(tool, examples=shown), shuffled[count:]


def written(example: Example) -> str:
    return example.replaced(f"[{example.value(mark)}]({mark.label})" for mark in example.marks).text


def variants(asked: Sequence[Example]) -> Iterator[Example]:
    """Some join a unit to a number, some are polite, some are in lower case, and some lack a value."""
    for example in with_other_values(asked, rng):
        if rng.random() < 0.15:  # "[5](minutes) minute" becomes "[5-minute](minutes)"
            example = Example.parse(re.sub(r"\[(\d+)\](\(\w+\)) ([a-z]+)", r"[\1-\3]\2", written(example), count=1))
        if rng.random() < 0.2:
            example = Example.parse(rng.choice(COURTESIES[language_of(example.text)]).format(written(example)))
        yield replace(example, text=example.text.lower()) if rng.random() < 0.15 else example
        if example.marks and rng.random() < 0.12:
            gone = rng.choice(example.marks)
            cut = example.replaced("" if mark == gone else example.value(mark) for mark in example.marks)
            yield replace(cut, marks=tuple(mark for mark in cut.marks if mark.end > mark.start))


def span_lessons(tool: Tool, asked: Sequence[Example]) -> Iterator[Lesson]:
    spotter = Spotter(tool)
    for example in variants(asked):
        if not (sentence := Sentence(example.text)).words:
            continue
        marked = marked_spans(tool, example, sentence)
        spotter.read(sentence)
        for name in spotter.labels:
            spans, clues = spotter.clues(name)
            wanted = set(marked.get(name, ()))
            if tool.parameters[name].kind in {Kind.CHOICE, Kind.FLAG}:
                right = np.array([set(span) <= wanted for span in spans])
            else:
                right = np.array([set(span) == wanted for span in spans])
            if spans and (right.any() or not wanted):
                yield tool.name, clues, right


def subject_lessons(proposer: Proposer, pools: Sequence[Pool]) -> Iterator[Lesson]:
    """A request is asked about with its tool and without it, and some become refusals, reminders or memos."""
    subjects = Subjects([tool for tool, _ in pools])
    names = np.array(subjects.names)

    def clues(text: str) -> Any:
        return subjects.clues(proposer.router.rank(sentence := Sentence(text)), sentence)

    frames = [each for name in ("create_reminder", "create_memo") for each in proposer.sets[name].held_out]
    for tool, asked in pools:
        for example in asked:
            if rng.random() < 0.15:
                frame = rng.choice([each for each in frames if language_of(each.text) == language_of(example.text)])
                values = (
                    example.text if mark.label in {"text", "content"} else frame.value(mark) for mark in frame.marks
                )
                yield tool.name, clues(frame.replaced(values).text), names == ""
            own, rows = names == tool.name, clues(example.text)
            yield tool.name, rows, own
            if rng.random() < 0.4:
                yield tool.name, rows[~own], own[~own]
            if rng.random() < 0.1:
                refusal = rng.choice(REFUSALS[language_of(example.text)])
                yield tool.name, clues(f"{refusal} {example.text}"), names == ""
    others = [example for name, each in proposer.sets.items() if name != NONE for example in each.held_out]
    for example in rng.sample(others, 300):
        yield "", clues(example.text), names == ""
    for example in proposer.sets[NONE].held_out[::2]:  # the others are left for measuring
        rows = clues(example.text)
        if len(rows := rows[rows[:, 0] < ON_SUBJECT]):
            yield "", rows, np.zeros(len(rows), bool)


def fit(lessons: Sequence[Lesson]) -> dict[str, Any]:
    """Several networks side by side, so that their scores are averaged."""
    sample = np.concatenate([clues for _, clues, _ in lessons[::5]])
    centre, scale = sample.mean(axis=0), sample.std(axis=0) + 0.1
    parts = [descend(lessons, centre, scale, np.random.default_rng(seed)) for seed in range(NETWORKS)]
    inner, bias, outer = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
    return {"inner": inner / scale[:, None], "bias": bias - centre / scale @ inner, "outer": outer / NETWORKS}


def descend(lessons: Sequence[Lesson], centre: Any, scale: Any, draw: np.random.Generator) -> list[Any]:
    """Adam on the log-probability of the right answers, among the rows and a score of 0 for "neither"."""
    shapes = [(len(centre), HIDDEN), (HIDDEN,), (HIDDEN,)]
    weights = [draw.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    for step in range(STEPS):
        _, rows, rights = zip(*(lessons[index] for index in draw.integers(len(lessons), size=BATCH)), strict=True)
        sizes = [len(each) for each in rows]
        starts, right = np.cumsum(sizes) - sizes, np.concatenate(rights)
        clues = ((np.concatenate(rows) - centre) / scale).astype(np.float32)
        clues *= draw.random(len(centre)) > DROPOUT
        hidden = np.maximum(clues @ weights[0] + weights[1], 0)
        odds = np.exp((hidden @ weights[2]).astype(float))
        given, wanted = (
            each / np.repeat(np.add.reduceat(each, starts) + rest, sizes)
            for each, rest in ((odds, 1), (odds * right, 1e-99))
        )
        errors = ((given - wanted) / BATCH).astype(np.float32)
        back = np.outer(errors, weights[2]) * (hidden > 0)
        for each, mean, square, gradient in zip(
            weights, means, squares, (clues.T @ back, back.sum(axis=0), errors @ hidden), strict=True
        ):
            gradient += DECAY * each
            mean += 0.1 * (gradient - mean)
            square += max(0.01, 1 / (step + 1)) * (gradient**2 - square)
            each -= RATE * (1 - step / STEPS) * mean / (np.sqrt(square) + 1e-8)
    return weights


def all_lessons(proposer: Proposer, pools: Sequence[Pool]) -> dict[str, list[Lesson]]:
    lessons: dict[str, list[Lesson]] = {"span": [], "subject": []}
    built_in = [(tool, tool.examples.taught) for tool in proposer.tools.values() if tool.examples]
    for _ in range(ROUNDS):
        episodes = [episode(*pool) for pool in pools]
        lessons["subject"] += subject_lessons(proposer, episodes)
        for tool, asked in [*episodes, *(episode(*pool) for pool in rng.sample(built_in, 6))]:
            lessons["span"] += span_lessons(tool, asked)
    return lessons


def tuning_pools() -> list[Pool]:
    tuning, measured = (
        tomllib.loads(Path(__file__).with_name(f"plugin_{name}.toml").read_text(encoding="utf-8"))
        for name in ("tuning", "cases")
    )
    cases = tuning | {name: case for name, case in measured.items() if "requests" not in case}
    install(cases)
    tools, _ = load_tools(Settings.load())
    return [
        (tools[name], [Example.parse(line) for line in case["examples"] + case.get("requests", [])])
        for name, case in cases.items()
    ]


def main() -> None:
    with scratch_home() as home:
        os.environ["ASSISTANT_MODELS"] = str(home / "models")
        proposer = load_proposer(Settings.load(), TerminalReporter())
        arrays = {"usage": usage(proposer)}
        np.savez_compressed(likeness.NETWORKS_FILE, **arrays)  # the clues need it
        for network, lessons in all_lessons(proposer, tuning_pools()).items():
            arrays |= {f"{network} {part}": each.astype(np.float32) for part, each in fit(lessons).items()}
    np.savez_compressed(likeness.NETWORKS_FILE, **arrays)


if __name__ == "__main__":
    main()
