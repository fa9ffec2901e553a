"""Reading and writing dates, in English and Chinese."""

from assistant.dates.conventions import Conventions
from assistant.dates.finding import find, phrases
from assistant.dates.reading import read
from assistant.dates.when import When
from assistant.dates.writing import describe, describe_clock, describe_duration, describe_repeat, describe_span

__all__ = [
    "Conventions",
    "When",
    "describe",
    "describe_clock",
    "describe_duration",
    "describe_repeat",
    "describe_span",
    "find",
    "phrases",
    "read",
]
