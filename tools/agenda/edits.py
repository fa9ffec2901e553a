"""Changing what an event or a reminder says, and turning one into the other."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from assistant.plugin import AssistantError, Context, NewTime, NotFound, Period, Ref, Result, When, dates, tool

from . import reminder_changes, spans
from .amendments import amended
from .entries import EVENT, REMINDER, Entry, Scope, Span, Target, after, aware
from .events import remarks
from .selection import select
from .store import Store
from .wishes import Wish
from .words import Words, ask_time, one_time, warn_if_silent


@tool(risk="change", proposes=True, kind="event", verb="edit")
def edit_event(
    ctx: Context,
    title: Ref,
    date: Period | None = None,
    new_title: str = "",
    location: str = "",
    link: str = "",
    notes: str = "",
    end: NewTime | None = None,
    length: When | None = None,
    longer: When | None = None,
    shorter: When | None = None,
    lead: When | None = None,
    series: bool = False,
) -> Result:
    """Change an event's title, place, link, notes, length or alarm.

    Args:
        title: which event
        date: its day or time
        new_title: what to call it
        location: its new place
        link: its web address
        notes: text to add to its notes
        end: its new end
        length: its new length
        longer: how much longer
        shorter: how much shorter
        lead: how long before it the alarm rings
        series: every repeat
    """
    from . import revisions

    store, words = Store(ctx), Words(ctx)
    resized = bool(end or length or longer or shorter)
    for_one_time = resized or bool(location.strip() or notes.strip())
    chosen = select(store, Wish(EVENT, title, date, series=series, lasting=not for_one_time))
    if not (for_one_time or new_title.strip() or link.strip() or lead):
        raise AssistantError(words("nothing_to_edit", title=words.title(chosen.targets[0].entry)))
    planned = {}
    for target in chosen.targets:
        span = _resized(ctx, target.entry, end, length, longer, shorter) if resized else None
        alarm = spans.lead_of(ctx, _ahead(lead), target.entry.start) if lead else None
        stays = span is None or span[0] == target.entry.start
        planned[target] = revisions.Revision(new_title, location, link, notes, alarm, span, only_length=stays)
    changes, results = revisions.revise(store, planned)
    edited = {old: old._replace(entry=results[old]) for old in planned}
    old, new = next(iter(edited.items()))
    alarm = planned[old].lead
    rings = None if alarm is None else after(aware(new.entry.start, store.zone), alarm)
    details = words.join(
        words("new_link", link=link.strip()) if link.strip() else "",
        words("new_notes", notes=notes.strip()) if notes.strip() else "",
        words("alarm_rings", when=words.span(rings)) if rings else "",
    )
    key = "renamed" if new_title.strip() else "edited"
    names = {"old": words.title(old.entry), "title": words.title(new.entry), "when": words.reach(new)}
    reply = words.join(
        words("edited_many", count=len(edited)) if len(edited) > 1 else words(key, **names),
        words("new_place", place=new.entry.record.location) if location.strip() else "",
        details,
        chosen.remark,
        remarks(store, list(edited.values()), list(edited)) if resized else "",
    )
    if rings:
        warn_if_silent(ctx, rings)
    result = words.outcome(reply, changes, list(edited.items()))
    return replace(
        result, previews=[each._replace(after=f"{each.after} {details}".strip()) for each in result.previews]
    )


@tool(risk="change", proposes=True, kind="reminder", verb="edit")
def edit_reminder(ctx: Context, text: Ref, new_title: str, date: Period | None = None) -> Result:
    """Change the wording of a reminder or to-do.

    Args:
        text: which reminder
        new_title: what it should say
        date: its day or time
    """
    from . import tasks

    store, words = Store(ctx), reminder_changes.wording(ctx)
    chosen = reminder_changes.choose(store, Wish(REMINDER, text, date, lasting=True))
    targets = list({each.entry.series: Target(each.entry, Scope.ONWARD) for each in reversed(chosen.targets)}.values())
    if not new_title.strip():
        raise AssistantError(words("nothing_to_edit", title=words.title(targets[0].entry)))
    changes, results = tasks.rename(store, targets, _new_wording(targets, text.text or "", new_title))
    pairs = [(old, old._replace(entry=results[old])) for old in targets]
    old, new = pairs[0]
    reply = words("reworded", old=words.title(old.entry), title=words.title(new.entry), when=words.schedule(new.entry))
    return words.outcome(words.join(reply, chosen.remark), changes, pairs)


@tool(risk="change", proposes=True)
def convert_item(
    ctx: Context, title: Ref, time: NewTime | None = None, into: Literal["event", "reminder"] | None = None
) -> Result:
    """Turn a reminder into an event, or an event into a reminder.

    Args:
        title: which reminder or event
        time: its time, if that changes
        into: what it becomes
    """
    from . import conversion

    store, words = Store(ctx), Words(ctx)
    target = _to_convert(store, title, into)
    old, time = target.entry, one_time(ctx, time) if time else When()
    if old.undated and time.start is None:
        time = replace(ask_time(ctx, words("create_event.time")), duration=time.duration)
    if old.record.kind == EVENT:
        start = spans.moved(ctx, time, old)[0] if time.start or time.shift else old.start
        due = When(start).at_default_hour(ctx.now)
        changes, new = conversion.to_reminder(store, target, due, time)
        warn_if_silent(ctx, due)
    else:
        changes, new = conversion.to_event(store, target, _span_of_reminder(ctx, old, time), time)
    became = Target(new, Scope.ONWARD)
    reply = words(f"now_{new.record.kind}", title=words.title(new), when=words.schedule(new))
    return words.outcome(words.join(reply, remarks(store, [became], [target])), changes, [(target, became)])


def _new_wording(targets: Sequence[Target], named: str, new: str) -> str:
    old, *others = {target.entry.title for target in targets}
    return new if others else amended(old, named.strip(), new.strip())


def _to_convert(store: Store, title: Ref, into: str | None) -> Target:
    kinds = [kind for kind in (REMINDER, EVENT) if kind != into]
    if title.item and not title.text and title.item.kind == into:
        raise NotFound(Words(store.ctx)(f"already_{into}", title=title.item.title))
    failures = []
    for kind in sorted(kinds, key=lambda kind: not (title.item and title.item.kind == kind)):
        try:
            targets = select(store, Wish(kind, title, lasting=True)).targets
        except NotFound as error:
            failures.append(error)
            continue
        if targets[1:]:
            raise AssistantError(Words(store.ctx)("convert_singly"))
        return targets[0]
    raise failures[0]


def _span_of_reminder(ctx: Context, reminder: Entry, time: When) -> Span:
    if reminder.undated or (time.start and (time.end or reminder.at <= ctx.now.timestamp())):
        return spans.of_new(ctx, time)
    start = spans.settled(ctx, time, reminder).moved(reminder.start) if time.start or time.shift else reminder.start
    return spans.of_new(ctx, When(start, duration=time.duration))


def _ahead(lead: When) -> When:
    """A lead lies before the start, whichever way its length was read."""
    if lead.shift is not None and lead.shift > timedelta():
        return replace(lead, shift=-lead.shift, shift_months=-lead.shift_months)
    return lead


def _resized(
    ctx: Context, old: Entry, end: When | None, length: When | None, longer: When | None, shorter: When | None
) -> Span:
    if length and length.start and not length.duration and (length.start == ctx.now or not length.end):
        end = end or (length if isinstance(length.start, datetime) else None)  # "until 5" is no length
    if end and end.names_both_hours:
        span = spans.moved(ctx, end, old)
    elif end:
        span = spans.with_end(ctx, old, end)
    elif length:
        span = spans.with_length(old, spans.length_of(length) or dates.DAY)  # "all day" is read as a day
    else:
        more = spans.length_of(longer or When()) - spans.length_of(shorter or When())
        span = old.start, after(old.end, more)
    if aware(span[1], old.zone) <= aware(span[0], old.zone):
        words = Words(ctx)
        raise AssistantError(words("ends_too_soon", title=words.title(old), when=words.when(old)))
    return span
