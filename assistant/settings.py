"""The shipped config.toml, overlaid with the user's."""

import re
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from assistant import SHIPPED, environment, settings_schema
from assistant.errors import AssistantError, NotFound, UsageError

DEFAULTS_FILE = SHIPPED / "config.toml"


class Settings:
    """Values by dotted key, as in `settings["model.threads"]`."""

    def __init__(self, tables: Mapping[str, Mapping[str, Any]]) -> None:
        self.tables = tables

    @classmethod
    def load(cls) -> "Settings":
        """Raises a UsageError that names each wrong key or value."""
        return cls._read(environment.config_file())

    @classmethod
    def usable(cls) -> tuple["Settings", str]:
        """For work that a mistake in the file must not stop: the last good settings, and what is wrong now.

        Where none were kept, the file's right keys stand in for them.
        """
        try:
            return cls.load(), ""
        except (UsageError, OSError) as error:
            fault = str(error)
        with suppress(UsageError, OSError):
            if _last_good_file().exists():
                return cls._read(_last_good_file()), fault
        defaults, right = read_toml(DEFAULTS_FILE), {}
        with suppress(UsageError, OSError):
            right = settings_schema.right_part(read_toml(environment.config_file()), defaults)
        return cls._overlaid(defaults, right), fault

    @classmethod
    def _read(cls, path: Path) -> "Settings":
        defaults, own = read_toml(DEFAULTS_FILE), read_toml(path)
        if faults := list(settings_schema.faults(own, defaults)):
            raise UsageError("\n".join(f"{path}: {fault}" for fault in faults))
        return cls._overlaid(defaults, own)

    @classmethod
    def _overlaid(cls, defaults: dict[str, Any], own: dict[str, Any]) -> "Settings":
        return cls({name: defaults.get(name, {}) | own.get(name, {}) for name in defaults | own})

    def __getitem__(self, key: str) -> Any:
        value: Any = self.tables
        for part in _parts(key):
            if not isinstance(value, Mapping):
                raise KeyError(key)
            value = value[part]
        return value

    def get(self, key: str, default: Any = None) -> Any:
        """For a plugin's own settings, which have no shipped default."""
        try:
            return self[key]
        except KeyError:
            return default

    def folder(self, key: str, default_name: str) -> Path:
        """The folder that a setting names, or else one in the data folder.

        Where the schema says that it `exists`, a missing one is an error: its disk may not be mounted.
        """
        try:
            folder = environment.data_dir() / Path(self.get(key) or default_name).expanduser()
        except RuntimeError as error:
            raise UsageError(f"{environment.config_file()}: {key} begins with an unknown ~user.") from error
        if settings_schema.must_exist(key) and (self.get(key) or folder.is_symlink()) and not folder.exists():
            raise AssistantError(f"The folder {folder} is not there. Connect its disk, or make it, or change {key}.")
        return folder


def keep_as_last_good() -> None:
    """Copy the user's file for `Settings.usable`, if it is right."""
    from assistant.storage import read_or_none, write_atomic

    with suppress(ValueError, OSError):
        content = read_or_none(environment.config_file()) or b""
        if content != read_or_none(_last_good_file()):
            own = tomllib.loads(content.decode("utf-8-sig"))
            if not any(settings_schema.faults(own, read_toml(DEFAULTS_FILE))):
                write_atomic(_last_good_file(), content)


def _last_good_file() -> Path:
    return environment.state_dir() / "last-good-config.toml"


def as_tables(key: str, value: Any) -> dict[str, Any]:
    """One setting as a file would hold it."""
    for part in reversed(_parts(key)):
        value = {part: value}
    return dict(value)


def check(key: str, value: Any) -> None:
    for fault in settings_schema.faults(as_tables(key, value), read_toml(DEFAULTS_FILE)):
        raise refusal(fault)


def refusal(fault: str) -> UsageError:
    return UsageError(f"{environment.config_file()} was not changed: {fault}")


def save(key: str, value: Any) -> None:
    """Set one key in the user's file, keeping its comments. Other keys may be wrong: this is how they are mended."""
    check(key, value)
    _edit(key, lambda table, name: table.update({name: value}))


def unset(key: str) -> None:
    """Take a key or a whole table out of the user's file, whether or not it is a valid one."""

    def remove(table: Any, name: str) -> None:
        if name not in table:
            raise NotFound(f"{environment.config_file()} does not set {key}.")
        del table[name]

    _edit(key, remove)


def read_toml(path: Path) -> dict[str, Any]:
    text = _read(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # The line is quoted with its escapes, since a pasted no-break space looks like any other.
        found = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(found[1]) - 1 if found else -1]
        quoted = f": {line[:200]!r}" if line else ""
        raise UsageError(f"{path} is not valid TOML: {error}{quoted}") from error


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text. Save it again with that encoding.") from error


def _edit(key: str, change: Callable[[Any, str], None]) -> None:
    import tomlkit

    from assistant.storage import locked, write_atomic

    path = environment.config_file()
    *tables, name = _parts(key)
    with locked():
        read_toml(path)  # for its message, should the file not parse
        table: Any = (document := tomlkit.parse(_read(path)))
        for part in tables:
            if not isinstance(table.get(part), Mapping):
                # A new [a.b] heading among dotted keys would swallow the keys after it.
                table[part] = {} if table is document else tomlkit.inline_table()
            table = table[part]
        change(table, name)
        write_atomic(path, tomlkit.dumps(document).encode())


def _parts(key: str) -> list[str]:
    """The third, an entry of a table such as the contacts, may itself hold dots."""
    return key.split(".", 2)
