"""A plugin's examples as the model and the network read them. Each is read once, and then kept on disk."""

import marshal
import random
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from assistant.inference.model import Model
from assistant.plugin import Tool
from assistant.reading import network
from assistant.reading.features import Features
from assistant.reading.heads import Heads, Input
from assistant.reading.likeness import ROW, Rows, declared_lines, marked, rows_of
from assistant.reading.sentence import Sentence
from assistant.reading.states import States, word_states
from assistant.reading.store import Store
from assistant.reporting import Reporter
from assistant.storage import cache

TASK = "Reading the plugins' examples"
MOST_NEW = 60  # examples of one tool that are read at one start; the rest wait for the next


def digests(
    tools: Sequence[Tool], model: Model, heads: Heads, folder: Path, reporter: Reporter
) -> dict[Tool, list[Rows]]:
    """For each tool its declared lines, and then its examples. `folder` belongs to the model's file."""
    fit = zlib.crc32(heads.networks[0]["intent"].tobytes() + heads.basis.centre.tobytes())
    found, has_read = {}, False
    for done, tool in enumerate(tools):
        kinds = [(name, each.kind) for name, each in tool.parameters.items()]
        file = cache.cache_file(folder, "plugin", tool.version, kinds, fit, ROW.descr)
        saved = marshal.loads(content) if (content := cache.load(file)) else {}
        declared = {f"declared {place}": each for place, each in enumerate(declared_lines(tool))}
        examples = {str(each): each for each in tool.examples.all if each.text.strip()}
        lines, unread = declared | examples, [key for key in examples if key not in saved]
        new = [key for key in declared if key not in saved] + random.Random(0).sample(
            unread, min(len(unread), MOST_NEW)
        )
        if new:
            reporter.progress(TASK, done, len(tools))
            sentences, has_read = [Sentence(lines[key].text).excerpt()[0] for key in new], True
            for key, sentence, states in zip(new, sentences, word_states(model, sentences), strict=True):
                rows = marked(digest_line(sentence, heads.basis.packed(states), heads)[0], tool, lines[key])
                rows["declared"] = key in declared
                saved[key] = rows.tobytes()
            cache.save(file, marshal.dumps({key: rows for key, rows in saved.items() if key in lines}))
        cache.mark_used(file)
        found[tool] = [np.frombuffer(saved[key], ROW) for key in lines if key in saved]
    if has_read:
        reporter.progress(TASK, len(tools), len(tools))
    return found


def digest_line(sentence: Sentence, states: States, heads: Heads) -> tuple[Rows, dict[str, float]]:
    """Its words, and the first network's chances for it as one request."""
    features = Features.of(sentence)
    words = heads.encode(Input(features, states, Store().marks(sentence.stems), ""))[0]
    request = network.pooled(np, heads.networks[0], words, np.ones((1, len(words)), np.float32))
    rows, chances = rows_of(sentence, features, states), np.exp(network.intents(np, heads.networks[0], request)[0])
    rows["intent"] = chances.argmax()
    return rows, dict(zip(heads.labels.intents, chances.tolist(), strict=True))
