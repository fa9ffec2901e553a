"""The background service. It loads no model, and runs each job apart from the others so that none delays a ring."""

import asyncio
import os
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

from assistant import discovery, environment
from assistant.errors import AssistantError
from assistant.plugin import presence, registry
from assistant.plugin.guard import name_of
from assistant.plugin.hooks import Job
from assistant.service import health, jobs, ledger, startup
from assistant.service.desktop import Desktop
from assistant.service.isolation import isolated
from assistant.service.ledger import Ring
from assistant.storage import locked, write_atomic

MOST_AT_ONCE = 5  # more than this become one notification
NAMED_IN_SUMMARY = 15
LONGEST_NAP = 30  # a sleep stands still while the machine does, so a job's turn is checked by the wall clock
LONGEST_RETRY = 60


def serve(note: Callable[[str], None]) -> None:
    """Run until the process is ended. `note` is told of each fault once."""
    with ExitStack() as running:
        with locked("pid"):  # so that nobody who finds us running reads an earlier process's number
            running.enter_context(presence.listening("service"))
            write_atomic(startup.pid_file(), str(os.getpid()).encode())
        asyncio.run(_Service(note).run())


class _Service:
    def __init__(self, note: Callable[[str], None]) -> None:
        self._note = note
        self._told: set[str] = set()
        self._failures: dict[str, str] = {}  # by job, or by module
        self._desktop = Desktop()
        self._job_ran = asyncio.Event()
        self._tasks = asyncio.TaskGroup()

    async def run(self) -> None:
        environment.now()  # found once here, the zone is known to every job
        self._language = await isolated(lambda: jobs.context().language)  # the locale's data is large
        health.record(self._failures)
        async with self._tasks:
            for module in registry.modules(Job):
                self._tasks.create_task(self._load(module))
            await self._deliver()

    async def _load(self, module: str) -> None:
        """Another's plugin is first imported apart, where it can hang or crash without harm."""
        try:
            built_in = module.startswith(discovery.BUILT_IN_PACKAGE)
            faults = [] if built_in else await isolated(lambda: registry.load(Job, module).faults)
        except (AssistantError, OSError) as error:
            faults = [f"{module}: {error}"]
        loaded = registry.Loaded[Job](faults=faults) if faults else registry.load(Job, module)
        self._failed(module, " ".join(loaded.faults))
        for job in loaded.found:
            self._tasks.create_task(self._repeat(job))

    async def _repeat(self, job: Job) -> None:
        name = name_of(job.function)
        while True:
            started = time.time()
            try:
                run = await isolated(partial(jobs.run, job))
            except (AssistantError, OSError) as error:
                run = jobs.Run(f"{name}: {error}", [])
            self._failed(name, run.failure)
            self._tell(*run.warnings)
            self._job_ran.set()
            await asyncio.sleep(min(job.every, LONGEST_NAP))
            while abs(time.time() - started) < job.every:
                await asyncio.sleep(min(job.every, LONGEST_NAP))

    async def _deliver(self) -> None:
        retry = 1
        while await self._job_ran.wait():
            self._job_ran.clear()
            try:
                take = partial(jobs.take, for_desktop=True)
                if not ledger.anything_waiting() or await self._show(await isolated(take)):
                    retry = 1
                    continue
                self._tell("The desktop took no notification. It will be tried again, or shown by the chat or `ask`.")
            except (AssistantError, OSError) as error:
                self._tell(str(error))
            await asyncio.sleep(retry)  # at login the desktop may be only moments behind us
            retry = min(2 * retry, LONGEST_RETRY)

    async def _show(self, rings: Sequence[Ring]) -> bool:
        batches = [rings] if len(rings) > MOST_AT_ONCE else [[ring] for ring in rings]
        for done, batch in enumerate(batches):
            if not await (self._show_one(batch[0]) if len(batch) == 1 else self._show_summary(batch)):
                ledger.give_back(rings[done:])
                return False
            ledger.shown(batch, surely=self._desktop.confirms)
        return True

    async def _show_one(self, ring: Ring) -> bool:
        loop = asyncio.get_running_loop()

        def press(action: int) -> None:  # Windows calls it from a thread of its own
            loop.call_soon_threadsafe(lambda: self._tasks.create_task(self._act(ring, action)))

        buttons = [(label, partial(press, action)) for action, label in enumerate(ring.actions)]
        return await self._desktop.show(ring.title, ring.body, buttons)

    async def _show_summary(self, rings: Sequence[Ring]) -> bool:
        titles = [ring.title for ring in rings[-NAMED_IN_SUMMARY:]]
        return await self._desktop.show(jobs.say(self._language, "several", count=len(rings)), "\n".join(titles))

    async def _act(self, ring: Ring, action: int) -> None:
        try:
            await isolated(lambda: jobs.act(ring, action).reply)
        except (AssistantError, OSError) as error:
            await self._desktop.show(ring.title, str(error))

    def _failed(self, name: str, failure: str) -> None:
        """An empty one says that it works again."""
        if failure != self._failures.get(name, ""):
            self._failures[name] = failure
            health.record(self._failures)
            self._tell(*filter(None, [failure]))

    def _tell(self, *faults: str) -> None:
        for fault in faults:
            if fault not in self._told:
                self._told.add(fault)
                self._note(fault)
