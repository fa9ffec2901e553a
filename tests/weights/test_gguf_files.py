import json

import numpy as np
import pytest
from random_models import random_granite_checkpoint, random_smollm2_checkpoint

from assistant.errors import AssistantError
from assistant.inference.engine import Engine
from assistant.settings import Settings
from assistant.weights.converter import convert
from assistant.weights.quantizer import quantize

TOKENS = list(range(10, 90))


def tensors_of(content):
    start = 8 + int.from_bytes(content[:8], "little")
    for name, entry in json.loads(content[8:start]).items():
        if name != "__metadata__":
            halves = np.frombuffer(content[start:][slice(*entry["data_offsets"])], "<u2")
            yield name.removesuffix(".weight"), (halves.astype("<u4") << 16).view("<f4").reshape(entry["shape"])


def reference_logits(checkpoint):
    """The checkpoint's own arithmetic, as transformers defines it."""
    config, weights = json.loads(checkpoint["config.json"]), dict(tensors_of(checkpoint["model.safetensors"]))
    size, residual = 32, config.get("residual_multiplier", 1)
    angles = np.outer(range(len(TOKENS)), config["rope_theta"] ** -(np.arange(0, size, 2) / size))

    def normed(x, name):
        return x / np.sqrt((x**2).mean(-1, keepdims=True) + config["rms_norm_eps"]) * weights[name]

    def rotated(x):
        turned = (x[..., : size // 2] + 1j * x[..., size // 2 :]) * np.exp(1j * angles)
        return np.concatenate([turned.real, turned.imag], -1)

    x = weights["model.embed_tokens"][TOKENS] * config.get("embedding_multiplier", 1)
    for layer in (f"model.layers.{number}" for number in range(config["num_hidden_layers"])):
        h = normed(x, f"{layer}.input_layernorm")
        q, k, v = (
            (h @ weights[f"{layer}.self_attn.{n}_proj"].T).reshape(len(x), -1, size).swapaxes(0, 1) for n in "qkv"
        )
        scores = rotated(q) @ rotated(k).repeat(2, 0).swapaxes(1, 2) * config.get("attention_multiplier", size**-0.5)
        shares = np.tril(np.exp(scores))
        mixed = (shares / shares.sum(-1, keepdims=True) @ v.repeat(2, 0)).swapaxes(0, 1).reshape(x.shape)
        x = x + residual * mixed @ weights[f"{layer}.self_attn.o_proj"].T
        inward, outward = ["mlp.gate_proj", "mlp.up_proj"], "mlp.down_proj"
        if config["model_type"] != "llama":
            inward, outward = ["shared_mlp.input_linear"], "shared_mlp.output_linear"
        h = normed(x, f"{layer}.post_attention_layernorm")
        gate, up = np.split(h @ np.concatenate([weights[f"{layer}.{name}"] for name in inward]).T, 2, -1)
        x = x + residual * (gate / (1 + np.exp(-gate)) * up) @ weights[f"{layer}.{outward}"].T
    return normed(x[-1], "model.norm") @ weights["model.embed_tokens"].T / config.get("logits_scaling", 1)


@pytest.mark.parametrize("make", [random_granite_checkpoint, random_smollm2_checkpoint])
@pytest.mark.parametrize(("level", "error"), [("bf16", 0.04), ("q8_0", 0.1)])
def test_the_conversion_computes_what_the_checkpoint_does(tmp_path, reporter, make, level, error):
    for name, content in (checkpoint := make()).items():
        (tmp_path / name).write_bytes(content)
    convert({name: tmp_path / name for name in checkpoint}, tmp_path / "model.gguf", level, reporter)
    expected = reference_logits(checkpoint)
    engine = Engine(tmp_path / "model.gguf", Settings.load(), reporter)
    assert np.abs(engine.tape.read(TOKENS) - expected).max() < error * expected.std()


def test_a_failed_quantization_says_why_and_leaves_nothing(gemma, tmp_path, reporter):
    source = tmp_path / "cut.gguf"
    source.write_bytes(gemma.read_bytes()[:-5000])
    with pytest.raises(AssistantError, match="corrupted or incomplete"):
        quantize(source, tmp_path / "low.gguf", "q4_0", reporter)
    assert list(tmp_path.iterdir()) == [source]
