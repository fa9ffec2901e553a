"""Rings the alarms that events carry."""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import timedelta

from assistant.plugin import Context, Notice, job

from .entries import DAY, EVENT, Entry, after, aware
from .store import Store
from .words import Words

EVERY = 5
WORTH_TELLING = DAY  # an alarm that was missed still rings until its event has been over for this long
LONGEST_LEAD = 366 * DAY


@job(every=EVERY, standing=True)
def event_alarms(ctx: Context) -> Iterator[Notice]:
    """Of each event, only the latest alarm that is due, so that after a sleep it rings once."""
    store, words = Store(ctx, polling=True), Words(ctx)
    since = store.now - WORTH_TELLING
    for record in store.records("kind = ? AND last >= ? AND alarms != ''", EVENT, since):
        leads = [timedelta(seconds=int(offset)) for offset in record.alarms.split() if abs(int(offset)) <= LONGEST_LEAD]
        if not leads:
            continue
        starts, soonest = record.starts, store.now - min(leads).total_seconds() + DAY
        reached = []
        for at in starts[bisect_left(starts, since - record.length) : bisect_left(starts, soonest)]:
            event = Entry(record, at, store.zone)
            rings = [after(aware(event.start, store.zone), lead) for lead in leads]
            reached += [(ring.timestamp(), ring, event) for ring in rings if ring.timestamp() <= store.now]
        if reached:
            moment, ring, event = max(reached, key=lambda each: each[0])
            body = " · ".join(filter(None, [words.when(event), record.location]))
            yield Notice(f"event:{record.identity}:{event.at}:{moment:.0f}", words.title(event), body, ring)
