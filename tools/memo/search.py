"""The lines of the memos that best answer a question."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from .document import Document
from .query import Query, rarity
from .store import Memo, Store, searchable

LONGEST_LINE = 240
ENOUGH = 0.32  # the share of the question that a line must hold, with its headings and title
IN_HEADING, IN_TITLE = 0.8, 0.7  # what a word counts for there, against one in the line
AS_PHRASE, NAMED = 1.1, 1.7  # factors for the very words in their order: in the line, and as the whole title
MOST_READ = 25  # memos

_SENTENCE = re.compile(
    rf"\S.{{0,{LONGEST_LINE}}}?(?:[.!?](?= )|[。！？]|$)|\S.{{0,{LONGEST_LINE}}}(?= )|\S{{1,{LONGEST_LINE}}}"
)


class Hit(NamedTuple):
    memo: Memo
    text: str
    score: float
    is_own: bool  # the line itself adds to what its headings and title hold


class _Line(NamedTuple):
    memo: Memo
    text: str
    words: str
    headings: str
    title: str


def search(store: Store, text: str, within: Collection[Memo] = (), most: int | None = MOST_READ) -> list[Hit]:
    """Best first; among equals, from the memo last changed, and in its own order. `most` memos are read."""
    texts = store.words("words")
    query = Query.over(texts, text)
    paths = {memo.path for memo in within}
    places = [
        place
        for place, _ in sorted(query.scores(texts).items(), key=lambda each: (-each[1], each[0]))
        if (not paths or store.memos[place].path in paths) and query.share(texts[place]) >= ENOUGH
    ]
    lines = [line for place in places[:most] for line in _lines(store.memos[place], store.load(store.memos[place]))]
    weights = [
        term.weight * rarity(sum(term.fit(line.words) > 0.5 for line in lines), len(lines) + len(texts))
        for term in query.terms
    ]
    hits = []
    for line in lines:
        if query.share(line.words + line.headings + line.title) >= ENOUGH:
            around = [
                max(IN_HEADING * term.fit(line.headings), IN_TITLE * term.fit(line.title)) for term in query.terms
            ]
            fits = [max(term.fit(line.words), fit) for term, fit in zip(query.terms, around, strict=True)]
            score = sum(weight * fit for weight, fit in zip(weights, fits, strict=True))
            bonus = NAMED if query.phrase == line.title else AS_PHRASE if query.phrase in line.words else 1
            hits.append(Hit(line.memo, line.text, score * bonus, fits != around))
    return sorted(hits, key=lambda hit: -hit.score)


def _lines(memo: Memo, document: Document) -> Iterator[_Line]:
    """A long paragraph is cut into sentences, and a memo with no lines is its title."""
    title = searchable(f"{memo.title} {memo.aliases}")
    entries = sorted([*document.lines, *document.code], key=lambda entry: entry.start)
    for entry in entries:
        headings = searchable(" ".join(section.name for section in entry.sections))
        line = entry.line["text"].strip()
        for piece in [line] if len(line) <= LONGEST_LINE else _SENTENCE.findall(line):
            yield _Line(memo, f"[x] {piece}" if entry.done else piece, searchable(piece), headings, title)
    if not entries:
        yield _Line(memo, memo.title, title, searchable(memo.headings), title)
