"""Gives a loaded model its tools, its reader and its planner."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import lru_cache, partial

from assistant import weights
from assistant.agent.events import Call, Planned
from assistant.agent.guided_planner import GuidedPlanner
from assistant.agent.session import Session
from assistant.errors import AssistantError
from assistant.inference.model import Model
from assistant.plugin import Context, Tool
from assistant.plugin.guard import guarded, name_of
from assistant.plugin.hooks import Names
from assistant.plugin.registry import load, load_tools
from assistant.reading.features import Features
from assistant.reading.reader import Reader
from assistant.reading.school import School
from assistant.reading.sentence import Sentence
from assistant.reading.store import Store
from assistant.reporting import Reporter
from assistant.settings import Settings


def assemble(installed: weights.Installed, loading: Future[Model], settings: Settings, reporter: Reporter) -> Session:
    """All that needs no model comes first, so that it is done while that loads."""
    tools, hooks, school = offered_tools(settings, reporter), load(Names).found, School(installed)
    heads = school.heads()
    Features.of(Sentence("today"))  # builds the date grammar and the word table
    model = loading.result()
    reader = Reader(model, heads or school.enrol(model, reporter), tools)
    reader.learn_plugins(weights.cache_dir(installed), reporter)
    if installed.planner == "open":
        from assistant.writing.planner import OpenPlanner

        planner = OpenPlanner(model, tools, settings, reader.rank)
        return Session(tools, planner, installed.label, model, remembers=True)
    if settings["model.learn"]:
        school.study_in_background(reader.heads)
    guided = GuidedPlanner(reader, partial(_stored, hooks), partial(_written_call, reader))
    return Session(tools, guided, installed.label, model, reader=reader, school=school)


def offered_tools(settings: Settings, reporter: Reporter) -> dict[str, Tool]:
    tools, faults = load_tools(settings)
    for fault in faults:
        reporter.note(fault)
    return tools


def _stored(hooks: Sequence[Names], ctx: Context) -> Store:
    names: list[tuple[str, str]] = []
    for hook in hooks:
        try:
            names += guarded(_names, hook, ctx, name=name_of(hook.function))
        except (AssistantError, OSError) as error:
            ctx.warn(str(error))
    return _indexed(tuple(names))


def _names(hook: Names, ctx: Context) -> list[tuple[str, str]]:
    return [(str(kind), str(title)) for kind, title in hook.function(ctx)]


_indexed = lru_cache(1)(Store.of)


def _written_call(reader: Reader, text: str) -> Planned | None:
    """By the model, to one of the tools that the reader has had no examples of."""
    if not (unknown := [tool for name, tool in reader.tools.items() if name not in reader.intents]):
        return None
    from assistant.writing.call_writer import CallWriter

    written = CallWriter(reader.model).call(text, unknown)
    return Planned([Call(written.tool, written.said, text=text)], written.raw) if written else None
