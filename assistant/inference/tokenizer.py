"""Prompts to token ids and back."""

import ctypes
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby

from assistant.errors import AssistantError
from assistant.inference.binding import llama
from assistant.inference.dialect import STOPS, Dialect, Marker
from assistant.inference.engine import Engine

LONGEST_PIECE = 256
NOT_TEXT = llama.LLAMA_TOKEN_ATTR_CONTROL | llama.LLAMA_TOKEN_ATTR_UNKNOWN | llama.LLAMA_TOKEN_ATTR_UNUSED


class Tokenizer:
    def __init__(self, engine: Engine, dialect: Dialect) -> None:
        self.dialect = dialect
        self._vocabulary = engine.vocabulary
        self.ids: dict[Marker, int] = {}
        self._spelt: set[Marker] = set()  # the markers that are plain text to this model
        for marker, text in dialect.markers.items():
            token, *more = self._tokenize(text, special=True)
            if not more:
                self.ids[marker] = token
            elif dialect.json and marker not in {Marker.BOS, Marker.TURN, Marker.TURN_END}:
                self._spelt.add(marker)
            else:
                raise AssistantError(f"{engine.path} has no token {text}, so it is not a {dialect.name} model.")
        self.stops = frozenset(self.ids[marker] for marker in STOPS if marker in self.ids)
        self._markers = {token: marker for marker, token in self.ids.items()}
        # llama.cpp matches user-defined tokens in plain text too. Cutting one in two keeps it text.
        self._cuts = self._after_bracket(self.ids)
        # A marker that is text anyway can only be kept from users by spelling theirs differently.
        self._imitations = self._after_bracket(self._spelt)

    def encode(self, prompt: Iterable[str | Marker]) -> tuple[int, ...]:
        """Only a Marker becomes a control token, and no BOS is added."""
        tokens: list[int] = []
        for is_text, pieces in groupby(self._spell_out(prompt), lambda piece: isinstance(piece, str)):
            if is_text:
                for part in self._cuts.split(self.dialect.text(pieces)):
                    tokens += self._tokenize(part, special=False)
            else:
                tokens += [self.ids[piece] for piece in pieces if isinstance(piece, Marker) and piece in self.ids]
        return tuple(tokens)

    def spans(self, text: str) -> tuple[list[int], list[int]]:
        """The tokens of plain text, and the offset in it where each ends. Part of a character counts as all of it."""
        text = text.replace("\N{LOWER ONE EIGHTH BLOCK}", " ")  # SentencePiece's own sign for a space
        tokens = [token for part in self._cuts.split(text) for token in self._tokenize(part, special=False)]
        data = text.encode(errors="replace")
        characters_in = [0, *accumulate(int(byte & 0xC0 != 0x80) for byte in data)]
        ends, reached = [], 0
        for piece in map(self.piece, tokens):
            if (start := data.find(piece, reached)) >= 0:  # a byte that the vocabulary lacks is skipped
                reached = start + len(piece)
            ends.append(characters_in[reached])
        return tokens, ends

    def symbols(self, token: int) -> Sequence[int | Marker]:
        """The marker that a token is, or else its bytes. One that a model should never write has neither."""
        if token in self._markers:
            return [self._markers[token]]
        return b"" if llama.llama_vocab_get_attr(self._vocabulary, token) & NOT_TEXT else self.piece(token)

    def from_symbols(self, symbols: Iterable[int | Marker]) -> list[int]:
        tokens: list[int] = []
        for is_byte, run in groupby(symbols, lambda symbol: isinstance(symbol, int)):
            if is_byte:
                data = bytes(symbol for symbol in run if isinstance(symbol, int))
                tokens += self._tokenize(data.decode(errors="ignore"), special=False)
            else:
                tokens += [self.ids[symbol] for symbol in run if isinstance(symbol, Marker)]
        return tokens

    def head(self, text: str, count: int) -> str:
        """As much of the text as that many tokens hold."""
        text = text[: count * LONGEST_PIECE]
        kept = self.encode([text])
        if len(kept) <= count:
            return text
        return b"".join(map(self.piece, kept[:count])).decode(errors="ignore")

    def piece(self, token: int) -> bytes:
        """A token's bytes, which may be part of a character. Control tokens are spelt out."""
        buffer = ctypes.create_string_buffer(LONGEST_PIECE)
        length = llama.llama_token_to_piece(self._vocabulary, token, buffer, LONGEST_PIECE, 0, True)
        return buffer.raw[:length]

    def _after_bracket(self, markers: Iterable[Marker]) -> re.Pattern[str]:
        rests = (re.escape(self.dialect.markers[marker][1:]) for marker in markers)
        return re.compile(f"(?<=<)(?={'|'.join(rests) or '(?!)'})")

    def _spell_out(self, prompt: Iterable[str | Marker]) -> Iterator[str | Marker]:
        for piece in prompt:
            if isinstance(piece, str):
                yield self._imitations.sub(" ", piece)
            else:
                yield self.dialect.markers[piece] if piece in self._spelt else piece

    def _tokenize(self, text: str, *, special: bool) -> list[int]:
        data = text.encode(errors="replace")
        room = 3 * len(data) + 3  # a space is three bytes to SentencePiece
        buffer = (llama.llama_token * room)()
        return buffer[: llama.llama_tokenize(self._vocabulary, data, len(data), buffer, room, False, special)]
