"""Which model answers."""

from dataclasses import replace
from itertools import chain
from typing import cast, get_args

from assistant.errors import UsageError
from assistant.reporting import Reporter
from assistant.settings import Settings
from assistant.weights import names, store

PREFERRED, FALLBACK = "functiongemma-270m", "granite-4.0-350m"
ORDER = (PREFERRED, FALLBACK, "smollm2-135m")


def in_use(settings: Settings, spec: str | None = None) -> store.Installed | None:
    """The model that `resolve` gives, if it is installed already."""
    if spec := spec or settings["model.name"]:
        return store.find(*names.parse(spec))
    candidates = (store.find(name, None) for name in chain(ORDER, (other.name for other in store.installed())))
    return next(filter(None, candidates), None)


def resolve(spec: str | None, settings: Settings, reporter: Reporter) -> store.Installed:
    """The model that `spec` or else the settings name, fetched if need be. With neither, one that is installed."""
    if model := in_use(settings, spec):
        if not model.sound():
            raise model.damaged()
        return model
    from assistant.weights import installation

    if spec := spec or settings["model.name"]:
        return installation.install(spec, reporter)
    return installation.install_first((PREFERRED, FALLBACK), reporter)


def with_planner(model: store.Installed, settings: Settings, planner: str | None = None) -> store.Installed:
    """The model as it is to be run: with the planner that is given or else set, unless that is auto."""
    planner = planner or settings["model.planner"]
    if planner not in ("auto", *get_args(names.Planner)):
        raise UsageError(f"The planner must be auto, guided or open, not {planner!r}.")
    return model if planner == "auto" else replace(model, planner=cast(names.Planner, planner))
