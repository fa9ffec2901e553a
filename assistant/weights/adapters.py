"""LoRA adapters, and the model files that have one merged in.

An adapter is a GGUF and a JSON record that names it, in a folder for the weights that it was tuned on. The user's own
comes before the shipped one. Merging it once lets llama.cpp map the file, which `lora_path` would prevent.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from assistant import SHIPPED, environment
from assistant.reporting import Reporter
from assistant.settings import Settings
from assistant.storage import make_private_dir, write_atomic
from assistant.weights import store
from assistant.weights.caches import cache_dir, trim_caches

RECORD = "adapter.json"


@dataclass(frozen=True)
class Adapter:
    path: Path
    digest: str
    tools: dict[str, str]  # the version of each tool that it learnt
    command: str  # how it was made
    calibration: dict[str, Any]  # the self-test's result, by the level that it was run on


@dataclass(frozen=True)
class Runnable:
    """The GGUF that is really loaded, and a folder for what is derived from it."""

    model: store.Installed
    adapter: Adapter | None
    path: Path
    cache_dir: Path


def own_folder(model: store.Installed) -> Path:
    return environment.models_dir() / "adapters" / model.base


def find(model: store.Installed) -> Adapter | None:
    for folder in (own_folder(model), SHIPPED / "models" / "adapters" / model.base):
        with suppress(FileNotFoundError, ValueError, TypeError, KeyError):  # no usable record: no adapter
            record = json.loads((folder / RECORD).read_bytes())
            if (folder / record["path"]).is_file():
                return Adapter(**record | {"path": folder / record["path"]})
    return None


def save(folder: Path, adapter: Adapter) -> None:
    """Make this the folder's adapter. The record is written last, so until then the old one stays whole."""
    name = f"{adapter.digest}.gguf"
    write_atomic(folder / name, adapter.path.read_bytes())
    write_atomic(folder / RECORD, json.dumps(vars(adapter) | {"path": name}, indent=2).encode() + b"\n")
    for old in folder.glob("*.gguf"):
        if old.name != name:
            old.unlink()


def runnable(model: store.Installed, settings: Settings, reporter: Reporter, *, adapter: bool = True) -> Runnable:
    wanted = adapter and settings["model.adapter"] and model.planner == "guided"
    return with_adapter(model, find(model) if wanted else None, settings, reporter)


def with_adapter(model: store.Installed, adapter: Adapter | None, settings: Settings, reporter: Reporter) -> Runnable:
    if adapter is None:
        return Runnable(model, None, model.path, cache_dir(model))
    folder = cache_dir(model) / f"adapter-{adapter.digest}"
    merged = folder / "merged.gguf"
    if not merged.exists():
        from assistant.weights.merging import merge

        with store.workspace(reporter) as scratch:
            if not merged.exists():
                built = merge(model, adapter.path, scratch, reporter)
                make_private_dir(folder)
                built.replace(merged)
        trim_caches(settings, keep=[merged])
    return Runnable(model, adapter, merged, folder)
