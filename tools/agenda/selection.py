"""The very occurrences that a change is meant for: how far it reaches in each series, and what it spares."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from assistant.plugin import AssistantError, NotFound, Ref, dates, is_han, terms

from . import search, titles
from .entries import DAY, EVENT, REMINDER, Entry, Record, Scope, Target
from .exemptions import BETWEEN_NAMES, kept
from .paraphrases import is_only_its_place, reworded
from .store import Store, in_order
from .subscriptions import refusal
from .wishes import Wish, entries_for
from .words import Words

_BARE_POSSESSIVE = re.compile(r"(?i)^(?:this )?(mon|tue|wed|thur|fri|sat|sun|today|tonight|tomorrow|tmrw)s\b")
MOST_RUN_TOGETHER = 16  # terms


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
    subscribed = search.once_each([target.entry for target in targets if target.entry.record.is_subscribed])
    refusals = [refusal(store.ctx, entry) for entry in subscribed]
    if not (targets := [target for target in targets if not target.entry.record.is_subscribed]):
        raise AssistantError(words.join(*refusals))
    others = [item.title for item in wish.ref.items if item.kind != wish.kind and not wish.ref.text]
    left = words("left_alone", titles=words.listed(others)) if others else ""
    return Selection(list(dict.fromkeys(targets)), words.join(*map(str, missing), *refusals, left))


def from_day(store: Store, wish: Wish, targets: Sequence[Target]) -> list[Target]:
    """Where the new time says from when it holds, as "Mondays from May" does, the repeats before that stay."""
    time, today = wish.new_time, store.ctx.now.date()
    if time and time.repeat:  # a new rule holds from the first of them on
        firsts = {target.entry.series: target for target in reversed(targets)}
        targets = [each._replace(scope=Scope.ONWARD) if each.entry.repeats else each for each in firsts.values()][::-1]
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
    """The items that the words list, as in "rent and water bill", unless one title holds them all."""
    text = wish.ref.text or ""
    parts = [part for part in BETWEEN_NAMES.split(text) if not search.is_loose(wish.kind, part)]
    spaced = [piece for part in parts for piece in ([part] if part.isascii() else part.split())]
    if len(spaced) < 2 and not (wish.kind == REMINDER and wish.is_named):
        return [wish.ref.text]
    records = [entry.record for entry in search.in_play(store, wish.kind)]
    if len(spaced) < 2:
        return [*_run_together(terms(text), records)] or [text]
    is_one = any(fit.complete for fit in titles.fits(wish.kind, text, records).values())
    for names in [parts] if is_one else [spaced, parts]:
        found = [fitting for name in names if (fitting := set(titles.fits(wish.kind, name, records)))]
        if len(found) > 1 and not set.intersection(*found):
            return list(names)
    # "Lunch with Ann and Bo" is one event even if its title lacks Bo.
    return list(parts) if parts[1:] and wish.kind == REMINDER and not is_one else [text]


def _run_together(words: Sequence[str], reminders: Sequence[Record]) -> list[str]:
    """The names of several reminders with nothing between them, as in "rent water bill"."""

    def wholly(part: Sequence[str]) -> set[str]:
        is_word = len(part) > 1 or not is_han(part[0])
        fits = titles.fits(REMINDER, " ".join(part), reminders) if is_word else {}
        return {own for own, fit in fits.items() if fit.complete and fit.telling}

    if not 1 < len(words) <= MOST_RUN_TOGETHER or wholly(words):
        return []
    names, taken = [], set[str]()
    while words:
        size = next((size for size in range(len(words), 0, -1) if wholly(words[:size])), 0)
        if not size or len(found := wholly(words[:size])) > 1 or found <= taken:
            return []
        names.append(" ".join(words[:size]))
        words, taken = words[size:], taken | found
    return names


def _targets(store: Store, wish: Wish) -> list[Target]:
    if (dated := _with_day_of_words(store, wish)) and _has_spare_words(store, wish) and dated.is_named:
        wish = dated  # else "Friday's swim" would be the next swim, on whatever day
    period = wish.period
    if wish.series and wish.is_named and period and wish.names_days and not isinstance(period.start, datetime):
        is_one_date = not (period.end or period.also or period.weekday or period.repeat or period.part_of_day)
        wish = replace(wish, period=replace(period, onward=True)) if is_one_date else wish
    said = wish.ref.text or ""
    try:
        entries = entries_for(store, wish)
    except NotFound:
        if (other := (dated if dated != wish else None) or _reworded(store, wish)) is None:
            raise
        wish, entries = other, entries_for(store, other)
    if wish.deletes and wish.is_named:
        entries = _without_trips(store, (dated.ref.text or "") if dated and dated.is_named else said, entries)
    if wish.period and wish.period.count:
        entries = [each for each in entries if not each.is_over(store.now)][: wish.period.count] or entries[-1:]
    scope = _scope(store, wish, entries[0])
    if wish.period and (scope is Scope.ONWARD) and (wish.period.onward or wish.period.repeat):
        targets = _open_ended(store, entries)
    elif scope is Scope.ONE:
        targets = [Target(entry) for entry in entries]
    else:
        weekdays = frozenset(entry.day.weekday() for entry in entries) if _names_weekday(wish) else frozenset()
        firsts = search.once_each(entries)
        targets = [Target(each, scope, weekdays) if each.repeats else Target(each) for each in firsts]
    if wish.keep and not (targets := _without_kept(store, wish, targets)):
        raise NotFound(Words(store.ctx)("only_kept"))
    return targets


def _without_trips(store: Store, text: str, entries: Sequence[Entry]) -> list[Entry]:
    """Cancelling "the Oslo hotel" leaves the trip to Oslo."""
    if left := [entry for entry in entries if not is_only_its_place(text, entry)]:
        return left
    words, trip = Words(store.ctx), entries[0]
    raise NotFound(words("only_trip", text=text.strip(), title=words.title(trip), when=words.when(trip)))


def _with_day_of_words(store: Store, wish: Wish) -> Wish | None:
    """The day may have come as part of the name, as in "Saturday's game"."""
    ctx, text = store.ctx, _BARE_POSSESSIVE.sub(r"on \1", wish.ref.text or "")
    for start, end in [] if wish.period else dates.find(text)[:1]:
        if period := dates.read(text[start:end], ctx.now, ctx.conventions, past=True):
            return replace(wish, ref=Ref(f"{text[:start]} {text[end:]}"), period=period)
    return None


def _has_spare_words(store: Store, wish: Wish) -> bool:
    """Whether the events that fit the words all lack some of them."""
    records = [entry.record for entry in search.in_play(store, EVENT)] if wish.kind == EVENT else []
    fits = titles.fits(EVENT, wish.ref.text or "", records)
    return bool(fits) and not any(fit.complete for fit in fits.values())


def _reworded(store: Store, wish: Wish) -> Wish | None:
    title = reworded(store, wish.ref.text, wish.kind)
    return replace(wish, ref=replace(wish.ref, text=title)) if title else None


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
        whole = wish.kind == REMINDER and all(entry.id in listed for entry in search.open_reminders(store))
        return Scope.ONWARD if whole and wish.lasting else Scope.ONE
    if period and wish.kind == EVENT:
        return Scope.ONE
    points_at_series = wish.kind == EVENT and pointed and pointed.id == first.series_id and not wish.is_named
    is_anniversary = wish.kind == EVENT and first.frequency == "YEARLY" and first.record.all_day
    return Scope.ONWARD if wish.takes_many or wish.lasting or points_at_series or is_anniversary else Scope.ONE


def _open_ended(store: Store, chosen: Sequence[Entry]) -> list[Target]:
    """For each series, the few targets that stand for its chosen occurrences and for those beyond the index."""
    by_series: dict[tuple[str, str], list[Entry]] = {}
    for entry in in_order(chosen):
        by_series.setdefault(entry.series, []).append(entry)
    targets = []
    for own in by_series.values():
        taken = {entry.at for entry in own}
        later = [entry for entry in store.occurrences(own[0]) if own[0].at <= entry.at < store.horizon[1] - DAY]
        spared = [entry for entry in later if entry.at not in taken]
        days: frozenset[int] = frozenset(entry.day.weekday() for entry in own)
        if not own[0].repeats or not spared:
            targets.append(Target(own[0], Scope.ONWARD if own[0].repeats else Scope.ONE))
        elif _goes_by_weekday(own[0]) and not any(entry.day.weekday() in days for entry in spared):
            targets.append(Target(own[0], Scope.ONWARD, days))
        else:
            before = [entry for entry in own if entry.at < spared[-1].at]
            targets += [*map(Target, before), *(Target(entry, Scope.ONWARD) for entry in own[len(before) :][:1])]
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
