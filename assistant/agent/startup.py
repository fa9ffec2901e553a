"""Opens a session. It imports little, so that llama.cpp loads on one core while Python imports on another."""

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from assistant import weights
from assistant.errors import AssistantError
from assistant.inference.model import Model
from assistant.reporting import Reporter
from assistant.settings import Settings

if TYPE_CHECKING:
    from assistant.agent.session import Session


def open_session(
    reporter: Reporter, spec: str | None = None, *, planner: str | None = None, settings: Settings | None = None
) -> "Session":
    """`spec` (NAME[:LEVEL]) and `planner` take the place of those in the settings."""
    settings = settings or Settings.load()
    installed = weights.with_planner(weights.resolve(spec, settings, reporter), settings, planner)
    with ThreadPoolExecutor(1) as pool:
        loading = pool.submit(load_model, installed, settings, reporter)
        from assistant.agent.assembly import assemble

        return assemble(installed, loading, settings, reporter)


def load_model(installed: weights.Installed, settings: Settings, reporter: Reporter) -> Model:
    try:
        return Model(installed.path, installed.dialect, weights.cache_dir(installed), settings, reporter)
    except AssistantError as error:
        raise error if installed.verify() else installed.damaged() from None
