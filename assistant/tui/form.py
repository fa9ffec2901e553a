"""The form in which a call is corrected. Its fields come from the tool's declaration."""

from asyncio import to_thread
from collections.abc import Iterator, Mapping

from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.widget import Widget
from textual.widgets import Button, Input, Static, TextArea

from assistant.agent import amendments
from assistant.agent.amendments import Fields
from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Call
from assistant.agent.foresight import Prospect, rehearse
from assistant.agent.permissions import ability
from assistant.plugin import Context, Tool
from assistant.tui.controls import Control, Dialog, Tick
from assistant.tui.outlook import Outlook
from assistant.tui.threads import reason
from assistant.tui.words import plain, say


class Kinds(Static, can_focus=True):
    """The kinds of item, of which one is chosen."""

    def __init__(self, form: "Form") -> None:
        super().__init__()
        self._form = form

    async def on_key(self, event: events.Key) -> None:
        if step := {"left": -1, "right": 1, "space": 1}.get(event.key):
            await self._form.change_kind(step)

    async def on_click(self) -> None:
        await self._form.change_kind(1)


class Form(Dialog[Call]):
    AUTO_FOCUS = "Input, TextArea"
    BINDINGS = [Binding("up", "app.focus_previous"), Binding("down", "app.focus_next")]  # noqa: RUF012

    def __init__(self, call: Call, tools: Mapping[str, Tool], dialogue: Dialogue, *, is_made: bool = False) -> None:
        """`is_made`: the call has run, and the corrected one will take its place."""
        super().__init__()
        self._call, self._tools, self._dialogue, self._is_made = call, tools, dialogue, is_made
        self._original = self._tool = tools[call.tool]
        self._kinds = amendments.kinds_of(self._tool, tools)
        self._drafts = {call.tool: amendments.fields_of(self._tool, call)}  # of each kind that has been shown

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog"):
            yield Static(plain(say("form.title")), classes="title")
            if len(self._kinds) > 1:
                yield _row(say("form.kind"), Kinds(self))
            yield VerticalScroll(*self._rows(), id="fields", can_focus=False)
            yield Outlook()
            with HorizontalGroup(id="answers"):
                yield Button(plain(say("form.save")), id="save", compact=True)
                yield Button(plain(say("form.cancel")), id="cancel", compact=True)
            yield Static(plain(say("form.hint")), classes="hint")

    def on_mount(self) -> None:
        self._show_kind()

    async def change_kind(self, step: int) -> None:
        old, new = self._tool, self._kinds[(self._kinds.index(self._tool) + step) % len(self._kinds)]
        fields = self._drafts[old.name] = self._fields()
        kept = self._drafts.get(new.name, {})
        carried = amendments.carried_over(fields, old, new)
        self._drafts[new.name] = {name: value or kept.get(name, value) for name, value in carried.items()}
        self._tool, rows = new, self.query_one("#fields")
        async with rows.batch():
            await rows.remove_children()
            await rows.mount_all(self._rows())
        self._show_kind()

    @on(Input.Submitted)
    @on(Button.Pressed, "#save")
    def _save(self) -> None:
        try:
            self.dismiss(self._amended(self._tool, self._fields(), Context.current()))
        except Exception as error:
            self.app.bell()
            self.query_one(Outlook).show([self._faulty(error)])

    @on(Button.Pressed, "#cancel")
    def _cancel(self) -> None:
        self.dismiss()

    def on_control_pressed(self, event: Control.Pressed) -> None:
        if isinstance(event.source, Tick):
            event.source.toggle()
            self._foresee()

    @on(Input.Changed)
    @on(TextArea.Changed)
    @work(exclusive=True)
    async def _foresee(self) -> None:
        self.query_one(Outlook).show([await to_thread(self._prospect, self._tool, self._fields())])

    def _prospect(self, tool: Tool, fields: Fields) -> Prospect:
        try:
            ctx = Context.current()
            prospect = rehearse(self._amended(tool, fields, ctx), self._tools, self._dialogue, ctx)
        except Exception as error:
            return self._faulty(error)
        # What has been made would clash with its own correction.
        return prospect._replace(remark="") if self._is_made and prospect.is_whole else prospect

    def _faulty(self, error: Exception) -> Prospect:
        return Prospect(ability(self._tool, say.language), remark=reason(error))

    def _amended(self, tool: Tool, fields: Fields, ctx: Context) -> Call:
        return amendments.amended(self._call, self._original, tool, fields, ctx)

    def _show_kind(self) -> None:
        for kinds in self.query(Kinds):
            names = (
                (each is self._tool, say.or_else(f"kind.{each.kind}", each.kind or each.name)) for each in self._kinds
            )
            kinds.update(plain("  ").join(plain(f"{'●' if chosen else '○'} {name}") for chosen, name in names))
        self._foresee()

    def _rows(self) -> Iterator[Widget]:
        for name, value in self._drafts[self._tool.name].items():
            parameter = self._tool.parameters[name]
            label = say.or_else(f"field.{name}", parameter.description)
            if isinstance(value, bool):
                yield _row("", Tick(label, value, name=name))
            elif "\n" in value:
                yield _row(label, TextArea(value, name=name, compact=True, highlight_cursor_line=False))
            elif value or parameter.required or not parameter.choices:
                field = Input(value, " / ".join(parameter.choices), name=name, compact=True, select_on_focus=False)
                field.cursor_blink = False
                yield _row(label, field)

    def _fields(self) -> Fields:
        fields: Fields = {}
        for field in self.query("#fields Input, #fields Tick, #fields TextArea"):
            if isinstance(field, Input | Tick | TextArea) and field.name and field.name in self._tool.parameters:
                fields[field.name] = field.text if isinstance(field, TextArea) else field.value
        return fields


def _row(label: str, field: Widget) -> Widget:
    return HorizontalGroup(Static(plain(label), classes="label"), field)
