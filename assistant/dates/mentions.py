"""Where the date phrases of a sentence are. None of this needs a clock."""

from collections.abc import Iterator
from itertools import combinations, islice, pairwise

from assistant.dates.doubts import is_meant, words
from assistant.dates.grammar import parser
from assistant.dates.pieces import parse, phrase
from assistant.dates.said import join
from assistant.dates.tokens import Token, tokenize, unquoted

Span = tuple[int, int]

MOST_PHRASES = 40
_UNTIL = words("until till til untill up ending ends")
_PREPOSITIONS = words("on in at for from by the around about during over all this through out early late 在 从 于")
_RANGE_WORDS = words("to - till til until through thru and 到 至")


def find(text: str) -> list[Span]:
    """The longest date phrases of a sentence, from left to right."""
    sentence = _Sentence(text)
    return [sentence.characters(span) for span in sentence.longest()]


def phrases(text: str) -> list[tuple[Span, ...]]:
    """Every value that a time argument could have: each phrase, its parts, and phrases that read as one."""
    sentence = _Sentence(text)
    longest = list(islice(sentence.longest(), MOST_PHRASES // 2))
    parts = [part for span in longest for part in sentence.parts(span)]
    found: list[tuple[Span, ...]] = [(span,) for span in longest]
    found += islice(sentence.combinations([sentence.with_until(span) for span in longest[:8]]), MOST_PHRASES // 4)
    found += [(part,) for part in parts]
    found += (group for group in sentence.combinations(sorted([*longest, *parts])[:10]) if len(group) == 2)
    return [tuple(map(sentence.characters, group)) for group in islice(dict.fromkeys(found), MOST_PHRASES)]


class _Sentence:
    """Here a span counts tokens."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokenize(unquoted(text))
        self.words = [token.text for token in self.tokens]
        self.chart = parser().parse(self.tokens)

    def characters(self, span: Span) -> Span:
        return self.tokens[span[0]].start, self.tokens[span[1] - 1].end

    def longest(self) -> Iterator[Span]:
        reached = 0
        for start, matches in enumerate(self.chart):
            if start >= reached and "PHRASE" in matches and self._word(start) not in _UNTIL:
                for end in sorted(matches["PHRASE"], reverse=True):
                    if self._stands(start, end):
                        yield start, end
                        reached = end
                        break

    def with_until(self, span: Span) -> Span:
        start, end = span
        return (start - 1, end) if self._word(start - 1) in _UNTIL and phrase(self.chart, start - 1, end) else span

    def parts(self, span: Span) -> Iterator[Span]:
        """The phrase without its preposition, the ends of a range, and the halves that can each stand alone."""
        first, end = span
        if "unknown" in self.chart[first]["PHRASE"][end].value:
            return  # its hour alone would land on the wrong day
        starts = [first, first + 1] if self._word(first) in _PREPOSITIONS | {"between"} else [first]
        if self._word(first) in ("from", "between", "从"):
            starts.reverse()
        for cut in range(first + 1, end):
            gap = self._word(cut) in _RANGE_WORDS or self._word(cut) in (",", "的")
            left = next(((start, cut) for start in starts if phrase(self.chart, start, cut)), None)
            right = cut + gap, end
            if left and phrase(self.chart, *right) and (gap or self._is_seam(left, right)):
                yield from (left, right)
        if len(starts) > 1 and phrase(self.chart, first + 1, end):
            yield first + 1, end

    def combinations(self, spans: list[Span]) -> Iterator[tuple[Span, ...]]:
        for size in (2, 3):
            for group in combinations(spans, size):
                apart = all(one[1] < other[0] for one, other in pairwise(group))
                if apart and join(*(phrase(self.chart, *span) for span in group)):
                    pieces = (self.text[slice(*self.characters(span))] for span in group)
                    if parse(" ".join(pieces)):
                        yield group

    def _is_seam(self, left: Span, right: Span) -> bool:
        """Whether the two say the same apart as together, unlike the halves of "twenty five"."""
        whole = phrase(self.chart, left[0], right[1])
        return (
            not self._glued(right[0])
            and whole is not None
            and (
                whole.keys() - {"doubtful"}
                == (join(phrase(self.chart, *left), phrase(self.chart, *right)) or {}).keys() - {"doubtful"}
            )
        )

    def _word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.tokens) else ""

    def _glued(self, index: int) -> bool:
        """Whether a word or a figure runs on across the start of this token, as in "b12" and "it's"."""
        if not 0 < index < len(self.tokens):
            return False
        left, right = self.tokens[index - 1 : index + 1]
        return left.end == right.start and _is_latin(left) and _is_latin(right)

    def _stands(self, start: int, end: int) -> bool:
        """Whether these words are a date in this sentence."""
        said = phrase(self.chart, start, end)
        if said is None or self._glued(start) or self._glued(end):
            return False
        return is_meant(said, self.words, self.chart, start, end)


def _is_latin(token: Token) -> bool:
    return token.text.isascii() and token.text[0].isalnum()
