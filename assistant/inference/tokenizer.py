"""Prompts to token ids and back."""

import ctypes
import re
from collections.abc import Iterable
from itertools import groupby

import llama_cpp as llama

from assistant.errors import AssistantError
from assistant.inference.dialect import STOPS, Dialect, Marker
from assistant.inference.engine import Engine

LONGEST_PIECE = 256


class Tokenizer:
    def __init__(self, engine: Engine, dialect: Dialect) -> None:
        self.dialect = dialect
        self._vocabulary = engine.vocabulary
        self.ids: dict[Marker, int] = {}
        for marker, text in dialect.markers.items():
            self.ids[marker], *more = self._tokenize(text, special=True)
            if more:
                raise AssistantError(f"{engine.path} has no token {text}, so it is not a {dialect.name} model.")
        self.stops = frozenset(self.ids[marker] for marker in STOPS if marker in self.ids)
        # llama.cpp matches user-defined tokens in plain text too. Cutting one in two keeps it text.
        self._cuts = re.compile("|".join(f"(?<=<)(?={re.escape(text[1:])})" for text in dialect.markers.values()))

    def encode(self, prompt: Iterable[str | Marker]) -> tuple[int, ...]:
        """Only a Marker becomes a control token, and no BOS is added."""
        tokens: list[int] = []
        for is_text, pieces in groupby(prompt, lambda piece: isinstance(piece, str)):
            if is_text:
                for part in self._cuts.split(self.dialect.text(pieces)):
                    tokens += self._tokenize(part, special=False)
            else:
                tokens += [self.ids[piece] for piece in pieces if isinstance(piece, Marker) and piece in self.ids]
        return tuple(tokens)

    def piece(self, token: int) -> bytes:
        """A token's bytes, which may be part of a character. Control tokens are spelt out."""
        buffer = ctypes.create_string_buffer(LONGEST_PIECE)
        length = llama.llama_token_to_piece(self._vocabulary, token, buffer, LONGEST_PIECE, 0, True)
        return buffer.raw[:length]

    def _tokenize(self, text: str, *, special: bool) -> list[int]:
        data = text.encode(errors="replace")
        room = 3 * len(data) + 3  # a space is three bytes to SentencePiece
        buffer = (llama.llama_token * room)()
        return buffer[: llama.llama_tokenize(self._vocabulary, data, len(data), buffer, room, False, special)]
