"""A SQLite cache of a folder's files. The files are the truth: every query first looks for edits."""

import hashlib
import marshal
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from assistant import environment
from assistant.storage.files import make_private_dir
from assistant.timing import off_the_clock

Stamp = tuple[int, int, int]
Statement = str | tuple[str, Sequence[Any]]


@dataclass(frozen=True)
class FolderIndex:
    """Rows read from each file, in a table `entries(path, *columns)`; `path` is relative, with forward slashes.

    A file for which `read` raises ValueError or OSError is skipped, and listed in the table `unreadable(path, reason)`.
    """

    folder: Path
    suffix: str
    depths: range  # how many subfolders down a file may lie
    columns: Sequence[str]
    read: Callable[[Path], Iterable[Sequence[Any]]]
    version: str  # change it with anything that changes what `read` returns
    indexed: Sequence[str] = ()
    outdated: str = "FALSE"  # an SQL condition on rows that time has overtaken: their files are read again

    def query(self, *statements: Statement, rescan: bool = True) -> list[list[Any]]:
        """The rows of each SQL statement, all from one view of the folder: a fresh one, or else the last query's."""
        try:
            return self._query(statements, rescan)
        except sqlite3.OperationalError:  # a full or read-only disk: do without the cache
            return self._query(statements, True, ":memory:")
        except sqlite3.DatabaseError:
            self._database().unlink(missing_ok=True)
            return self._query(statements, True)

    def _database(self) -> Path:
        identity = repr((str(self.folder), self.suffix, self.columns, self.version))
        return environment.cache_dir() / f"index-{hashlib.sha256(identity.encode()).hexdigest()[:16]}.sqlite"

    @off_the_clock()  # a first build, or another process's, takes as long as the folder is large
    def _query(self, statements: Iterable[Statement], rescan: bool, database: str = "") -> list[list[Any]]:
        with closing(sqlite3.connect(database or self._create(), timeout=120, isolation_level=None)) as db:
            db.execute("PRAGMA secure_delete = ON")  # a deleted memo must not linger here
            if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'scan'").fetchone():
                db.executescript(self._schema())
            if rescan or not db.execute("SELECT 1 FROM scan").fetchone():
                self._refresh(db)
            return [db.execute(*([each] if isinstance(each, str) else each)).fetchall() for each in statements]

    def _create(self) -> str:
        database = self._database()
        try:
            make_private_dir(database.parent)
            database.touch(mode=0o600)
        except OSError:
            return ":memory:"
        return str(database)

    def _refresh(self, db: sqlite3.Connection) -> None:
        stamps = dict(self._scan(str(self.folder), "", 0))
        digest = hashlib.sha1(marshal.dumps(stamps, 2), usedforsecurity=False).digest()
        outdated = f"SELECT path FROM entries WHERE {self.outdated}"
        if db.execute(f"SELECT 1 FROM scan WHERE digest = ? AND NOT EXISTS ({outdated})", [digest]).fetchone():
            return
        db.execute("BEGIN IMMEDIATE")
        saved = db.execute("SELECT stamps FROM stamps").fetchone()
        try:
            known: dict[str, Stamp] = dict(marshal.loads(saved[0])) if saved else {}
        except (ValueError, EOFError, TypeError) as error:
            raise sqlite3.DatabaseError("damaged stamps") from error
        known |= {path: (0, 0, 0) for (path,) in db.execute(outdated)}
        stale = [(_as_text(path),) for path, stamp in known.items() if stamps.get(path) != stamp]
        db.executemany("DELETE FROM entries WHERE path = ?", stale)
        db.executemany("DELETE FROM unreadable WHERE path = ?", stale)
        insert = f"INSERT INTO entries VALUES (?{', ?' * len(self.columns)})"
        for path, stamp in stamps.items():
            if known.get(path) != stamp:
                try:
                    db.executemany(insert, [(path, *row) for row in self.read(self.folder / path)])
                except (ValueError, OSError) as error:
                    db.execute("INSERT INTO unreadable VALUES (?, ?)", (_as_text(path), _as_text(str(error))))
        db.execute("REPLACE INTO scan(rowid, digest) VALUES (1, ?)", [digest])
        db.execute("REPLACE INTO stamps(rowid, stamps) VALUES (1, ?)", [marshal.dumps(stamps, 2)])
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
            CREATE TABLE IF NOT EXISTS scan(digest);
            COMMIT;
        """

    def _scan(self, folder: str, prefix: str, depth: int) -> Iterator[tuple[str, Stamp]]:
        try:
            entries = list(os.scandir(folder))
        except FileNotFoundError:
            return
        except PermissionError:
            if depth == 0:
                raise
            return  # such as lost+found
        for entry in entries:
            name = entry.name
            if name.endswith(self.suffix) and depth in self.depths and entry.is_file():
                try:
                    status = entry.stat()
                except FileNotFoundError:  # removed a moment ago
                    continue
                yield prefix + name, (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
            elif depth + 1 < self.depths.stop and not name.startswith(".") and entry.is_dir():
                yield from self._scan(entry.path, f"{prefix}{name}/", depth + 1)


def _as_text(name: str) -> str:
    """A file's name may hold bytes that are not UTF-8, which SQLite refuses."""
    return name.encode(errors="replace").decode()
