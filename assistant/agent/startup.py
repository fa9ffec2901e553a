"""Opens a session. It imports little, so that llama.cpp loads on one core while Python imports on another."""

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from assistant import weights
from assistant.errors import AssistantError
from assistant.inference.model import Model
from assistant.reporting import Reporter
from assistant.settings import Settings
from assistant.storage import cache
from assistant.weights import adapters

if TYPE_CHECKING:
    from assistant.agent.session import Session


def open_session(
    reporter: Reporter, spec: str | None = None, *, adapter: bool = True, planner: str | None = None
) -> "Session":
    """`spec` (NAME[:LEVEL]) and `planner` take the place of those in the settings."""
    settings = Settings.load()
    installed = weights.with_planner(weights.resolve(spec, settings, reporter), settings, planner)
    file = adapters.runnable(installed, settings, reporter, adapter=adapter)
    if file.adapter:
        cache.mark_used(file.path)
    with ThreadPoolExecutor(1) as pool:
        loading = pool.submit(load_model, file, settings, reporter)
        from assistant.agent.assembling import assemble

        return assemble(file, loading, settings, reporter)


def load_model(file: adapters.Runnable, settings: Settings, reporter: Reporter) -> Model:
    try:
        return Model(file.path, file.model.dialect, file.cache_dir, settings, reporter)
    except AssistantError as error:
        raise error if file.model.verify() else file.model.damaged() from None
