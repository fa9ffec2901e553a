"""The dialogs that list things: saved conversations, models, and help."""

from asyncio import to_thread
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from rich.cells import cell_len, set_cell_size
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalGroup, VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static

from assistant import dates
from assistant.agent import conversations
from assistant.agent.events import Confirmation, Consent
from assistant.plugin import Context, Preview
from assistant.settings import Settings
from assistant.text import printable
from assistant.tui.commands import COMMANDS
from assistant.tui.confirm import Confirm
from assistant.tui.controls import Dialog
from assistant.tui.threads import reason
from assistant.tui.words import plain, say
from assistant.weights import inventory, names

T = TypeVar("T")

MOST_CONVERSATIONS = 500
TITLE_WIDTH = 36
KEYS = {"enter": "send", "ctrl+j": "newline", "↑ ↓": "history", "esc": "cancel", "pgup pgdn": "scroll"}
KEYS |= {"ctrl+home ctrl+end": "jump", "tab": "reach", "f5 f6 f7": "offers", "ctrl+p": "palette"}


class Picker(Dialog[T]):
    """A list that is read in a thread. The result is the value of the chosen line."""

    topic: str

    def __init__(self) -> None:
        super().__init__()
        self.values: list[T] = []
        self.options = OptionList(markup=False, compact=True)

    def read(self) -> list[tuple[T, Sequence[str]]]:
        """Each value with its cells."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog"):
            yield Static(plain(say(f"{self.topic}.title")), classes="title")
            yield self.options
            yield Static(plain(say(f"{self.topic}.hint")), classes="hint")

    def on_mount(self) -> None:
        self.fill()

    @work(exclusive=True)
    async def fill(self, place: int = 0) -> None:
        try:
            rows, remark = await to_thread(self.read), say("nothing_saved")
        except Exception as error:
            rows, remark = [], reason(error)
        self.values = [value for value, _ in rows]
        self.options.set_options(_columns([cells for _, cells in rows]) or [plain(remark)])
        self.options.disabled = not rows
        self.options.highlighted = min(self.starting_place(place), len(rows) - 1) if rows else None

    def starting_place(self, wanted: int) -> int:
        return wanted

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self.values[event.option_index])


class ConversationPicker(Picker[Path]):
    topic = "conversations"
    BINDINGS = [Binding("delete,backspace", "delete")]  # noqa: RUF012

    def __init__(self) -> None:
        super().__init__()
        self.deleted: set[Path] = set()
        self._titles: dict[Path, str] = {}

    def read(self) -> list[tuple[Path, Sequence[str]]]:
        ctx = Context.current()
        rows: list[tuple[Path, Sequence[str]]] = []
        for file in conversations.saved_files()[:MOST_CONVERSATIONS]:
            with suppress(FileNotFoundError):
                saved = conversations.summary(file)
                title = self._titles[file] = " ".join(saved.title[:200].split())
                used = dates.describe(datetime.fromtimestamp(saved.used), ctx.now, ctx.language, ctx.conventions)
                short = plain(title).truncate(TITLE_WIDTH, ellipsis=True, pad=True).plain
                rows.append((file, [short, used, say("turns", count=saved.turns)]))
        return rows

    @work
    async def action_delete(self) -> None:
        if (place := self.options.highlighted) is None:
            return
        file = self.values[place]
        question = Confirmation(say("conversations.delete"), [Preview(self._titles[file], None)], personal=True)
        if await self.app.push_screen_wait(Confirm(question)) is Consent.YES:
            try:
                file.unlink(missing_ok=True)
                self.deleted.add(file)
            except OSError as error:
                self.notify(printable(str(error)), severity="error", markup=False)
            self.fill(place)


class ModelPicker(Picker[str]):
    topic = "models"

    def __init__(self, in_use: str) -> None:
        super().__init__()
        self._in_use = in_use

    def read(self) -> list[tuple[str, Sequence[str]]]:
        return [(row.label, self._cells(row)) for row in inventory.rows(Settings.load())]

    def starting_place(self, wanted: int) -> int:
        return self.values.index(self._in_use) if self._in_use in self.values else wanted

    def _cells(self, row: inventory.Row) -> list[str]:
        state = "in_use" if row.label == self._in_use else row.state
        facts = [say(f"models.{state}"), "" if row.tested else say("models.untested")]
        mark = {"in_use": "●", "installed": "○"}.get(state, " ")
        size = names.size_text(row.size) if row.size else "?"
        return [f"{mark} {row.label}", size.rjust(6), row.licence, ", ".join(filter(None, facts))]


class Help(Dialog[None]):
    def compose(self) -> ComposeResult:
        sayings = [line.split(" | ") for line in say("things_to_say").splitlines()]
        keys = [[key, say(f"key.{meaning}")] for key, meaning in KEYS.items()]
        commands = [[f"/{command.name:<8}{command.key}", command.title] for command in COMMANDS]
        with VerticalGroup(classes="dialog"):
            with VerticalScroll():
                yield Static(plain(say("help.say")), classes="title")
                yield Static(Content("\n").join(_columns(sayings)))
                yield Static(plain(say("help.keys")), classes="title later")
                yield Static(Content("\n").join(_columns([*keys, ["", ""], *commands])))
            yield Static(plain(say("help.hint")), classes="hint")


def _columns(rows: Sequence[Sequence[str]]) -> list[Content]:
    """Lines whose cells are aligned, with all but the first muted."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    padded = (list(map(set_cell_size, row, widths)) for row in rows)
    return [plain(f"{first}  ") + plain("  ".join(rest).rstrip(), "$text-muted") for first, *rest in padded]
