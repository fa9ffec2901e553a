"""These run only where llama.cpp was built for a GPU."""

from contextlib import closing

import numpy as np
import pytest
from random_models import write_random_gemma3, write_random_granite

from assistant.inference.engine import Engine, supports_gpu
from assistant.reporting import Silent
from assistant.settings import Settings

pytestmark = pytest.mark.skipif(not supports_gpu(), reason="llama.cpp has no GPU here")

WRITERS = {"granite": write_random_granite, "gemma": lambda folder: write_random_gemma3(folder / "gemma.gguf")}


def results(file, device, layers):
    own = {"device": device, "gpu_layers": layers}
    settings = Settings({"model": Settings.load()["model"] | own})
    random = np.random.default_rng(0)
    sequences = [random.integers(10, 100, size).tolist() for size in (12, 1, 40, 700, *[9] * 20)]
    with closing(Engine(file, settings, Silent())) as engine:
        assert engine.device == device.upper()
        states = [*engine.states(sequences[:1]), *engine.states(sequences), *engine.states(sequences[:1])]
        engine.tape.read(sequences[2])
        snapshot = engine.tape.snapshot()
        assert engine.tape.restore(snapshot, sequences[2])
        return np.concatenate(states), engine.tape.read(sequences[2] + sequences[0])


@pytest.mark.parametrize("model", WRITERS)
@pytest.mark.parametrize("layers", [-1, 1, 2, 4, 5, 6])  # from the top: above the middle, at it, and across it
def test_a_gpu_reads_and_writes_as_the_cpu_does(tmp_path, model, layers):
    file = WRITERS[model](tmp_path)
    for ours, expected in zip(results(file, "gpu", layers), results(file, "cpu", 0), strict=True):
        assert (np.linalg.norm(ours - expected, axis=-1) < 0.05 * np.linalg.norm(expected, axis=-1)).all()
