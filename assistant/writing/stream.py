"""Parts a model's turn, as its chunks arrive, into words to show at once and calls to run when it ends."""

import codecs
import re
from typing import NamedTuple

from assistant.inference.dialect import QWEN3, Dialect, Marker
from assistant.writing.parser import ParsedCall, parse_calls

# Models of any dialect write these, some as plain text.
_THOUGHT, _THOUGHT_END = QWEN3.markers[Marker.THOUGHT], QWEN3.markers[Marker.THOUGHT_END]
_THOUGHTS = re.compile(rf"\A\s*{_THOUGHT}.*?(?:{_THOUGHT_END}|\Z)", re.DOTALL)
_BARE_CALL = re.compile(r"[\w:.-]*(\{.*)?", re.ASCII | re.DOTALL)  # may turn out to be a call with no first marker


class Ending(NamedTuple):
    text: str  # the words that were held back
    calls: list[ParsedCall]
    broken: bool  # some call was begun, and is not among the calls


class Stream:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._markers = [*dialect.markers.values(), _THOUGHT]
        self._marker = re.compile("|".join(map(re.escape, self._markers)))
        self.raw = ""
        self.words = ""  # all that has been given out

    def feed(self, chunk: bytes) -> str:
        """The new words that are certainly no part of a call, a marker, a thought or an unfinished character."""
        self.raw += self._decoder.decode(chunk)
        words = self._words(complete=False)
        return "" if _BARE_CALL.fullmatch(words) else self._give(words)

    @property
    def is_words(self) -> bool:
        """Whether the turn has opened with something other than a call."""
        return bool(self._words(complete=False))

    @property
    def has_call(self) -> bool:
        return self.raw.endswith(self._dialect.markers[Marker.CALL_END])

    def finish(self, *, cut: bool = False) -> Ending:
        """Where the token limit has `cut` the turn, only a call with its closing marker counts."""
        opening, closing, response = (
            self._dialect.markers[each] for each in (Marker.CALL, Marker.CALL_END, Marker.RESPONSE)
        )
        said = _THOUGHTS.sub("", self.raw)
        calls = parse_calls("".join(said.rpartition(closing)[:2]) if cut else said, self._dialect)
        own = said.partition(response)[0]
        quoted = sum(str(call.arguments).count(opening) for call in calls)
        begun = max(own.count(opening) - quoted, closing in own)
        bare = closing in own.partition(opening)[0]
        return Ending("" if bare else self._give(self._words(complete=not cut)), calls, begun > len(calls))

    def _words(self, *, complete: bool) -> str:
        words, *marked = self._marker.split(_THOUGHTS.sub("", self.raw), maxsplit=1)
        before, bracket, after = words.rpartition("<")
        if bracket and not (complete or marked) and any(each.startswith(bracket + after) for each in self._markers):
            words = before
        return words.strip()

    def _give(self, words: str) -> str:
        new = words[len(self.words) :]
        self.words += new
        return new
