"""Ranked search through the memos' text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from assistant.plugin.matching import alike, key_terms
from assistant.text import is_han

from .document import Document
from .store import Memo, Store, searchable
from .titles import GENERIC

MOST_LINES = 3
LONGEST_LINE = 240
MOST_TERMS = 24
_ASKING = frozenset("i is are was were did do does where what when who which and that it say said".split())  # noqa: SIM905
_QUESTION = re.compile(
    r"\b(?:what|where|which|who|again|is|was|are)\b|[是放]?(?:多少|什么|在?哪[里儿]?)|来着|[呢啊]", re.I
)
_SENTENCE = re.compile(
    rf"\S.{{0,{LONGEST_LINE}}}?(?:[.!?](?= )|[。！？]|$)|\S.{{0,{LONGEST_LINE}}}(?= )|\S{{1,{LONGEST_LINE}}}"
)


@dataclass(frozen=True)
class Query:
    phrase: str
    terms: Sequence[set[str]]  # the forms in which each word, or pair of Chinese characters, occurs in the texts

    @classmethod
    def over(cls, texts: Sequence[str], query: str) -> "Query":
        """The query, with the endings and near spellings that the `searchable` texts really hold."""
        words = key_terms(query, GENERIC) or key_terms(query)
        words = ([word for word in words if word not in _ASKING] or words)[:MOST_TERMS]
        corpus = "".join(texts)
        terms: list[set[str]] = []
        for chinese, group in groupby(words, is_han):
            run = list(group)
            if chinese:  # written without spaces, so pairs of characters stand in for words
                terms += [{f" {first} {second} "} for first, second in pairwise(run)] or [{f" {run[0]} "}]
            else:
                terms += [_forms(word, corpus) for word in run]
        # "Wi-Fi" finds "wifi" too.
        for hyphenated in re.findall(r"\w+(?:-\w+)+", query):
            pieces = key_terms(hyphenated)
            for forms in terms:
                if any(f" {piece} " in forms for piece in pieces):
                    forms.add(f" {''.join(pieces)} ")
        return cls(f" {' '.join(words)} ", terms)

    def count(self, text: str) -> int:
        """How many of the terms a `searchable` text holds."""
        return sum(any(form in text for form in forms) for forms in self.terms)

    def counts(self, texts: Sequence[str]) -> Counter[int]:
        """The same for many texts, by position; those with none are left out."""
        counts: Counter[int] = Counter()
        for forms in self.terms:
            counts.update({place for form in forms for place, text in enumerate(texts) if form in text})
        return counts


def search(store: Store, text: str) -> tuple[list[Memo], Query]:
    """The memos that hold the most of the words, and at least half. A hit in the title comes first, then the phrase."""
    texts = store.words("words")
    query = Query.over(texts, text)
    counts = query.counts(texts)
    needed = max([*counts.values(), len(query.terms) / 2])
    stems = {form.strip().replace(" ", "") for forms in query.terms for form in forms}

    def rank(place: int) -> tuple[int, bool, int]:
        memo = store.memos[place]
        return sum(stem in memo.keys for stem in stems), query.phrase in texts[place], -place

    best = sorted((place for place, count in counts.items() if count >= needed), key=rank, reverse=True)
    return [store.memos[place] for place in best], query


def subject_on_record(store: Store, question: str) -> str | None:
    """What a question such as "what is the gate code" is about, if one memo holds every word of that."""
    subject, marks = _QUESTION.subn(" ", question)
    if not marks or not 1 < len(words := key_terms(subject)) <= MOST_TERMS:
        return None
    texts = store.words("words")
    query = Query.over(texts, subject := "".join(words) if all(map(is_han, words)) else " ".join(words))
    return subject if len(query.terms) in query.counts(texts).values() else None


def matching_lines(memo: Memo, document: Document, query: Query) -> list[str]:
    """The lines that fit best. Under a fitting title or heading, the answer is in the lines that follow."""
    lines = [line.strip() for line in document.body.split("\n") if line.strip()]
    lines = [piece for line in lines for piece in ([line] if len(line) <= LONGEST_LINE else _SENTENCE.findall(line))]
    counts = [query.count(searchable(line)) for line in lines]
    best = max([1, *counts])
    places = [place for place, count in enumerate(counts) if count == best]
    places += [place + 1 for place in places if lines[place].startswith("#") or lines[place].endswith((":", "："))]
    if not places or query.count(searchable(memo.title)) > best:
        places += range(MOST_LINES)
    shown = [place for place in dict.fromkeys(places) if place < len(lines)][:MOST_LINES]
    return [lines[place] for place in sorted(shown)]


def _forms(word: str, corpus: str) -> set[str]:
    """A word that occurs is taken as meant, so only its endings count; otherwise a typo does, or a word's start."""
    occurs = f" {word} " in corpus
    lead = word[: max(3, len(word) - 3)] if occurs else word[0]
    vocabulary = set(re.findall(rf" ({re.escape(lead)}[^ ]*)", corpus))
    forms = alike(word, vocabulary)
    if occurs:
        forms = {form for form in forms if len(form) != len(word)}
    elif not forms and len(word) > 2 and word.isalpha():
        return {f" {word} ", f" {word}"}
    return {f" {form} " for form in forms | {word}}
