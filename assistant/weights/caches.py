"""Files derived from a model, which can always be made again."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from assistant import environment
from assistant.settings import Settings
from assistant.storage import make_private_dir
from assistant.weights import store


def cache_dir(model: store.Installed) -> Path:
    """A folder for this exact file, which is removed with it."""
    folder = store.root() / model.name / model.level / f"cache-{model.digest[:16]}"
    with suppress(OSError):  # a read-only disk only costs time
        make_private_dir(folder)
    return folder


def trim_caches(settings: Settings, keep: Collection[Path] = ()) -> None:
    """Delete the files that were longest neither read nor touched, apart from `keep`, until all caches fit."""
    files = []
    for path in (*store.root().glob("*/*/cache-*/**/*"), *environment.learnt_dir().glob("*")):
        with suppress(FileNotFoundError):  # another process is trimming too
            if path.is_file():
                status = path.stat()
                files.append((max(status.st_atime, status.st_mtime), status.st_size, path))
    excess = sum(size for _, size, _ in files) - settings["model.cache_mb"] * 1_000_000
    for _, size, path in sorted(files):
        if excess > 0 and path not in keep:
            path.unlink(missing_ok=True)
            excess -= size
