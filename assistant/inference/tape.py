"""One sequence of tokens that the model has read in full, which it can go on from, or be wound back in."""

import ctypes
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assistant.errors import AssistantError
from assistant.inference.binding import llama
from assistant.inference.context import Context, Slot

BATCH = 128  # tokens in one pass

Logits = NDArray[np.float32]


class Tape:
    def __init__(self, model: Any, resources: ExitStack, capacity: int, **options: object) -> None:
        self.capacity = capacity
        self.tokens: list[int] = []  # what the model has read
        self._restored = 0  # how many of those came from a snapshot
        self._choices: int = llama.llama_vocab_n_tokens(llama.llama_model_get_vocab(model))
        self._context = Context(
            model,
            resources,
            n_ctx=capacity,
            n_batch=BATCH,
            n_ubatch=BATCH,
            n_outputs_max=1,
            swa_full=True,  # else rewinding could land on cells that the sliding window has dropped
            **options,
        )

    def read(self, tokens: Sequence[int]) -> Logits:
        """The logits that follow the tokens. What the model has already read is reused as far as it agrees."""
        if len(tokens) > self.capacity:
            raise AssistantError(f"That is too long for the model, which reads {self.capacity} tokens.")
        self._rewind(min(self.shared_length(tokens), len(tokens) - 1))
        for start in range(len(self.tokens), len(tokens), BATCH):
            part = tokens[start : start + BATCH]
            self._context.decode(Slot(token, at, 0, at == len(tokens) - 1) for at, token in enumerate(part, start))
            self.tokens += part
        return np.ctypeslib.as_array(llama.llama_get_logits_ith(self._context.handle, -1), (self._choices,)).copy()

    def shared_length(self, tokens: Sequence[int]) -> int:
        pairs = enumerate(zip(self.tokens, tokens, strict=False))
        return next((index for index, (own, other) in pairs if own != other), min(len(self.tokens), len(tokens)))

    def snapshot(self) -> bytes:
        size = llama.llama_state_seq_get_size(self._context.handle, 0)
        buffer = (ctypes.c_uint8 * size)()
        written = llama.llama_state_seq_get_data(self._context.handle, buffer, size, 0)
        return bytes(memoryview(buffer)[:written])

    def restore(self, snapshot: bytes, tokens: Sequence[int]) -> bool:
        """Go back to a snapshot taken after exactly these tokens.

        It lacks the cells that had left a sliding window, so reading can go on from its end, but not from before.
        """
        self.forget()
        source: Any = ctypes.cast(ctypes.c_char_p(snapshot), ctypes.POINTER(ctypes.c_uint8))
        if not llama.llama_state_seq_set_data(self._context.handle, source, len(snapshot), 0):
            return False
        self.tokens, self._restored = list(tokens), len(tokens)
        return True

    def forget(self) -> None:
        self._context.clear()
        self.tokens, self._restored = [], 0

    def _rewind(self, length: int) -> None:
        if length < self._restored or not self._context.truncate(length):
            self.forget()
        del self.tokens[length:]
