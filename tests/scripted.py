"""A planner and a model that follow a script, so that the loop, its front ends and their faults meet real tools."""

from types import SimpleNamespace

from assistant.agent.conversations import Conversation
from assistant.agent.events import Call, Consent, Planned, Request
from assistant.agent.session import Session
from assistant.plugin.registry import load_tools
from assistant.settings import Settings


def step(*calls, **details):
    return Planned(list(calls), **details)


def sure(tool, **said):
    return Call(tool, said, sure=True)


class ScriptedPlanner:
    """Makes the moves (Planned, Text or Stop) that the script gives for a request's text. A bare Call is one step."""

    def __init__(self, script):
        self.script = script
        self.received = []  # what the loop sent back for each move

    def plan(self, request, dialogue, pending, ctx):
        for move in self.script[request.text]:
            self.received.append((yield step(move) if isinstance(move, Call) else move))


class ScriptedWriter:
    """Writes these turns for the open planner, a few bytes at a time. A piece of one may be an error or an action."""

    def __init__(self, *turns, size=3):
        self.turns, self.size = list(turns), size
        self.asked = []

    def __call__(self, prompt, functions, *, must_call):
        self.asked.append(SimpleNamespace(prompt=prompt, tools=[each["name"] for each in functions], must=must_call))
        turn = self.turns.pop(0) if self.turns else ""
        for piece in turn if isinstance(turn, list) else [turn]:
            if isinstance(piece, str):
                data = piece.encode()
                yield from (data[start : start + self.size] for start in range(0, len(data), self.size))
            elif isinstance(piece, Exception):
                raise piece
            else:
                piece()


class User:
    """Answers confirmations in turn, and keeps them. An answer may be a function, which is called for the consent."""

    def __init__(self, *answers):
        self.answers, self.asked = list(answers), []

    def __call__(self, confirmation):
        self.asked.append(confirmation)
        answer = self.answers.pop(0) if self.answers else Consent.UNANSWERED
        return answer() if callable(answer) else answer


def scripted_session(script, tools=()):
    """With the installed tools and these."""
    offered = load_tools(Settings.load())[0] | {tool.name: tool for tool in tools}
    return Session(offered, ScriptedPlanner(script), "scripted", None)


def events_of(*moves, tools=(), text="the request", conversation=None, **options):
    """One request. `options` are those of Request."""
    session = scripted_session({text: moves}, tools)
    return list(session.ask(Request(text, **options), conversation or Conversation()))


def serve(*moves, **options):
    """The Finished event of one request."""
    return events_of(*moves, **options)[-1]
