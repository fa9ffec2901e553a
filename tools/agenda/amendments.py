"""A reminder's text after a correction that gives only the part that changes."""

import re

from assistant.plugin import HAN

from .vocabulary import HONORIFICS

_NAME = r"[A-Z][A-Za-z'’-]*(?: [A-Z][A-Za-z'’-]*)?"
_LINKS = "to|for|with|from|about|at"
# A link and what it governs: in English up to the next link, and in Chinese a Latin name or a short last word.
_PHRASES = (
    rf"\b(?P<link>{_LINKS}) (?:{_NAME}|(?:the|my|our)(?: (?!(?:{_LINKS}|by|on|in|before|after|and)\b)[\w'’-]+)+)",
    rf"(?P<link>[给跟和找]) ?(?:[A-Za-z]+|[{HAN}](?:{'|'.join(sorted(HONORIFICS))}|[{HAN}])$)",
)
_FIGURE = r"[$£€¥]?\d+(?:[.,:]\d+)*"


def amended(old: str, named: str, new: str) -> str:
    """`named` are the words by which the user picked it. Where `new` is no evident part, it is the whole text."""
    for phrase in _PHRASES:
        if given := re.fullmatch(phrase, new):
            found = [each for each in re.finditer(phrase, old) if each["link"] == given["link"]]
            if len(found) == 1:
                return old[: found[0].start()] + new + old[found[0].end() :]
    for sort in (_NAME, _FIGURE):  # one name for another, or one figure
        found = [each for each in re.finditer(sort, old) if each[0] == named and each.start()]
        if len(found) == 1 and re.fullmatch(sort, new):
            return old[: found[0].start()] + new + old[found[0].end() :]
    return _with_new_ending(old, new)


def _with_new_ending(old: str, new: str) -> str:
    """As "the red folder" is for "bring the blue folder": it opens as a later part does, and closes alike."""
    edges = re.fullmatch(rf"([{HAN}]{{2}}|[A-Za-z]+\b).+?([{HAN}]|\b[A-Za-z]+)", new)
    if not edges or new in old or old.startswith(edges[1]):
        return new
    found = re.search(rf"(?<![A-Za-z]){edges[1]}(?![A-Za-z]).*(?<![A-Za-z]){edges[2]}$", old)
    kept = old[: found.start()] if found else ""
    return new if kept.strip() in new else kept + new
