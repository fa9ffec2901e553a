"""Lets a model write one turn: its own words are sampled, and its calls are greedy and held to their schemas."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Protocol

from assistant.inference.tape import BATCH, Logits, Tape
from assistant.inference.tokenizer import Tokenizer
from assistant.writing.gemma_format import Json
from assistant.writing.grammar import Grammar, State
from assistant.writing.sampler import Sampler, likeliest


class OutOfTokens(Exception):
    """The turn was cut off by the token limit."""


class Writer(Protocol):
    def __call__(self, prompt: Sequence[int], functions: Sequence[Json], *, must_call: bool) -> Iterator[bytes]:
        """The turn, a token to a chunk, which may end inside a marker or a character. May raise OutOfTokens.

        An empty chunk is only a chance to stop.
        """


class ModelWriter:
    def __init__(self, tape: Tape, tokenizer: Tokenizer, sampler: Sampler, most_tokens: int) -> None:
        self._tape, self._tokenizer, self._sampler, self._most_tokens = tape, tokenizer, sampler, most_tokens

    def __call__(self, prompt: Sequence[int], functions: Sequence[Json], *, must_call: bool) -> Iterator[bytes]:
        tokens = list(prompt)
        for end in range(self._tape.shared_length(tokens) + BATCH, len(tokens), BATCH):
            self._tape.read(tokens[:end])
            yield b""
        limit = min(len(tokens) + self._most_tokens, self._tape.capacity)
        state = Grammar(self._tokenizer.dialect, self._tokenizer.ids, functions).start(must_call=must_call)
        while not state.ends:
            # Forced tokens cost no pass of their own: the model reads them together, at the next choice.
            steps = self._forced(state) or [self._choose(self._tape.read(tokens), state)]
            for token, state in steps:
                if len(tokens) >= limit and not state.ends:
                    raise OutOfTokens
                tokens.append(token)
                yield self._tokenizer.piece(token)

    def _forced(self, state: State) -> list[tuple[int, State]]:
        symbols = state.forced()
        tokens = self._tokenizer.from_symbols(symbols)
        if symbols and isinstance(symbols[-1], int):
            del tokens[-1:]  # the model may be used to a token that joins this one to what follows
        steps = []
        for token in tokens:
            if (following := self._after(state, token)) is None:
                break
            steps.append((token, state := following))
        return steps

    def _choose(self, logits: Logits, state: State) -> tuple[int, State]:
        after = partial(self._after, state)
        token = likeliest(logits, lambda token: after(token) is not None)
        if state.free and _is_free(after(token)):  # so chance never decides whether there is a call
            token = self._sampler.draw(logits, lambda token: _is_free(after(token)))
        following = after(token)
        assert following is not None
        return token, following

    def _after(self, state: State, token: int) -> State | None:
        return state.after(self._tokenizer.symbols(token))


def _is_free(state: State | None) -> bool:
    return state is not None and state.free
