"""Reading and writing dates, in English and Chinese."""

from assistant.dates.clocks import DAY, HALF_DAY, HOUR, add_months, at, day_of, since_midnight, usual_clock
from assistant.dates.conventions import Conventions
from assistant.dates.descriptions import describe, describe_clock, describe_duration, describe_repeat, describe_span
from assistant.dates.festivals import days_off
from assistant.dates.interpretation import read
from assistant.dates.lunar import LunarDate, describe_lunar, festival, from_lunar, to_lunar
from assistant.dates.mentions import find, phrases
from assistant.dates.when import When
from assistant.dates.workdays import Workday, workday

__all__ = [
    "DAY",
    "HALF_DAY",
    "HOUR",
    "Conventions",
    "LunarDate",
    "When",
    "Workday",
    "add_months",
    "at",
    "day_of",
    "days_off",
    "describe",
    "describe_clock",
    "describe_duration",
    "describe_lunar",
    "describe_repeat",
    "describe_span",
    "festival",
    "find",
    "from_lunar",
    "phrases",
    "read",
    "since_midnight",
    "to_lunar",
    "usual_clock",
    "workday",
]
