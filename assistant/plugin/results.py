"""What a tool hands back: a reply, views as plain data, and the changes that it proposes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from assistant.storage import Change
from assistant.storage.journal import Mark


@dataclass(frozen=True)
class Item:
    """A stored thing that the user can point at with "it" or "the second one"."""

    kind: str
    id: str  # the tool's own way to find it again
    title: str
    start: str | None = None  # ISO date, or date and time
    detail: str = ""  # tells it from others of the same title, such as its time
    end: str | None = None  # as `start`, and exclusive

    @property
    def label(self) -> str:
        return f"{self.title} ({self.detail})" if self.detail else self.title


class Row(NamedTuple):
    text: str
    lead: str = ""  # a narrow first column, such as a time
    note: str = ""
    urgent: bool = False  # it stands out, as what is overdue does


@dataclass(frozen=True)
class Listing:
    rows: Sequence[Row]
    heading: str = ""

    def plain(self) -> str:
        lines = ["  " + "  ".join(filter(None, (row.lead, row.text, row.note))) for row in self.rows]
        return "\n".join(filter(None, [self.heading, *lines]))


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]

    def plain(self) -> str:
        from rich.cells import cell_len, set_cell_size

        lines = [self.columns, *self.rows]
        widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(set_cell_size, line, widths)).rstrip() for line in lines)


@dataclass(frozen=True)
class Series:
    """Numbers to draw as a sparkline. Plain text has no place for them."""

    label: str
    values: Sequence[float]
    ticks: Sequence[str] = ()  # a name for each value, such as its hour; as many are drawn as fit

    def plain(self) -> str:
        return ""


@dataclass(frozen=True)
class Markdown:
    text: str

    def plain(self) -> str:
        return self.text.rstrip()


View = Listing | Table | Series | Markdown


class Preview(NamedTuple):
    """One item in words, before and after a change. None means that it does not exist."""

    before: str | None
    after: str | None

    def __str__(self) -> str:
        if self.before is None or self.after is None:
            return f"- {self.before}" if self.after is None else f"+ {self.after}"
        return f"{self.before} → {self.after}"


@dataclass(frozen=True)
class Result:
    """The reply is shown only once the changes have been permitted and made, so it speaks of them as done."""

    reply: str = ""
    views: Sequence[View] = ()
    items: Sequence[Item] = ()  # those listed, in the order shown, or those added or changed
    changes: Sequence[Change] = ()
    previews: Sequence[Preview] = ()
    caution: str = ""  # a reason why only a person may approve this, whatever `--yes` or the settings say
    data: Any = None  # what a command prints for `--json`
    subject: Item | None = None  # what "it" means next, where `items` are only its parts, as a list's entries are
    count: int = 1  # how many items the changes touch
    holds: bool = True  # of a condition: whether the request that depends on it goes ahead
    caveat: str = ""  # a sentence that makes the changes be asked about; unlike `caution`, `--yes` may answer
    output: bytes | None = None  # a file that a command writes to stdout; a terminal is shown it as text
    reverses: Mark | None = None  # what in the history the changes undo or redo
    remark: str = ""  # a sentence of the reply that is worth knowing beforehand, such as a clash

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.reply, *(view.plain() for view in self.views)]))
