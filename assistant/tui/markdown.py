"""Markdown as people write it in notes: a line break is kept, a task has a box, and HTML is only text."""

from itertools import dropwhile

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown
from rich.padding import Padding
from rich.segment import Segment, SegmentLines, Segments
from rich.style import Style
from rich.theme import Theme

from assistant.text import printable

BOXES = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}

_parser = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])


class _Heading(Heading):
    LEVEL_ALIGN = {}  # noqa: RUF012


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.rstrip()
        yield Padding.indent(self.text, 2)


class Document(Markdown):
    elements = Markdown.elements | {"heading_open": _Heading, "fence": _Code, "code_block": _Code}

    def __init__(self, text: str, accent: Style, muted: Style) -> None:
        super().__init__("", hyperlinks=False)  # a link shows where it leads
        self.parsed = _parser.parse(printable(text))
        for place, token in enumerate(self.parsed):
            _tidy(token.children or [], starts_item=self.parsed[place - 2].type == "list_item_open")
        styles = dict.fromkeys(["code", "code_block", "item.bullet", "item.number", "list", "link"], accent)
        styles |= dict.fromkeys(["block_quote", "hr", "link_url", "table.border", "table.header"], muted)
        styles |= {f"h{level}": Style(bold=True) for level in range(1, 7)}
        self._theme = Theme({f"markdown.{name}": style for name, style in styles.items()})

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        with console.use_theme(self._theme):
            parts = Segments(list(super().__rich_console__(console, options)))  # type: ignore[arg-type]
            lines = console.render_lines(parts, options.update(height=None), pad=False)
        # Rich puts a blank line before a list, even at the start.
        yield SegmentLines(dropwhile(lambda line: not Segment.get_line_length(line), lines), new_lines=True)


def _tidy(tokens: list[Token], starts_item: bool) -> None:
    if starts_item and tokens and (box := BOXES.get(tokens[0].content[:4])):
        tokens[0].content = box + tokens[0].content[4:]
    for token in tokens:
        token.content = printable(token.content)  # again, because an entity may stand for a control character
        if token.type == "softbreak":
            token.type = "hardbreak"
