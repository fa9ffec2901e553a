"""The chat's own words, and everybody else's made safe to show."""

from textual.content import Content

from assistant.plugin import Texts
from assistant.text import Language, printable


class Words:
    """Replies follow the language of each request; these follow the user's settings."""

    language: Language = "en"
    _texts = Texts(__file__)

    def __call__(self, key: str, /, **values: object) -> str:
        return self._texts(self.language, key, **values)

    def or_else(self, key: str, otherwise: str) -> str:
        return self(key) if key in self._texts else otherwise


say = Words()


def plain(text: str, style: str = "") -> Content:
    """Neither markup nor escape sequences are obeyed."""
    return Content.styled(printable(text), style) if style else Content(printable(text))


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
