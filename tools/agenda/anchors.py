"""What the reader may know of the calendar: the titles, and the item from which a time counts."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from assistant.plugin import MOST_OPTIONS, AssistantError, Context, Item, NotFound, Option, Ref, When, anchor, names

from . import search, ties
from .entries import DAY, EVENT, REMINDER, UNDATED, Entry
from .paraphrases import reworded
from .store import Store, vdir
from .words import Words

MOST_NAMES = 200  # of each kind
RECENT = 14 * DAY


@names
def titles_in_use(ctx: Context) -> Iterator[tuple[str, str]]:
    """A folder that cannot be read is left for the tools to speak of."""
    with suppress(AssistantError, OSError):
        if vdir(ctx).is_dir():
            store = Store(replace(ctx, warnings=[]), polling=True)
            for kind, since in ((EVENT, store.now - RECENT), (REMINDER, -UNDATED)):
                yield from ((kind, title) for title in store.titles(kind, since, MOST_NAMES))


@anchor
def item_meant(ctx: Context, ref: Ref, day: When | None) -> Item:
    """The event, or else the reminder: its occurrence on the day, or its next one."""
    store, words = Store(ctx), Words(ctx)
    for kind in (EVENT, REMINDER):
        pointed = search.pointed_at(store, kind, ref)
        if pointed and not pointed.undated and not day and search.is_loose(kind, ref.text):
            return words.item(pointed)
    fitting = {kind: _fitting(store, kind, ref, day) for kind in (EVENT, REMINDER)}
    if not any(fitting.values()) and (title := reworded(store, ref.text)):
        fitting = {kind: _fitting(store, kind, Ref(title), day) for kind in fitting}
    coming = [each for each in fitting[EVENT] if not each.is_over(store.now)]
    if found := coming or fitting[REMINDER] or fitting[EVENT]:
        return words.item(found[0])
    raise search.not_found(store, EVENT, ref.text, day)


def _fitting(store: Store, kind: str, ref: Ref, day: When | None) -> list[Entry]:
    pointed = search.pointed_at(store, kind, ref)
    text = ref.text or (pointed.title if pointed else None)
    if not (day or search.names_something(kind, text)):
        return []
    found = [each for each in search.candidates(store, kind, text, day) if not each.undated]
    if pointed and not day and any(each.series == pointed.series for each in found):
        return [pointed]
    return found if search.is_loose(kind, text) else ties.closest(kind, text or "", found)


def event_for_lead(store: Store, text: str, words: Words) -> Entry:
    """The coming event that a lead time counts from: the one that the text names, or the one just spoken of."""
    ctx = store.ctx
    coming = [event for event in store.current(EVENT, store.now) if event.until > store.now]
    named = search.containing(EVENT, text, coming) if search.names_something(EVENT, text) else []
    focus = search.pointed_at(store, EVENT, Ref(item=ctx.focus))
    if focus and (not named or focus.series in {event.series for event in named}):
        return focus
    if not named and ctx.focus:  # another reminder for the same event
        named = [event for event in coming if event.title == ctx.focus.title]
    if len({event.title for event in named}) == 1:
        return named[0]
    if not coming:
        raise NotFound(words("no_event_to_count_from"))
    offered = {event.id: event for event in (named or coming)[:MOST_OPTIONS]}
    options = [Option(item.id, item.label, item.start) for item in map(words.item, offered.values())]
    return offered[ctx.ask("event", words("which_event"), options)]
