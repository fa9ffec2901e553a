"""One loaded GGUF, on llama.cpp's low-level API.

The binding's `Llama` class is not used: it reserves a row of logits for every token of a batch, which at
FunctionGemma's vocabulary is half a gigabyte.
"""

import os
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

from assistant.errors import AssistantError
from assistant.inference.binding import llama
from assistant.inference.context import NoRoom
from assistant.inference.states import MiddleLayer, States
from assistant.inference.tape import Tape
from assistant.reporting import Reporter
from assistant.settings import Settings

MOST_THREADS = 8  # a model of this size gains nothing from more, and each pass waits for the slowest


def default_threads() -> int:
    """One for each physical core that this process may use. Two threads on one core only wait for each other."""
    if not hasattr(os, "sched_getaffinity"):
        return min(max((os.cpu_count() or 1) // 2, 1), MOST_THREADS)
    siblings = [Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings") for cpu in os.sched_getaffinity(0)]
    cores = {file.read_text() if file.exists() else file for file in siblings}
    return min(max(len(cores), min(len(siblings), 2)), MOST_THREADS)


def supports_gpu() -> bool:
    llama.llama_backend_init()
    return bool(llama.llama_supports_gpu_offload())


class Engine:
    def __init__(self, path: Path, settings: Settings, reporter: Reporter) -> None:
        self.path = path
        self.threads: int = settings["model.threads"] or default_threads()
        self.capacity: int = settings["model.context"]
        self._resources = ExitStack()
        # At the latest when Python exits: Metal aborts a process that ends with a model still loaded.
        self.close = weakref.finalize(self, self._resources.close)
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
        self.vocabulary: Any = llama.llama_model_get_vocab(self._model)
        self.width: int = llama.llama_model_n_embd(self._model)

    def _load(self, gpu_layers: int) -> bool:
        options = llama.llama_model_default_params()
        options.n_gpu_layers = gpu_layers
        self._model: Any = llama.llama_model_load_from_file(os.fsencode(self.path), options)
        if not self._model:
            return False
        self._resources.callback(llama.llama_model_free, self._model)
        self._options = {
            "n_threads": self.threads,
            "n_threads_batch": self.threads,
            "offload_kqv": gpu_layers != 0,
            "op_offload": gpu_layers != 0,
        }
        try:
            self._middle = MiddleLayer(self._model, self._resources, **self._options)
        except NoRoom:
            self._resources.close()
            return False
        return True

    def states(self, sequences: Sequence[Sequence[int]]) -> list[States]:
        """For each sequence, a row of `width` numbers for each token: the state of the middle layer."""
        return self._middle.states(sequences)

    @cached_property
    def tape(self) -> Tape:
        """What the model writes on. It costs memory that reading does not need, so it is made on first use."""
        return Tape(self._model, self._resources, self.capacity, **self._options)
