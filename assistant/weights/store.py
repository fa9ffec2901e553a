"""The models on this machine.

Each level is a folder, weights/NAME/LEVEL, with the GGUF and a record of it. The folder is put together elsewhere
and renamed into place, so a file that is not whole never looks installed.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from assistant import environment
from assistant.errors import AssistantError
from assistant.reporting import Reporter
from assistant.storage import make_private_dir, read_or_none, write_atomic
from assistant.weights import names

RECORD = "record.json"
SEAL = "verified"  # the state in which the file last had its hash
DOWNLOADED, CONVERTED, QUANTIZED, IMPORTED = "from the hub", "converted here", "quantized here", "imported"
SPARE_BYTES = 50_000_000  # so that a model never takes the room that memos need
WAITING = "Waiting for another assistant process, which is installing a model"


@dataclass(frozen=True)
class Installed:
    name: str
    level: str
    path: Path
    digest: str  # SHA-256, taken at install
    dialect: names.Dialect
    planner: names.Planner
    base: str  # the same for all levels of the same weights; safe as a file name
    size: int = 0
    origin: str = ""
    token_bytes: int = 0  # memory for one token of context

    @property
    def label(self) -> str:
        return f"{self.name}:{self.level}"

    @property
    def whole(self) -> bool:
        """Whether the file is there at its recorded size."""
        return self.path.is_file() and self.path.stat().st_size == self.size

    def verify(self) -> bool:
        """Whether the file still has its hash. This reads all of it."""
        return self.whole and sha256(self.path) == self.digest

    def sound(self) -> bool:
        """Like `verify`, but the file is read only if the system says that it was touched since it last passed."""
        if not self.whole:
            return False
        status, seal = self.path.stat(), self.path.with_name(SEAL)
        state = f"{self.digest} {status.st_mtime_ns} {status.st_ctime_ns}".encode()
        if read_or_none(seal) != state:
            if not self.verify():
                return False
            with suppress(OSError):  # a read-only disk only costs time
                write_atomic(seal, state, durable=False)
        return True

    def damaged(self) -> AssistantError:
        cure = "Import it again" if self.origin == IMPORTED else f"Run `assistant models download {self.label}`"
        return AssistantError(f"{self.path} is missing or damaged. {cure}.")


def root() -> Path:
    return environment.models_dir() / "weights"


def downloads_dir(name: str) -> Path:
    return environment.models_dir() / "downloads" / name


def installed(name: str = "*") -> list[Installed]:
    """By name, the most precise level first."""
    found = []
    for file in root().glob(f"{name}/*/{RECORD}"):
        with suppress(FileNotFoundError, ValueError, TypeError, KeyError):  # no usable record: not installed
            record = json.loads(file.read_bytes())
            found.append(Installed(**record | {"path": file.with_name(record["path"])}))
    return sorted(found, key=lambda model: (model.name, names.coarseness(model.level), model.level))


def find(name: str, level: str | None) -> Installed | None:
    """With no level: the default one, or else the most precise one installed."""
    levels = {model.level: model for model in installed(name)}
    if level:
        return levels.get(level)
    return levels.get(names.DEFAULT_LEVEL) or next(iter(levels.values()), None)


def sha256(path: Path) -> str:
    import hashlib

    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def require_space(size: int) -> None:
    folder = environment.models_dir()
    free = shutil.disk_usage(folder).free
    if size + SPARE_BYTES > free:
        raise AssistantError(
            f"This needs {names.size_text(size + SPARE_BYTES)} of disk, and {folder} has {names.size_text(free)} free. "
            "Make room, or set ASSISTANT_MODELS to a folder on another disk."
        )


@contextmanager
def workspace(reporter: Reporter) -> Iterator[Path]:
    """The sole right to change the models, and an empty folder on their disk."""
    from filelock import FileLock, Timeout

    make_private_dir(environment.models_dir())
    lock = FileLock(environment.models_dir() / "install.lock")
    scratch = environment.models_dir() / "scratch"
    waited = False
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            waited = True
            reporter.progress(WAITING, 0, 1)
    try:
        if waited:
            reporter.progress(WAITING, 1, 1)
        shutil.rmtree(scratch, ignore_errors=True)  # left by a process that was killed
        folder = scratch / os.urandom(8).hex()
        make_private_dir(folder)
        yield folder
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        lock.release()


def publish(model: Installed) -> Installed:
    """Install a model whose file lies in the workspace."""
    staged, folder = model.path.with_name(os.urandom(8).hex()), root() / model.name / model.level
    file = f"{model.name}-{model.level}.gguf"
    make_private_dir(staged)
    with model.path.rename(staged / file).open("r+b") as weights:
        os.fsync(weights.fileno())
    write_atomic(staged / RECORD, json.dumps(asdict(model) | {"path": file}, indent=2).encode())
    discard(model)
    make_private_dir(folder.parent)
    staged.rename(folder)
    return replace(model, path=folder / file)


def discard(model: Installed) -> None:
    """Delete a level and its caches. The caller holds the workspace."""
    folder = root() / model.name / model.level
    (folder / RECORD).unlink(missing_ok=True)
    with suppress(FileNotFoundError):
        shutil.rmtree(folder)
    with suppress(OSError):  # other levels remain
        folder.parent.rmdir()
