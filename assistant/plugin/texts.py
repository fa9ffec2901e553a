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

    def __contains__(self, key: str) -> bool:
        return key in self._tables
