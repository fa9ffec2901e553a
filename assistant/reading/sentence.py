"""A message, cut into words."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property

from assistant import dates
from assistant.plugin.matching import terms
from assistant.plugin.word_forms import stem
from assistant.reading.lexicon import TEXT_OPENERS
from assistant.text import Language, language_of, split_words

OPENING, CLOSING = 160, 32  # the words of a longer message that are read
LONGEST_WORD = 32  # characters that are read, of a word and of the space before it
_QUOTED = re.compile(r"\"[^\"]*\"|“[^”]*”|「[^」]*」|(?<!\w)['‘](?=\S).*?['’](?!\w)", re.DOTALL)

Indices = tuple[int, ...]  # positions of words, in order


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text.encode(errors="replace").decode()  # a lone surrogate would trip the C libraries
        self.words = split_words(self.text)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def folded(self) -> list[str]:
        return [unicodedata.normalize("NFKC", word.text).casefold().replace("’", "'") for word in self.words]

    @cached_property
    def stems(self) -> list[str]:
        """Empty for punctuation."""
        return [stem(next(iter(terms(word)), "")) for word in self.folded]

    @cached_property
    def language(self) -> Language:
        return language_of(self.text)

    @cached_property
    def gaps(self) -> list[str]:
        """The white space before each word."""
        ends = [0, *(word.end for word in self.words)]
        return [self.text[end : word.start] for end, word in zip(ends, self.words, strict=False)]

    @cached_property
    def times(self) -> list[Indices]:
        """The date phrases, each as long as it can be."""
        return [self.within(*span) for span in dates.find(self.text)]

    @cached_property
    def quoted(self) -> frozenset[int]:
        """The words between quotation marks."""
        spans = (found.span() for found in _QUOTED.finditer(self.text))
        return frozenset(index for start, end in spans for index in self.within(start + 1, end - 1))

    def excerpt(self) -> tuple["Sentence", Indices]:
        """A sentence of bounded size, and the position here of each of its words."""
        kept = (*range(min(len(self), OPENING)), *range(max(OPENING, len(self) - CLOSING), len(self)))
        pieces = []
        for index in kept:
            gap, word = self.gaps[index][:LONGEST_WORD], self.words[index].text
            if index == len(self) - CLOSING > OPENING or "   " in gap:
                gap = " "
            pieces += [gap, word if len(word) <= LONGEST_WORD else re.sub(r"\W", "", word)[:LONGEST_WORD]]
        return Sentence("".join(pieces).strip()), kept

    def opens_text(self, index: int) -> bool:
        """Whether this word is the first in quotation marks, or follows a colon or words that do a colon's work."""
        if index in self.quoted:
            return index - 1 not in self.quoted
        in_time = any(index in phrase[1:] for phrase in self.times)
        before = "".join(self.folded[max(index - 3, 0) : index])
        return before.endswith(TEXT_OPENERS) and not in_time and bool(self.stems[index])

    def within(self, start: int, end: int) -> Indices:
        """The words that overlap a range of characters."""
        first = bisect_right(self.words, start, key=lambda word: word.end)
        return tuple(range(first, bisect_left(self.words, end, key=lambda word: word.start)))

    def runs(self, indices: Iterable[int]) -> list[str]:
        """The words as they were typed, one string for each unbroken run."""
        return [self.text[start:end] for start, end in self.spans(indices)]

    def spans(self, indices: Iterable[int]) -> list[tuple[int, int]]:
        """The range of characters of each unbroken run."""
        chosen = set(indices)
        firsts = sorted(index for index in chosen if index - 1 not in chosen)
        lasts = sorted(index for index in chosen if index + 1 not in chosen)
        return [(self.words[a].start, self.words[b].end) for a, b in zip(firsts, lasts, strict=True)]
