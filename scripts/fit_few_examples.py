"""Fit models/few-examples.npz: what weighs a request's likenesses to any plugin's examples.

Each lesson shows a tool with eight of its examples, and asks about another. The tools are those of plugin_tuning.toml,
those of plugin_cases.toml that the benchmark has no requests for, and the built-in ones. In some lessons the states
only tell one word from another, as those of a poor model do.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import autograd.numpy as xp
import numpy as np
from autograd import grad, value_and_grad
from autograd.misc.optimizers import adam
from bench_plugins import CASES, read_cases, tool_of
from fit_heads import MODEL
from scipy.optimize import minimize

from assistant import weights
from assistant.agent.startup import load_model
from assistant.dates.pieces import parse
from assistant.plugin import Tool
from assistant.plugin.examples import Example, ExampleSet
from assistant.plugin.parameters import TIME_KINDS
from assistant.plugin.registry import load
from assistant.reading import corpus
from assistant.reading.corpus import Message
from assistant.reading.digests import digest_line
from assistant.reading.heads import SHIPPED_FILE, Heads
from assistant.reading.intents import ACTS, KEEP, NONE, intents_of
from assistant.reading.likeness import FITTED_FILE, FRAME, Rows, Words, choices_of, declared_lines, fitted, marked
from assistant.reading.sentence import Sentence
from assistant.reading.spans import Spans
from assistant.reading.states import word_states
from assistant.reading.subjects import Gist, Subject, Subjects, chances_from
from assistant.reporting import Silent
from assistant.settings import Settings
from assistant.vectors import UNKNOWN, word_table

SHOWN, ROUNDS, BUILT_IN = 8, 6, 60  # the last is how many examples are drawn from each built-in tool
HIDDEN, NETWORKS, STEPS, BATCH = 24, 3, 900, 48
RATE, DECAY, DROPOUT = 0.005, 0.0005, 0.1
POOR_STATES = 0.15  # of the lessons
RIVALS = 6  # tools in a lesson on the subject
ON_SUBJECT = 0.4  # an off-topic example this near a tool's centre may be a request for it
MOST_ROWS = 200  # candidate values in a lesson
OPENERS = {".", "to", "you", "please", "i", "我", "请", "要", "想"}
ARTICLES = {"the", "a", "an", "my", "的", "个", "把"}
WRAPPERS = {  # that make a request into something else
    "en": [
        "don't {}",
        "no need to {}",
        "remind me to {} tomorrow",
        "remind me at 5 to {}",
        "note: {}",
        "add {} to my todo list",
        "make a note that says {}",
    ],
    "zh": ["不要{}", "先别{}", "明天提醒我{}", "记一下：{}"],
}

rng = random.Random(0)


class Line(NamedTuple):
    sentence: Sentence
    rows: Rows
    chances: Mapping[str, float]  # the network's
    off_topic: bool = False


Lines = Callable[[Sequence[Example]], list[Line]]


class Pool(NamedTuple):
    tool: Tool
    declared: list[Line]
    examples: list[Line]


class Lesson(NamedTuple):
    clues: Any  # a row for each answer
    right: Any  # with none, "neither" is


def usage(messages: Sequence[Message]) -> Any:
    """What the built-in examples show of each row of the word table, in the order that `Words` reads it."""
    table = word_table()
    framing: dict[str, Any] = defaultdict(lambda: np.zeros(len(table.rarity)))
    places = np.zeros((len(table.rarity), 4))  # how often it is met, opens a clause, ends one, and follows an article
    parts = [part for message in messages if not message.held_out for part in message.parts]
    for part in parts:
        frame = Sentence(part.example.replaced("," for _ in part.example.marks).text)
        framing[part.intent][[row for _, row in table.segment(frame.folded) if row != UNKNOWN]] += 1
        words, position = [".", *Sentence(part.example.text).folded, "."], 0
        for size, row in table.segment(words[1:-1]):
            before, after = words[position], words[position + size + 1]
            if row != UNKNOWN:
                places[row] += [1, before in OPENERS, not after.isalnum(), before in ARTICLES]
            position += size
    # A word that was seldom met is taken to behave like those of similar meaning.
    vectors = np.column_stack([table.vectors(range(len(places))), np.ones(len(places))])
    met, counts = places[:, :1], places[:, 1:]
    weighted = vectors * met.clip(max=3)
    slopes = np.linalg.solve(weighted.T @ vectors + np.eye(vectors.shape[1]), weighted.T @ (counts / met.clip(1)))
    habits = (counts + 4 * (vectors @ slopes).clip(0, 1)) / (met + 4)
    spread, off_topic = np.mean(np.clip(list(framing.values()), 0, 4) / 4, axis=0), np.log1p(framing[NONE])
    sizes = Counter(part.intent for part in parts)
    shares = {name: counted / (sizes[name] + 200) for name, counted in framing.items()}
    for_tools = np.max([share for name, share in shares.items() if name not in ACTS], axis=0)
    leanings = [share / (share + 5 * shares[NONE] + 0.02) for share in (for_tools, shares[KEEP])]
    return (255 * np.column_stack([spread, off_topic / off_topic.max(), habits, *leanings])).astype(np.uint8)


def impoverished(line: Line) -> Line:
    rows = line.rows.copy()
    for row in rows[:-1]:
        row["state"] = np.random.default_rng(row["stem"]).integers(-20, 21, len(row["state"]))
    return line._replace(rows=rows)


def episode(pool: Pool, poor: bool) -> tuple[list[Rows], list[Line]]:
    """The tool with a few of its examples, and some others to ask about."""
    lines = [*pool.declared, *rng.sample(pool.examples, min(len(pool.examples), 2 * SHOWN))]
    lines = list(map(impoverished, lines)) if poor else lines
    shown = min(len(pool.declared) + rng.choice((SHOWN - 3, SHOWN, SHOWN, SHOWN)), len(lines) - 2)
    return [line.rows for line in lines[:shown]], lines[shown:]


def lacking_a_value(line: Line) -> Line:
    gone = rng.choice([role for role in line.rows["role"] if role != FRAME] or [None])
    kept = line.rows["role"] != gone
    sentence = Sentence(" ".join(line.sentence.runs(np.flatnonzero(kept[:-1]).tolist())))
    return line._replace(sentence=sentence, rows=line.rows[kept]) if 0 < len(sentence) == kept.sum() - 1 else line


def span_lessons(pool: Pool, heads: Heads) -> Iterator[Lesson]:
    shown, asked = episode(pool, rng.random() < POOR_STATES)
    subject = Subject(pool.tool, shown, heads)
    for sentence, rows, *_ in (lacking_a_value(line) if rng.random() < 0.1 else line for line in asked):
        said = Words(rows)
        spans = Spans(pool.tool, subject.known(Gist(said, heads.gists)), sentence, range(len(sentence)), said)
        for name in spans.names:
            parameter, (candidates, clues) = pool.tool.parameters[name], spans.clues(name)
            wanted = np.flatnonzero(rows["role"] == list(pool.tool.parameters).index(name)).tolist()
            if choices_of(parameter):
                right = [{*words} <= {*wanted} and choice == rows["choice"][wanted[0]] for words, choice in candidates]
            elif parameter.kind in TIME_KINDS:
                meant = parse(" ".join(sentence.runs(wanted)))
                right = [parse(" ".join(sentence.runs(words))) == meant for words, _ in candidates]
            else:
                right = [list(words) == wanted for words, _ in candidates]
            if candidates and (any(right) or not wanted):
                kept = sorted(range(len(right)), key=lambda at: rng.random() - right[at])[:MOST_ROWS]
                yield Lesson(clues[kept].astype(np.float16), np.array(right)[kept])


def subject_lessons(pools: Sequence[Pool], others: Sequence[Line], heads: Heads, poor: bool) -> Iterator[Any]:
    """The clues of the nearest tools, and which is right. `others` are for none of them."""
    episodes = {pool.tool: episode(pool, poor) for pool in pools}
    subjects = Subjects(heads, {tool: shown for tool, (shown, _) in episodes.items()})
    asked = [(line, place) for place, (_, lines) in enumerate(episodes.values()) for line in lines]
    asked += [(impoverished(line) if poor else line, -1) for line in others]
    for line, place in rng.sample(asked, len(asked) // 3) if poor else asked:
        near, meant = subjects.clues(subjects.gist(Words(line.rows)), line.chances)
        nearest = np.argsort(-near[:, 1])[:RIVALS]
        if place >= 0 or near[:, 1].max() < ON_SUBJECT or not line.off_topic:
            yield near[nearest], meant[nearest], nearest == place


def fit_subjects(lessons: Sequence[Any]) -> dict[str, Any]:
    near, meant, right = map(np.array, zip(*lessons, strict=True))
    is_request, cut = right.any(axis=1), near.shape[-1]
    scale = np.concatenate([each.std(axis=(0, 1)) for each in (near, meant)]) + 0.01

    def loss(scaled: Any) -> Any:
        chances = chances_from(xp, near @ (scaled / scale)[:cut], meant @ (scaled / scale)[cut:])
        wanted = xp.sum(chances * right, axis=1) + (1 - xp.sum(chances, axis=1)) * ~is_request
        return scaled @ scaled - xp.sum(xp.log(wanted + 1e-3))

    weights = minimize(value_and_grad(loss), np.zeros(len(scale)), jac=True, method="L-BFGS-B").x / scale
    return {"near": weights[:cut], "meant": weights[cut:]}


def fit_spans(lessons: Sequence[Lesson]) -> dict[str, Any]:
    """Several networks side by side, so that their scores are averaged."""
    sample = np.concatenate([lesson.clues for lesson in lessons[::10]], dtype=np.float32)
    centre, scale = sample.mean(axis=0), sample.std(axis=0) + 0.1
    parts = [descend(lessons, centre, scale, np.random.default_rng(seed)) for seed in range(NETWORKS)]
    inner, bias, outer = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
    arrays = {"inner": inner / scale[:, None], "bias": bias - centre / scale @ inner, "outer": outer / NETWORKS}
    return {part: each.astype(np.float32) for part, each in arrays.items()}


def descend(lessons: Sequence[Lesson], centre: Any, scale: Any, draw: np.random.Generator) -> Any:
    """Raises the log-probability of the right answers, among the rows and a score of 0 for "neither"."""

    def loss(weights: Any, step: int) -> Any:
        rows, rights = zip(*(lessons[index] for index in draw.integers(len(lessons), size=BATCH)), strict=True)
        members, right = np.repeat(np.eye(BATCH), [len(each) for each in rows], axis=1), np.concatenate(rights)
        clues = (np.concatenate(rows, dtype=np.float32) - centre) * (
            (draw.random(len(centre)) > DROPOUT) / scale
        ).astype(np.float32)
        hidden = clues @ weights[0].astype(np.float32) + weights[1].astype(np.float32)
        odds = xp.exp(((hidden * (hidden > 0)) @ weights[2].astype(np.float32)).astype(float))
        wanted = (members * right) @ odds + (members @ right == 0)
        return (
            xp.mean(xp.log(members @ odds + 1) - xp.log(wanted)) + DECAY * sum(xp.sum(each**2) for each in weights) / 2
        )

    weights = [draw.normal(0, 0.1, shape) for shape in [(len(centre), HIDDEN), (HIDDEN,), (HIDDEN,)]]
    for slower in (1, 3, 10):
        weights = adam(grad(loss), weights, num_iters=STEPS // 3, step_size=RATE / slower)
    return weights


def all_fitted(
    tools: Mapping[Tool, list[Example]], messages: Sequence[Message], lines: Lines, heads: Heads
) -> dict[str, Any]:
    def pool(tool: Tool, examples: Sequence[Example]) -> Pool:
        declared, own = (
            [line._replace(rows=marked(line.rows, tool, each)) for each, line in zip(some, lines(some), strict=True)]
            for some in (declared_lines(tool), examples)
        )
        for line in declared:
            line.rows["declared"] = True
        return Pool(tool, declared, own)

    pools = [pool(tool, examples) for tool, examples in tools.items()]
    parts = [(each.parts[0], each.held_out) for each in messages if len(each.parts) == 1 and not each.context]
    built_in = []
    for tool in load(Tool).found:
        own = [part.example for part, _ in parts if part.intent == tool.name and len(part.example.text) < 70]
        built_in += [pool(tool, rng.sample(own, BUILT_IN))] if len(own) >= BUILT_IN else []
    held_out = [part for part, held_out in parts if held_out]
    off_topic = ExampleSet(NONE, corpus.FOLDER.with_name("examples")).held_out[::2]  # the rest are the benchmark's
    others = [line._replace(off_topic=True) for line in lines(off_topic)]
    others += lines(rng.sample([part.example for part in held_out if part.intent != NONE], 600))
    requests = (line.sentence for each in pools for line in rng.sample(each.examples, 3))
    others += lines([Example(rng.choice(WRAPPERS[each.language]).format(each.text)) for each in requests])
    rounds = (False, False, True)
    arrays = fit_subjects([each for poor in rounds for each in subject_lessons(pools, others, heads, poor)])
    spans = [each for own in pools * ROUNDS + built_in * (ROUNDS // 2) for each in span_lessons(own, heads)]
    return arrays | fit_spans(spans)


def tuning_tools() -> dict[Tool, list[Example]]:
    tuning, measured = (read_cases(CASES.with_name(f"plugin_{name}.toml")) for name in ("tuning", "cases"))
    cases = tuning | {name: case for name, case in measured.items() if "requests" not in case}
    return {
        tool_of(name, case): [Example.parse(line) for line in case["examples"] + case.get("requests", [])]
        for name, case in cases.items()
    }


def main() -> None:
    heads, settings, tools = Heads.from_bytes(SHIPPED_FILE.read_bytes()), Settings.load(), load(Tool).found
    model = load_model(weights.resolve(MODEL, settings, Silent()), settings, Silent())

    def lines(examples: Sequence[Example]) -> list[Line]:
        sentences = [Sentence(example.text) for example in examples]
        return [
            Line(each, *digest_line(each, heads.basis.packed(states), heads))
            for each, states in zip(sentences, word_states(model, sentences), strict=True)
        ]

    messages = corpus.messages(tools, intents_of(tools))
    fitted()["usage"] = usage(messages)  # the clues need it
    np.savez_compressed(FITTED_FILE, usage=fitted()["usage"], **all_fitted(tuning_tools(), messages, lines, heads))


if __name__ == "__main__":
    main()
