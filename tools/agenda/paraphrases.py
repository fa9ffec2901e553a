"""The stored title that the user's words are another way to say, where none fits them as they stand."""

import re
from collections.abc import Sequence
from itertools import pairwise

from assistant.plugin import is_han, is_rare, likeness, stem

from . import search, titles, vocabulary
from .entries import DAY, EVENT, REMINDER, Entry
from .store import Store

RECENT = 90 * DAY
SAME = 0.75  # the likeness of two words for one thing; those for two of a sort, as "tennis" and "golf", stay below 0.65
SAME_BESIDE_SHARED = 0.7  # where other words are shared too
RELATED = 0.4
MARGIN = 0.1  # by which the best title must lead


def reworded(store: Store, text: str | None, only: str | None = None) -> str | None:
    """The title that stands out among both events and reminders, unless it is of another kind than `only`."""
    if not text or search.is_loose(EVENT, text) or search.is_loose(REMINDER, text):
        return None
    pools = {EVENT: store.current(EVENT, store.now - RECENT), REMINDER: search.open_reminders(store)}
    if any(search.containing(kind, text, pool) for kind, pool in pools.items()):
        return None
    stored = {entry.title: kind for kind, pool in pools.items() for entry in pool}
    scores = sorted(((_score(kind, text, title), title) for title, kind in stored.items()), reverse=True)
    (best, title), (second, _) = [*scores, (0, ""), (0, "")][:2]
    return title if best - second >= MARGIN and only in (None, stored[title]) else None


def is_only_its_place(text: str, event: Entry) -> bool:
    """Whether the words name something else at the place that a trip goes to, such as its hotel or its visa."""
    said, own = titles.said(EVENT, text), titles.words_of(event.title)
    is_trip = titles.names_trip(own) or (event.record.all_day and event.record.length > 1.5 * DAY)
    if not is_trip or titles.names_trip(said) or re.search(vocabulary.OUTING, text):
        return False
    shared = _shared(said, own)
    says_all = all(stem(word) in shared for word in own) and len(own) > 1 + titles.is_character(own[0] if own else "")
    if says_all or any(fit.complete for fit in titles.fits(EVENT, text, [event.record], lenient=True).values()):
        return False
    return bool(shared) and _score(EVENT, text, event.title) < SAME_BESIDE_SHARED


def _score(kind: str, text: str, title: str) -> float:
    """0 unless the words that each lacks of the other mean much the same, or a rare shared word outweighs them."""
    said, own = titles.said(kind, text), titles.words_of(title)
    shared = _shared(said, own)
    lacking, spare = (
        [word for word in words if stem(word) not in shared and titles.tells(kind, word)] for words in (said, own)
    )
    if not (lacking and spare) or titles.has_number(lacking) or titles.do_differ(said, own):
        return 0
    rest = "".join(spare) if is_han(spare[0]) else " ".join(spare)
    alike = max(likeness(" ".join(lacking), each) for each in (rest, *filter(str.isascii, spare)))
    if alike >= (SAME_BESIDE_SHARED if shared else SAME):
        return alike
    if not shared:
        return 0
    if is_han(spare[0]):  # 胃病复查 is 胃镜复查, since the leading character says what it is of
        return alike if alike >= RELATED and spare[0] in lacking and spare[0] not in vocabulary.SURNAMES else 0
    names_it = stem(said[0]) in shared and is_rare(said[0]) and not _is_person(said[0], f"{text}\n{title}")
    return RELATED if kind == EVENT and names_it and len(lacking) == 1 else 0


def _shared(said: Sequence[str], own: Sequence[str]) -> set[str]:
    """The stems of both. A lone Chinese character counts only beside another."""
    pairs = set(pairwise(said)) & set(pairwise(own))
    whole = {stem(word) for word in said if not titles.is_character(word)}
    return whole.intersection(map(stem, own)).union(stem(word) for pair in pairs for word in pair)


def _is_person(word: str, text: str) -> bool:
    """One person has a part in many things: "Ines's wedding" is not "Tennis with Ines"."""
    name = re.escape(word.removesuffix("s"))
    return bool(re.search(rf"(?i)\b(?:with|w|and|for) {name}|\b{name}s?['’]", text))
