"""Asks before a change, showing the very items."""

from collections.abc import Callable, Iterator

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.screen import ModalScreen, Screen
from textual.widgets import Button, Static

from assistant.agent.events import Call, Confirmation, Consent
from assistant.tui.controls import ClosesOnce, Control, Tick
from assistant.tui.words import plain, say

QUIET_SECONDS = 0.4  # sooner than this after it opens, or after typing, a key or click was not meant for the question
DRAFT_PAUSES = 5  # so many times that must pass before a word is an answer, and not more of the draft
ANSWERS = dict.fromkeys(["yes", "y", "yeah", "yep", "ok", "okay", "sure"], Consent.YES)
ANSWERS |= dict.fromkeys(["好", "好的", "是", "是的", "对", "行", "可以", "要", "确定", "确认"], Consent.YES)
ANSWERS |= dict.fromkeys(["no", "n", "nope", "不", "不用", "不要", "不是", "否", "算了"], Consent.NO)
MARKS = " .!。！"


class Answer(Button):
    FOCUS_ON_CLICK = False  # or a click that came too early would leave Yes under the next Enter


class Confirm(ModalScreen[Consent | Call], ClosesOnce[Consent | Call]):
    """No single key approves: the focus starts on No and must be moved, or else a yes must be typed and sent."""

    AUTO_FOCUS = "#no"
    BINDINGS = [  # noqa: RUF012
        Binding("escape,ctrl+c", "decline"),
        Binding("left", "app.focus_previous"),
        Binding("right", "app.focus_next"),
        Binding("up,pageup", "scroll_items(-1)"),
        Binding("down,pagedown", "scroll_items(1)"),
        Binding("f2", "edit"),
        Binding("f4", "always"),
    ]

    def __init__(
        self,
        confirmation: Confirmation,
        typed: Callable[[str], object] = lambda _: None,
        form: Callable[[], Screen[Call]] | None = None,
        *,
        has_draft: bool = False,
    ) -> None:
        """`typed` is given the text that is no answer, so that it is not lost."""
        super().__init__()
        self._confirmation, self._typed, self._form, self._has_draft = confirmation, typed, form, has_draft
        self._stirred = float("inf")  # when it opened, or the draft was last added to
        self._word = ""  # the start of a typed answer

    def compose(self) -> ComposeResult:
        confirmation = self._confirmation
        with VerticalGroup(classes="dialog -grave" if confirmation.personal else "dialog"):
            yield Static(plain(confirmation.prompt), classes="title")
            with VerticalScroll(id="items", can_focus=False):
                yield Static(Content("\n").join(self._lines()))
            with HorizontalGroup(id="answers"):
                for name in ("no", "yes", "edit") if self._form else ("no", "yes"):
                    yield Answer(plain(say(name)), id=name, compact=True)
            yield Static(plain(say("confirm_hint")), classes="hint")
            if confirmation.may_be_always:
                always = Tick(say("always"))
                always.can_focus = False
                yield always

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        self._stirred = event.time

    def on_key(self, event: events.Key) -> None:
        is_early = self._is_early(event)
        if event.is_printable:
            self._type(event.character or "", event)
        elif self._word and event.key == "backspace":
            self._show_word(self._word[:-1])
        elif self._word and event.key == "enter":
            event.stop()
            if consent := ANSWERS.get(self._word.strip(MARKS).casefold()):
                self._answer(consent)
            else:
                self._keep_typing("", event)
        elif is_early and event.key == "enter":
            self._keep_typing("", event)
        else:
            self._show_word("")
        if is_early and event.key != "escape":
            event.stop()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self._type(event.text, event)  # some input methods paste what they commit

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if self._is_early(event):
            return
        if event.button.id == "edit":
            self.action_edit()
        else:
            self._answer(Consent.YES if event.button.id == "yes" else Consent.NO)

    def on_control_pressed(self, event: Control.Pressed) -> None:
        if not self._is_early(event):
            self.action_always()

    def action_always(self) -> None:
        """It only ticks a box, which counts with a yes."""
        for box in self.query(Tick):
            box.toggle()

    @work
    async def action_edit(self) -> None:
        if self._form and self.is_active and (call := await self.app.push_screen_wait(self._form())):
            self.dismiss(call)

    def action_decline(self) -> None:
        self.dismiss(Consent.NO)

    def action_scroll_items(self, direction: int) -> None:
        items = self.query_one("#items")
        items.scroll_relative(y=direction * max(1, items.size.height - 1), animate=False)

    def _answer(self, consent: Consent) -> None:
        always = consent is Consent.YES and any(box.value for box in self.query(Tick))
        self.dismiss(Consent.ALWAYS if always else consent)

    def _is_early(self, event: Message, pauses: int = 1) -> bool:
        return event.time < self._stirred + pauses * QUIET_SECONDS

    def _type(self, text: str, event: events.Event) -> None:
        begun = (self._word + text).strip(MARKS).casefold()
        is_draft = self._is_early(event, DRAFT_PAUSES if self._has_draft else 1)
        if begun and not is_draft and any(answer.startswith(begun) for answer in ANSWERS):
            self._show_word(self._word + text)
        else:
            self._keep_typing(text, event)

    def _keep_typing(self, text: str, event: events.Event) -> None:
        self._typed(self._word + text)
        self._has_draft = self._has_draft or bool(self._word + text)
        self._stirred = event.time
        self._show_word("")
        self.set_focus(self.query_one("#no"))

    def _show_word(self, word: str) -> None:
        self._word = word
        hint = plain("› ", "$primary") + plain(word, "bold $foreground") if word else plain(say("confirm_hint"))
        self.query_one(".hint", Static).update(hint)

    def _lines(self) -> Iterator[Content]:
        for before, after in self._confirmation.previews:
            if before is not None:
                yield plain("− ", "bold $error") + plain(before.replace("\n", "\n  "), "$error")
            if after is not None:
                yield plain("+ ", "bold $success") + plain(after.replace("\n", "\n  "), "$success")
