"""Reading and writing dates, in English and Chinese."""

from assistant.dates.conventions import Conventions
from assistant.dates.when import When

__all__ = ["Conventions", "When"]
