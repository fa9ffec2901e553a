"""A memo's Markdown: its heading, its list entries, and edits that leave every other byte as it was."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from assistant.plugin.matching import terms
from assistant.text import is_han

LONGEST_PART, LONGEST_ENTRY = 4, 12  # in words; two Chinese characters count as one

_END, _REST = r"(?:\r\n|\n|\r(?!\n))", r"[^\r\n]*"
_TOP = re.compile(rf"\ufeff?(?:---{_END}(?:{_REST}{_END})*?---[ \t]*{_END})?(?:\s*# +(?P<title>\S{_REST}){_END}?)?")
_LINE = re.compile(
    r"(?P<indent>[ \t]*)(?:(?P<marker>[-*+]|\d{1,9}[.)])[ \t]+(?P<box>\[[ xX]\](?!\S)[ \t]*)?)?"
    rf"(?P<text>{_REST}){_END}?"
)
_COMMA = r"(?:,(?!\d{3})|[，、])"
_SEPARATOR = re.compile(rf" ?{_COMMA} ?(?:and |& |和|还有|以及)?| and | & |(?<=[^\s,，、])(?:和|还有|以及)(?=\S)")


class Entry(NamedTuple):
    """A line of a list, or one of the things that such a line names."""

    text: str
    start: int
    end: int
    line: re.Match[str]

    @property
    def done(self) -> bool:
        return "x" in (self.line["box"] or "").lower()

    @property
    def parts(self) -> list["Entry"]:
        spans = part_spans(self.text)
        return [Entry(self.text[start:end], self.start + start, self.start + end, self.line) for start, end in spans]

    @property
    def is_whole_line(self) -> bool:
        return self.text == self.line["text"].rstrip()


@dataclass(frozen=True)
class Document:
    text: str

    @classmethod
    def new(cls, title: str, body: str = "") -> "Document":
        return cls(f"# {title}\n\n{body}\n" if body else f"# {title}\n")

    @cached_property
    def _top(self) -> re.Match[str]:
        """The byte order mark, front matter and title, each where there is one."""
        top = _TOP.match(self.text)
        assert top
        return top

    @property
    def heading(self) -> str:
        return (self._top["title"] or "").strip()

    @property
    def body(self) -> str:
        return re.sub(_END, "\n", self.text[self._top.end() :]).strip("\n").rstrip()

    @cached_property
    def entries(self) -> list[Entry]:
        """List items, and lines so short that they serve as such."""
        entries, in_code = [], False
        for line in _LINE.finditer(self.text, self._top.end()):
            text = line["text"].rstrip()
            if text.startswith(("```", "~~~")):
                in_code = not in_code
            elif not in_code and text.strip("-*_= ") and (line["marker"] or _is_bare_entry(text)):
                entries.append(Entry(text, line.start("text"), line.start("text") + len(text), line))
        return entries

    def with_added(self, content: str) -> "Document":
        """The content at the end: as entries in the style of the list that is there, or else as a paragraph."""
        last = self.entries[-1] if self.entries else None
        ends_in_list = bool(last and last.line["marker"] and not self.text[last.end :].strip())
        if "\n" in content or not (ends_in_list or length(content) <= LONGEST_ENTRY):
            addition, ends_in_list = content, False
        else:
            addition = "\n".join(self._marker(number) + each for number, each in enumerate(split(content), 1))
        kept = self.text.rstrip("\r\n")
        gap = "" if not kept.strip("\ufeff") else "\n" if ends_in_list else "\n\n"
        return Document(kept + f"{gap}{addition}\n".replace("\n", self._newline))

    def without(self, entry: Entry) -> "Document":
        if entry.is_whole_line:
            return self._replaced(*entry.line.span(), "")
        parts = next(each for each in self.entries if each.line.start() == entry.line.start()).parts
        place = [part.start for part in parts].index(entry.start)
        start, end = (parts[place - 1].end, entry.end) if place else (entry.start, parts[1].start)
        return self._replaced(start, end, "")

    def ticked(self, entry: Entry) -> "Document":
        line = entry.line
        lead = f"{line['indent']}{line['marker'] or '-'} [x] "
        if entry.is_whole_line:
            return self._replaced(line.start(), entry.start, lead)
        return self.without(entry)._replaced(line.start(), line.start(), lead + entry.text + self._newline)

    def _marker(self, number: int) -> str:
        """What starts the line so many places after the list's last."""
        listed = [entry.line for entry in self.entries if entry.line["marker"] and not entry.line["indent"]]
        if not listed:
            return "- "
        marker = listed[-1]["marker"]
        if marker[0].isdigit():
            marker = f"{int(marker[:-1]) + number}{marker[-1]}"
        return f"{marker} [ ] " if listed[-1]["box"] else f"{marker} "

    @property
    def _newline(self) -> str:
        first = re.search(_END, self.text)
        return first[0] if first else "\n"

    def _replaced(self, start: int, end: int, text: str) -> "Document":
        return Document(self.text[:start] + text + self.text[end:])


def length(text: str) -> float:
    return sum(0.5 if is_han(term) else 1 for term in terms(text))


def part_spans(text: str) -> list[tuple[int, int]]:
    """Where each thing lies in "milk, eggs and bread". A sentence is one thing, whatever commas it has."""
    edges = [0, *(edge for separator in _SEPARATOR.finditer(text) for edge in separator.span()), len(text)]
    spans = list(zip(edges[::2], edges[1::2], strict=True))
    is_enumeration = len(spans) > 1 and all(0 < length(text[start:end]) <= LONGEST_PART for start, end in spans)
    return spans if is_enumeration and not re.search(r"[(\[（\"“]", text) else [(0, len(text))]


def split(content: str) -> list[str]:
    """The entries to add. Without a comma, "mac and cheese" is as likely one thing as two, so it stays whole."""
    return [content[start:end] for start, end in part_spans(content)] if re.search(_COMMA, content) else [content]


def _is_bare_entry(text: str) -> bool:
    if text.startswith(("#", "|", ">", "<", "!")) or text.endswith((":", "：")) or len(text) > 500:
        return False
    return length(text) <= LONGEST_PART or len(part_spans(text)) > 1
