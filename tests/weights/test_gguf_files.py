import numpy as np
import pytest
from random_models import random_smollm2_checkpoint

from assistant.errors import AssistantError
from assistant.inference.engine import Engine
from assistant.settings import Settings
from assistant.weights import gguf_files
from assistant.weights.installation import install
from assistant.weights.quantizer import quantize

TOKENS = list(range(10, 90))
DOWN = "blk.0.ffn_down.weight"


def logits(path, reporter):
    engine = Engine(path, Settings.load(), reporter)
    try:
        return engine.read(TOKENS, after=[len(TOKENS)])[len(TOKENS)]
    finally:
        engine.close()


def test_the_conversion_computes_what_the_checkpoint_does(hub, tmp_path, reporter):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    for name, content in random_smollm2_checkpoint().items():
        (tmp_path / name).write_bytes(content)

    def reference(folder, **options):
        model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32, **options)
        return model(torch.tensor([TOKENS])).logits[0, -1].detach().numpy()

    expected, exact = reference(tmp_path), install("smollm2-135m:bf16", reporter).path
    assert np.allclose(reference(exact.parent, gguf_file=exact.name), expected, atol=1e-5)
    assert np.abs(logits(install("smollm2-135m:q8_0", reporter).path, reporter) - expected).max() < 0.1 * expected.std()


def test_rewriting_nothing_gives_the_same_bytes(gemma, tmp_path):
    gguf_files.rewrite(gguf_files.read(gemma), tmp_path / "copy.gguf", {})
    assert (tmp_path / "copy.gguf").read_bytes() == gemma.read_bytes()


def test_rewriting_replaces_only_the_named_tensor(hub, tmp_path, reporter):
    path, target = install("smollm2-135m", reporter).path, tmp_path / "merged.gguf"
    source = gguf_files.read(path)
    before = {tensor.name: gguf_files.values(tensor) for tensor in source.tensors}
    gguf_files.rewrite(source, target, {DOWN: -before[DOWN]})
    for tensor in gguf_files.read(target).tensors:
        assert np.allclose(gguf_files.values(tensor), before[tensor.name] * (-1 if tensor.name == DOWN else 1))
    assert target.stat().st_size == path.stat().st_size
    assert not np.allclose(logits(target, reporter), logits(path, reporter))


def test_a_replacement_of_another_shape_is_refused(gemma, tmp_path):
    with pytest.raises(AssistantError, match=DOWN):
        gguf_files.rewrite(gguf_files.read(gemma), tmp_path / "merged.gguf", {DOWN: np.zeros((2, 32), np.float32)})


def test_a_failed_quantization_says_why_and_leaves_nothing(gemma, tmp_path, reporter):
    source = tmp_path / "cut.gguf"
    source.write_bytes(gemma.read_bytes()[:-5000])
    with pytest.raises(AssistantError, match="corrupted or incomplete"):
        quantize(source, tmp_path / "low.gguf", "q4_0", reporter)
    assert list(tmp_path.iterdir()) == [source]
