"""Puts a session together: finds the model, loads it, and prepares what it has not met before."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

from assistant import weights
from assistant.agent.guided import GuidedPlanner
from assistant.agent.session import Session
from assistant.errors import AssistantError
from assistant.inference.model import Model
from assistant.plugin import Tool
from assistant.plugin.registry import load, load_tools
from assistant.reporting import Reporter
from assistant.settings import Settings
from assistant.storage import cache
from assistant.understanding.calibration import LOW_BELOW, Calibration
from assistant.understanding.reader import Proposer, Reader
from assistant.understanding.voter import Voter
from assistant.weights import adapters
from assistant.weights.choosing import FALLBACK


def open_session(
    reporter: Reporter, spec: str | None = None, *, adapter: bool = True, planner: str | None = None
) -> Session:
    """`spec` (NAME[:LEVEL]) and `planner` take the place of those in the settings."""
    settings = Settings.load()
    installed = weights.with_planner(weights.resolve(spec, settings, reporter), settings, planner)
    file = adapters.runnable(installed, settings, reporter, adapter=adapter)
    with ThreadPoolExecutor(1) as pool:  # llama.cpp loads on one core while Python imports on another
        loading = pool.submit(load_model, file, settings, reporter)
        proposer = load_proposer(settings, reporter)
        import jsonschema  # noqa: F401

        model = loading.result()
    if file.adapter:
        cache.mark_used(file.path)
    if installed.planner == "open":
        from assistant.agent.open_planner.planner import OpenPlanner

        return Session(proposer, OpenPlanner.of(model, proposer, settings), installed.label, model, remembers=True)
    voter = Voter(model, proposer.tools, file.adapter.tools if file.adapter else {})
    calibration = _calibration(file, proposer, voter, settings, reporter)
    guided = GuidedPlanner(Reader(proposer, voter, calibration.weights), calibration.sure_above)
    return Session(proposer, guided, installed.label, model)


def load_model(file: adapters.Runnable, settings: Settings, reporter: Reporter) -> Model:
    try:
        return Model(file.path, file.model.dialect, file.cache_dir, settings, reporter)
    except AssistantError as error:
        raise error if file.model.verify() else file.model.damaged() from None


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
