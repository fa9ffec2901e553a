"""Adds a LoRA adapter into a model's weights."""

from pathlib import Path

import gguf

from assistant.errors import AssistantError
from assistant.reporting import Reporter
from assistant.weights import gguf_files, store
from assistant.weights.quantize import quantize

TASK = "Applying the adapter"
WRITTEN_DIRECTLY = frozenset({"f32", "f16", "bf16", "q8_0"})


def merge(model: store.Installed, adapter_file: Path, scratch: Path, reporter: Reporter) -> Path:
    """A new file in `scratch`, at the model's level.

    The adapter goes into the most precise weights at hand, because a coarse level would round most of it away.
    """
    store.require_space(3 * model.size)
    best, direct = store.best_source(model), model.level in WRITTEN_DIRECTLY
    source = gguf_files.read(best.path)
    try:
        adapter = gguf_files.read(adapter_file)
    except AssistantError as error:
        raise AssistantError(f"{adapter_file} is damaged. Delete it, or run `assistant tune` again.") from error
    factors = {tensor.name: gguf_files.values(tensor) for tensor in adapter.tensors}
    alpha = adapter.fields[gguf.Keys.Adapter.LORA_ALPHA].contents()
    merged = {}
    for done, tensor in enumerate(source.tensors):
        reporter.progress(TASK, done, len(source.tensors))
        if (down := factors.get(f"{tensor.name}.lora_a")) is not None:
            merged[tensor.name] = gguf_files.values(tensor) + factors[f"{tensor.name}.lora_b"] @ down * (
                alpha / len(down)
            )
        elif direct and best.level != model.level:  # or the embedding would stay at the source's level
            merged[tensor.name] = gguf_files.values(tensor)
    target = scratch / "merged.gguf"
    gguf_files.rewrite(source, target, merged, gguf.GGMLQuantizationType[model.level.upper() if direct else "F16"])
    reporter.progress(TASK, 1, 1)
    if not direct:
        quantize(target, scratch / "quantized.gguf", model.level, reporter)
        return scratch / "quantized.gguf"
    return target
