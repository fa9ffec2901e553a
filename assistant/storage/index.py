"""A SQLite cache of a folder's files. The files are the truth: every query first looks for edits."""

import hashlib
import marshal
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

from assistant import environment
from assistant.errors import AssistantError
from assistant.storage.files import make_private_dir
from assistant.tasks import off_the_clock

Stamp = tuple[int, int, int]
Statement = str | tuple[str, Sequence[Any]]

LAYOUT = 3
HEADER_BYTES = 100  # of a SQLite file; the checksum of the rest is kept there
FILES_PER_SECOND = 500  # how many a `polling` reader looks at, on average

_stamp = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size")


@dataclass(frozen=True)
class FolderIndex:
    """Rows read from each file, in a table `entries(path, *columns)`; `path` is relative, with forward slashes.

    A file for which `read` raises ValueError or OSError is skipped, and listed in the table `unreadable(path, reason)`.
    """

    folder: Path
    suffix: str | tuple[str, ...]
    depths: range  # how many subfolders down a file may lie
    columns: Sequence[str]
    read: Callable[[Path], Iterable[Sequence[Any]]]
    version: str  # change it with anything that changes what `read` returns
    indexed: Sequence[str] = ()
    outdated: str = "FALSE"  # an SQL condition on rows that time has overtaken: their files are read again
    polling: bool = False  # for a job that asks every few seconds: an edit in place may be seen late, in a large folder

    def query(self, *statements: Statement, rescan: bool = True) -> list[list[Any]]:
        """The rows of each SQL statement, all from one view of the folder: a fresh one, or else the last query's."""
        try:
            return self._query(statements, rescan)
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            # Any other fault is a full, busy or read-only disk. Damage can also look like a mistake in the SQL.
            if not isinstance(error, sqlite3.OperationalError) or getattr(error, "sqlite_errorcode", 1) == 1:
                with suppress(OSError, sqlite3.OperationalError):
                    self._database().unlink(missing_ok=True)
                    return self._query(statements, True)
            return self._query(statements, True, ":memory:")

    def _database(self) -> Path:
        identity = repr((LAYOUT, str(self.folder), self.suffix, self.columns, self.version))
        return environment.cache_dir() / f"index-{hashlib.sha256(identity.encode()).hexdigest()[:16]}.sqlite"

    @off_the_clock()  # a first build, or another process's, takes as long as the folder is large
    def _query(self, statements: Iterable[Statement], rescan: bool, database: str = "") -> list[list[Any]]:
        with closing(sqlite3.connect(database or self._create(), timeout=120, isolation_level=None)) as db:
            db.execute("PRAGMA secure_delete = ON")  # a deleted memo must not linger here
            if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'scan'").fetchone():
                db.executescript(self._schema())
            last = db.execute("SELECT files, folders FROM scan").fetchone()
            if not last or (rescan and not (self.polling and self._can_wait(*last))):
                _verify(db)
                self._refresh(db)
            return [db.execute(*([each] if isinstance(each, str) else each)).fetchall() for each in statements]

    def _create(self) -> str:
        database = self._database()
        try:
            make_private_dir(database.parent)
            if not database.exists():  # its time of change says when the files were last looked at
                database.touch(mode=0o600)
        except OSError:
            return ":memory:"
        return str(database)

    def _can_wait(self, files: int, folders: bytes) -> bool:
        """Whether every file was looked at lately, and none has been added, replaced or removed since."""
        with suppress(OSError):
            if abs(time.time() - self._database().stat().st_mtime) < files / FILES_PER_SECOND:
                return all(_stamp(Path(folder).stat()) == stamp for folder, stamp in _unpack(folders).items())
            if files > FILES_PER_SECOND:
                os.utime(self._database())  # the time of the look that follows
        return False

    def _refresh(self, db: sqlite3.Connection) -> None:
        version = db.execute("PRAGMA data_version").fetchone()
        stamps, packed_stamps, packed_folders, digest = self._look()
        outdated = f"SELECT path FROM entries WHERE {self.outdated}"
        if db.execute(f"SELECT 1 FROM scan WHERE digest = ? AND NOT EXISTS ({outdated})", [digest]).fetchone():
            return
        db.execute("BEGIN IMMEDIATE")
        if db.execute("PRAGMA data_version").fetchone() != version:  # another process may have saved a later view
            stamps, packed_stamps, packed_folders, digest = self._look()
        saved = db.execute("SELECT stamps FROM stamps").fetchone()
        known = _unpack(saved[0]) if saved else {}
        known |= {path: (0, 0, 0) for (path,) in db.execute(outdated)}
        stale = [(_as_text(path),) for path, stamp in known.items() if stamps.get(path) != stamp]
        db.executemany("DELETE FROM entries WHERE path = ?", stale)
        db.executemany("DELETE FROM unreadable WHERE path = ?", stale)
        insert = f"INSERT INTO entries VALUES (?{', ?' * len(self.columns)})"
        for path, stamp in stamps.items():
            if known.get(path) != stamp:
                try:
                    if stamp[2] < 0:
                        raise ValueError(os.strerror(-stamp[2]))
                    db.executemany(insert, [(path, *row) for row in self.read(self.folder / path)])
                except (ValueError, OSError) as error:
                    db.execute("INSERT INTO unreadable VALUES (?, ?)", (_as_text(path), _as_text(str(error))))
        summary = digest, len(stamps), packed_folders
        db.execute("REPLACE INTO scan(rowid, digest, files, folders) VALUES (1, ?, ?, ?)", summary)
        db.execute("REPLACE INTO stamps(rowid, stamps) VALUES (1, ?)", [packed_stamps])
        db.execute(f"PRAGMA user_version = {_checksum(db)}")
        db.execute("COMMIT")

    def _schema(self) -> str:
        indexes = "".join(
            f"CREATE INDEX IF NOT EXISTS by_{number} ON entries({columns});"
            for number, columns in enumerate(["path", *self.indexed])
        )
        return f"""
            BEGIN IMMEDIATE;
            CREATE TABLE IF NOT EXISTS entries(path, {", ".join(self.columns)}); {indexes}
            CREATE TABLE IF NOT EXISTS unreadable(path PRIMARY KEY, reason);
            CREATE TABLE IF NOT EXISTS stamps(stamps);
            CREATE TABLE IF NOT EXISTS scan(digest, files, folders);
            COMMIT;
        """

    def _look(self) -> tuple[dict[str, Stamp], bytes, bytes, bytes]:
        """The files' stamps, the same packed, the folders' packed, and a digest of both."""
        stamps: dict[str, Stamp] = {}
        folders: dict[str, Stamp] = {}
        try:
            self._scan(str(self.folder), "", stamps, folders, ())
        except OSError as error:
            raise AssistantError(f"The folder {self.folder} cannot be read: {error.strerror}.") from error
        packed = marshal.dumps(stamps, 2), marshal.dumps(folders, 2)
        return stamps, *packed, hashlib.sha1(b"".join(packed), usedforsecurity=False).digest()

    def _scan(
        self, folder: str, prefix: str, stamps: dict[str, Stamp], folders: dict[str, Stamp], above: tuple[object, ...]
    ) -> None:
        """Fill in the stamps. The loop is most of what a command costs on years of data."""
        depth = prefix.count("/")
        suffix, goes_deeper = self.suffix if depth in self.depths else (), depth + 1 < self.depths.stop
        try:
            status = Path(folder).stat()
            if (identity := (status.st_dev, status.st_ino)) in above and status.st_ino:
                return  # a link to a folder that holds it
            folders[folder] = _stamp(status)
            entries = os.scandir(folder)
        except FileNotFoundError:
            return
        except OSError as error:
            if depth == 0:
                raise
            if not folder.endswith("lost+found"):
                stamps[prefix] = _unreadable(error)
            return
        with entries:
            for entry in entries:
                name = entry.name
                try:
                    if name.endswith(suffix) and entry.is_file():
                        stamps[prefix + name] = _stamp(entry.stat())
                    elif goes_deeper and not name.startswith(".") and entry.is_dir():
                        self._scan(entry.path, f"{prefix}{name}/", stamps, folders, (*above, identity))
                except FileNotFoundError:  # removed a moment ago
                    continue
                except OSError as error:  # such as a link that loops
                    if name.endswith(suffix):
                        stamps[prefix + name] = _unreadable(error)


def _verify(db: sqlite3.Connection) -> None:
    """SQLite itself takes a zeroed sector for rows that are empty."""
    db.execute("BEGIN")
    [(saved,)] = db.execute("PRAGMA user_version")
    sound = saved == _checksum(db) if saved else not db.execute("SELECT 1 FROM scan").fetchone()
    db.execute("COMMIT")
    if not sound:
        raise sqlite3.DatabaseError("wrong checksum")


def _checksum(db: sqlite3.Connection) -> int:
    return zlib.crc32(memoryview(db.serialize())[HEADER_BYTES:]) >> 1 or 1


def _unreadable(error: OSError) -> Stamp:
    """In the place of the size, it holds the error's number."""
    return 0, 0, -(error.errno or 1)


def _unpack(packed: bytes) -> dict[str, Stamp]:
    try:
        return dict(marshal.loads(packed))
    except (ValueError, EOFError, TypeError) as error:
        raise sqlite3.DatabaseError("damaged stamps") from error


def _as_text(name: str) -> str:
    """A file's name may hold bytes that are not UTF-8, which SQLite refuses."""
    return name.encode(errors="replace").decode()
