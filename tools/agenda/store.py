"""Reads the vdir through its index. Only a changed file, or a far-off window, makes it load the iCalendar libraries."""

import json
import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from assistant.plugin import AssistantError, Context, FolderIndex, Item, Statement, alike

from . import subscriptions
from .entries import EVENT, FEED, REMINDER, SERIES, UNDATED, Entry, Record, seconds
from .words import say

FORMAT = 3
BEHIND, AHEAD = timedelta(days=184), timedelta(days=460)  # repeats are indexed this far from the quarter's first day


def vdir(ctx: Context) -> Path:
    return ctx.settings.folder("calendar.folder", "calendars")


def check_present(ctx: Context) -> None:
    """A folder that the user pointed to is never taken for an empty one, nor made anew: its disk may be away."""
    folder = vdir(ctx)
    if (ctx.settings["calendar.folder"] or folder.is_symlink()) and not os.path.isdir(folder):  # noqa: PTH112
        raise AssistantError(say(ctx.language, "folder_missing", name=folder))


class Store:
    """The vdir and the subscribed feeds as they are when first asked. Make a new one for each request."""

    def __init__(self, ctx: Context, *, polling: bool = False) -> None:
        self.ctx, self.folder, self.zone = ctx, vdir(ctx), ctx.now.tzinfo
        self.now = int(ctx.now.timestamp())
        quarter = date(ctx.now.year, (ctx.now.month - 1) // 3 * 3 + 1, 1)
        self.horizon = seconds(quarter - BEHIND, self.zone), seconds(quarter + AHEAD, self.zone)
        self._scanned = False
        folders = {".ics": self.folder, FEED: subscriptions.root()}
        self._indexes = [
            FolderIndex(
                folder,
                suffix,
                range(2),
                Record._fields[1:],
                lambda path: [record[1:] for record in self._read(path, self.horizon)],
                version=f"{FORMAT} {self.zone}",
                indexed=["kind, last, first"],
                outdated=f"kind = '{SERIES}' AND last != {self.horizon[1]}",
                polling=polling or ctx.is_draft,
            )
            for suffix, folder in folders.items()
            if suffix != FEED or folder.is_dir()
        ]

    def between(self, kind: str, start: date, end: date, where: str = "TRUE") -> list[Entry]:
        """Every occurrence that overlaps the window, in time order."""
        low, high = seconds(start, self.zone), seconds(end, self.zone)
        records = self.records(f"kind = ? AND last >= ? AND first < ? AND {where}", kind, low, high)
        if low < self.horizon[0] or high > self.horizon[1]:
            records = [record for record in records if record.rule is None]
            records += [record for record in self._expanded(low, high) if record.kind == kind]
        entries = []
        for record in records:
            starts = record.starts
            first = bisect_left(starts, low - max(record.length - 1, 0))
            entries += [Entry(record, at, self.zone) for at in starts[first : bisect_left(starts, high)]]
        return in_order(entries)

    def current(self, kind: str, since: int = -UNDATED) -> list[Entry]:
        """Each item that lasts beyond `since`, in time order, at the occurrence that `nearest` gives."""
        return self.nearest(self.records("kind = ? AND last >= ?", kind, since))

    def mentioning(self, kind: str, said: Iterable[str]) -> list[Entry]:
        """Those of `current` that hold something like one of the terms, found without loading the others."""
        texts = self._query(("SELECT group_concat(words, '') FROM entries WHERE +kind = ?", [kind]))
        vocabulary = {word for (text,) in texts for word in (text or "").split()}
        forms = json.dumps([f" {form} " for term in said for form in alike(term, vocabulary)])
        holds_one = "EXISTS (SELECT 1 FROM json_each(?) WHERE instr(words, value))"
        return self.nearest(self.records(f"+kind = ? AND {holds_one}", kind, forms))

    def titles(self, kind: str, since: int, most: int) -> list[str]:
        """Those of the items that last beyond `since`, from the earliest."""
        query = "SELECT title FROM entries WHERE kind = ? AND last >= ? GROUP BY title ORDER BY min(first) LIMIT ?"
        return [title for (title,) in self._query((query, [kind, since, most])) if title]

    def occurrences(self, entry: Entry) -> list[Entry]:
        """All of its series that the index holds."""
        records = self.records("path = ? AND uid = ? AND +kind = ?", *entry.series, entry.record.kind)
        return in_order(Entry(record, at, self.zone) for record in records for at in record.starts)

    def nearest(self, records: Iterable[Record]) -> list[Entry]:
        """One that repeats at its next time, or else its last; a reminder at the first time that is still owed."""
        entries = []
        repeating: dict[tuple[str, str], list[Entry]] = {}
        for record in records:
            if record.rule is None:
                entries.append(Entry(record, record.first, self.zone))
                continue
            starts = record.starts
            owed = record.kind == REMINDER and not record.is_alarm
            at = starts[0 if owed else min(bisect_left(starts, self.now - record.length + 1), len(starts) - 1)]
            repeating.setdefault((record.path, record.uid), []).append(Entry(record, at, self.zone))
        for choices in repeating.values():
            entries.append(min(choices, key=lambda entry: (entry.until <= self.now, abs(entry.at - self.now))))
        return in_order(entries)

    def find(self, item: Item) -> Entry | None:
        """What an item stands for now, wherever it has been moved since."""
        path, uid, *slot = json.loads(item.id)
        records = self.records("path = ? AND uid = ? AND +kind = ?", path, uid, item.kind)
        if not slot:
            return next(iter(self.nearest(records)), None)
        for record in records:
            if (at := slot[0] + record.displaced) in record.starts:
                return Entry(record, at, self.zone)
        day = date.fromisoformat((item.start or "")[:10])
        return next((entry for entry in self.between(EVENT, day, day + timedelta(days=1)) if entry.id == item.id), None)

    def kinds_by_collection(self) -> dict[str, set[str]]:
        kinds: dict[str, set[str]] = {}
        for name, kind in self._query("SELECT DISTINCT substr(path, 1, instr(path, '/') - 1), kind FROM entries"):
            kinds.setdefault(name, set()).add(kind)
        return kinds

    def own_records(self) -> list[Record]:
        return [record for record in self.records("TRUE") if not record.is_subscribed]

    def records(self, condition: str, *values: object) -> list[Record]:
        return list(map(Record._make, self._query((f"SELECT * FROM entries WHERE {condition}", values))))

    def _query(self, statement: Statement) -> list[Any]:
        try:
            if not self._scanned:
                self._check_folders()
            statements = statement, "SELECT * FROM unreadable"
            answers = [index.query(*statements, rescan=not self._scanned) for index in self._indexes]
        except OSError as error:
            reason = error.strerror or error
            raise AssistantError(
                say(self.ctx.language, "folder_unreadable", name=self.folder, reason=reason)
            ) from error
        self._scanned = True
        for path, reason in (row for _, unreadable in answers for row in unreadable):
            self._skip(path, reason)
        return [row for rows, _ in answers for row in rows]

    def _check_folders(self) -> None:
        check_present(self.ctx)
        for path in self.folder.iterdir() if self.folder.exists() else ():
            is_collection = path.suffix != ".ics" and not path.name.startswith(".") and path.name != "lost+found"
            if is_collection and not path.is_file() and not os.access(path, os.R_OK | os.X_OK):
                self.ctx.warn(say(self.ctx.language, "collection_unreadable", name=path))

    def _expanded(self, low: int, high: int) -> Iterator[Record]:
        for path in sorted({record.path for record in self.records("kind = ? AND first < ?", SERIES, high)}):
            try:
                records = self._read(self._file(path), (low, high))
            except (ValueError, OSError) as error:
                self._skip(path, str(error))
            else:
                yield from (record._replace(path=path) for record in records if record.rule is not None)

    def _file(self, path: str) -> Path:
        return (subscriptions.root() if path.endswith(FEED) else self.folder) / path

    def _read(self, path: Path, window: tuple[int, int]) -> list[Record]:
        from .expansion import read_file

        return read_file(path, window, self.zone)

    def _skip(self, path: str, reason: str) -> None:
        self.ctx.warn(say(self.ctx.language, "skipped", name=self._file(path), reason=reason))


def in_order(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (entry.at, not entry.record.all_day, entry.record.title))
