"""What a tool knows of the request that it serves, and how it asks the user."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from assistant import environment
from assistant.dates import Conventions
from assistant.errors import AssistantError, Exit, NotFound
from assistant.plugin.matching import best_matches
from assistant.plugin.parameters import Ref
from assistant.plugin.results import Item
from assistant.plugin.texts import Texts
from assistant.settings import Settings
from assistant.text import Language

say = Texts(__file__)

MOST_OPTIONS = 12


class Option(NamedTuple):
    value: str
    label: str
    start: str | None = None  # ISO; lets the user answer with "the Friday one"


class Question(AssistantError):
    """The tool cannot go on without an answer. It is run again from the start once there is one."""

    exit_code = Exit.NOTHING_DONE

    def __init__(self, key: str, prompt: str, options: Sequence[Option] = ()) -> None:
        numbered = (f"  {number}. {option.label}" for number, option in enumerate(options, 1))
        super().__init__("\n".join([prompt, *numbered]))
        self.key, self.prompt, self.options = key, prompt, list(options)


@dataclass
class Context:
    settings: Settings
    now: datetime
    language: Language
    focus: Item | None = None  # the item last spoken of
    answers: Mapping[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    remembered: dict[str, Any] = field(default_factory=dict)
    own_changes: Sequence[str] = ()  # the ids of the requests in this conversation that changed something
    is_draft: bool = False  # the result is only shown while the user types, so speed matters more than freshness

    @classmethod
    def current(cls, settings: Settings | None = None) -> "Context":
        """For work outside a conversation: a command, a job or a glance."""
        settings = settings or Settings.load()
        return cls(settings, environment.now(), Conventions.of(settings).language)

    @cached_property
    def conventions(self) -> Conventions:
        return replace(Conventions.of(self.settings), language=self.language)

    def warn(self, message: str) -> None:
        """Tell the user of a fault that did not stop the work, such as a file that was skipped."""
        if message not in self.warnings:
            self.warnings.append(message)

    def remember(self, key: str, value: Any) -> None:
        """Save a setting once the call has succeeded, so that a question is asked only once."""
        self.remembered[key] = value

    def ask(self, key: str, prompt: str, options: Sequence[Option] = ()) -> str:
        """The user's answer: the value of one of the options or, with none, their own words."""
        answer = self.answers.get(key)
        if answer is None or (options and answer not in {option.value for option in options}):
            raise Question(key, prompt, options)
        return answer

    def pick(
        self,
        ref: Ref,
        items: Sequence[Item],
        *,
        narrowed: bool = False,
        generic: Collection[str] = (),
        key: str = "item",
    ) -> Item:
        """The one item that the user means. Asks which when several fit, and raises NotFound when none does.

        `narrowed` says that the user's other words (a day, say) already cut `items` down, so that a single one
        needs no name. For `generic`, see `best_matches`. Each pick within one call needs a `key` of its own.
        """
        if ref.text:
            items = best_matches(ref.text, items, lambda item: item.title, generic)
            if not items:
                raise NotFound(say(self.language, "no_match", text=ref.text))
        if ref.item and (pointed := [item for item in items if item.id == ref.item.id]):
            return pointed[0]
        if ref.item and not (ref.text or narrowed):
            raise NotFound(say(self.language, "gone", text=ref.item.title))
        if not items:
            raise NotFound(say(self.language, "none_stored"))
        if len(items) == 1 and (ref.text or narrowed):
            return items[0]
        options = [Option(item.id, item.label, item.start) for item in items[:MOST_OPTIONS]]
        chosen = self.ask(key, say(self.language, "which"), options)
        return next(item for item in items if item.id == chosen)
