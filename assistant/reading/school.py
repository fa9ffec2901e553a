"""Where a model's heads are kept, and how it goes on learning. Reading this module imports nothing that learns."""

import json
import os
import subprocess
import sys
import zlib
from contextlib import nullcontext, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from assistant import weights
from assistant.errors import AssistantError
from assistant.inference.model import Model
from assistant.reading.heads import SHIPPED_FILE, Heads
from assistant.reporting import Reporter
from assistant.settings import Settings
from assistant.storage import cache

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from assistant.reading.course import Course, Progress

LOWEST_PRIORITY = 19


class School:
    def __init__(self, installed: weights.Installed) -> None:
        self._installed, self._folder = installed, weights.cache_dir(installed)
        content = SHIPPED_FILE.read_bytes()
        self._shipped = Heads.from_bytes(content)
        # What is learnt starts from the shipped heads, so it goes out of date with them.
        version = zlib.crc32(content)
        self._file, self._checkpoint, self._progress = (
            cache.cache_file(self._folder, kind, version) for kind in ("heads", "checkpoint", "progress")
        )

    def heads(self) -> Heads | None:
        """The best that there are for this model, if any."""
        if self._shipped.model == self._installed.base:
            return self._shipped
        cache.mark_used(self._file)
        return Heads.from_bytes(saved) if (saved := cache.load(self._file)) else None

    def progress(self) -> tuple[str, float] | None:
        """The stage that learning has reached, and the share of it that is done. None once all is learnt."""
        if (heads := self.heads()) and heads.complete:
            return None
        task, share = json.loads(cache.load(self._progress) or b'["Reading examples", 0]')
        return task, share

    def enrol(self, model: Model, reporter: Reporter) -> Heads:
        """Learn enough for a first answer."""
        with self._lock:
            if not (heads := self.heads()):
                heads = self._course(model, reporter.progress).first(self._shipped, self._installed.base)
                self._keep(heads)
        return heads

    def finish(self, model: Model, reporter: Reporter, *, take_over: bool) -> Heads:
        """Learn all the examples, from wherever an earlier run stopped. To take over, stop a background run."""
        from filelock import FileLock

        from assistant.reading.course import EPOCHS

        foreground = FileLock(self._folder / "tune.lock")

        def progress(task: str, done: float, total: float) -> None:
            if not take_over and _is_held(foreground):
                raise AssistantError("`assistant tune` has taken over.")
            cache.save(self._progress, json.dumps([task, done / total]).encode())
            reporter.progress(task, done, total)

        heads = self.heads() or self.enrol(model, reporter)
        if heads.complete:
            return heads
        with foreground if take_over else nullcontext(), self._lock:
            if (heads := self.heads() or heads).complete:
                return heads
            course, saved = self._course(model, progress), cache.load(self._checkpoint)
            heads = course.fitted(
                Heads.from_bytes(saved[1:]) if saved else heads,
                course.all_lessons(),
                EPOCHS,
                done=saved[0] if saved else 0,
                after_epoch=lambda heads, epoch: cache.save(self._checkpoint, bytes([epoch]) + heads.to_bytes()),
            )
            self._keep(heads)
            self._checkpoint.unlink(missing_ok=True)
        return heads

    @property
    def is_studying(self) -> bool:
        return _is_held(self._lock)

    def study_in_background(self, heads: Heads) -> None:
        """Start a process that outlives this one, unless there is nothing to learn or one is at it."""
        if heads.complete or self.is_studying:
            return
        command = [sys.executable, "-P", "-m", "assistant", "tune", "--model", self._installed.label, "--background"]
        priority = getattr(subprocess, "IDLE_PRIORITY_CLASS", 0)
        quiet = subprocess.DEVNULL
        subprocess.Popen(
            command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True, creationflags=priority
        )

    def _keep(self, heads: Heads) -> None:
        """Learning is what makes the caches grow, so they are trimmed here. This model's own are spared."""
        cache.save(self._file, heads.to_bytes())
        weights.trim_caches(Settings.load(), keep=list(self._folder.iterdir()))

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self._folder / "learning.lock")

    def _course(self, model: Model, progress: "Progress") -> "Course":
        from assistant.plugin import Tool
        from assistant.plugin.registry import load
        from assistant.reading.course import Course

        tools = [tool for tool in load(Tool).found if tool.name in self._shipped.labels.intents]
        return Course(model, tools, self._folder, progress)


def _is_held(lock: "BaseFileLock") -> bool:
    try:
        with lock.acquire(blocking=False):
            return False
    except TimeoutError:
        return True


def yield_to_others() -> None:
    with suppress(AttributeError, OSError):  # on Windows the parent has set the priority
        os.nice(LOWEST_PRIORITY)
