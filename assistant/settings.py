"""The shipped config.toml, overlaid with the user's."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from assistant import SHIPPED, environment
from assistant.errors import UsageError

DEFAULTS_FILE = SHIPPED / "config.toml"


class Settings:
    """Values by dotted key, as in `settings["model.threads"]`."""

    def __init__(self, tables: Mapping[str, Mapping[str, Any]]) -> None:
        self.tables = tables

    @classmethod
    def load(cls) -> "Settings":
        defaults, own = read_toml(DEFAULTS_FILE), read_toml(environment.config_file())
        return cls({name: defaults.get(name, {}) | own.get(name, {}) for name in defaults | own})

    def __getitem__(self, key: str) -> Any:
        table, _, name = key.partition(".")
        return self.tables[table][name] if name else self.tables[table]

    def folder(self, key: str, default_name: str) -> Path:
        """The folder that a setting names, or else one in the data folder."""
        return environment.data_dir() / Path(self[key] or default_name).expanduser()


def save(key: str, value: Any) -> None:
    """Set one key in the user's file, keeping its comments."""
    import tomlkit

    from assistant.storage import locked, write_atomic

    path = environment.config_file()
    table, _, name = key.partition(".")
    with locked():
        document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
        document.setdefault(table, {})[name] = value
        write_atomic(path, tomlkit.dumps(document).encode())


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{path} is not valid UTF-8 TOML: {error}") from error
