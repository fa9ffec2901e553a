"""The models that can be fetched: the shipped catalogue, and the user's additions to it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args, get_type_hints

from assistant import SHIPPED, environment
from assistant.errors import UsageError
from assistant.settings import read_toml
from assistant.weights import names

SHIPPED_FILE = SHIPPED / "models" / "catalogue.toml"
CHECKPOINT_FILES = {"config.json", "tokenizer.json", "model.safetensors"}
CONVERTED_LEVELS = ("bf16", "q8_0")


@dataclass(frozen=True)
class File:
    """A file of a hub repository. A level that is made here has no `file`."""

    file: str = ""
    size: int = 0
    sha256: str = ""


@dataclass(frozen=True)
class Model:
    name: str
    dialect: names.Dialect
    planner: names.Planner
    repository: str
    levels: dict[str, File]
    checkpoint: dict[str, File] = field(default_factory=dict)
    revision: str = "main"
    about: str = ""
    licence: str = "unknown"
    terms: str = ""
    token_bytes: int = 0
    tested: bool = False

    @property
    def base(self) -> str:
        return f"{self.name}-{self.revision[:8].replace('/', '-')}"

    @property
    def default_level(self) -> str:
        return names.DEFAULT_LEVEL if names.DEFAULT_LEVEL in self.levels else next(iter(self.levels))

    def converts(self, level: str) -> bool:
        return bool(self.checkpoint) and level in CONVERTED_LEVELS

    def fetches(self, level: str) -> bool:
        """Whether the level can be had without another one."""
        return level in self.levels and (bool(self.levels[level].file) or self.converts(level))


def user_file() -> Path:
    return environment.config_file().with_name("catalogue.toml")


def load() -> dict[str, Model]:
    """By name. A user's entry replaces a shipped one of the same name."""
    models = {}
    for path in (SHIPPED_FILE, user_file()):
        for name, table in read_toml(path).items():
            try:
                models[name] = _model(name, table)
            except ValueError as error:
                raise UsageError(f"{path}: [{name}] {error}.") from error
    return models


def _model(name: str, table: Any) -> Model:
    _check_table(table, Model, required=("dialect", "repository", "levels"))
    levels = {level: _file(entry) for level, entry in table["levels"].items()}
    checkpoint = {file: _file(entry, file=file) for file, entry in table.get("checkpoint", {}).items()}
    defaults = {"planner": names.default_planner(table["dialect"])}
    model = Model(**defaults | table | {"name": name, "levels": levels, "checkpoint": checkpoint})
    if not levels or not all(map(names.NAME.fullmatch, [name, *levels])):
        raise ValueError("needs a name and at least one level, written with a-z, 0-9, '.', '_' and '-'")
    if checkpoint and (model.dialect not in {"granite", "smollm2"} or set(checkpoint) != CHECKPOINT_FILES):
        raise ValueError(
            f"can have a checkpoint only if it is Granite or SmolLM2, of {', '.join(sorted(CHECKPOINT_FILES))}"
        )
    for level in levels:
        if not any(map(model.fetches, [level, *names.sources_for(level)])):
            raise ValueError(f"needs a file for the level {level}, which cannot be quantized from another")
    return model


def _file(table: Any, **known: str) -> File:
    _check_table(table, File)
    entry = File(**table | known)
    if entry.sha256 and not re.fullmatch("[0-9a-f]{64}", entry.sha256):
        raise ValueError("has a sha256 that is not 64 lower-case hexadecimal digits")
    return entry


def _check_table(table: Any, shape: type, required: tuple[str, ...] = ()) -> None:
    if not isinstance(table, dict):
        raise ValueError(f"has {table!r} where a table belongs")
    if missing := [key for key in required if key not in table]:
        raise ValueError(f'lacks {", ".join(missing)} (write a name that has a dot in quotes: ["my-0.5b"])')
    hints = get_type_hints(shape)
    for key, value in table.items():
        if key not in hints:
            raise ValueError(f"has the unknown key {key}")
        if hints[key] in (names.Dialect, names.Planner):
            if value not in get_args(hints[key]):
                raise ValueError(f"needs {key} to be one of {', '.join(get_args(hints[key]))}")
        elif not isinstance(value, kind := getattr(hints[key], "__origin__", hints[key])):
            raise ValueError(f"needs {key} to be of the type {kind.__name__}")
