"""The main screen. It passes what the user does to the runner and the watcher, and shows what they post."""

from asyncio import to_thread
from functools import partial
from pathlib import Path

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import Footer

from assistant import settings
from assistant.agent.conversations import Conversation, Turn
from assistant.agent.events import Call, Consent, Finished, Note, Outcome
from assistant.errors import AssistantError
from assistant.plugin import Context
from assistant.settings import Settings
from assistant.text import printable
from assistant.tui import commands, offers, runner, themes, watcher
from assistant.tui.controls import Choices
from assistant.tui.offers import Offer, Offers
from assistant.tui.outlook import Foreseen, Lookout, Outlook
from assistant.tui.panels import Notices, SidePanel, StatusLine
from assistant.tui.prompt import Prompt
from assistant.tui.threads import Threads, reason
from assistant.tui.transcript import Transcript
from assistant.tui.turns import TurnView
from assistant.tui.words import say

PANEL_FROM = 100  # columns


class ChatScreen(Screen[None]):
    AUTO_FOCUS = "Prompt"
    BINDINGS = [  # noqa: RUF012
        Binding("escape", "cancel", show=False),
        Binding("ctrl+c", "interrupt", show=False),
        Binding("tab", "reach(1)", show=False),
        Binding("shift+tab", "reach(-1)", show=False),
        Binding("ctrl+home", "jump(True)", show=False, priority=True),
        Binding("ctrl+end", "jump(False)", show=False, priority=True),
        Binding("pageup", "page(-1)", show=False, priority=True),
        Binding("pagedown", "page(1)", show=False, priority=True),
    ]

    def __init__(self, threads: Threads, opener: runner.Opener, *, reads_live: bool) -> None:
        super().__init__()
        self._threads, self._reads_live = threads, reads_live
        self.conversation = Conversation()
        self.runner = runner.Runner(self.post_message, threads, opener)
        self.watcher = watcher.Watcher(self.post_message, threads)
        self.lookout = Lookout(self.post_message, threads, self.runner.foresee)
        self.transcript, self.side_panel = Transcript(self._addition), SidePanel()
        self.offers, self.outlook = Offers(), Outlook()
        self.notices, self.status = Notices(), StatusLine()
        self.menu = Choices(id="menu")
        self.menu.display = False
        self.prompt = Prompt(self.menu, lambda: self.transcript.open_choices)
        self.status.activity = say("loading")
        self._panel_wanted: bool | None = None  # until the user chooses, the width decides
        for command in commands.COMMANDS:
            if command.key:
                hint = say(f"hint.{command.name}") if command.hinted else ""
                self._bindings.bind(command.key, command.name, hint, show=command.hinted, priority=True)
        for place, key in enumerate(offers.KEYS):
            self._bindings.bind(key, f"take({place})", show=False, priority=True)
        self._bindings.bind("ctrl+p", "app.command_palette", say("hint.palette"), show=False, priority=True)

    def compose(self) -> ComposeResult:
        with Vertical(id="main"):
            yield from (self.transcript, self.offers, self.notices, self.menu, self.outlook, self.prompt, self.status)
        yield self.side_panel
        yield Footer()

    def on_mount(self) -> None:
        self._place_panel()
        self.lookout.start()
        self.call_after_refresh(self.watcher.start, then=self.runner.start)

    def on_unmount(self) -> None:
        self._threads.quitting.set()
        self.runner.close()
        self.watcher.close()
        self.lookout.close()

    def on_resize(self) -> None:
        self._place_panel()

    def tell(self, text: str, *, is_fault: bool = False) -> None:
        self.notify(printable(text), severity="warning" if is_fault else "information", markup=False)

    # What the user does

    async def on_prompt_sent(self, message: Prompt.Sent) -> None:
        name = commands.typed_name(message.text)
        if name is None:
            await self._begin(self.runner.ask(message.text, self.conversation))
        elif name in (command.name for command in commands.COMMANDS):
            await self.run_action(name)
        else:
            self.tell(say("no_command", name=name), is_fault=True)

    @on(Prompt.Changed)
    def _read_draft(self) -> None:
        text = self.prompt.text
        if self._reads_live and text.strip() and commands.typed_name(text) is None:
            self.lookout.look(text, self.conversation.dialogue)
        elif self.outlook.display or not text:
            self.prompt.tint(())
            self.outlook.show(())

    def on_choices_chosen(self, message: Choices.Chosen) -> None:
        self.prompt.take(message)

    @on(TurnView.UndoWanted)
    async def _undo_turn(self, message: TurnView.UndoWanted) -> None:
        self.prompt.focus()
        await self.action_undo(message.request)

    def on_notices_shown(self, message: Notices.Shown) -> None:
        self.watcher.shown(message.ring)

    def on_notices_answered(self, message: Notices.Answered) -> None:
        self.watcher.act(message.ring, message.action)

    async def action_undo(self, only: str | None = None) -> None:
        await self._begin(self.runner.undo(only, self.conversation))

    async def action_redo(self) -> None:
        await self._begin(self.runner.redo(self.conversation))

    @on(TurnView.EditWanted)
    def action_edit(self) -> None:
        turn = next(
            (turn for turn in reversed(self.transcript.turns) if turn.request == self.transcript.undoable), None
        )
        if not (turn and (outcome := self._addition(turn))):
            self.tell(say("nothing_to_edit"))
        elif self._is_idle():
            from assistant.agent.amendments import as_made

            self.prompt.focus()
            made = as_made(self.runner.tools[outcome.call.tool], outcome, Context.current(Settings.usable()[0]))
            self.app.push_screen(self._form(made, is_made=True), partial(self._amend, turn))

    async def _amend(self, turn: Turn, call: Call | None) -> None:
        if call:
            await self._begin(self.runner.amend(turn, call, self.conversation))

    def action_take(self, place: int) -> None:
        self.offers.take(place)

    @work
    async def action_service(self) -> None:
        from assistant.service import health, startup

        try:
            await to_thread(startup.install)
            state = await to_thread(health.check, say.language)
            self.tell(f"{state.summary} {state.fix} {await to_thread(health.trial, say.language)}".strip())
        except Exception as error:
            self.tell(reason(error), is_fault=True)

    async def action_new(self) -> None:
        if self._is_idle():
            await self._enter(Conversation())

    @work
    async def action_resume(self) -> None:
        from assistant.tui.pickers import ConversationPicker

        if self._is_idle():
            picker = ConversationPicker()
            file: Path | None = await self.app.push_screen_wait(picker)
            if picker.deleted:
                self.prompt.forget()
                self.watcher.recall()
            if file:
                await self._enter(await to_thread(Conversation.open, file))
            elif self.conversation.file in picker.deleted:
                await self._enter(Conversation())

    @work
    async def action_model(self) -> None:
        from assistant.tui.pickers import ModelPicker

        spec = await self.app.push_screen_wait(ModelPicker(self.status.label))
        if spec and self.runner.is_loading:
            self.tell(say("still_loading"))
        elif spec and spec != self.status.label:
            self.runner.load(spec)

    def action_help(self) -> None:
        from assistant.tui.pickers import Help

        self.app.push_screen(Help())

    def action_panel(self) -> None:
        self._panel_wanted = not self.side_panel.display
        self._place_panel()

    def action_steps(self) -> None:
        self.transcript.toggle_steps()

    @work
    async def action_theme(self) -> None:
        if self.app.theme != themes.COLOURLESS:
            self.app.theme = (themes.LIGHT if self.app.current_theme.dark else themes.DARK).name
            try:
                await to_thread(settings.save, "chat.theme", self.app.theme)
            except (AssistantError, OSError, ValueError) as error:
                self.tell(str(error), is_fault=True)

    def action_quit(self) -> None:
        self.app.exit()

    def action_cancel(self) -> None:
        if not self.prompt.has_focus:
            self.prompt.focus()
        elif self.status.unanswered:
            self.runner.cancel_requests()
        elif self.status.share is not None or self.status.label:
            self.runner.cancel_loading()

    def action_interrupt(self) -> None:
        """Ctrl+C copies a selection, or else stops the nearest thing: a request, the draft, the chat."""
        if self.get_selected_text():
            self.action_copy_text()
        elif self.status.unanswered:
            self.runner.cancel_requests()
        elif self.prompt.text:
            self.prompt.clear()
        else:
            self.app.exit()

    def action_reach(self, direction: int) -> None:
        """Tab goes from the prompt to a notice's buttons, and then back through the conversation's."""
        chain = self.focus_chain
        places = self.notices, self.offers, self.transcript
        notices, offered, controls = ([each for each in chain if at in each.ancestors] for at in places)
        order = [self.prompt, *notices, *offered, *reversed(controls)]
        place = order.index(self.focused) if self.focused in order else 0
        self.set_focus(order[(place + direction) % len(order)])

    async def action_jump(self, to_start: bool) -> None:
        await self.transcript.show(self.transcript.turns, at_start=to_start)

    def action_page(self, direction: int) -> None:
        self.transcript.scroll_relative(y=direction * (self.transcript.size.height - 2), animate=False, immediate=True)

    # What the threads post

    async def on_happened(self, message: runner.Happened) -> None:
        event = message.event
        if isinstance(event, Note) and offers.SERVICE_COMMAND in event.text:
            if offers.is_first_offer_of_service():
                self.offers.show(say("service_offer"), [Offer(say("service_button"), self.action_service)])
            return
        await self.transcript.follow(message.turn, event)
        if isinstance(event, Outcome) and event.changed:
            self.transcript.offer_undo(message.turn.request)
        if isinstance(event, Finished):
            self.status.unanswered -= 1
            self.watcher.look_now()
            self._read_draft()

    def on_declined(self, message: runner.Declined) -> None:
        from assistant.agent.permissions import ability

        def send(tool: str) -> None:
            self.call_later(self._begin, self.runner.ask(message.text, self.conversation, tool))

        if not self.status.unanswered:
            nearest = [Offer(ability(tool, say.language), partial(send, tool.name)) for tool in message.nearest]
            self.offers.show(say("nearest"), nearest)

    def on_foreseen(self, message: Foreseen) -> None:
        if message.text == self.prompt.text:
            self.prompt.tint(message.foresight.tints if message.foresight else ())
            self.outlook.show(message.foresight.prospects if message.foresight else ())

    def on_learning(self, message: runner.Learning) -> None:
        self.status.learning = message.progress

    def on_consent_wanted(self, message: runner.ConsentWanted) -> None:
        from assistant.tui.confirm import Confirm

        if message.request.cancelled.is_set():  # Esc came while this message was on its way
            return
        call = message.confirmation.call
        form = partial(self._form, call) if call and self.runner.tools[call.tool].parameters else None
        dialog = Confirm(message.confirmation, self.prompt.extend, form, has_draft=bool(self.prompt.text))
        self.app.push_screen(dialog, lambda consent: message.answer.set_result(consent or Consent.NO))

    async def on_noted(self, message: runner.Noted) -> None:
        await self.transcript.add(Turn("", "", [Note(message.text)]))

    def on_progressed(self, message: runner.Progressed) -> None:
        self.status.activity, self.status.share = message.task, message.share

    def on_loaded(self, message: runner.Loaded) -> None:
        self.status.activity, self.status.share = "", None
        self.status.label, self.status.device = message.label, message.device
        self._read_draft()

    def on_suggested(self, message: watcher.Suggested) -> None:
        self.transcript.welcome.suggest(message.requests)

    def on_recalled(self, message: watcher.Recalled) -> None:
        self.prompt.remember(message.requests)

    def on_glanced(self, message: watcher.Glanced) -> None:
        self.side_panel.sections = message.sections
        self.transcript.welcome.brief(message.opening)

    def on_undoable(self, message: watcher.Undoable) -> None:
        self.transcript.offer_undo(message.request)

    async def on_rang(self, message: watcher.Rang) -> None:
        await self.notices.add(message.rings)

    def on_remarked(self, message: watcher.Remarked) -> None:
        self.tell(message.text, is_fault=message.is_fault)

    async def _begin(self, turn: Turn) -> None:
        self.status.unanswered += 1
        self.watcher.briefs = False
        self.offers.show()
        await self.transcript.add(turn)
        await self.notices.fold()

    async def _enter(self, conversation: Conversation) -> None:
        self.conversation = conversation
        await self.transcript.show(await to_thread(conversation.replay))
        self.offers.show()
        self.watcher.briefs = self.transcript.welcome.display
        self.watcher.look_now()

    def _addition(self, turn: Turn) -> Outcome | None:
        """The turn's one change, if it added something. A saved turn has lost the user's words for its values."""
        changes = [event for event in turn.events if isinstance(event, Outcome) and event.changed]
        if len(changes) != 1 or not changes[0].call.said or changes[0].result.reverses:
            return None
        tool = self.runner.tools.get(changes[0].call.tool)
        return changes[0] if tool and tool.risk == "add" and tool.proposes else None

    def _form(self, call: Call, *, is_made: bool = False) -> Screen[Call]:
        from assistant.tui.form import Form

        return Form(call, self.runner.tools, self.conversation.dialogue, is_made=is_made)

    def _is_idle(self) -> bool:
        if self.status.unanswered:
            self.tell(say("busy"))
        return not self.status.unanswered

    def _place_panel(self) -> None:
        wanted = self._panel_wanted
        self.side_panel.display = self.app.size.width >= PANEL_FROM if wanted is None else wanted
