"""A loaded model with its tools: what the chat and `ask` talk to."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from assistant import environment
from assistant.agent import log
from assistant.agent.conversations import Conversation
from assistant.agent.dialogue import Dialogue
from assistant.agent.events import Event, Finished, Note, Planned, Request, Status
from assistant.agent.executor import Executor
from assistant.agent.loop import Loop
from assistant.agent.planner import Plan, Planner, Stop
from assistant.errors import UsageError
from assistant.inference.model import Model
from assistant.plugin import Context, Texts, Tool
from assistant.settings import Settings
from assistant.writing.memory import remember

if TYPE_CHECKING:
    from assistant.reading.reader import Reader
    from assistant.reading.school import School

say = Texts(__file__)

LONGEST_REQUEST = 100_000  # characters


@dataclass(frozen=True)
class Session:
    tools: Mapping[str, Tool]
    planner: Planner
    label: str  # NAME:LEVEL
    model: Model
    remembers: bool = False  # the planner is told of earlier turns
    reader: "Reader | None" = None
    school: "School | None" = None  # where the reader's model goes on learning

    def ask(self, request: Request, conversation: Conversation) -> Iterator[Event]:
        """Serve one request, and save it in the conversation unless it is a dry run."""
        tools, dialogue = self.tools, conversation.dialogue
        if request.tool not in {"auto", "required", "none", *tools}:
            raise UsageError(f"There is no tool called {request.tool}. `assistant tools` lists them.")
        settings, now = Settings.load(), environment.now()
        dialogue.begin(now, request.text)
        executor = Executor(tools, settings, request, dialogue, now)
        plan = self._plan(
            executor.request, dialogue, Context(settings, now, dialogue.language, warnings=executor.warnings)
        )
        events: list[Event] = []
        for event in log.recorded(Loop(executor, self.label).run(plan), request, settings):
            events.append(event)
            if isinstance(event, Finished) and not request.dry_run and len(request.text) <= LONGEST_REQUEST:
                if self.remembers:
                    remember(dialogue, request.text, events, tools)
                try:
                    conversation.record(request, events)
                except OSError as error:
                    yield Note(f"The conversation was not saved: {error}")
            yield event

    def _plan(self, request: Request, dialogue: Dialogue, ctx: Context) -> Plan:
        pending, dialogue.pending = dialogue.pending, None
        if len(request.text) > LONGEST_REQUEST:
            yield Stop(Status.FAILED, say(ctx.language, "too_long", length=len(request.text), limit=LONGEST_REQUEST))
        elif request.call:
            yield Planned([request.call])
        else:
            yield from self.planner.plan(request, dialogue, pending, ctx)
