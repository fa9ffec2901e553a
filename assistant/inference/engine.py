"""One loaded GGUF and one sequence of tokens, on llama.cpp's low-level API.

The binding's `Llama` class is not used: it reserves a row of logits for every token of a batch, which at
FunctionGemma's vocabulary is half a gigabyte.
"""

import ctypes
import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assistant.errors import AssistantError
from assistant.inference.binding import llama
from assistant.reporting import Reporter
from assistant.settings import Settings

BATCH = 128  # tokens in one pass
MOST_OUTPUTS = 16  # rows of logits from one `read`

Logits = NDArray[np.float32]


@llama.llama_log_callback  # type: ignore[untyped-decorator]
def _discard_log(level: int, text: bytes, user_data: object) -> None:
    pass


def usable_cores() -> int:
    """The binding would take half. More than this process may use would make threads spin against each other."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def supports_gpu() -> bool:
    llama.llama_log_set(_discard_log, ctypes.c_void_p())
    llama.llama_backend_init()
    return bool(llama.llama_supports_gpu_offload())


class Engine:
    def __init__(self, path: Path, settings: Settings, reporter: Reporter) -> None:
        self.path = path
        self.threads: int = settings["model.threads"] or usable_cores()
        self.capacity: int = settings["model.context"]
        self.tokens: list[int] = []  # what the model has read
        self._restored = 0  # how many of those came from a snapshot
        self._resources = ExitStack()
        wanted, possible = settings["model.device"], supports_gpu()
        if wanted == "gpu" and not possible:
            raise AssistantError("model.device is gpu, but this build of llama-cpp-python has no GPU support.")
        layers = settings["model.gpu_layers"] if possible and wanted != "cpu" else 0
        loaded = self._load(layers)
        if not loaded and layers and wanted == "auto":
            layers = 0
            if loaded := self._load(layers):
                reporter.note("The model did not load on the GPU, so it runs on the CPU.")
        if not loaded:
            raise AssistantError(
                f"Cannot load {path}: the file is damaged, or memory is short. "
                "`assistant models remove` and `download` fetch it again."
            )
        self.device = "GPU" if layers else "CPU"

    def _load(self, gpu_layers: int) -> bool:
        self.close()
        model_options = llama.llama_model_default_params()
        model_options.n_gpu_layers = gpu_layers
        if not (model := llama.llama_model_load_from_file(os.fsencode(self.path), model_options)):
            return False
        self._resources.callback(llama.llama_model_free, model)
        options = llama.llama_context_default_params()
        options.n_ctx = self.capacity
        options.n_batch = options.n_ubatch = BATCH
        options.n_outputs_max = options.n_outputs_max_per_seq = MOST_OUTPUTS
        options.n_threads = options.n_threads_batch = self.threads
        options.offload_kqv = options.op_offload = gpu_layers != 0
        options.swa_full = True  # else rewinding could land on cells that the sliding window has dropped
        if not (context := llama.llama_init_from_model(model, options)):
            return False
        self._resources.callback(llama.llama_free, context)
        self._batch = llama.llama_batch_init(BATCH, 0, 1)
        self._resources.callback(llama.llama_batch_free, self._batch)
        self._context: Any = context
        self._memory: Any = llama.llama_get_memory(context)
        self.vocabulary: Any = llama.llama_model_get_vocab(model)
        self._width: int = llama.llama_vocab_n_tokens(self.vocabulary)
        return True

    def close(self) -> None:
        self._resources.close()

    def read(self, tokens: Sequence[int], after: Iterable[int]) -> dict[int, Logits]:
        """For each count in `after`, the logits that follow that many of the tokens.

        What the model has already read is reused as far as it agrees with `tokens`.
        """
        counts = set(after)
        if len(tokens) > self.capacity:
            raise AssistantError(f"That is too long for the model, which reads {self.capacity} tokens.")
        self._rewind(min(self.shared_length(tokens), min(counts, default=len(tokens) + 1) - 1))
        logits: dict[int, Logits] = {}
        while len(self.tokens) < len(tokens):
            start = len(self.tokens)
            wanted = sorted(count for count in counts if start < count <= start + BATCH)
            end = min(len(tokens), start + BATCH, *wanted[MOST_OUTPUTS - 1 :])
            self._decode(tokens[start:end], counts)
            for count in wanted[:MOST_OUTPUTS]:
                row = llama.llama_get_logits_ith(self._context, count - start - 1)
                logits[count] = np.ctypeslib.as_array(row, (self._width,)).copy()
        return logits

    def shared_length(self, tokens: Sequence[int]) -> int:
        pairs = enumerate(zip(self.tokens, tokens, strict=False))
        return next((index for index, (own, other) in pairs if own != other), min(len(self.tokens), len(tokens)))

    def snapshot(self) -> bytes:
        size = llama.llama_state_seq_get_size(self._context, 0)
        buffer = (ctypes.c_uint8 * size)()
        written = llama.llama_state_seq_get_data(self._context, buffer, size, 0)
        return bytes(memoryview(buffer)[:written])

    def restore(self, snapshot: bytes, tokens: Sequence[int]) -> bool:
        """Go back to a snapshot taken after exactly these tokens.

        It lacks the cells that had left a sliding window, so reading can go on from its end, but not from before.
        """
        self.forget()
        source: Any = ctypes.cast(ctypes.c_char_p(snapshot), ctypes.POINTER(ctypes.c_uint8))
        if not llama.llama_state_seq_set_data(self._context, source, len(snapshot), 0):
            return False
        self.tokens, self._restored = list(tokens), len(tokens)
        return True

    def forget(self) -> None:
        self._rewind(0)

    def _rewind(self, length: int) -> None:
        if length < self._restored:
            length = self._restored = 0
        llama.llama_memory_seq_rm(self._memory, 0, length, -1)
        del self.tokens[length:]

    def _decode(self, tokens: Sequence[int], counts: set[int]) -> None:
        batch = self._batch
        batch.n_tokens = len(tokens)
        for index, token in enumerate(tokens):
            position = len(self.tokens) + index
            batch.token[index], batch.pos[index], batch.logits[index] = token, position, position + 1 in counts
            batch.n_seq_id[index], batch.seq_id[index][0] = 1, 0
        if status := llama.llama_decode(self._context, batch):
            self.forget()
            raise AssistantError(f"The model failed while reading (llama.cpp status {status}).")
        self.tokens += tokens
