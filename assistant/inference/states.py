"""What the model makes of each token, half way up. The later layers and the vocabulary's logits are never computed."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assistant.errors import AssistantError
from assistant.inference.binding import ggml, llama
from assistant.inference.context import Context, Slot

LONGEST = 1024  # tokens in one sequence
PASS_TOKENS = 256  # beyond this, attention across the sequences of a pass costs more than sharing it saves
PASS_SEQUENCES = 16

States = NDArray[np.float32]


class MiddleLayer:
    def __init__(self, model: Any, resources: ExitStack, **options: object) -> None:
        self._width: int = llama.llama_model_n_embd(model)
        self._node = f"l_out-{max(llama.llama_model_n_layer(model) // 2 - 1, 0)}".encode()
        self._caught: list[States] = []
        self._callback = llama.ggml_backend_sched_eval_callback(self._on_node)
        self._context = Context(
            model,
            resources,
            n_ctx=LONGEST,
            n_batch=LONGEST,
            n_ubatch=PASS_TOKENS,
            n_seq_max=PASS_SEQUENCES,
            n_outputs_max=PASS_SEQUENCES,
            kv_unified=True,
            cb_eval=self._callback,
            **options,
        )

    def states(self, sequences: Sequence[Sequence[int]]) -> list[States]:
        if any(len(tokens) > LONGEST for tokens in sequences):
            raise AssistantError(f"That is too long for the model, which reads {LONGEST} tokens at once.")
        return [states for group in _passes(sequences) for states in self._read(group)]

    def _read(self, group: Sequence[Sequence[int]]) -> list[States]:
        slots = [Slot(token, at, number) for number, tokens in enumerate(group) for at, token in enumerate(tokens)]
        self._caught = [np.empty((0, self._width), np.float32)]
        if slots:
            self._context.clear()
            self._context.decode(slots)
        rows = np.concatenate(self._caught)
        if len(rows) != len(slots):
            raise AssistantError("This kind of model cannot read requests. Try it with `--planner open`.")
        return [rows[start:end] for start, end in pairwise([0, *accumulate(map(len, group))])]

    def _on_node(self, tensor: int, asking: bool, _: object) -> bool:
        """llama.cpp asks of each node whether it is wanted, and then shows it. False at that point ends the pass."""
        if asking:
            return bool(ggml.ggml_get_name(tensor) == self._node)
        rows = np.empty((ggml.ggml_nrows(tensor), self._width), np.float32)
        ggml.ggml_backend_tensor_get(tensor, rows.ctypes.data, 0, rows.nbytes)
        self._caught.append(rows)
        return False


def _passes(sequences: Sequence[Sequence[int]]) -> Iterator[list[Sequence[int]]]:
    group: list[Sequence[int]] = []
    for tokens in sequences:
        if len(group) == PASS_SEQUENCES or (group and sum(map(len, group)) + len(tokens) > PASS_TOKENS):
            yield group
            group = []
        group.append(tokens)
    yield group
