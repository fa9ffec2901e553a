"""Files that can be made again. Each ends in a checksum, so that a damaged one counts as missing."""

import hashlib
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from assistant.storage.files import read_or_none, write_atomic


def cache_file(folder: Path, kind: str, *identity: object) -> Path:
    """`identity` is everything that the content depends on."""
    return folder / f"{kind}-{hashlib.sha256(repr(identity).encode()).hexdigest()[:16]}"


def load(file: Path) -> bytes | None:
    saved = read_or_none(file) or b""
    content = saved[:-4]
    return content if saved[-4:] == _checksum(content) else None


def mark_used(file: Path) -> None:
    """So that trimming takes it last: most disks note a read only once a day, and some never."""
    with suppress(OSError):
        os.utime(file)


def sealed(content: bytes) -> bytes:
    """What `load` accepts."""
    return content + _checksum(content)


def save(file: Path, content: bytes) -> None:
    with suppress(OSError):  # a full or read-only disk only costs time
        write_atomic(file, sealed(content), durable=False)


def load_or_make(file: Path, make: Callable[[], bytes]) -> bytes:
    if (content := load(file)) is None:
        save(file, content := make())
    mark_used(file)
    return content


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)
