"""Which events or reminders the user's words and times refer to."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import Literal

from assistant.dates.clocks import HALF_DAY
from assistant.plugin import NotFound, Ref, When, best_matches
from assistant.plugin.context import MOST_OPTIONS
from assistant.plugin.matching import alike, key_terms, terms

from .entries import EVENT, REMINDER, Entry, aware, seconds
from .store import Store
from .wording import Words

State = Literal["past", "overdue", "open", "done"]

# Words that name the kind of thing, never one of them.
KIND_WORDS = {
    EVENT: ("event", "entry", "calendar", "schedule", "plan", "日程", "事件", "活动", "安排", "日历", "行程"),
    REMINDER: ("reminder", "task", "提醒", "事项", "任务", "待办"),
}
# Words that may be a title, and may be said of anything.
LOOSE_WORDS = {EVENT: ("meeting", "appointment", "会议", "预约"), REMINDER: ("alarm", "timer", "闹钟", "计时器")}


def names_something(kind: str, text: str | None) -> bool:
    return bool(key_terms(text or "", KIND_WORDS[kind]))


def is_loose(kind: str, text: str | None) -> bool:
    """Whether the words say no more than "a meeting"."""
    return not key_terms(text or "", KIND_WORDS[kind] + LOOSE_WORDS[kind])


def containing(kind: str, text: str | None, entries: Sequence[Entry]) -> list[Entry]:
    """All whose title or place holds the words, give or take a typo; failing that, the closest titles."""
    generic = KIND_WORDS[kind] + LOOSE_WORDS[kind]
    wanted = key_terms(text or "", generic) or key_terms(text or "", KIND_WORDS[kind])
    if not wanted:
        return list(entries)
    words = {text: set(text.split()) for text in {entry.record.words for entry in entries}}
    vocabulary = set().union(*words.values())
    forms = [alike(word, vocabulary) for word in wanted]
    fitting = {text for text, own in words.items() if all(own & form for form in forms)}
    alarms = is_loose(kind, text)
    found = [entry for entry in entries if entry.record.words in fitting or (alarms and entry.record.is_alarm)]
    return found or _closest(kind, text or "", entries)


def ever_called(store: Store, kind: str, text: str | None) -> list[Entry]:
    """As `containing`, over all the years."""
    pool = store.current(kind) if is_loose(kind, text) else store.mentioning(kind, terms(text or ""))
    return containing(kind, text, pool)


def _closest(kind: str, text: str, entries: Sequence[Entry]) -> list[Entry]:
    titles = set(best_matches(text, {entry.title for entry in entries}, str, KIND_WORDS[kind] + LOOSE_WORDS[kind]))
    return [entry for entry in entries if entry.title in titles]


def during(store: Store, kind: str, period: When) -> list[Entry]:
    """What a day or a period holds, or what starts at an hour or else runs through it."""
    if not isinstance(period.start, datetime) or period.end:
        return store.between(kind, *period.window(store.ctx.now))
    said = period.start
    hours = {said.time()} if period.names_half_day else {said.time(), (said + HALF_DAY).time()}
    day = said.date() if period.names_day else store.ctx.now.date()
    nearby = store.between(kind, day, day + timedelta(days=1))
    if not period.names_day:
        later = [entry for entry in store.current(kind, store.now) if entry.at >= store.now and not entry.undated]
        coming = _starting_at(hours, [entry for entry in nearby if entry.until >= store.now])
        nearby = coming or _starting_at(hours, later) or nearby
    at = seconds(said, store.zone)
    return _starting_at(hours, nearby) or [
        entry for entry in nearby if entry.record.busy and entry.at <= at < entry.until
    ]


def _starting_at(hours: set[time], entries: Sequence[Entry]) -> list[Entry]:
    timed = (entry for entry in entries if not entry.record.all_day)
    return [entry for entry in timed if aware(entry.start, entry.zone).time().replace(second=0) in hours]


def candidates(store: Store, kind: str, text: str | None, period: When | None) -> list[Entry]:
    """Everything that fits. With no period each item counts once, and those gone by only if nothing else fits."""
    # Any event may be called a meeting, but "all my alarms" must never reach the other reminders.
    anything = is_loose(kind, text) and kind == EVENT
    if period:
        pool = during(store, kind, period)
        return containing(kind, text, pool) or (pool if anything else [])
    if kind == EVENT:
        pool = store.current(kind, seconds(store.ctx.now.date(), store.zone) + 1)
    else:
        pool = open_reminders(store)
    found = containing(kind, text, pool)
    if found or anything or not names_something(kind, text):
        return found or pool
    return ever_called(store, kind, text)[::-1]


def open_reminders(store: Store) -> list[Entry]:
    """An alarm or timer needs no ticking off: some hours after it rang, it is out of the way."""
    spent = store.now - HALF_DAY.total_seconds()
    return store.nearest(store.records("kind = ? AND NOT (is_alarm AND last < ?)", REMINDER, spent))


def pointed_at(store: Store, kind: str, ref: Ref) -> Entry | None:
    return store.find(ref.item) if ref.item and ref.item.kind == kind else None


def choose(store: Store, kind: str, ref: Ref, period: When | None = None) -> Entry:
    """The one that is meant. Asks when several fit, and raises NotFound when none does."""
    ctx, words = store.ctx, Words(store.ctx)
    pointed = pointed_at(store, kind, ref)
    if pointed and not period and is_loose(kind, ref.text):
        return pointed
    found = candidates(store, kind, ref.text, period)
    if not is_loose(kind, ref.text):
        found = _closest(kind, ref.text or "", found) or found
    if pointed and any(entry.id == pointed.id or (not period and entry.series == pointed.series) for entry in found):
        return pointed
    if not found:
        raise not_found(store, kind, ref.text, period)
    offered = {words.item(entry): entry for entry in found[:MOST_OPTIONS]}
    gone = ref.item if ref.item and ref.item.kind == kind and not pointed else None
    return offered[ctx.pick(Ref(item=gone), list(offered), narrowed=bool(period or ref.text))]


def choose_all(store: Store, kind: str, ref: Ref, period: When | None) -> list[Entry]:
    """All that are meant. Raises NotFound when there are none."""
    if found := candidates(store, kind, ref.text, period):
        return found
    raise not_found(store, kind, ref.text, period)


def not_found(store: Store, kind: str, text: str | None, period: When | None) -> NotFound:
    words, named = Words(store.ctx), "_called" if names_something(kind, text) else ""
    when = words.period(period) if period else ""
    return NotFound(words(f"no_{kind}{named}{'_then' if period else ''}", text=text, when=when))


def once_each(entries: Sequence[Entry]) -> list[Entry]:
    """The first occurrence of each item."""
    first: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        first.setdefault(entry.series, entry)
    return list(first.values())
