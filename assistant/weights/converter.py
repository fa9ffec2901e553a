"""Turns a checkpoint of Granite or SmolLM2 into a GGUF. Both are Llamas, to which Granite adds four scales."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import numpy as np

from assistant.errors import AssistantError
from assistant.reporting import Reporter
from assistant.weights import gguf_files
from assistant.weights.gguf_files import Floats

Json = Mapping[str, Any]


class Family(NamedTuple):
    name: str
    architecture: gguf.MODEL_ARCH
    splitter: str  # llama.cpp's name for the way that text is cut into words
    unknown_token: str


FAMILIES = {  # by the checkpoint's model_type
    "llama": Family("SmolLM2", gguf.MODEL_ARCH.LLAMA, "smollm", "<|endoftext|>"),
    "granitemoehybrid": Family("Granite", gguf.MODEL_ARCH.GRANITE, "dbrx", "<|unk|>"),
}


def convert(checkpoint: Mapping[str, Path], target: Path, level: str, reporter: Reporter) -> None:
    """`checkpoint` gives the place of each of its files by name."""
    config = json.loads(checkpoint["config.json"].read_bytes())
    if (family := FAMILIES.get(config.get("model_type"))) is None:
        raise AssistantError(
            "Only checkpoints of Granite 4.0 and SmolLM2 can be converted. Import a GGUF file instead."
        )
    metadata = _metadata(family, config)
    _add_vocabulary(metadata, family, config, json.loads(checkpoint["tokenizer.json"].read_bytes()))
    metadata.add_file_type(gguf.LlamaFileType[f"MOSTLY_{level.upper()}"])
    gguf_files.write(target, metadata, _tensors(checkpoint["model.safetensors"], family, config, level, reporter))


def _metadata(family: Family, config: Json) -> gguf.GGUFWriter:
    metadata = gguf.GGUFWriter(None, gguf.MODEL_ARCH_NAMES[family.architecture])
    metadata.add_name(family.name)
    metadata.add_quantization_version(gguf.GGML_QUANT_VERSION)
    metadata.add_vocab_size(config["vocab_size"])
    metadata.add_context_length(config["max_position_embeddings"])
    metadata.add_block_count(config["num_hidden_layers"])
    metadata.add_embedding_length(config["hidden_size"])
    metadata.add_feed_forward_length(config["intermediate_size"])
    metadata.add_head_count(config["num_attention_heads"])
    metadata.add_head_count_kv(config["num_key_value_heads"])
    metadata.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    metadata.add_rope_freq_base(config["rope_theta"])
    metadata.add_layer_norm_rms_eps(config["rms_norm_eps"])
    if family.architecture == gguf.MODEL_ARCH.GRANITE:
        metadata.add_attention_scale(config["attention_multiplier"])
        metadata.add_embedding_scale(config["embedding_multiplier"])
        metadata.add_residual_scale(config["residual_multiplier"])
        metadata.add_logit_scale(config["logits_scaling"])
    return metadata


def _add_vocabulary(metadata: gguf.GGUFWriter, family: Family, config: Json, tokenizer: Json) -> None:
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    added = {
        token["content"]: gguf.TokenType.CONTROL
        if token["special"] or token["content"].startswith("<|")
        else gguf.TokenType.USER_DEFINED
        for token in tokenizer["added_tokens"]
    }
    metadata.add_tokenizer_model("gpt2")
    metadata.add_tokenizer_pre(family.splitter)
    metadata.add_token_list(tokens)
    metadata.add_token_types([added.get(text, gguf.TokenType.NORMAL) for text in tokens])
    metadata.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    metadata.add_bos_token_id(config["bos_token_id"])
    metadata.add_eos_token_id(config["eos_token_id"])
    metadata.add_pad_token_id(config["pad_token_id"])
    metadata.add_unk_token_id(ids[family.unknown_token])
    metadata.add_add_bos_token(False)
    metadata.add_add_space_prefix(False)


def _tensors(path: Path, family: Family, config: Json, level: str, reporter: Reporter) -> Iterator[gguf_files.Tensor]:
    # The safetensors package cannot give BF16 to numpy. The file is a length, a JSON index and the data.
    content = np.memmap(path, mode="r")
    start = 8 + int(content[:8].view("<u8")[0])
    index = json.loads(content[8:start].tobytes())
    index.pop("__metadata__", None)
    gguf_names = gguf.get_tensor_name_map(family.architecture, config["num_hidden_layers"])
    heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    for done, (original, entry) in enumerate(index.items(), 1):
        first, last = entry["data_offsets"]
        stored = np.asarray(content[start + first : start + last])
        values = gguf.dequantize(stored, gguf.GGMLQuantizationType[entry["dtype"]]).reshape(entry["shape"])
        for part, weights in _as_llama(original, values).items():
            name = gguf_names.get_name(part, try_suffixes=(".weight",))
            if name is None:
                raise AssistantError(f"The checkpoint is not {family.name}: it has the tensor {original}.")
            count = heads.get(name.split(".")[-2])
            ordered = _interleave_heads(weights, count) if count else weights
            yield gguf_files.encode(name, ordered, gguf.GGMLQuantizationType[level.upper()])
        reporter.progress(f"Converting to {level}", done, len(index))


def _as_llama(name: str, weights: Floats) -> dict[str, Floats]:
    """Granite keeps two of a Llama's matrices in one, and has its own name for the third."""
    if "shared_mlp.input_linear" not in name:
        return {name.replace("shared_mlp.output_linear", "mlp.down_proj"): weights}
    halves = zip(("mlp.gate_proj", "mlp.up_proj"), np.split(weights, 2), strict=True)
    return {name.replace("shared_mlp.input_linear", part): half for part, half in halves}


def _interleave_heads(weights: Floats, heads: int) -> Floats:
    """Reorder the rows of a query or key matrix: llama.cpp rotates neighbours, transformers the halves."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
