"""No GPU is used here: the build is made to claim one, on which nothing loads."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from assistant.errors import AssistantError
from assistant.inference import engine
from assistant.settings import Settings
from support import run


@pytest.fixture
def load(gemma_file, configure, monkeypatch):
    real, offloads, notes = engine.llama.llama_model_load_from_file, [], []

    def only_on_the_cpu(path, options):
        offloads.append(options.n_gpu_layers)
        return None if options.n_gpu_layers else real(path, options)

    def attempt(settings, *, gpu=True):
        configure(f"[model]\n{settings}")
        monkeypatch.setattr(engine, "supports_gpu", lambda: gpu)
        loaded = engine.Engine(gemma_file, Settings.load(), SimpleNamespace(note=notes.append))
        assert loaded.states([[2, 300]])[0].any()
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


def test_a_model_that_nobody_closed_is_freed_before_python_exits(gemma_file):
    code = """
import pathlib, sys
from assistant.inference import engine
from assistant.settings import Settings
free = engine.llama.llama_model_free
engine.llama.llama_model_free = lambda model: (free(model), print("freed"))
engine.kept = engine.Engine(pathlib.Path(sys.argv[1]), Settings.load(), None)
raise SystemExit(3)
"""
    result = subprocess.run([sys.executable, "-c", code, gemma_file], capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (3, "freed\n", "")


def test_a_cuda_build_without_cudas_libraries_is_explained_in_one_line(gemma_file, tmp_path, monkeypatch):
    (package := tmp_path / "site" / "llama_cpp").mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "llama_cpp.py").write_text("raise RuntimeError('libcudart.so.12: cannot open shared object file')")
    monkeypatch.setenv("PYTHONPATH", str(package.parent))
    monkeypatch.setenv("ASSISTANT_MODELS", str(tmp_path / "models"))
    assert "CUDA toolkit" in run("doctor").stdout
    result = run("models", "import", gemma_file)
    assert (
        result.returncode == 1 and "CUDA toolkit" in result.stderr.splitlines()[-1] and "Traceback" not in result.stderr
    )


def test_threads_leave_out_hyperthreads_and_stay_few(monkeypatch):
    monkeypatch.setattr(engine.Path, "exists", lambda file: True)
    monkeypatch.setattr(engine.Path, "read_text", lambda file: str(int(file.parts[-3].removeprefix("cpu")) // 2))
    for allowed, threads in [(1, 1), (2, 2), (8, 4), (64, engine.MOST_THREADS)]:
        monkeypatch.setattr(os, "sched_getaffinity", lambda _, allowed=allowed: set(range(allowed)), raising=False)
        assert engine.default_threads() == threads
