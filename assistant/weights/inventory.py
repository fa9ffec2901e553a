"""Every level of every model, for `assistant models list` and the chat's picker."""

from dataclasses import dataclass, replace
from typing import Literal

from assistant.settings import Settings
from assistant.weights import catalogue, names, store
from assistant.weights.choice import in_use

PROGRAM_BYTES = 150_000_000  # Python, the libraries and llama.cpp's working buffers


@dataclass(frozen=True)
class Row:
    name: str
    level: str
    size: int
    memory: int  # an estimate, with the context full
    licence: str
    origin: str  # how the file came here, or would come
    tested: bool  # whether this project has ever run the model
    state: Literal["available", "installed", "damaged"] = "available"
    in_use: bool = False
    about: str = ""
    usual: bool = False  # the level that the bare name installs

    @property
    def label(self) -> str:
        return f"{self.name}:{self.level}"


def rows(settings: Settings) -> list[Row]:
    """The catalogue in its order, then what was imported."""

    def memory(size: int, token_bytes: int) -> int:
        return size + token_bytes * int(settings["model.context"]) + PROGRAM_BYTES

    found = {}
    for model in catalogue.load().values():
        for level, entry in model.levels.items():
            origin = store.DOWNLOADED if entry.file else store.CONVERTED if model.converts(level) else store.QUANTIZED
            needed = memory(entry.size, model.token_bytes) if entry.size else 0
            row = Row(model.name, level, entry.size, needed, model.licence, origin, model.tested)
            found[model.name, level] = replace(row, about=model.about, usual=level == model.default_level)
    active = in_use(settings)
    for own in store.installed():
        listed = found.get((own.name, own.level)) or Row(own.name, own.level, 0, 0, "unknown", "", tested=False)
        found[own.name, own.level] = replace(
            listed,
            size=own.size,
            memory=memory(own.size, own.token_bytes),
            origin=own.origin,
            state="installed" if own.whole else "damaged",
            in_use=own == active,
        )
    return list(found.values())


def describe(row: Row, *, in_full: bool) -> dict[str, str]:
    """The row's cells, by column heading."""
    state = {"available": "", "installed": "in use" if row.in_use else "installed"}.get(row.state, row.state)
    cells = {"Model": row.label, "Size": names.size_text(row.size) if row.size else "?", "State": state}
    if in_full:
        return cells | {"Memory": names.size_text(row.memory) if row.memory else "?", "Licence": row.licence}
    return cells | ({"Model": row.name, "About": row.about} if row.usual else {"About": ""})
