"""Changes to a memo's Markdown that follow its own style, and leave every other byte as it was."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from assistant.plugin import HAN

from .document import END, Document, Entry, Section
from .enumerations import is_sentence, length, split

LONGEST_ENTRY = 12  # words; a longer text starts no list

_BULLET = re.compile(r"^(?:[-*+•]|\d{1,3}[.)])\s+(?:\[ \]\s*)?")
_DONE_ON = re.compile(r" ✅ ?\d{4}-\d\d-\d\d")
_SPACED = re.compile(rf"[{HAN}] +[{HAN}]")


class Addition(NamedTuple):
    """What is to be added to a document, and where."""

    document: Document
    section: Section | None
    content: str

    @property
    def model(self) -> Entry | None:
        """The entry that the new ones follow: the last open one of their kind, outside any "Done" section."""
        entries = [each for each in self.document.entries if self.section is None or self.section in each.sections]
        if self.section is None:
            entries = [each for each in entries if not any(section.is_finished for section in each.sections)]
        top = min((each.depth for each in entries), default=0)
        entries = [each for each in entries if each.depth == top]
        alike = [each for each in entries if each.text.endswith((".", "。")) == is_sentence(self.content)]
        return (alike or entries)[-1] if entries else None

    @property
    def is_list(self) -> bool:
        lines = self.content.split("\n")
        if len(lines) > 1:
            fits = all(length(line) <= LONGEST_ENTRY for line in lines)
            return fits and bool(self.model or not self.document.under(self.section))
        if self.model:
            return bool(self.model.line["marker"]) or not is_sentence(split(self.content)[0])
        is_short = length(split(self.content)[0]) <= LONGEST_ENTRY
        return is_short and bool(self.document.entries or not self.document.under(self.section))

    @property
    def things(self) -> list[str]:
        if not self.is_list:
            return [self.content]
        lines = [_BULLET.sub("", line.strip()) for line in self.content.split("\n") if line.strip()]
        # Where the list's own entries have spaces in them, a space does not part two entries.
        entries = self.document.entries
        spaces = 2 * sum(bool(_SPACED.search(each.text)) for each in entries) <= len(entries)
        return list(dict.fromkeys(thing for line in lines for thing in split(line, spaces=spaces)))

    def of(self, things: Sequence[str]) -> Document:
        """The document with these of its `things` added."""
        document, lines = self.document, self.document.under(self.section)
        model = self.model if self.is_list else None
        if self.is_list:
            things = [self._lead(number) + thing for number, thing in enumerate(things, 1)]
        if model:
            place, gap = [model, *document.children(model)][-1].line.end(), "\n"
        elif self.section and not lines:
            place, gap = self.section.start, "\n"
        else:
            place = lines[-1].line.end() if self.section else self._open_end()
            is_dense = len(lines) > 1 and lines[-2].line.end() == lines[-1].line.start()
            gap = "\n" if is_dense and not (self.is_list or lines[-1].line["marker"]) else "\n\n"
        kept = document.text[:place].rstrip("\r\n")
        rest = re.sub(rf"^{END}", "", document.text[len(kept) :])
        added = (gap if kept.strip("\ufeff") else "") + "\n".join(things) + "\n"
        return Document(kept + added.replace("\n", _newline(document)) + (rest if rest.strip() else ""))

    def _open_end(self) -> int:
        """The end of the text, or else of the heading before a closing "Done" section."""
        sections = self.document.sections
        if self.is_list and sections and any(each.is_finished for each in sections):
            return next((each.start for each in sections if not each.is_finished), self.document.top.end())
        return len(self.document.text)

    def _lead(self, number: int) -> str:
        """What starts the line so many places after the model."""
        model = self.model
        pattern = model or next((each for each in self.document.entries if not each.depth), None)
        if not pattern:
            return "- "
        marker = pattern.line["marker"] or ""
        if marker[:1].isdigit():
            marker = f"{(int(marker[:-1]) if model else 0) + number}{marker[-1]}"
        # A plain list gains a box only where an entry is ticked.
        peers = (each for each in self.document.entries if each.sections == pattern.sections and not each.done)
        box = [pattern, *peers][-1].line["box"]
        return pattern.line["indent"] + "".join(f"{each} " for each in (marker, box and _open(box)) if each)


def with_section(document: Document, name: str) -> Document:
    level = next((each.level for each in document.sections if each.level <= 6), 2)
    heading = f"\n\n{'#' * level} {name}\n".replace("\n", _newline(document))
    return Document(document.text.rstrip("\r\n") + heading)


def without(document: Document, entry: Entry) -> Document:
    """A whole line takes the lines indented under it along."""
    if entry.is_whole_line:
        return replaced(document, entry.line.start(), [entry, *document.children(entry)][-1].line.end(), "")
    parts = next(each for each in document.lines if each.line.start() == entry.line.start()).parts
    place = [part.start for part in parts].index(entry.start)
    start, end = (parts[place - 1].end, entry.end) if place else (entry.start, parts[1].start)
    return replaced(document, start, end, "")


def ticked(document: Document, entry: Entry) -> Document:
    return _marked(document, entry, "DONE" if (entry.line["box"] or "").isalpha() else "[x]")


def unticked(document: Document, entry: Entry) -> Document:
    if entry.is_whole_line and (stamp := _DONE_ON.search(document.text, entry.end, entry.line.end())):
        document = replaced(document, *stamp.span(), "")
    return _marked(document, entry, _open(entry.line["box"]))


def retitled(document: Document, title: str) -> Document:
    """With the title in its heading, which is added where there is none."""
    if document.heading:
        return replaced(document, *document.top.span("title"), title)
    end = document.top.end()
    return replaced(document, end, end, f"# {title}\n\n".replace("\n", _newline(document)))


def replaced(document: Document, start: int, end: int, text: str) -> Document:
    return Document(document.text[:start] + text + document.text[end:])


def _marked(document: Document, entry: Entry, box: str) -> Document:
    """One thing out of several in a line gets a line of its own."""
    line = entry.line
    lead = f"{line['indent']}{line['marker'] or '-'} {box} "
    if entry.is_whole_line:
        return replaced(document, line.start(), entry.start, lead)
    return replaced(without(document, entry), line.start(), line.start(), lead + entry.text + _newline(document))


def _open(box: str) -> str:
    return "TODO" if box.isalpha() else "[ ]"


def _newline(document: Document) -> str:
    first = re.search(END, document.text)
    return first[0] if first else "\n"
