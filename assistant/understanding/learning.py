"""What the router and the taggers learn from, and where they are kept."""

import hashlib
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from assistant import dates, environment, text
from assistant.plugin import Tool
from assistant.plugin.examples import Example, ExampleSet
from assistant.storage.cache import cache_file
from assistant.understanding.vectors import TABLE_FILE

NONE = "none"  # a request for something that no tool does
KEEP = "keep"  # a request that nothing be done: "don't delete it", "never mind"
ACTS = {name: ExampleSet(name, Path(__file__).with_name("examples")) for name in (NONE, KEEP)}
FEW = 100  # lines of examples: a tool with fewer would be drowned in the router, and a CRF would learn them by heart


@dataclass(frozen=True)
class FewExamples(ExampleSet):
    """So few that the tool's name, description and arguments have to speak for it too."""

    tool: Tool = field(kw_only=True)


def has_few_examples(tool: Tool) -> bool:
    return tool.examples.source.count(b"\n") < FEW and bool(tool.examples)


def example_sets(tools: Mapping[str, Tool], dormant: Iterable[Tool] = ()) -> dict[str, ExampleSet]:
    """The classes that a request can fall in. A tool with no examples is reached only as another's stand-in.

    The examples of `dormant` tools, which are not set up, show what cannot be done.
    """
    unsupported = replace(ACTS[NONE], inline=tuple(tool.examples.source.decode() for tool in dormant))
    sets = {
        name: FewExamples(name, own.folder, own.inline, tool=tool) if has_few_examples(tool) else own
        for name, tool in tools.items()
        if (own := tool.examples)
    }
    return ACTS | {NONE: unsupported} | sets


def with_other_values(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """Each pattern again, with values that other examples in its language give to the same arguments."""
    values: dict[tuple[str, str], list[str]] = {}
    languages = [text.language_of(example.text) for example in examples]
    for example, language in zip(examples, languages, strict=True):
        for mark in example.marks:
            if example.is_sole(mark):
                values.setdefault((language, mark.label), []).append(example.value(mark))
    for example, language in zip(examples, languages, strict=True):
        yield example.replaced(
            rng.choice(values[language, mark.label]) if example.is_sole(mark) else example.value(mark)
            for mark in example.marks
        )


def learnt_file(kind: str, *identity: object) -> Path:
    return cache_file(environment.learnt_dir(), kind, _code_digest(), *identity)


@cache
def _code_digest() -> str:
    """Changes with the code that turns examples into features, so nothing learnt by other code is used."""
    here = Path(__file__)
    own = ("learning", "sentence", "vectors", "router", "fitting", "tagger", "values", "prompts", "likeness", "spotter")
    files = [*map(here.with_stem, own), Path(text.__file__), *sorted(Path(dates.__file__).parent.glob("*.py"))]
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest() + str(TABLE_FILE.stat().st_size)
