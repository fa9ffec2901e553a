"""llama.cpp's working memory for a loaded model, and the passes made in it."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any, NamedTuple

from assistant.errors import AssistantError
from assistant.inference.binding import llama


class NoRoom(AssistantError):
    """A context could not be made."""


class Slot(NamedTuple):
    """One token of a pass."""

    token: int
    position: int
    sequence: int = 0
    gives_logits: bool = False


class Context:
    def __init__(self, model: Any, resources: ExitStack, **options: object) -> None:
        """`options` are llama.cpp's. It is freed with `resources`. Raises NoRoom."""
        parameters = llama.llama_context_default_params()
        for name, value in options.items():
            setattr(parameters, name, value)
        self.handle: Any = llama.llama_init_from_model(model, parameters)
        if not self.handle:
            raise NoRoom("Memory is too short for the model. Close other programs, or lower model.context.")
        resources.callback(llama.llama_free, self.handle)
        self._batch = llama.llama_batch_init(parameters.n_batch, 0, 1)
        resources.callback(llama.llama_batch_free, self._batch)
        self._memory: Any = llama.llama_get_memory(self.handle)

    def decode(self, slots: Iterable[Slot]) -> None:
        batch = self._batch
        batch.n_tokens = 0
        for index, slot in enumerate(slots):
            batch.token[index], batch.pos[index], batch.seq_id[index][0], batch.logits[index] = slot
            batch.n_seq_id[index] = 1
            batch.n_tokens += 1
        if status := llama.llama_decode(self.handle, batch):
            raise AssistantError(f"The model failed while reading (llama.cpp status {status}).")

    def clear(self) -> None:
        llama.llama_memory_clear(self._memory, False)

    def truncate(self, length: int) -> bool:
        """Keep that many tokens of the first sequence. A recurrent model cannot."""
        return bool(llama.llama_memory_seq_rm(self._memory, 0, length, -1))
