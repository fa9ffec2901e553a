"""What "except…" spares: items by their names, days, or both."""

import re
from collections.abc import Sequence

from assistant.plugin import NotFound, When, dates

from . import search, titles, vocabulary
from .entries import EVENT, REMINDER, Entry
from .store import Store
from .words import Words

BETWEEN_NAMES = re.compile(r"\s*(?:[,;，；、&+]|(?a:\b(?:and|plus)\b)|以及|还有|和)\s*", re.IGNORECASE)


def kept(store: Store, kind: str, keep: str, chosen: Sequence[Entry]) -> set[Entry]:
    """Raises NotFound for words that fit nothing, since the change might then take what was to be spared."""
    if period := _period(store, keep):
        return set(search.during(store, kind, period))
    spared = set()
    for part in filter(None, BETWEEN_NAMES.split(keep)):
        pieces = [part] if part.isascii() else part.split()
        found = [_spared(store, kind, piece, chosen) for piece in pieces]
        if any(each is None for each in found):
            found = [_spared(store, kind, part, chosen)]
        for each in found:
            if each is None:
                raise NotFound(Words(store.ctx)("nothing_to_keep", text=part))
            spared |= set(each)
    return spared


def _spared(store: Store, kind: str, text: str, chosen: Sequence[Entry]) -> Sequence[Entry] | None:
    if not search.is_loose(kind, text) and (found := search.containing(kind, text, chosen)):
        return found
    for start, end in dates.find(text)[:1]:
        if period := _period(store, text[start:end]):
            return search.among(kind, f"{text[:start]} {text[end:]}", search.during(store, kind, period))
    said = set(titles.said(kind, text))
    if said and (found := search.among(kind, text, chosen, lenient=True)):
        return found[:1] if said & vocabulary.FIRST else found[-1:] if said & vocabulary.LAST else found
    is_stored = said and any(search.containing(each, text, search.in_play(store, each)) for each in (EVENT, REMINDER))
    return [] if is_stored else None


def _period(store: Store, text: str) -> When | None:
    ctx = store.ctx
    period = dates.read(text, ctx.now, ctx.conventions, past=True)
    return period if period and period.start else None
