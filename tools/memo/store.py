"""The folder of memos: its index, reading one, and the changes that save one."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, Literal, NamedTuple

from assistant.plugin import AssistantError, Change, Context, FolderIndex, Item, Texts, key_terms, names, stem

from .document import Document
from .facts import facts
from .titles import file_stem, title_key

say = Texts(__file__)

LARGEST_MB = 2  # about 300,000 words
LONGEST_TITLE = 200
DEEPEST_FOLDER = 16
MOST_WARNINGS = 3
SUFFIXES = (".md", ".markdown")
MOST_NAMES = {"memo": 150, "list item": 250, "memo text": 100}  # offered to the reader, latest first
NAMES_IN_A_MEMO, LONGEST_NAME = 60, 60
_SUMMARY = "modified, path, title, keys, opening, aliases, headings, is_list"
_IMPLIED = {  # words that a text answers to without holding them
    "phone": re.compile(r"\d(?:[ ().-]{0,2}\d){6}(?<!\d{4}-\d\d-\d)"),
    "email": re.compile(r"\w@\w"),
    "price": re.compile(r"[$£€¥￥] ?\d|\d ?[元块€]"),
}


class Memo(NamedTuple):
    modified: float
    path: str  # within the folder
    title: str
    keys: str  # |title|file name|aliases|, each as its `title_key`
    opening: str = ""  # the first line, where the title is only the start of it
    aliases: str = ""  # one to a line
    headings: str = ""  # likewise
    is_list: bool = False

    @property
    def stem(self) -> str:
        return self.path.rpartition("/")[2].rpartition(".")[0]

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def item(self) -> Item:
        """Told from others of its title by its subfolder, and by its file's name where that is another."""
        place = self.folder if self.stem == file_stem(self.title) else self.path.rpartition(".")[0]
        return Item("memo", self.path, self.title, detail=place)


@dataclass
class Store:
    """One view of the folder, for the length of a call."""

    ctx: Context
    unreadable: Sequence[Memo] = ()  # known by their file names, once the index has been read

    @cached_property
    def folder(self) -> Path:
        return self.ctx.settings.folder("memo.folder", "memos")

    @cached_property
    def memos(self) -> list[Memo]:
        """Last changed first."""
        return list(map(Memo._make, self._select(_SUMMARY)))

    def words(self, column: Literal["words", "entries"]) -> list[str]:
        """The searchable form of each memo's whole text, or of its list entries, in the order of `memos`."""
        rows = self._select(f"{_SUMMARY}, {column}")
        self.memos = [Memo._make(row[:-1]) for row in rows]
        return [row[-1] for row in rows]

    def load(self, memo: Memo) -> Document:
        try:
            return _load(self.folder / memo.path)
        except (ValueError, OSError) as error:
            raise AssistantError(self._unreadable(memo.path, str(error))) from error

    def change(self, memo: Memo, before: Document | None, after: Document | None) -> Change:
        old, new = (document.text.encode() if document else None for document in (before, after))
        if new and len(new) > LARGEST_MB * 2**20:
            raise AssistantError(say(self.ctx.language, "too_large", limit=LARGEST_MB))
        return Change(self.folder / memo.path, old, new)

    def unused(self, title: str, folder: str = "") -> Memo:
        """A memo to create: its title is numbered if it is taken, and so is its file's name."""
        if len(title) > LONGEST_TITLE:
            raise AssistantError(say(self.ctx.language, "long_title", limit=LONGEST_TITLE))
        titles = {_folded(memo.title) for memo in self.memos}
        title = next(each for each in _numbered(title) if _folded(each) not in titles)
        # Compared without case, since the folder may be synced to a disk that ignores it.
        paths = {_folded(memo.path) for memo in (*self.memos, *self.unreadable)}
        candidates = (f"{folder}/{each}.md".lstrip("/") for each in _numbered(file_stem(title)))
        # A file made since the folder was read is not stepped around: the commit refuses, and the call runs afresh.
        path = next(each for each in candidates if _folded(each) not in paths and not _is_taken(self.folder / each))
        return Memo(0, path, title, "")

    def index(self, *, polling: bool = False) -> FolderIndex:
        return FolderIndex(
            self.folder,
            SUFFIXES,
            depths=range(DEEPEST_FOLDER),
            columns=(*_SUMMARY.replace("path, ", "").split(", "), "names", "entries", "words"),
            read=_index_rows,
            version="3",
            indexed=(_SUMMARY,),
            polling=polling or self.ctx.is_draft,
        )

    def _select(self, columns: str) -> list[Any]:
        rows, faults = self.index().query(
            f"SELECT {columns} FROM entries ORDER BY modified DESC", "SELECT path, reason FROM unreadable ORDER BY path"
        )
        self.unreadable = [Memo(0, path, Path(path).stem, f"|{title_key(Path(path).stem)}|") for path, _ in faults]
        for path, reason in faults[:MOST_WARNINGS]:
            self.ctx.warn(self._unreadable(path, reason))
        if len(faults) > MOST_WARNINGS:
            self.ctx.warn(say(self.ctx.language, "more_unreadable", count=len(faults) - MOST_WARNINGS))
        return rows

    def _unreadable(self, path: str, reason: str) -> str:
        return say(self.ctx.language, "unreadable", path=self.folder / path, reason=reason)


@names
def stored_names(ctx: Context) -> Iterator[tuple[str, str]]:
    """Titles, list entries, headings and the keys of facts, from the memos last changed."""
    latest = f"SELECT names FROM entries ORDER BY modified DESC LIMIT {MOST_NAMES['memo']}"
    [rows] = Store(ctx).index(polling=True).query(latest)
    room = dict(MOST_NAMES)
    for line in (line for (lines,) in rows for line in lines.split("\n") if line):
        kind, _, name = line.partition("\t")
        if room[kind]:
            room[kind] -= 1
            yield kind, name


def searchable(text: str) -> str:
    """The stems, each between spaces, so that a substring test finds whole words and phrases."""
    implied = [word.replace("-", "") for word in text.split() if "-" in word.strip("-")]  # "wifi" finds "Wi-Fi"
    implied += [word for word, pattern in _IMPLIED.items() if pattern.search(text)]
    return f" {' '.join(map(stem, key_terms(' '.join([text, *implied]))))} "


def _is_taken(path: Path) -> bool:
    """By something that the index does not list. Writing through a dangling link would leave the folder."""
    return path.is_symlink() or path.is_dir()


def _load(path: Path) -> Document:
    if path.stat().st_size > LARGEST_MB * 2**20:
        raise ValueError(f"it is larger than {LARGEST_MB} MB")
    try:
        return Document(path.read_bytes().decode())
    except UnicodeDecodeError as error:
        raise ValueError("it is not UTF-8 text; save it as UTF-8") from error


def _index_rows(path: Path) -> Iterator[Sequence[Any]]:
    if path.name.startswith("."):
        return
    document = _load(path)
    declared = [*document.declared("title"), *document.declared("aliases"), *document.declared("alias")]
    title = (document.heading or next(iter(document.declared("title")), ""))[: 2 * LONGEST_TITLE] or path.stem
    titles = dict.fromkeys(" ".join(each.split()) for each in (title, path.stem, *declared))
    first_line = document.body[:300].partition("\n")[0]
    headings = [section.name for section in document.sections[:NAMES_IN_A_MEMO]]
    prose = (line.text for line in document.lines[:NAMES_IN_A_MEMO] if not line.line["box"])
    spoken_of = {
        "memo": list(titles),
        "list item": [entry.text for entry in sorted(document.entries, key=lambda entry: entry.done)],
        "memo text": [*headings, *(fact["key"].strip() for line in prose for fact in facts(line))],
    }
    yield (
        path.stat().st_mtime,
        title,
        "|".join(["", *map(title_key, titles), ""]),
        first_line if first_line.startswith(title) else "",
        "\n".join(list(titles)[1:]),
        "\n".join(headings),
        2 * len(document.entries) >= len(document.lines),
        "\n".join(
            f"{kind}\t{name}"
            for kind, found in spoken_of.items()
            for name in found[:NAMES_IN_A_MEMO]
            if 0 < len(name) <= LONGEST_NAME
        ),
        searchable("\n".join(entry.text for entry in document.entries)),
        searchable(f"{path.stem}\n{document.text}"),
    )


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} {number}" for number in count(2))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
