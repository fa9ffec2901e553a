"""Gives a loaded model its tools and its planner, and prepares it when it has not met them before."""

import json
from concurrent.futures import Future
from dataclasses import asdict

from assistant import weights
from assistant.agent.guided import GuidedPlanner
from assistant.agent.session import Session
from assistant.inference.model import Model
from assistant.plugin import Tool
from assistant.plugin.registry import load, load_tools
from assistant.reporting import Reporter
from assistant.settings import Settings
from assistant.storage import cache
from assistant.understanding.calibration import LOW_BELOW, Calibration
from assistant.understanding.reader import Proposer, Reader
from assistant.understanding.sentence import Sentence
from assistant.understanding.voter import Voter
from assistant.weights import adapters
from assistant.weights.choosing import FALLBACK


def assemble(file: adapters.Runnable, loading: Future[Model], settings: Settings, reporter: Reporter) -> Session:
    """All that needs no model comes first, so that it is done while that loads."""
    proposer = load_proposer(settings, reporter)
    proposer.chances(Sentence("today"))  # builds the date grammar and the word table
    import jsonschema  # noqa: F401

    model, label = loading.result(), file.model.label
    if file.model.planner == "open":
        from assistant.agent.open_planner.planner import OpenPlanner

        return Session(proposer, OpenPlanner.of(model, proposer, settings), label, model, remembers=True)
    voter = Voter(model, proposer.tools, file.adapter.tools if file.adapter else {})
    calibration = _calibration(file, proposer, voter, settings, reporter)
    return Session(
        proposer, GuidedPlanner(Reader(proposer, voter, calibration.weights), calibration.sure_above), label, model
    )


def load_proposer(settings: Settings, reporter: Reporter) -> Proposer:
    tools, faults = load_tools(settings)
    for fault in faults:
        reporter.note(fault)
    return Proposer(tools, reporter, [tool for tool in load(Tool).found if tool.name not in tools])


def _calibration(
    file: adapters.Runnable, proposer: Proposer, voter: Voter, settings: Settings, reporter: Reporter
) -> Calibration:
    """The long self-test that came with the adapter, or else a quick one, run once."""
    if file.adapter and voter.learnt and file.model.level in file.adapter.calibration:
        return Calibration.from_json(file.adapter.calibration[file.model.level])

    def test() -> bytes:
        from assistant.understanding.selftest import self_test

        names = [name for name, tool in proposer.tools.items() if tool.examples]
        for done, name in enumerate(names, 1):
            voter.enter(name)
            reporter.progress("Preparing the model", done, len(names))
        result = self_test(proposer, voter, reporter)
        if result.score < LOW_BELOW:
            reporter.note(_low_score(file, result))
        weights.trim_caches(settings, keep=[file.path, proposer.router.file])
        return json.dumps(asdict(result)).encode()

    saved = cache.load_or_make(cache.cache_file(file.cache_dir, "self-test", bool(voter.learnt)), test)
    return Calibration.from_json(json.loads(saved))


def _low_score(file: adapters.Runnable, result: Calibration) -> str:
    fallback = f", or `assistant models use {FALLBACK}` takes one that is tuned" * (file.model.name != FALLBACK)
    return (
        f"{file.model.label} told the right tool from a near miss in {result.score:.0%} of {result.examples} tests "
        f"(a coin gets 50%), so I will ask before additions more often. `assistant tune` teaches it{fallback}."
    )
