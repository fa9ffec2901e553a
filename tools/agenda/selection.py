"""The very occurrences that a change is meant for: by words, period, state, pointers and exceptions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from assistant.plugin import AssistantError, Context, NotFound, Ref, When, dates

from . import finding, ties, titles
from .entries import DONE, EVENT, REMINDER, WEEKDAYS, Entry, Scope, Target
from .exemptions import BETWEEN_NAMES, kept
from .store import Store, in_order
from .subscriptions import refusal
from .wording import Words

RECENT = 7 * 86400  # an event that was missed may be moved for this long without naming its day


@dataclass(frozen=True)
class Wish:
    """What the user said of the items."""

    kind: str
    ref: Ref
    period: When | None = None
    keep: str = ""
    state: finding.State | None = None
    every: bool = False
    series: bool = False
    lasting: bool = False  # where no day is named, a repeating item means its later repeats too
    new_time: When | None = None

    @property
    def is_named(self) -> bool:
        return not finding.is_loose(self.kind, self.ref.text)

    @property
    def takes_many(self) -> bool:
        return self.every or bool(self.keep) or (self.state is not None and not self.is_named)

    @property
    def names_days(self) -> bool:
        return self.period is not None and self.period.names_day


@dataclass(frozen=True)
class Selection:
    targets: list[Target]
    remark: str = ""  # on what was asked for and is left out


def select(store: Store, wish: Wish) -> Selection:
    """Asks when several fit equally, and raises NotFound when none does."""
    words, targets, missing = Words(store.ctx), [], []
    for name in _names(store, wish):
        try:
            targets += _targets(store, replace(wish, ref=replace(wish.ref, text=name)))
        except NotFound as error:
            missing.append(error)
    if not targets:
        raise missing[0]
    subscribed = finding.once_each([target.entry for target in targets if target.entry.record.is_subscribed])
    refusals = [refusal(store.ctx, entry) for entry in subscribed]
    if not (targets := [target for target in targets if not target.entry.record.is_subscribed]):
        raise AssistantError(words.join(*refusals))
    others = [item.title for item in wish.ref.items if item.kind != wish.kind and not wish.ref.text]
    left = words("left_alone", titles=words.listed(others)) if others else ""
    return Selection(list(dict.fromkeys(targets)), words.join(*map(str, missing), *refusals, left))


def after_last(ctx: Context, last: When | None, period: When | None) -> When | None:
    """The part of a period that lies after the `last` day that stays."""
    if last is None:
        return period
    ends = max(each.window(ctx.now)[1] for each in (last, *last.also))
    first = (ends - timedelta.resolution).date() + dates.DAY
    if period and period.start and (period.weekday or period.repeat):  # "the Friday ones end in May"
        rule = period.repeat or f"FREQ=WEEKLY;BYDAY={WEEKDAYS[period.start.weekday()]}"
        return When(first, repeat=rule)
    return When(first, onward=True)


def from_day(store: Store, wish: Wish, targets: Sequence[Target]) -> list[Target]:
    """Where the new time says from when it holds, as "Mondays from May" does, the repeats before that stay."""
    time, today = wish.new_time, store.ctx.now.date()
    if wish.names_days or not (time and time.start and (time.onward or time.repeat)):
        return list(targets)
    first = dates.day_of(time.start)
    if time.repeat:
        is_weekly = "WEEKLY" in time.repeat
        if not time.onward and (first - today).days <= (7 if is_weekly or "DAILY" in time.repeat else 366):
            return list(targets)
        first -= (first.weekday() - store.ctx.conventions.week_start) % 7 * dates.DAY if is_weekly else timedelta()
    found = []
    for target in targets:
        later = [each for each in store.occurrences(target.entry) if each.day >= first and each.at >= target.entry.at]
        found += [target._replace(entry=each) for each in (later[:1] if target.entry.repeats else [target.entry])]
    return found or list(targets)


def _names(store: Store, wish: Wish) -> list[str | None]:
    """ "Rent and water bill" are two, unless one title holds all those words."""
    text = wish.ref.text or ""
    parts = [part for part in BETWEEN_NAMES.split(text) if not finding.is_loose(wish.kind, part)]
    spaced = [piece for part in parts for piece in (part.split() if not part.isascii() else [part])]
    if len(spaced) < 2:
        return [wish.ref.text]
    records = [entry.record for entry in finding.in_play(store, wish.kind)]
    if any(fit.complete for fit in titles.fits(wish.kind, text, records).values()):
        return [text]
    for names in (spaced, parts):
        found = [set(titles.fits(wish.kind, name, records)) for name in names]
        if len(names) > 1 and sum(map(bool, found)) > 1 and not set.intersection(*filter(None, found)):
            return list(names)
    # "Lunch with Ann and Bo" is one event even if its title lacks Bo.
    return list(parts) if parts[1:] and wish.kind == REMINDER else [text]


def _targets(store: Store, wish: Wish) -> list[Target]:
    period = wish.period
    if wish.series and wish.is_named and period and wish.names_days and not isinstance(period.start, datetime):
        is_one_date = not (period.end or period.also or period.weekday or period.repeat or period.part_of_day)
        wish = replace(wish, period=replace(period, onward=True)) if is_one_date else wish
    try:
        entries = _entries(store, wish)
    except NotFound:
        if (dated := _with_day_of_words(store, wish)) is None:
            raise
        wish, entries = dated, _entries(store, dated)
    if wish.period and wish.period.count:
        entries = [each for each in entries if not each.is_over(store.now)][: wish.period.count] or entries[-1:]
    scope = _scope(store, wish, entries[0])
    if wish.period and (scope is Scope.ONWARD) and (wish.period.onward or wish.period.repeat):
        targets = _open_ended(store, entries)
    elif scope is Scope.ONE:
        targets = [Target(entry) for entry in entries]
    else:
        weekdays = frozenset(entry.day.weekday() for entry in entries) if _names_weekday(wish) else frozenset()
        firsts = finding.once_each(entries)
        targets = [Target(each, scope, weekdays) if each.repeats else Target(each) for each in firsts]
    if wish.keep and not (targets := _without_kept(store, wish, targets)):
        raise NotFound(Words(store.ctx)("only_kept"))
    return targets


def _with_day_of_words(store: Store, wish: Wish) -> Wish | None:
    """ "Saturday's game" may come as one name."""
    ctx, text = store.ctx, wish.ref.text or ""
    for start, end in [] if wish.period else dates.find(text)[:1]:
        if period := dates.read(text[start:end], ctx.now, ctx.conventions, past=True):
            return replace(wish, ref=Ref(f"{text[:start]} {text[end:]}"), period=period)
    return None


def _names_weekday(wish: Wish) -> bool:
    return wish.period is not None and wish.period.weekday


def _scope(store: Store, wish: Wish, first: Entry) -> Scope:
    period, pointed = wish.period, wish.ref.item
    if wish.state in {"past", "overdue", "done"}:
        return Scope.ONE if period else Scope.PAST
    if period and wish.names_days:
        if period.onward or period.repeat:
            return Scope.ONE if period.count or re.search("UNTIL|COUNT", period.repeat or "") else Scope.ONWARD
        one_day = not (period.also or (period.end and not isinstance(period.end, datetime)))
        return Scope.ONWARD if wish.series and one_day and (wish.is_named or not wish.takes_many) else Scope.ONE
    if wish.series:
        return Scope.ONWARD
    if wish.ref.items:  # a repeating reminder is listed as a whole only among all the others
        listed = {item.id for item in wish.ref.items}
        whole = wish.kind == REMINDER and all(entry.id in listed for entry in finding.open_reminders(store))
        return Scope.ONWARD if whole and wish.lasting else Scope.ONE
    if period and wish.kind == EVENT:
        return Scope.ONE
    points_at_series = wish.kind == EVENT and pointed and pointed.id == first.series_id and not wish.is_named
    is_anniversary = wish.kind == EVENT and first.frequency == "YEARLY" and first.record.all_day
    return Scope.ONWARD if wish.takes_many or wish.lasting or points_at_series or is_anniversary else Scope.ONE


def _entries(store: Store, wish: Wish) -> list[Entry]:
    kind, ref = wish.kind, wish.ref
    if ref.items:
        return _those(store, wish)
    is_pointer = ref.item and ref.item.kind == kind and not finding.names_something(kind, ref.text)
    pointed = finding.pointed_at(store, kind, ref)
    if is_pointer and not wish.period and (wish.series or not wish.takes_many):
        if pointed is None:
            raise NotFound(Words(store.ctx)("gone", title=ref.item.title if ref.item else ""))
        return [pointed]
    found = _fitting(store, wish)
    same = [entry for entry in found if pointed and entry.title == pointed.title]
    if pointed and same and wish.period and wish.period.count == 1:  # "just this one"
        return [pointed]
    counts_any = wish.period and wish.period.count and not (wish.is_named or same) and ref.text
    if counts_any or (wish.takes_many and not (same and wish.series and is_pointer)):
        return found
    if pointed and same and not wish.period and not wish.series:
        return [pointed]
    return ties.settle(store, kind, ref.text, same or found, _leaning(store, wish))


def _leaning(store: Store, wish: Wish) -> ties.Leaning:
    period = wish.period if wish.names_days else None
    run = period and (period.also or period.onward or period.repeat or period.end)
    together = bool(run) or wish.series or (wish.lasting and not period)
    return ties.Leaning(
        wish.period is not None, together, bool(period and (period.also or period.onward)), wish.new_time
    )


def _those(store: Store, wish: Wish) -> list[Entry]:
    found = []
    for item in (item for item in wish.ref.items if item.kind == wish.kind):
        entry = store.find(item) or store.find(replace(item, kind=DONE))
        if entry and entry.repeats and wish.kind == REMINDER:
            entry = next((each for each in store.occurrences(entry) if each.start.isoformat() == item.start), entry)
        found += [entry] if entry else []
    if wish.period or wish.state:
        allowed = {entry.id for entry in finding.pool(store, wish.kind, wish.period, wish.state)}
        found = [entry for entry in found if entry.id in allowed]
    if found := finding.among(wish.kind, wish.ref.text, found):
        return found
    raise NotFound(Words(store.ctx)("none_of_those"))


def _fitting(store: Store, wish: Wish) -> list[Entry]:
    kind, text, period = wish.kind, wish.ref.text, wish.period
    pool = finding.pool(store, kind, period, wish.state)
    if not wish.is_named:
        loosely = kind == EVENT and period and wish.takes_many and finding.names_something(kind, text)
        found = finding.appointments(text, pool) if loosely else finding.among(kind, text, pool)
        if period and wish.takes_many:
            found = _wholly_within(store, found, period)
    else:
        found = _named(store, wish, pool)
    if not wish.state and (period or wish.takes_many):  # what is over stays, unless nothing else can be meant
        over_matters = kind == EVENT and not (period and period.also)
        found = [entry for entry in found if not (over_matters and entry.is_over(store.now))] or found
    if found:
        return found
    raise _not_found(store, wish)


def _named(store: Store, wish: Wish, pool: list[Entry]) -> list[Entry]:
    kind, text = wish.kind, wish.ref.text or ""
    if not (wish.period or wish.state) and kind == EVENT and wish.new_time and not finding.containing(kind, text, pool):
        pool = store.current(kind, store.now - RECENT)
    if wish.period and kind == REMINDER and not wish.state and wish.period.window(store.ctx.now)[0] <= store.ctx.now:
        owed = [entry for entry in finding.open_reminders(store) if entry.undated or entry.is_over(store.now)]
        pool = pool if finding.containing(kind, text, pool) else owed
    # The best of one day is not taken where another item fits better.
    everything = [*pool, *finding.in_play(store, kind)] if wish.period else pool
    best = {entry.record.words for entry in finding.containing(kind, text, everything, lenient=wish.period is not None)}
    found = [entry for entry in pool if entry.record.words in best]
    other = REMINDER if kind == EVENT else EVENT
    if found and not _fits_wholly(kind, text, found) and _fits_wholly(other, text, finding.in_play(store, other)):
        return []
    return found


def _fits_wholly(kind: str, text: str, entries: Sequence[Entry]) -> bool:
    return any(
        fit.complete for fit in titles.fits(kind, text, (entry.record for entry in entries), lenient=True).values()
    )


def _wholly_within(store: Store, entries: Sequence[Entry], period: When) -> list[Entry]:
    """Clearing a day spares the trip that runs through it, and clearing an afternoon spares a birthday."""
    if period.also or period.onward or period.repeat:
        return list(entries)
    start, end = (edge.timestamp() for edge in period.window(store.ctx.now))
    long = [entry for entry in entries if entry.record.length > dates.HALF_DAY.total_seconds()]
    return [entry for entry in entries if entry not in long or (start <= entry.at and entry.until <= end)]


def _not_found(store: Store, wish: Wish) -> NotFound:
    """Says when it is, if the words fit an item at another time."""
    words, kind, text = Words(store.ctx), wish.kind, wish.ref.text
    if wish.state not in {None, "open"} and not wish.is_named and not wish.period:
        return NotFound(
            words("no_past_event" if kind == EVENT else f"no_{'done' if wish.state == 'done' else 'overdue'}")
        )
    missing = finding.not_found(store, kind, text, wish.period)
    elsewhere = finding.candidates(store, kind, text, None)[:1] if wish.is_named else []
    hints = [words("it_is_on", title=words.title(entry), when=words.when(entry)) for entry in elsewhere]
    return NotFound(words.join(str(missing), *hints))


def _open_ended(store: Store, chosen: Sequence[Entry]) -> list[Target]:
    """For each series, the few targets that stand for its chosen occurrences and for those beyond the index."""
    by_series: dict[tuple[str, str], list[Entry]] = {}
    for entry in in_order(chosen):
        by_series.setdefault(entry.series, []).append(entry)
    targets = []
    for own in by_series.values():
        taken = {entry.at for entry in own}
        later = [entry for entry in store.occurrences(own[0]) if own[0].at <= entry.at < own[-1].at]
        spared = [entry for entry in later if entry.at not in taken]
        days: frozenset[int] = frozenset(entry.day.weekday() for entry in own)
        if not own[0].repeats or not spared:
            targets.append(Target(own[0], Scope.ONWARD if own[0].repeats else Scope.ONE))
        elif _goes_by_weekday(own[0]) and not any(entry.day.weekday() in days for entry in spared):
            targets.append(Target(own[0], Scope.ONWARD, days))
        else:
            before = [entry for entry in own if entry.at < spared[-1].at]
            targets += [*map(Target, before), Target(own[len(before)], Scope.ONWARD)]
    return targets


def _goes_by_weekday(entry: Entry) -> bool:
    return entry.frequency == "WEEKLY" or (entry.frequency == "DAILY" and "INTERVAL" not in (entry.record.rule or ""))


def _without_kept(store: Store, wish: Wish, targets: Sequence[Target]) -> list[Target]:
    def reached(target: Target) -> list[Entry]:
        if target.scope is not Scope.ONWARD:
            return [target.entry]
        later = [each for each in store.occurrences(target.entry) if each.at >= target.entry.at]
        return [each for each in later if not target.weekdays or each.day.weekday() in target.weekdays]

    occurrences = {target: reached(target) for target in targets}
    spared = kept(store, wish.kind, wish.keep, in_order(each for own in occurrences.values() for each in own))
    left = []
    for target, own in occurrences.items():
        rest = [each for each in own if each not in spared]
        left += [target] if rest == own else _open_ended(store, rest)
    return left
