"""Reply texts in each language."""

import tomllib
from functools import cached_property
from pathlib import Path

from assistant.text import Language


class Texts:
    """The replies.toml beside a module: `say = Texts(__file__)`, then `say(ctx.language, "saved", title=title)`.

    Each key is a table with an `en` text and, if there is one, a `zh` text, both with `{name}` fields.
    """

    def __init__(self, module_file: str, name: str = "replies.toml") -> None:
        self._path = Path(module_file).with_name(name)

    @cached_property
    def _tables(self) -> dict[str, dict[str, str]]:
        return tomllib.loads(self._path.read_text(encoding="utf-8-sig")) if self._path.exists() else {}

    def __call__(self, language: Language, key: str, /, **values: object) -> str:
        texts = self._tables[key]
        return texts.get(language, texts["en"]).format(**values)

    def fault(self) -> str:
        """What is wrong with the file, if anything."""
        try:
            lacking = [key for key, texts in self._tables.items() if not (isinstance(texts, dict) and "en" in texts)]
        except (OSError, ValueError) as error:
            return f"{self._path} cannot be read ({error})."
        return f"{self._path} gives {lacking[0]} no `en` text." if lacking else ""

    def __contains__(self, key: str) -> bool:
        return key in self._tables
