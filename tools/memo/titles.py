"""Memo titles: made from content, turned into file names, and compared."""

import re
import unicodedata

from assistant.plugin.matching import terms
from assistant.text import is_han, split_words

GENERIC = ("list", "checklist", "note", "memo", "清单", "列表", "备忘录", "备忘", "笔记", "便签", "事项")
TITLE_WORDS = 6
NAME_BYTES = 180  # file systems allow 255

_KIND = "|".join(f"{word}s?" if word.isascii() else " ".join(word) for word in GENERIC)
_BEFORE = re.compile(rf"^(?:(?:my|the|our|我 们 的|我 的) )?(?:(?:{_KIND}) (?:of|for|on|about|called|named) )?")
_AFTER = re.compile(rf"(?:(?:^| )(?:的 )?(?:{_KIND}))+$|(?<=\S \S) 单$")
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)")  # on Windows


def title_key(title: str) -> str:
    """Equal for "Groceries" and "my grocery list", but not for titles that are merely alike. Empty for "my notes"."""
    bare = _AFTER.sub("", _BEFORE.sub("", " ".join(terms(title))))
    joined = re.sub(r"(?<!\d) | (?!\d)", "", bare)
    symbols = [char for char in title if char in "+#" or unicodedata.category(char) == "So"]
    return re.sub(r"(?<=...)s$", "", re.sub(r"(?<=...)ies?$", "y", joined)) + "".join(symbols)


def title_from(content: str) -> str:
    """The first words, as far as the first line or clause goes."""
    line = re.sub(r"^[\W_]+", "", content).partition("\n")[0]
    end, count = 0, 0.0
    for word in split_words(line[:200]):
        if count >= TITLE_WORDS or (count >= 2 and word.text in ".,;:!?。，；：！？"):
            break
        if word.text[0].isalnum():
            end, count = word.end, count + (0.5 if is_han(word.text) else 1)
    return line[:end]


def file_stem(title: str) -> str:
    """A name that is valid on every system, is not hidden and cannot leave the folder."""
    safe = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*\s]+', " ", unicodedata.normalize("NFC", title))
    safe = safe.encode()[:NAME_BYTES].decode(errors="ignore").strip(". ") or "memo"
    return f"_{safe}" if _RESERVED.match(safe) else safe
