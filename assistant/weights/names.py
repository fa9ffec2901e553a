"""How models, their levels and their sizes are written."""

import re
from typing import Literal

from assistant.errors import UsageError

Dialect = Literal["functiongemma", "granite", "smollm2", "qwen3", "qwen-instruct", "chatml-json", "gemma-json"]
Planner = Literal["guided", "open"]

DEFAULT_LEVEL = "q8_0"
# The most precise first.
LEVELS = ("f32", "bf16", "f16", "q8_0", "q6_k", "q5_k_m", "q4_k_m", "q4_0", "q3_k_s")

# Names and levels become folders.
NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,79}")


def parse(spec: str) -> tuple[str, str | None]:
    """The name and level of NAME[:LEVEL]."""
    name, colon, level = spec.strip().lower().partition(":")
    if not NAME.fullmatch(name) or (colon and not NAME.fullmatch(level)):
        raise UsageError(
            f"{spec!r} is not a model name such as granite-4.0-350m. To use a file, run `assistant models import`."
        )
    return name, level or None


def coarseness(level: str) -> int:
    return LEVELS.index(level) if level in LEVELS else len(LEVELS)


def sources_for(level: str) -> tuple[str, ...]:
    """The levels that this one may be quantized from, the best first. One below Q8_0 has lost too much already."""
    return LEVELS[: min(coarseness(level), coarseness("q8_0") + 1)] if level in LEVELS else ()


def default_planner(dialect: Dialect) -> Planner:
    return "guided" if dialect in {"functiongemma", "granite", "smollm2"} else "open"


def size_text(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"
