"""Lines such as "Ada Quill, treasurer", which are one person and no list of two things."""

import re

from assistant.plugin import is_rare

from .document import Entry
from .staples import names_staple

_NAME = r"(?:(?:Mrs?|Ms|Dr)\.? )?[A-Z][\w'’-]*(?: [A-Z][\w'’-]*){0,2}"
_DESCRIPTION = (
    r"(?i)\b(?:manager|director|head|chair|owner|ceo|cfo|cto|treasurer|secretary|investor|buyer|seller|client|tenant|"
    r"landlord|agent|plumber|electrician|builder|teacher|coach|doctor|nurse|dentist|accountant|lawyer|engineer|"
    r"designer|neighbou?r|cousin|friend|colleague|vegan|vegetarian)\b|\d(?:[ -]?\d){6}|\w@\w|"
    r"(?:[师员客]|经理|总监|主管|主任|医生|客户|房东|同事|同学|邻居|负责人)$"
)


def is_described(first: Entry, rest: list[Entry]) -> bool:
    """Whether the first part of a line is a name, and the other parts say who that is."""
    gap = first.line.string[first.end : rest[0].start].strip()
    others = [part.text for part in rest]
    if gap not in (",", "，") or re.search(_DESCRIPTION, first.text) or any(map(names_staple, others)):
        return False
    is_name = bool(re.fullmatch(_NAME, first.text))
    if re.search(_DESCRIPTION, others[0]):
        return is_name or (not first.text.isascii() and len(first.text) <= 4)
    # A line's first word has a capital anyway, so alone it shows a name only where it is no common word.
    is_name = is_name and not names_staple(first.text) and (" " in first.text or is_rare(first.text.lower()))
    return is_name and not any(other[0].isupper() for other in others)
