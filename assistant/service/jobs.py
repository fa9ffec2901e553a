"""Running one job, and acting on a notice. The service and the chat do both in the same way."""

from dataclasses import replace
from datetime import datetime, timedelta

from assistant import dates
from assistant.errors import AssistantError, NotFound
from assistant.plugin import Context, Notice, Result, Texts, registry
from assistant.plugin.committing import commit
from assistant.plugin.hooks import Job
from assistant.service import ledger
from assistant.service.ledger import Ring

say = Texts(__file__)

LATE = timedelta(minutes=2)


def name_of(job: Job) -> str:
    return f"{job.function.__module__}.{job.function.__name__}"


def run(job: Job) -> list[str]:
    """Post the job's notices that are due, and return a line for each fault. One job's failure stops no other."""
    try:
        ctx = Context.current()
        ledger.post([_ring(job, each) for each in job.function(ctx) if each.due.timestamp() <= ctx.now.timestamp()])
    except (AssistantError, OSError) as error:
        return [str(error)]
    except Exception as error:
        return [f"The job {name_of(job)} failed: {type(error).__name__}: {error}"]
    return ctx.warnings


def _ring(job: Job, notice: Notice) -> Ring:
    labels = [action.label for action in notice.actions]
    return Ring(notice.key, notice.title, notice.body, notice.due.isoformat(), name_of(job), labels)


def take(older_than: float = 0) -> list[Ring]:
    """Lease the waiting notices. One that comes late says so."""
    ctx = Context.current()
    rings = []
    for ring in ledger.take(older_than):
        due = datetime.fromisoformat(ring.due)
        if ctx.now - due > LATE:
            when = dates.describe(due, ctx.now, ctx.language, ctx.conventions)
            when, rest = (ring.body, "") if ring.body.startswith(when) else (when, ring.body)
            ring = replace(ring, body=f"{say(ctx.language, 'late', when=when)}\n{rest}".strip())
        rings.append(ring)
    return rings


def act(ring: Ring, action: int) -> Result:
    """Press a notice's button, by its place in `ring.actions`, and commit the outcome.

    The job is run again to find the notice, so the button acts on the item as it is now, not as it was when it rang.
    """
    ctx = Context.current()
    jobs = [job for job in registry.load(Job).found if name_of(job) == ring.job]
    notice = next((notice for job in jobs for notice in job.function(ctx) if notice.key == ring.key), None)
    if notice is None:
        raise NotFound(say(ctx.language, "dealt_with", title=ring.title))
    result = notice.actions[action].run(ctx)
    commit(ctx, result)
    return result
