"""A request, cut into words and looked up once for the router and the tagger."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import cached_property

from assistant import dates
from assistant.dates.finding import parse
from assistant.text import Language, language_of, split_words
from assistant.understanding.vectors import word_table

HEAD_WORDS = 64  # the tool is chosen on these; the rest of a long dictation is only copied
_QUOTED = re.compile(r"\"[^\"]*\"|“[^”]*”|「[^」]*」|(?<!\w)['‘](?=\S).*?['’](?!\w)", re.DOTALL)

Indices = tuple[int, ...]  # positions of words, in order


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text.encode(errors="replace").decode()  # a lone surrogate would trip the C libraries
        self.words = split_words(self.text)
        self.folded = [unicodedata.normalize("NFKC", word.text).casefold().replace("’", "'") for word in self.words]

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def language(self) -> Language:
        return language_of(self.text)

    @cached_property
    def head(self) -> "Sentence":
        return self if len(self) <= HEAD_WORDS else self.part(0, HEAD_WORDS)

    @cached_property
    def entries(self) -> list[tuple[int, int]]:
        return word_table().segment(self.folded)

    @cached_property
    def times(self) -> list[Indices]:
        """The date phrases, each as long as it can be."""
        return [self.within(*span) for span in dates.find(self.text)]

    @cached_property
    def time_values(self) -> list[Indices]:
        """Every way to make one time of those phrases, or parts of them. Of "at 5" and "5", only the fuller stays."""
        meanings = {
            tuple(index for span in spans for index in self.within(*span)): parse(
                " ".join(self.text[start:end] for start, end in spans)
            )
            for spans in (dates.phrases(self.text) if self.times else ())
        }
        return [
            words
            for words, meaning in meanings.items()
            if not any(meaning == other and {*words} < {*fuller} for fuller, other in meanings.items())
        ]

    @property
    def whole_time(self) -> str:
        """The fullest time in it, if any."""
        return " ".join(self.runs(max(self.time_values, key=len, default=())))

    @cached_property
    def quoted(self) -> frozenset[int]:
        """The words between quotation marks."""
        spans = (found.span() for found in _QUOTED.finditer(self.text))
        return frozenset(index for start, end in spans for index in self.within(start + 1, end - 1))

    def part(self, start: int, end: int) -> "Sentence":
        return Sentence(self.text[self.words[start].start : self.words[end - 1].end])

    def within(self, start: int, end: int) -> Indices:
        """The words that overlap a range of characters."""
        first = bisect_right(self.words, start, key=lambda word: word.end)
        return tuple(range(first, bisect_left(self.words, end, key=lambda word: word.start)))

    def runs(self, indices: Indices) -> list[str]:
        """The words as they were typed, one string for each unbroken run."""
        chosen = set(indices)
        firsts = [index for index in indices if index - 1 not in chosen]
        lasts = [index for index in indices if index + 1 not in chosen]
        return [self.text[self.words[a].start : self.words[b].end] for a, b in zip(firsts, lasts, strict=True)]
