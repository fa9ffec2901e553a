"""How well the user's loose words fit the titles and places of their items."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from assistant.plugin import alike, stem, terms

from . import vocabulary as known
from .entries import EVENT, REMINDER, Record

MOSTLY = 0.66  # the share of the user's telling words that settles it when the title has other words too
NEARLY_ALL = 0.75  # the share that does so when a word that is lacking may name another item
HALF = 0.5
LEAST = 0.33  # the share that is enough when they hold the whole title
SHORTEST_CLIPPING = 4  # letters; "tea" is not short for "teacher"
ROUGH = 0.8  # what a synonym or an abbreviation is worth beside the word itself

_HAN = "\u3400-\u9fff"
_RESPELT = {r"\bto[- ]?dos?\b": "todo", r"\b(1|one)[- ]?(on|to|:)[- ]?(1|one)s?\b": "1on1"}


class Fit(NamedTuple):
    """Compared in this order; more is better."""

    telling: float  # the shared words that tell items apart, the rarer the heavier
    activity: float
    loose: float
    in_title: int  # shared words that are in the title, not the place
    runs: int  # pairs of words that stand together in both
    exact: bool  # the title has no further word
    complete: bool  # nor have the user's words a further telling one


@cache
def _word_pattern() -> re.Pattern[str]:
    listed = {*known.FILLERS, *known.ACTIVITIES, *known.SYNONYMS, *known.PARTICLES}
    listed = listed.union(*known.KIND_WORDS.values(), *known.LOOSE_WORDS.values())
    long = sorted((word for word in listed if len(word) > 1 and not word.isascii()), key=len, reverse=True)
    person = f"[{known.SURNAMES}](?:{'|'.join(known.HONORIFICS)})"
    return re.compile("|".join([person, *long, rf"([{_HAN}])\1?", rf"[^\s{_HAN}]+"]))


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    """Without fillers. Chinese comes as single characters, but for names, doubled ones and listed words."""
    for pattern, word in _RESPELT.items():
        text = re.sub(pattern, word, text, flags=re.IGNORECASE | re.ASCII)
    joined = re.sub(f"(?<=[{_HAN}]) (?=[{_HAN}])", "", " ".join(terms(text)))
    return tuple(_listed(word[0]) for word in _word_pattern().finditer(joined) if word[0] not in known.FILLERS)


@cache
def _stems() -> dict[str, str]:
    listed = {*known.ACTIVITIES, *known.SYNONYMS}.union(*known.KIND_WORDS.values(), known.ALARM, known.MEETING)
    return {stem(word): word for word in sorted(listed) if word.isascii()}


def _listed(word: str) -> str:
    """An inflected word of the vocabulary as it is listed there."""
    return _stems().get(stem(word), word)


def said(kind: str, text: str | None) -> list[str]:
    return [word for word in dict.fromkeys(words_of(text or "")) if word not in known.KIND_WORDS[kind]]


def leads(kind: str, text: str) -> set[str]:
    """The terms of which a title that fits must hold one, give or take an inflection."""
    groups = {known.SYNONYMS.get(word) for word in said(kind, text)}
    return {*terms(text), *(term for word, group in known.SYNONYMS.items() if group in groups for term in terms(word))}


def could_be_meeting(record: Record) -> bool:
    return known.LEISURE.isdisjoint(_activities(words_of(record.title)))


def names_trip(words: Iterable[str]) -> bool:
    return "trip" in _activities(words)


def _activities(words: Iterable[str]) -> set[str]:
    return {known.ACTIVITIES[word] for word in words if word in known.ACTIVITIES}


def do_differ(one: Iterable[str], other: Iterable[str]) -> bool:
    """Whether the words say that different things are done."""
    first, second = _activities(one), _activities(other)
    return bool(first and second) and not (first & second or any(first | second <= kin for kin in known.KINDRED))


def tells(kind: str, word: str) -> bool:
    """Whether it can tell one item from another."""
    plain = known.ACTIVITIES, known.PARTICLES, known.LOOSE_WORDS[kind], known.KIND_WORDS[kind]
    return all(word not in words for words in plain)


def is_character(word: str) -> bool:
    return len(word) == 1 and not word.isascii()


def _size(words: Iterable[str]) -> float:
    return sum(HALF if is_character(word) else 1 for word in words)


def _is_short_for(short: str, long: str) -> bool:
    """As "eval" and "mgmt" are."""
    if not (short.isascii() and short.isalpha() and short[0] == long[0] and len(long) > len(short) > 2):
        return False
    if re.search("[aeiouy]", short[1:]):
        return len(short) >= SHORTEST_CLIPPING and long.startswith(short)
    letters = iter(long)
    return all(letter in letters for letter in short)


def fits(kind: str, text: str, records: Iterable[Record], *, lenient: bool = False) -> dict[str, Fit]:
    """Those that the words may mean, by `Record.words`. It is `lenient` where a day has narrowed them down."""
    distinct = {record.words: record for record in records}
    search = _Search(kind, text, {term for words in distinct for term in words.split()}, lenient)
    near = {words: record for words, record in distinct.items() if search.may_fit(words.split())}
    for record in near.values():
        search.count(record)
    return {words: fit for words, record in near.items() if (fit := search.fit(record))}


class _Search:
    def __init__(self, kind: str, text: str, stored_terms: Collection[str], lenient: bool) -> None:
        self.kind, self.lenient, self.words = kind, lenient, said(kind, text)
        self.names = {word for name in re.findall(r"[A-Z][a-z]+", text) for word in terms(name)}
        self.telling = [word for word in self.words if tells(self.kind, word)]
        self.forms = {word: self._forms(word, stored_terms) for word in self.words}
        self.clues = {term for forms in self.forms.values() for form in forms for term in terms(form)}
        self.clues |= {"1", "one"} if "1on1" in self.forms else set()
        self.titles_with: Counter[str] = Counter()
        capitals = {word.casefold() for word in re.findall("(?<![A-Za-z])[A-Z]{2,4}(?![A-Za-z])", text)}
        unknown = (word for word in self.telling if word not in stored_terms)
        self.initials = [word for word in unknown if word in capitals or re.fullmatch("[b-df-hj-np-tv-xz]{2,4}", word)]

    def may_fit(self, own: Sequence[str]) -> bool:
        return not self.clues.isdisjoint(own) or (bool(self.initials) and self._shortened(own) != list(own))

    def _shortened(self, words: Sequence[str]) -> list[str]:
        """With the user's initials, such as "PT", in place of the words that they stand for."""
        words = list(words)
        for initials in self.initials:
            if (at := "".join(word[0] for word in words).find(initials)) >= 0:
                words[at : at + len(initials)] = [initials]
        return words

    def _forms(self, word: str, stored_terms: Collection[str]) -> dict[str, float]:
        """The stored words that this one may stand for, and what each is worth."""
        group = known.SYNONYMS.get(word)
        rough = {other for other, own in known.SYNONYMS.items() if own == group}
        same = {word}
        if word.isascii():
            stems = set(map(stem, rough))
            rough = {term for term in stored_terms if stem(term) in stems}
            close = alike(word, stored_terms)
            same |= {form for form in close if stem(form) == stem(word)}
            if tells(self.kind, word) and same.isdisjoint(stored_terms):
                rough |= (
                    close
                    or rough
                    or {term for term in stored_terms if _is_short_for(word, term) or _is_short_for(term, word)}
                )
        elif len(set(word)) == 1:  # 奶奶 is also 奶
            rough |= {word[0], word[0] * 2}
        worth = dict.fromkeys(rough, ROUGH) | dict.fromkeys(same, 1.0)
        return worth | {_listed(form): value for form, value in worth.items()}

    def _shared(self, own: Collection[str]) -> dict[str, float]:
        worth = {word: max((self.forms[word].get(each, 0) for each in own), default=0) for word in self.words}
        return {word: value for word, value in worth.items() if value}

    def count(self, record: Record) -> None:
        self.titles_with.update(self._shared(words_of(record.title)).keys())

    def fit(self, record: Record) -> Fit | None:
        title, place = self._shortened(words_of(record.title)), words_of(record.location)
        in_title = self._shared(title)
        shared = self._shared(place) | in_title
        pairs = {frozenset(pair) for words in (title, place) for pair in pairwise(words)}
        runs = [pair for pair in pairwise(self.words) if frozenset(pair) in pairs]
        # A lone Chinese character is chance, unless the title has all that were said.
        if any(word not in in_title for word in self.telling):
            beside = {word for pair in pairwise(self.words) if set(pair) <= in_title.keys() for word in pair}
            beside = beside.union(*runs)
            shared = {word: worth for word, worth in shared.items() if word in beside or not is_character(word)}
        taken = {form for word in shared for form in self.forms[word]}
        spare = [word for word in title if word not in taken]
        if not self._is_meant(shared if self.telling else in_title, title, spare):
            return None
        doing = [word for word in self.words if word in known.ACTIVITIES]
        akin = _activities(title)
        return Fit(
            round(sum(_size([w]) * shared.get(w, 0) * (1 + 1 / (self.titles_with[w] or 1)) for w in self.telling), 3),
            sum(shared.get(word, HALF if known.ACTIVITIES[word] in akin else 0) for word in doing),
            sum(worth for word, worth in in_title.items() if word not in self.telling and word not in doing),
            len(in_title),
            len(runs),
            not spare,
            all(word in shared for word in self.telling),
        )

    def _is_meant(self, shared: Collection[str], title: Collection[str], spare: Collection[str]) -> bool:
        if not self.telling:
            doing = [word for word in self.words if word in known.ACTIVITIES]
            return any(word in shared for word in doing or self.words)
        found = [word for word in self.telling if word in shared]
        lacking = [word for word in self.telling if word not in shared]
        others = [word for word in spare if tells(self.kind, word)]
        differs = do_differ(self.words, title)
        if self.kind == REMINDER and "call" in _activities(self.words) - _activities(title) and others:
            return False  # ringing the insurer does not renew the insurance
        if _size(self.telling) < 1 and others and _activities(self.words) - _activities(title):
            return False  # 买花 is not 浇花园
        share = _size(found) / _size(self.telling)
        if not found or (differs and (lacking or (others and _size(found) <= _size(others)))):
            return False
        if differs and self.kind == EVENT and not others:
            return False
        if any(self.titles_with[word] for word in lacking) and _size(found) <= _size(lacking) and spare:
            return False  # the words are split between two items
        if not lacking or not others:
            return share >= LEAST and not (has_number(lacking) and has_number(spare))
        return self._outweighs(found, lacking, others, share)

    def _outweighs(self, found: list[str], lacking: list[str], others: list[str], share: float) -> bool:
        """Each side has words that the other lacks: another way to say it, or another item of the same sort?"""
        if has_number(lacking) and has_number(others):
            return False
        if self.kind == EVENT and not known.OCCASIONS.isdisjoint(lacking):
            return False
        if any(self.titles_with[word] and not is_character(word) for word in lacking):
            return share >= NEARLY_ALL or (share >= MOSTLY and self.kind == REMINDER)
        # Titles lead with whose it is: "Smith knee eval" is not "Jones knee eval".
        if self.kind == EVENT and lacking[0] == self.telling[0] and not is_character(lacking[0]):
            return share >= NEARLY_ALL
        is_named = any(word in self.names and self.titles_with[word] == 1 for word in found)
        return share >= MOSTLY or (share >= HALF and (self.lenient or is_named) and self.names.isdisjoint(lacking))


def has_number(words: Iterable[str]) -> bool:
    return any(char.isdigit() or char in "一二三四五六七八九十" for word in words for char in word)
