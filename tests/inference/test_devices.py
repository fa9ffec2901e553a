"""No GPU is used here: the build is made to claim one, on which nothing loads."""

from types import SimpleNamespace

import pytest

from assistant.errors import AssistantError
from assistant.inference import engine
from assistant.settings import Settings


@pytest.fixture
def load(gemma_file, configure, monkeypatch):
    real, offloads, notes = engine.llama.llama_model_load_from_file, [], []
    engine.supports_gpu()  # which also silences llama.cpp

    def only_on_the_cpu(path, options):
        offloads.append(options.n_gpu_layers)
        return None if options.n_gpu_layers else real(path, options)

    def attempt(settings, *, gpu=True):
        configure(f"[model]\n{settings}")
        monkeypatch.setattr(engine, "supports_gpu", lambda: gpu)
        loaded = engine.Engine(gemma_file, Settings.load(), SimpleNamespace(note=notes.append))
        assert loaded.read([2, 300], [2])[2].any()
        loaded.close()
        return loaded.device, offloads, notes

    monkeypatch.setattr(engine.llama, "llama_model_load_from_file", only_on_the_cpu)
    return attempt


def test_auto_falls_back_to_the_cpu_with_one_line(load, capfd):
    assert load("gpu_layers = 3") == ("CPU", [3, 0], ["The model did not load on the GPU, so it runs on the CPU."])
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(("settings", "gpu"), [('device = "cpu"', True), ("gpu_layers = 0", True), ("", False)])
def test_nothing_is_offloaded_unless_it_is_wanted_and_possible(load, settings, gpu):
    assert load(settings, gpu=gpu) == ("CPU", [0], [])


@pytest.mark.parametrize(("gpu", "cause"), [(False, "no GPU support"), (True, "memory is short")])
def test_gpu_does_not_fall_back(load, gpu, cause):
    with pytest.raises(AssistantError, match=cause):
        load('device = "gpu"', gpu=gpu)
