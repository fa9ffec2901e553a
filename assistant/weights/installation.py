"""Installs a level of a catalogue model, by download, conversion or quantization, and removes one."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from assistant.errors import NotFound, UsageError
from assistant.reporting import Reporter
from assistant.weights import catalogue, hub, names, store
from assistant.weights.catalogue import File, Model
from assistant.weights.quantizer import quantize
from assistant.weights.store import Installed


def install(spec: str, reporter: Reporter) -> Installed:
    """Install NAME[:LEVEL]. One that is installed already is checked against its hash, and replaced if damaged."""
    name, level = names.parse(spec)
    models = catalogue.load()
    if name not in models:
        if (imported := store.find(name, level)) is None:
            raise UsageError(f"There is no model {spec}. See `assistant models list`, or import a file.")
        if not imported.verify():
            raise imported.damaged()
        return imported
    model = models[name]
    level = level or model.default_level
    if level not in model.levels:
        raise UsageError(f"{name} has no level {level}. It has {', '.join(model.levels)}.")
    with store.workspace(reporter) as folder:
        try:
            return _Installation(model, folder, reporter).level(level)
        except hub.Unreachable as error:
            raise hub.Unreachable(
                f"{error} To install {name} without it, get its GGUF file on another machine "
                "and run `assistant models import FILE`."
            ) from error


def install_first(specs: Sequence[str], reporter: Reporter) -> Installed:
    """Install the first of these that the hub does not refuse."""
    first, *others = specs
    try:
        return install(first, reporter)
    except hub.Refused as error:
        if not others:
            raise
        reporter.note(f"{error} Taking {others[0]} instead.")
        return install_first(others, reporter)


def remove(spec: str, reporter: Reporter) -> list[str]:
    """Delete a level, or with a bare name all levels and unfinished downloads. Returns what was deleted."""
    name, level = names.parse(spec)
    with store.workspace(reporter):
        removed = []
        for model in store.installed(name):
            if level in {None, model.level}:
                store.discard(model)
                removed.append(model.label)
        if level is None and any(store.downloads_dir(name).glob("*")):
            shutil.rmtree(store.downloads_dir(name))
            removed.append(f"the unfinished download of {name}")
    if not removed:
        raise NotFound(f"{spec} is not installed. See `assistant models list`.")
    return removed


def from_catalogue(model: Model, level: str, path: Path, origin: str, digest: str = "") -> Installed:
    return Installed(
        name=model.name,
        level=level,
        path=path,
        digest=digest or store.sha256(path),
        dialect=model.dialect,
        planner=model.planner,
        base=model.base,
        size=path.stat().st_size,
        origin=origin,
        token_bytes=model.token_bytes,
    )


class _Installation:
    """The work on one model, while the workspace is held."""

    def __init__(self, model: Model, folder: Path, reporter: Reporter) -> None:
        self._model, self._folder, self._reporter = model, folder, reporter
        self._repository = hub.Repository(model.repository, model.revision, reporter)
        self._downloads = store.downloads_dir(model.name)

    def level(self, level: str) -> Installed:
        model = self._model
        if present := self._present(level):
            return present
        if model.levels[level].file:
            [(pinned, path)] = self._download(level, [model.levels[level]], room=0)
            staged = path.rename(self._folder / level)
            return store.publish(from_catalogue(model, level, staged, store.DOWNLOADED, pinned.sha256))
        finer = names.sources_for(level)
        if source := next(filter(None, map(self._present, finer)), None):
            return self._quantize(source, level)
        if model.converts(level):
            return self._convert(level)
        # The coarsest good source is the smallest download, and a level worth having.
        fetchable = [source for source in finer if model.fetches(source)]
        return self._quantize(self.level(fetchable[-1]), level)

    def _present(self, level: str) -> Installed | None:
        found = store.find(self._model.name, level)
        return found if found and found.base == self._model.base and found.verify() else None

    def _download(self, level: str, files: Sequence[File], room: int) -> list[tuple[File, Path]]:
        """`room` is the disk that will be needed besides."""
        model = self._model
        pinned = [self._repository.pin(file) for file in files]
        size = names.size_text(sum(file.size for file in pinned))
        self._reporter.note(
            f"Getting {model.name}:{level} ({size}) from {model.repository}. "
            f"Licence: {model.licence}. {model.terms}".strip()
        )
        store.require_space(room + sum(file.size - hub.held(file, self._downloads) for file in pinned))
        return [(file, self._repository.download(file, self._downloads)) for file in pinned]

    def _convert(self, level: str) -> Installed:
        from assistant.weights.converter import convert

        model = self._model
        fetched = self._download(level, list(model.checkpoint.values()), room=model.levels[level].size)
        convert({file.file: path for file, path in fetched}, self._folder / level, level, self._reporter)
        made = store.publish(from_catalogue(model, level, self._folder / level, store.CONVERTED))
        for _, path in fetched:
            path.unlink()
        return made

    def _quantize(self, source: Installed, level: str) -> Installed:
        store.require_space(self._model.levels[level].size or source.size)
        quantize(source.path, self._folder / level, level, self._reporter)
        origin = f"{store.QUANTIZED} from {source.level}"
        return store.publish(from_catalogue(self._model, level, self._folder / level, origin))
