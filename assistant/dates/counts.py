"""Occurrences that are named by their number and not by their days: "the next two", 后面三次, "this one"."""

import re

from assistant.dates.numbers import read_number

MOST = 60

_THIS = re.compile(r"(?:just |only )?(?:this one|this once|the next one)|就?[这這]一?[次回期节節场場]|下一?[次回]")
_SEVERAL = re.compile(
    r"(?:for )?(?:the )?(?:next|coming|following) (\w+)(?: (?:ones|times|of them|of those|of))?"
    r"|(?:接下[来來]|[后後]面|之[后後]|往[后後]|[这這]|下|[连連][着著续續])的?(\w{1,2})[次回期节節场場堂]"
)


def coming_occurrences(text: str) -> int | None:
    """How many, if that is all that the text says."""
    text = " ".join(text.casefold().split())
    if _THIS.fullmatch(text):
        return 1
    if not (found := _SEVERAL.fullmatch(text)):
        return None
    number = 2 if found[1] == "couple" else read_number(found[1] or found[2])
    return int(number) if number and number == int(number) and 0 < number <= MOST else None
