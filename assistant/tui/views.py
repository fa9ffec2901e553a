"""Draws the views of a result: lists, tables, sparklines and Markdown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil

from rich import table
from rich.console import Console, ConsoleOptions, Group, NewLine, RenderableType, RenderResult
from rich.constrain import Constrain
from rich.padding import Padding
from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.renderables.sparkline import Sparkline
from textual.widget import Widget

from assistant.plugin import Listing, Markdown, Series, Table, View
from assistant.text import printable
from assistant.tui.controls import Control
from assistant.tui.words import say

ROWS_AT_ONCE = 100  # drawing thousands would stall the screen
LONGEST_ROW = 2000  # characters
SPARKLINE_WIDTH, WIDEST_BAR, NARROWEST_TEXT = 48, 6, 18  # cells


class Views(VerticalGroup):
    """A long result is drawn a page at a time."""

    def __init__(self, views: Sequence[View]) -> None:
        super().__init__()
        self._pages = _pages(views)

    def compose(self) -> ComposeResult:
        yield Page(self._pages.pop(0))
        if self._pages:
            yield Control(self._more())

    def on_control_pressed(self, event: Control.Pressed) -> None:
        event.stop()
        self.mount(Page(self._pages.pop(0)), before=event.source)
        if self._pages:
            event.source.update(self._more())
        else:
            event.source.remove()

    def _more(self) -> str:
        return say("more_rows", count=sum(_length(view) for page in self._pages for view in page))


class Page(Widget):
    COMPONENT_CLASSES = {"page--accent", "page--muted", "page--warm", "page--faint", "page--urgent"}  # noqa: RUF012

    def __init__(self, views: Sequence[View]) -> None:
        super().__init__()
        self._views = views

    def render(self) -> RenderableType:
        # Lists that follow each other, such as the days of an agenda, share their columns.
        leads = [_text(row.lead).cell_len for view in self._views if isinstance(view, Listing) for row in view.rows]
        parts: list[RenderableType] = []
        for _, run in groupby(self._views, type):
            for place, view in enumerate(run):
                if parts and (place == 0 or (isinstance(view, Listing) and view.heading)):
                    parts.append(Text())
                parts += self._draw(view, max(leads, default=0))
        return Group(*parts)

    def _draw(self, view: View, lead_width: int) -> Iterator[RenderableType]:
        match view:
            case Listing():
                yield _Rows(view, lead_width, self._style("accent"), self._style("muted"), self._style("urgent"))
            case Table():
                yield self._table(view)
            case Series():
                yield from self._series(view)
            case Markdown():
                from assistant.tui.markdown import Document

                yield Document(view.text, self._style("accent"), self._style("muted"))

    def _table(self, view: Table) -> RenderableType:
        grid = table.Table(box=None, padding=(0, 2, 0, 0), pad_edge=False, header_style=self._style("muted"))
        for place, heading in enumerate(view.columns):
            grid.add_column(_text(heading), style=None if place else self._style("accent"), overflow="fold")
        for row in view.rows:
            grid.add_row(*map(_text, row))
        return grid

    def _series(self, series: Series) -> Iterator[RenderableType]:
        if values := series.values:
            low, high = self._style("faint").color, self._style("warm").color
            width = len(values) * min(max(1, SPARKLINE_WIDTH // len(values)), WIDEST_BAR)
            colours = {"min_color": low, "max_color": high} if low and high else {}
            line = Sparkline(values, width=None, height=2, **colours)  # type: ignore[arg-type]
            yield Constrain(_Chart(line, series.ticks, self._style("muted")), min(width, 2 * SPARKLINE_WIDTH))
            span = say("span", low=round(min(values), 2), high=round(max(values), 2))
            yield _text(f"{series.label} · {span}", self._style("muted"))

    def _style(self, name: str) -> Style:
        return Style(color=self.get_component_rich_style(f"page--{name}").color)


@dataclass
class _Chart:
    """A sparkline, over as many of its values' names as fit."""

    line: RenderableType
    ticks: Sequence[str]
    style: Style

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from (self.line, NewLine())
        if self.ticks:
            ticks, cells = [_text(tick, self.style) for tick in self.ticks], options.max_width / len(self.ticks)
            every, axis = ceil((max(tick.cell_len for tick in ticks) + 1) / cells), Text()
            for place in range(0, len(ticks), every):
                if (start := round(place * cells)) + ticks[place].cell_len <= options.max_width:
                    axis.pad_right(start - axis.cell_len)
                    axis.append(ticks[place])
            yield axis


@dataclass
class _Rows:
    """A list with its leads in a column or, where that would leave the text little room, on lines of their own."""

    listing: Listing
    lead_width: int
    accent: Style
    muted: Style
    urgent: Style

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if self.listing.heading:
            yield _text(self.listing.heading, Style(bold=True))
        column = self.lead_width + 2
        is_stacked = options.max_width - column < NARROWEST_TEXT
        for row in self.listing.rows:
            alert = self.urgent + Style(bold=True) if row.urgent else None
            lead = _text(row.lead, alert or self.accent)
            text = _text(row.text) + _text(f"  {row.note}" if row.note else "", alert or self.muted)
            if not row.lead:
                yield text
            elif is_stacked:
                yield from (lead, Padding.indent(text, 2))
            else:
                lead.pad_right(column - lead.cell_len)
                for place, line in enumerate(text.wrap(console, options.max_width - column)):
                    line.rstrip()
                    yield (Text(" " * column) if place else lead) + line


def _text(text: str, style: Style | str = "") -> Text:
    return Text.assemble((printable(text if len(text) <= LONGEST_ROW else f"{text[:LONGEST_ROW]}…"), style))


def _length(view: View) -> int:
    if isinstance(view, Markdown):
        return len(view.text.splitlines())
    return 1 if isinstance(view, Series) else len(view.rows)


def _pages(views: Sequence[View]) -> list[list[View]]:
    pages: list[list[View]] = [[]]
    room = ROWS_AT_ONCE
    for part in (part for view in views for part in _parts(view)):
        if _length(part) > room:
            pages.append([])
            room = ROWS_AT_ONCE
        pages[-1].append(part)
        room -= _length(part)
    return pages


def _parts(view: View) -> Iterator[View]:
    """The view in pieces that each fit a page."""
    for start in range(0, max(1, _length(view)), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        match view:
            case Listing():
                yield Listing(view.rows[rows], "" if start else view.heading)
            case Table():
                yield replace(view, rows=view.rows[rows])
            case Markdown():
                yield Markdown("\n".join(view.text.splitlines()[rows]))
            case Series():
                yield view
