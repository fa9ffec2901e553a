"""A call that the user wrote out, served with no model."""

from collections.abc import Iterator, Mapping

from assistant import environment
from assistant.agent import log
from assistant.agent.conversations import Conversation
from assistant.agent.events import Call, Event, Planned, Request
from assistant.agent.executor import Executor
from assistant.agent.loop import Loop
from assistant.agent.planner import Plan
from assistant.dates import Conventions
from assistant.plugin import Tool
from assistant.settings import Settings


def call_directly(call: Call, request: Request, tools: Mapping[str, Tool], settings: Settings) -> Iterator[Event]:
    """It is saved as a conversation only if it ends in a question, so that the question can be answered."""

    def plan() -> Plan:
        yield Planned([call])

    conversation, now = Conversation(), environment.now()
    conversation.dialogue.begin(now)
    conversation.dialogue.language = Conventions.of(settings).language
    loop = Loop(Executor(tools, settings, request, conversation.dialogue, now), model="")
    events = []
    for event in log.recorded(loop.run(plan()), request, settings):
        events.append(event)
        yield event
    if conversation.dialogue.pending:
        conversation.record(request, events)
