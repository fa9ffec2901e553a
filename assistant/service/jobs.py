"""Running one job, and acting on a notice. The service and the chat do both in the same way."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple, TypeVar

from assistant import dates, settings
from assistant.errors import AssistantError, NotFound
from assistant.plugin import Context, Notice, Result, Texts, registry
from assistant.plugin.commits import commit
from assistant.plugin.guard import guarded, name_of
from assistant.plugin.hooks import Job
from assistant.service import ledger
from assistant.service.ledger import Ring

say = Texts(__file__)

T = TypeVar("T")

LATE = timedelta(minutes=2)


class Run(NamedTuple):
    failure: str  # why it posted nothing
    warnings: list[str]

    @property
    def faults(self) -> list[str]:
        return list(filter(None, [self.failure, *self.warnings]))


def context() -> Context:
    """On the last good settings, so that a mistake in the file silences nothing."""
    usable, fault = settings.Settings.usable()
    ctx = Context.current(usable)
    if fault:
        ctx.warn(f"{fault} Until that is mended, reminders ring on the last good settings.")
    return ctx


def run(job: Job) -> Run:
    """Post the job's notices that are due."""

    def due() -> list[Ring]:
        return [_ring(job, each) for each in job.function(ctx) or () if each.due.timestamp() <= ctx.now.timestamp()]

    try:
        settings.keep_as_last_good()
        ctx = context()
        ledger.post(name_of(job.function), _within_job(job, ctx, due), standing=job.standing)
    except (AssistantError, OSError) as error:
        return Run(str(error), [])
    return Run("", ctx.warnings)


def take(older_than: float = 0, *, for_desktop: bool = False) -> list[Ring]:
    """Lease the waiting notices that still hold. One that comes late says so."""
    if not (rings := ledger.take(older_than, for_desktop=for_desktop)):
        return []
    for name in {ring.job for ring in rings}:
        if (job := _named(name)) and job.standing:
            run(job)
    ctx = context()
    return [_with_lateness(ring, ctx) for ring in ledger.still_waiting(rings)]


def act(ring: Ring, action: int) -> Result:
    """Press a notice's button, by its place in `ring.actions`, and commit the outcome.

    The job is run again to find the notice, so the button acts on the item as it is now, not as it was when it rang.
    """
    ctx, job = context(), _named(ring.job)

    def press(job: Job) -> Result | None:
        notice = next((each for each in job.function(ctx) if str(each.key) == ring.key), None)
        return None if notice is None else notice.actions[action].run(ctx) or Result()

    if job is None or (result := _within_job(job, ctx, press, job)) is None:
        raise NotFound(say(ctx.language, "dealt_with", title=ring.title))
    commit(ctx, result)
    ledger.shown([ring])
    return result


def _within_job(job: Job, ctx: Context, work: Callable[..., T], *args: Any) -> T:
    return guarded(work, *args, seconds=ctx.settings["guards.timeout_seconds"], name=name_of(job.function))


def _named(name: str) -> Job | None:
    """A name that an earlier version wrote may lead to no job."""
    found = registry.load(Job, only=name.rpartition(".")[0]).found
    return next((job for job in found if name_of(job.function) == name), None)


def _ring(job: Job, notice: Notice) -> Ring:
    """All as text, or one job's odd value could spoil the queue that all of them share."""
    texts = (str(each).encode(errors="replace").decode() for each in (notice.key, notice.title, notice.body or ""))
    key, title, body = texts
    labels = [str(action.label) for action in notice.actions]
    return Ring(key, title, body, notice.due.astimezone(notice.due.tzinfo).isoformat(), name_of(job.function), labels)


def _with_lateness(ring: Ring, ctx: Context) -> Ring:
    due = datetime.fromisoformat(ring.due).astimezone(ctx.now.tzinfo)
    if ctx.now.timestamp() - due.timestamp() <= LATE.total_seconds():
        return ring
    when = dates.describe(due, ctx.now, ctx.language, ctx.conventions)
    when, rest = (ring.body, "") if ring.body.startswith(when) else (when, ring.body)
    return replace(ring, body=f"{say(ctx.language, 'late', when=when)}\n{rest}".strip())
