"""Models with random weights, which have a real model's structure and need no download."""

import json
import string
import sys
from pathlib import Path

import gguf
import numpy as np
from gguf import TokenType

from assistant.reporting import Silent
from assistant.weights import gguf_files
from assistant.weights.converter import convert

SMALL = {"layers": 6, "hidden": 64, "feed_forward": 128, "heads": 2, "window": 64, "vocabulary": 2048}
FULL = {"layers": 18, "hidden": 640, "feed_forward": 2048, "heads": 4, "window": 512, "vocabulary": 262_144}
HEAD_SIZE = 256

MARKERS = {
    0: ("<pad>", TokenType.CONTROL),
    1: ("<eos>", TokenType.CONTROL),
    2: ("<bos>", TokenType.CONTROL),
    3: ("<unk>", TokenType.UNKNOWN),
    46: ("<start_function_declaration>", TokenType.USER_DEFINED),
    47: ("<end_function_declaration>", TokenType.USER_DEFINED),
    48: ("<start_function_call>", TokenType.USER_DEFINED),
    49: ("<end_function_call>", TokenType.USER_DEFINED),
    50: ("<start_function_response>", TokenType.CONTROL),
    51: ("<end_function_response>", TokenType.USER_DEFINED),
    52: ("<escape>", TokenType.USER_DEFINED),
    105: ("<start_of_turn>", TokenType.CONTROL),
    106: ("<end_of_turn>", TokenType.CONTROL),
    107: ("\n", TokenType.USER_DEFINED),
}
FIRST_BYTE = 238

WORDS = """
a about add after all an and append are at before calendar call calling can city complete content create date day
declaration delete description developer do due enum event false find following for free Friday from function
functions get has have in is it item list location me meeting memo message model Monday morning move my new next no
none not note OBJECT of on one or parameters pm properties query read remind reminder required reschedule response
schedule search send set STRING text that the this time title to today tomorrow true type user value weather week
what when which with yes you You your
"""
HAN = "我你的了是在有天明今点提醒备忘录日程"


def write_random_gemma3(path, *, full_shape=False, seed=0):
    """A Gemma 3 GGUF with FunctionGemma's markers: small and F32, or with `full_shape` at its real size in Q8_0."""
    shape = FULL if full_shape else SMALL
    level = "Q8_0" if full_shape else "F32"
    metadata = gguf.GGUFWriter(None, "gemma3")
    metadata.add_name("Random Gemma 3")
    metadata.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0 if full_shape else gguf.LlamaFileType.ALL_F32)
    metadata.add_context_length(32_768)
    metadata.add_block_count(shape["layers"])
    metadata.add_embedding_length(shape["hidden"])
    metadata.add_feed_forward_length(shape["feed_forward"])
    metadata.add_head_count(shape["heads"])
    metadata.add_head_count_kv(1)
    metadata.add_key_length(HEAD_SIZE)
    metadata.add_value_length(HEAD_SIZE)
    metadata.add_sliding_window(shape["window"])
    metadata.add_rope_freq_base(1e6)
    metadata.add_layer_norm_rms_eps(1e-6)
    _add_vocabulary(metadata, shape["vocabulary"])

    return _write(path, metadata, _dimensions(shape), level, seed)


def write_random_lfm2(path):
    """A model with recurrent layers between its attention layers, and the vocabulary of the small Gemma."""
    metadata = gguf.GGUFWriter(None, "lfm2")
    metadata.add_context_length(32_768)
    metadata.add_block_count(4)
    metadata.add_embedding_length(64)
    metadata.add_feed_forward_length(64)
    metadata.add_head_count(2)
    metadata.add_head_count_kv([0, 2, 0, 2])
    metadata.add_shortconv_l_cache(3)
    metadata.add_layer_norm_rms_eps(1e-6)
    _add_vocabulary(metadata, SMALL["vocabulary"])
    square = (64, 64)
    common = {"attn_norm": (64,), "ffn_norm": (64,), "ffn_gate": square, "ffn_up": square, "ffn_down": square}
    recurrent = {"shortconv.conv": (64, 3), "shortconv.in_proj": (192, 64), "shortconv.out_proj": square}
    attention = {f"attn_{name}": square for name in ("q", "k", "v", "output")}
    attention |= {"attn_q_norm": (32,), "attn_k_norm": (32,)}
    shapes = {"token_embd": (SMALL["vocabulary"], 64), "token_embd_norm": (64,)}
    for number, layer in enumerate([recurrent, attention] * 2):
        shapes |= {f"blk.{number}.{name}": shape for name, shape in (common | layer).items()}
    return _write(path, metadata, shapes.items(), "F32", 0)


def write_random_granite(folder, level="q8_0"):
    """By way of a checkpoint and the converter."""
    files = {name: folder / name for name in random_granite_checkpoint()}
    for name, content in random_granite_checkpoint().items():
        files[name].write_bytes(content)
    convert(files, folder / "granite.gguf", level, Silent())
    return folder / "granite.gguf"


def _write(path, metadata, shapes, level, seed):
    random = np.random.default_rng(seed)

    def tensor(name, dimensions):
        noise = random.standard_normal(dimensions, np.float32)
        noise *= dimensions[-1] ** -0.5
        weights = noise if len(dimensions) > 1 else 1 + noise
        return gguf_files.encode(f"{name}.weight", weights, gguf.GGMLQuantizationType[level])

    gguf_files.write(Path(path), metadata, (tensor(*entry) for entry in shapes))
    return Path(path)


def _dimensions(shape):
    hidden, wide, queries = shape["hidden"], shape["feed_forward"], shape["heads"] * HEAD_SIZE
    layer = {
        **dict.fromkeys(["attn_norm", "post_attention_norm", "ffn_norm", "post_ffw_norm"], (hidden,)),
        **dict.fromkeys(["attn_q_norm", "attn_k_norm"], (HEAD_SIZE,)),
        **dict.fromkeys(["attn_k", "attn_v"], (HEAD_SIZE, hidden)),
        **dict.fromkeys(["ffn_gate", "ffn_up"], (wide, hidden)),
        "attn_q": (queries, hidden),
        "attn_output": (hidden, queries),
        "ffn_down": (hidden, wide),
    }
    yield "token_embd", (shape["vocabulary"], hidden)
    yield "output_norm", (hidden,)
    for number in range(shape["layers"]):
        yield from ((f"blk.{number}.{name}", dimensions) for name, dimensions in layer.items())


def _add_vocabulary(metadata, size):
    # SentencePiece joins two pieces at a time, so a word is reached only if its beginnings are pieces too.
    words = [lead + word for word in WORDS.split() for lead in ("▁", "")]
    beginnings = [word[:end] for word in words for end in range(2, len(word) + 1)]
    pieces = dict.fromkeys(["▁", *string.ascii_letters, *string.digits, *string.punctuation, *HAN, *beginnings])
    known = MARKERS | {FIRST_BYTE + byte: (f"<0x{byte:02X}>", TokenType.BYTE) for byte in range(256)}
    known |= {number: (piece, TokenType.NORMAL) for number, piece in enumerate(pieces, FIRST_BYTE + 256)}
    assert max(known) < size
    tokens = [known.get(number, (f"<unused{number}>", TokenType.UNUSED)) for number in range(size)]
    metadata.add_tokenizer_model("llama")
    metadata.add_tokenizer_pre("default")
    metadata.add_token_list([text for text, _ in tokens])
    metadata.add_token_types([kind for _, kind in tokens])
    metadata.add_token_scores([-float(number) for number in range(size)])
    metadata.add_pad_token_id(0)
    metadata.add_eos_token_id(1)
    metadata.add_bos_token_id(2)
    metadata.add_unk_token_id(3)
    metadata.add_add_bos_token(True)
    metadata.add_add_space_prefix(False)


def random_smollm2_checkpoint():
    """The files of a tiny SmolLM2 as the hub holds them, by name."""
    special = ["<|endoftext|>", "<|im_start|>", "<|im_end|>", "<filename>", "<issue_start>", "<jupyter_code>"]
    mlp = {f"mlp.{name}_proj": (128, 128) for name in ("gate", "up", "down")}
    return _checkpoint(special, mlp, model_type="llama", num_hidden_layers=1)


def random_granite_checkpoint():
    special = ["<|unk|>", "<|pad|>", "<|end_of_text|>", "<|start_of_role|>", "<|end_of_role|>", "<tool_call>"]
    mlp = {"shared_mlp.input_linear": (256, 128), "shared_mlp.output_linear": (128, 128)}
    scales = {"attention_multiplier": 0.1, "embedding_multiplier": 12, "residual_multiplier": 0.3, "logits_scaling": 4}
    return _checkpoint(special, mlp, model_type="granitemoehybrid", num_hidden_layers=6, **scales)


def _checkpoint(special, mlp, **family):
    tokens = [*special, *map(chr, range(33, 127)), "Ċ", "Ġ", "Ġt"]
    tokenizer = {
        "added_tokens": [{"content": text, "special": text != "<tool_call>"} for text in special],
        "model": {"vocab": {text: number for number, text in enumerate(tokens)}, "merges": [["Ġ", "t"]]},
    }
    config = {
        **family,
        "vocab_size": len(tokens),
        "max_position_embeddings": 8192,
        "hidden_size": 128,
        "intermediate_size": 128,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "rope_theta": 100_000,
        "rms_norm_eps": 1e-5,
        "tie_word_embeddings": True,
        "bos_token_id": 1,
        "eos_token_id": 2,
        "pad_token_id": 2,
    }
    layer = {
        **{f"{name}_layernorm": (128,) for name in ("input", "post_attention")},
        **{f"self_attn.{name}_proj": (64 if name in "kv" else 128, 128) for name in "qkvo"},
        **mlp,
    }
    shapes = {"embed_tokens": (len(tokens), 128), "norm": (128,)}
    for number in range(config["num_hidden_layers"]):
        shapes |= {f"layers.{number}.{name}": shape for name, shape in layer.items()}
    random, index, data = np.random.default_rng(0), {"__metadata__": {"format": "pt"}}, b""
    for name, shape in shapes.items():
        weights = (len(shape) == 1) + 0.1 * random.standard_normal(shape, np.float32)
        stored = gguf.quantize(weights, gguf.GGMLQuantizationType.BF16).tobytes()
        span = [len(data), len(data) + len(stored)]
        index[f"model.{name}.weight"] = {"dtype": "BF16", "shape": shape, "data_offsets": span}
        data += stored
    header = json.dumps(index).encode()
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "model.safetensors": len(header).to_bytes(8, "little") + header + data,
    }


if __name__ == "__main__":
    write_random_gemma3(sys.argv[1], full_shape=True)
