"""Choosing, finishing and moving reminders: for the tools, the commands and a notification's buttons."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from assistant.plugin import Context, Preview, Result, Texts, When, dates

from . import search, spans
from .entries import REMINDER, Entry, Scope, Target, after, aware, is_before
from .selection import Selection, select
from .store import Store
from .wishes import Wish
from .words import Words, ask_time, warn_if_silent

say = Texts(__file__, "reminders.toml")


def wording(ctx: Context) -> Words:
    return Words(ctx, say)


def rung_within(store: Store, length: timedelta) -> list[Entry]:
    return store.between(REMINDER, store.ctx.now - length, after(store.ctx.now, timedelta(seconds=1)))


def choose(store: Store, wish: Wish) -> Selection:
    """With nothing to go by, "snooze" and "done" mean the one that has just rung."""
    ref = wish.ref
    if not (wish.period or wish.is_named or wish.takes_many or ref.items or search.pointed_at(store, REMINDER, ref)):
        rung = search.once_each(search.containing(REMINDER, ref.text, rung_within(store, dates.HOUR))[::-1])
        if len(rung) == 1:
            return Selection([Target(rung[0], Scope.ONWARD if wish.lasting or wish.series else Scope.ONE)])
    return select(store, wish)


def complete(store: Store, reminder: Entry) -> Result:
    return complete_all(store, Selection([Target(reminder)]))


def complete_all(store: Store, chosen: Selection) -> Result:
    from . import tasks

    words, targets = wording(store.ctx), chosen.targets
    changes, following = tasks.complete(store, targets)
    titles = list(dict.fromkeys(words.title(target.entry) for target in targets))
    nexts = search.once_each(list(following.values()))
    owed = [
        words("still_owed", title=words.title(each), when=words.when(each)) for each in nexts if each.at <= store.now
    ]
    if len(titles) == 1 and nexts and not owed:
        reply = words("done_until", title=titles[0], when=words.when(nexts[0]))
    else:
        reply = words("done_and" if owed or chosen.remark else "done", title=words.listed(titles))
    previews = [
        Preview(words.line(Target(each.entry)), words("ticked", title=words.title(each.entry))) for each in targets
    ]
    items = [words.item(following.get(target, target.entry)) for target in targets]
    return Result(words.join(reply, *owed, chosen.remark), [], items, changes, previews, count=len(targets))


def reschedule(store: Store, chosen: Selection, time: When, earliest: date | None = None) -> Result:
    from . import tasks

    ctx, words, dues = store.ctx, wording(store.ctx), {}
    for target in chosen.targets:
        due = _new_due(ctx, target.entry, time, earliest)
        if not is_before(ctx.now, due):
            due = ask_time(ctx, words("has_passed", when=words.span(due))).at_default_hour(ctx.now)
        dues[target] = due
    changes, results = tasks.move(store, dues, time)
    scopes = {old: Scope.ONWARD if time.repeat or old.scope is Scope.ONWARD else Scope.ONE for old in dues}
    pairs = [(old, Target(results[old], scope)) for old, scope in scopes.items()]
    first = pairs[0][1]
    reply = words("moved", title=words.title(first.entry), when=words.reach(first))
    if any(target.entry.undated for target in dues):
        warn_if_silent(ctx, min(dues.values()))
    reply = words("moved_many", count=len(pairs)) if pairs[1:] else reply
    return words.outcome("\n".join(filter(None, [reply, chosen.remark])), changes, pairs)


def snooze(store: Store, reminder: Entry, minutes: int | None = None) -> Result:
    length = timedelta(minutes=minutes or store.ctx.settings["reminder.snooze_minutes"])
    return reschedule(store, Selection([Target(_last_rung(store, reminder) or reminder)]), When(duration=length))


def with_reach(store: Store, targets: Sequence[Target], time: When) -> list[Target]:
    """Where neither a day nor the series was named, the new time shows whether a repeat changes for good."""
    found = [_reach(store, target.entry, time) if target.entry.repeats else target for target in targets]
    once = [target for target in found if target.scope is Scope.ONE and target.entry.repeats]
    if once and len({target.entry.title for target in found}) == 1:  # of "8am and 8pm", the time that is nearer
        return [min(once, key=lambda target: abs(target.entry.at - store.now))]
    return found


def coming(store: Store, target: Target) -> Target:
    """A series is moved from its next time, however many are owed."""
    if target.scope is not Scope.ONWARD or target.entry.at > store.now:
        return target
    later = (each for each in store.occurrences(target.entry) if each.at > store.now)
    return target._replace(entry=next(later, target.entry))


def _reach(store: Store, reminder: Entry, time: When) -> Target:
    ctx, rung = store.ctx, _last_rung(store, reminder)
    lasting, day = coming(store, Target(reminder, Scope.ONWARD)), time.start and dates.day_of(time.start)
    is_length = time.start is None and time.shift is None
    is_soon = day is not None and time.names_day and not time.weekday and day <= ctx.now.date() + dates.DAY
    if rung and not reminder.is_frequent:
        is_owed_once = rung.at == reminder.at
        return Target(rung) if is_length or is_soon or is_owed_once else lasting
    if rung and (since := timedelta(seconds=store.now - rung.at)) <= dates.HALF_DAY:
        is_later = time.start is None and (time.shift or timedelta()) > timedelta() and since <= dates.HOUR
        if is_length or is_later or (is_soon and day == ctx.now.date()):
            return Target(rung)
    if is_length or is_soon or (day and time.names_day and _is_one_day(reminder, time)):
        that_day = (each for each in store.occurrences(reminder) if each.day == day and each.at > store.now)
        return Target(next(that_day, lasting.entry))
    return lasting


def _is_one_day(reminder: Entry, time: When) -> bool:
    """A weekday can be the new day of a weekly repeat, and a date that of a monthly or yearly one."""
    return reminder.is_frequent or time.weekday != (reminder.frequency == "WEEKLY")


def _last_rung(store: Store, reminder: Entry) -> Entry | None:
    rung = [each for each in store.occurrences(reminder) if each.at <= store.now]
    return rung[-1] if rung else None


def _new_due(ctx: Context, reminder: Entry, time: When, earliest: date | None) -> datetime:
    """What is left unsaid stays as it was, unless that would leave an overdue reminder in the past."""
    if not reminder.undated:
        overdue = reminder.at <= ctx.now.timestamp()
        if time.start is None and time.shift is None:
            return after(ctx.now if overdue else aware(reminder.start, reminder.zone), time.duration or timedelta())
        meant = time if overdue and not time.repeat else spans.settled(ctx, time, reminder, earliest)
        due = When(replace(meant, period=None if overdue else meant.period).moved(reminder.start)).at_default_hour(
            ctx.now
        )
        if is_before(ctx.now, due) or (time.start is None and not overdue):
            return due
    return time.at_default_hour(ctx.now)
