"""A memo's Markdown, read: its titles, its sections, and its lines."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from .enumerations import is_sentence, length, part_spans

LONGEST_BARE = 4  # words in a line with no bullet that still counts as an entry

END, _REST = r"(?:\r\n|\n|\r(?!\n))", r"[^\r\n]*"
_TOP = re.compile(
    rf"\ufeff?(?:---{END}(?P<matter>(?:{_REST}{END})*?)---[ \t]*{END})?(?:\s*# +(?P<title>\S{_REST}){END}?)?"
)
_LINE = re.compile(
    r"(?P<indent>[ \t]*)(?:(?P<marker>[-*+•]|\d{1,9}[.)])[ \t]+"
    r"(?:(?P<box>\[[^\r\n\]]\]|TODO|LATER|NOW|DOING|WAITING|DONE|CANCELL?ED)(?!\S)[ \t]*)?)?"
    rf"(?P<text>{_REST}){END}?"
)
_HEADING = re.compile(
    r"(?P<hashes>#{1,6}) +(?P<name>.*)|\*\*(?P<bold>[^*]{1,60})\*\*[:：]?|(?P<label>[^:：]{1,40})[:：]"
)
_ANNOTATION = re.compile(r" (?:[🔁📅⏳🛫✅➕❌⏫🔼🔽]|\^[\w-]+$)")  # Obsidian's task fields and block ids
_FINISHED = re.compile(r"(?i)(?:done|completed?|finished|archived?|bought|watched|已\w{1,3}|完成|归档)\W*")
_CLOSED = {"[x]", "[X]", "[-]", "DONE", "CANCELED", "CANCELLED"}
_LABEL_LEVEL = 7


class Section(NamedTuple):
    """A heading, or a line that serves as one, and what lies under it."""

    name: str
    level: int
    start: int  # just after the heading's line

    @property
    def is_finished(self) -> bool:
        return bool(_FINISHED.fullmatch(self.name))


class Entry(NamedTuple):
    """A line, or one of the things that a line names."""

    text: str
    start: int
    end: int
    line: re.Match[str]
    sections: tuple[Section, ...] = ()  # those that it lies in, outermost first
    is_whole_line: bool = True

    @property
    def done(self) -> bool:
        return self.line["box"] in _CLOSED

    @property
    def depth(self) -> int:
        return len(self.line["indent"].expandtabs(4))

    @property
    def is_prose(self) -> bool:
        return self.text.endswith((".", "。", "!", "！")) or is_sentence(self.text)

    @property
    def is_listed(self) -> bool:
        """A list item, or a line so short that it serves as one."""
        if self.line["marker"]:
            return True
        if self.text.startswith(("#", "|", ">", "<", "!")) or len(self.text) > 500:
            return False
        return len(self.parts) > 1 or (length(self.text) <= LONGEST_BARE and not self.is_prose)

    @property
    def parts(self) -> list["Entry"]:
        spans = [] if self.text.endswith((".", "。")) else part_spans(self.text)
        if len(spans) < 2:
            return [self]
        return [
            self._replace(
                text=self.text[start:end], start=self.start + start, end=self.start + end, is_whole_line=False
            )
            for start, end in spans
        ]


@dataclass(frozen=True)
class Document:
    text: str

    @classmethod
    def new(cls, title: str, body: str = "") -> "Document":
        return cls(f"# {title}\n\n{body}\n" if body else f"# {title}\n")

    @cached_property
    def top(self) -> re.Match[str]:
        """The byte order mark, front matter and title, each where there is one."""
        top = _TOP.match(self.text)
        assert top
        return top

    @property
    def heading(self) -> str:
        return (self.top["title"] or "").strip()

    def declared(self, key: str) -> list[str]:
        """The values of a key in the front matter."""
        if key in (matter := self.top["matter"] or ""):
            import yaml

            with suppress(yaml.YAMLError, AttributeError, RecursionError):
                value = yaml.load(matter, yaml.BaseLoader).get(key)
                return [
                    each for each in (value if isinstance(value, list) else [value]) if each and isinstance(each, str)
                ]
        return []

    @property
    def body(self) -> str:
        return re.sub(END, "\n", self.text[self.top.end() :]).strip("\n").rstrip()

    @property
    def lines(self) -> list[Entry]:
        """Every line of text but headings and code."""
        return self._outline[0]

    @property
    def sections(self) -> list[Section]:
        """The headings, and the list items that have others under them."""
        return self._outline[1]

    @property
    def code(self) -> list[Entry]:
        return self._outline[2]

    @cached_property
    def entries(self) -> list[Entry]:
        """A list's items. The short lines of a note in prose are none."""
        listed = [line for line in self.lines if line.is_listed]
        marked = [line for line in listed if line.line["marker"]]
        is_bare_list = len(listed) == len(self.lines) and 2 * sum(map(_has_figure, listed)) < len(listed)
        return listed if is_bare_list else marked

    def under(self, section: Section | None) -> list[Entry]:
        return [line for line in self.lines if section is None or section in line.sections]

    def children(self, entry: Entry) -> list[Entry]:
        return [line for line in self.lines if any(each.start == entry.line.end() for each in line.sections)]

    @cached_property
    def _outline(self) -> tuple[list[Entry], list[Section], list[Entry]]:
        lines: list[Entry] = []
        code: list[Entry] = []
        sections: dict[Section, None] = {}
        inside: list[Section] = []
        in_code = False
        for line in _LINE.finditer(self.text, self.top.end()):
            text = line["text"].rstrip()
            if annotation := _ANNOTATION.search(text):
                text = text[: annotation.start()].rstrip()
            entry = Entry(text, line.start("text"), line.start("text") + len(text), line, tuple(inside))
            if text.startswith(("```", "~~~")):
                in_code = not in_code
            elif not text.strip("-*_= "):
                continue
            elif in_code:
                code.append(entry)
            elif heading := not (line["marker"] or line["indent"]) and _HEADING.fullmatch(text):
                name = heading["name"] or heading["bold"] or heading["label"] or ""
                section = Section(name.strip("# :："), len(heading["hashes"] or "") or _LABEL_LEVEL, line.end())
                inside = [*(each for each in inside if each.level < section.level), section]
                sections[section] = None
            else:
                level = _LABEL_LEVEL + 1 + entry.depth
                inside = [each for each in inside if each.level < level]
                sections |= dict.fromkeys(inside)
                lines.append(entry._replace(sections=tuple(inside)))
                if line["marker"]:
                    inside.append(Section(text, level, line.end()))
        return lines, list(sections), code


def _has_figure(entry: Entry) -> bool:
    """As "locker 12" has, unlike "2 lemons"."""
    return not entry.line["marker"] and bool(re.search(r"\D.*\d", entry.text.lstrip("0123456789")))
