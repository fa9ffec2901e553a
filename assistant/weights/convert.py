"""Turns a SmolLM2 checkpoint into a GGUF, without torch."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from assistant.errors import AssistantError
from assistant.reporting import Reporter
from assistant.weights import gguf_files


def convert(checkpoint: Mapping[str, Path], target: Path, level: str, reporter: Reporter) -> None:
    """`checkpoint` gives the place of each of its files by name."""
    config = json.loads(checkpoint["config.json"].read_bytes())
    metadata = _metadata(config, json.loads(checkpoint["tokenizer.json"].read_bytes()))
    metadata.add_file_type(gguf.LlamaFileType[f"MOSTLY_{level.upper()}"])
    gguf_files.write(target, metadata, _tensors(checkpoint["model.safetensors"], config, level, reporter))


def interleave_heads(weights: gguf_files.Floats, heads: int) -> gguf_files.Floats:
    """Reorder the rows of a Llama's query or key matrix: llama.cpp rotates neighbours, transformers the halves."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _metadata(config: Mapping[str, Any], tokenizer: Mapping[str, Any]) -> gguf.GGUFWriter:
    metadata = gguf.GGUFWriter(None, "llama")
    metadata.add_name("SmolLM2")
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

    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {added["content"] for added in tokenizer["added_tokens"]}
    metadata.add_tokenizer_model("gpt2")
    metadata.add_tokenizer_pre("smollm")
    metadata.add_token_list(tokens)
    metadata.add_token_types([gguf.TokenType.CONTROL if text in special else gguf.TokenType.NORMAL for text in tokens])
    metadata.add_token_merges(tokenizer["model"]["merges"])
    metadata.add_bos_token_id(config["bos_token_id"])
    metadata.add_eos_token_id(config["eos_token_id"])
    metadata.add_pad_token_id(config["pad_token_id"])
    metadata.add_unk_token_id(ids["<|endoftext|>"])
    metadata.add_add_bos_token(False)
    metadata.add_add_space_prefix(False)
    return metadata


def _tensors(path: Path, config: Mapping[str, Any], level: str, reporter: Reporter) -> Iterator[gguf_files.Tensor]:
    # The safetensors package cannot give BF16 to numpy. The file is a length, a JSON index and the data.
    content = np.memmap(path, mode="r")
    start = 8 + int(content[:8].view("<u8")[0])
    index = json.loads(content[8:start].tobytes())
    index.pop("__metadata__", None)
    gguf_names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    for done, (original, entry) in enumerate(index.items(), 1):
        name = gguf_names.get_name(original, try_suffixes=(".weight",))
        if name is None:
            raise AssistantError(f"The checkpoint is not SmolLM2: it has the tensor {original}.")
        first, last = entry["data_offsets"]
        stored = np.asarray(content[start + first : start + last])
        weights = gguf.dequantize(stored, gguf.GGMLQuantizationType[entry["dtype"]]).reshape(entry["shape"])
        if count := heads.get(name.split(".")[-2]):
            weights = interleave_heads(weights, count)
        yield gguf_files.encode(name, weights, gguf.GGMLQuantizationType[level.upper()])
        reporter.progress(f"Converting to {level}", done, len(index))
