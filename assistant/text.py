"""Words of English and Chinese, and text that is safe to show."""

import re
from typing import Literal, NamedTuple

Language = Literal["en", "zh"]

HAN = "\u3400-\u9fff\uf900-\ufaff"
_HAN = re.compile(f"[{HAN}]")
_LETTERS = f"[^\\W{HAN}]"
_WORD = re.compile(rf"[{HAN}]|{_LETTERS}+(?:(?:['’@_-]|(?<=\d)[.:,/](?=\d)|\.(?=[a-z])){_LETTERS}+)*|\S")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Word(NamedTuple):
    text: str
    start: int
    end: int


def split_words(text: str) -> list[Word]:
    """Words, single Chinese characters and punctuation marks, with their positions."""
    return [Word(found[0], *found.span()) for found in _WORD.finditer(text)]


def is_han(text: str) -> bool:
    return _HAN.match(text) is not None


def language_of(text: str) -> Language:
    """Chinese when its characters are at least as many as the other words."""
    words = [word.text for word in split_words(text) if word.text[0].isalpha()]
    han = sum(map(is_han, words))
    return "zh" if han and 2 * han >= len(words) else "en"


def printable(text: str) -> str:
    """The text with escape sequences and direction overrides made visible instead of obeyed."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
