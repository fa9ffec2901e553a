"""What the model makes of each token, half way up. The later layers and the vocabulary's logits are never computed."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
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
FEW_SEQUENCES = 2

States = NDArray[np.float32]


class MiddleLayer:
    def __init__(self, model: Any, resources: ExitStack, **options: object) -> None:
        self._width: int = llama.llama_model_n_embd(model)
        self._node = f"l_out-{max(llama.llama_model_n_layer(model) // 2 - 1, 0)}".encode()
        # llama.cpp regroups the tokens of several sequences for a model with recurrent layers.
        recurrent = llama.llama_model_is_recurrent(model) or llama.llama_model_is_hybrid(model)
        self._together = 1 if recurrent else PASS_SEQUENCES
        self._caught: States | None = None
        self._callback = llama.ggml_backend_sched_eval_callback(self._on_node)
        options |= {"n_batch": PASS_TOKENS, "n_ubatch": PASS_TOKENS, "kv_unified": True, "cb_eval": self._callback}
        self._new_context = partial(Context, model, resources, **options)
        # llama.cpp clears all of a context's memory as it makes it, so an ordinary request gets a small one.
        self._small = self._new_context(n_ctx=PASS_TOKENS, n_seq_max=FEW_SEQUENCES, n_outputs_max=FEW_SEQUENCES)

    @cached_property
    def _large(self) -> Context:
        return self._new_context(n_ctx=LONGEST, n_seq_max=self._together, n_outputs_max=self._together)

    def states(self, sequences: Sequence[Sequence[int]]) -> list[States]:
        if any(len(tokens) > LONGEST for tokens in sequences):
            raise AssistantError(f"That is too long for the model, which reads {LONGEST} tokens at once.")
        return [states for group in _groups(sequences, self._together) for states in self._read(group)]

    def _read(self, group: Sequence[Sequence[int]]) -> list[States]:
        slots = [Slot(token, at, number) for number, tokens in enumerate(group) for at, token in enumerate(tokens)]
        context = self._small if len(slots) <= PASS_TOKENS and len(group) <= FEW_SEQUENCES else self._large
        context.clear()
        rows = np.empty((len(slots), self._width), np.float32)
        for start in range(0, len(slots), PASS_TOKENS):
            rows[start : start + PASS_TOKENS] = self._pass(context, slots[start : start + PASS_TOKENS])
        return [rows[start:end] for start, end in pairwise([0, *accumulate(map(len, group))])]

    def _pass(self, context: Context, slots: Sequence[Slot]) -> States:
        context.decode(slots)
        caught, self._caught = self._caught, None
        if caught is None or len(caught) != len(slots):
            raise AssistantError("This kind of model cannot read requests. Try it with `--planner open`.")
        return caught

    def _on_node(self, tensor: int, asking: bool, _: object) -> bool:
        """llama.cpp asks of each node whether it is wanted, and shows it once computed. False then ends the pass.

        A graph that is split between devices goes on with its next part, so each of those is ended at its first node.
        """
        if asking:
            return self._caught is not None or bool(ggml.ggml_get_name(tensor) == self._node)
        if self._caught is None:
            self._caught = np.empty((ggml.ggml_nrows(tensor), self._width), np.float32)
            ggml.ggml_backend_tensor_get(tensor, self._caught.ctypes.data, 0, self._caught.nbytes)
        return False


def _groups(sequences: Sequence[Sequence[int]], most: int) -> Iterator[list[Sequence[int]]]:
    """As many sequences as fit one pass, or one that needs several."""
    group: list[Sequence[int]] = []
    for tokens in sequences:
        if len(group) == most or (group and sum(map(len, group)) + len(tokens) > PASS_TOKENS):
            yield group
            group = []
        group.append(tokens)
    yield group
