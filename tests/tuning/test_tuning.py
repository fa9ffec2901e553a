"""Tuning, on the generated Gemma 3 and on the real model."""

import json
from contextlib import closing

import numpy as np
import pytest
from random_models import write_random_gemma3

from assistant import environment, weights
from assistant.agent.assembling import load_proposer
from assistant.inference.model import Model
from assistant.reporting import Silent
from assistant.settings import Settings
from assistant.understanding import prompts
from assistant.understanding.sentence import Sentence
from assistant.weights import adapters, store
from support import REAL_MODEL, run

torch = pytest.importorskip("torch", reason="the tune extra is not installed")

from assistant.tuning.lessons import Course, Lesson, Pack  # noqa: E402
from assistant.tuning.student import Student  # noqa: E402
from assistant.tuning.training import Budget, train  # noqa: E402
from assistant.tuning.tune import tune  # noqa: E402
from assistant.weights.merging import merge  # noqa: E402


@pytest.fixture
def proposer():
    return load_proposer(Settings.load(), Silent())


@pytest.fixture
def gemma(proposer, tmp_path, monkeypatch):
    """Installed in a models folder of its own, which shares what was learnt from the examples."""
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / "learnt").symlink_to(environment.learnt_dir())
    monkeypatch.setenv("ASSISTANT_MODELS", str(tmp_path / "models"))
    assert run("models", "import", write_random_gemma3(tmp_path / "gemma.gguf")).returncode == 0
    return store.installed()[0]


def opened(path, installed, folder):
    return closing(Model(path, installed.dialect, folder, Settings.load(), Silent()))


def tuned_logits(installed, proposer, lessons, folder):
    """The loss before and after, and the logits past the small Gemma's window: untuned, in torch, in llama.cpp."""
    student = Student(installed.path, seed=0)
    with opened(installed.path, installed, folder) as model:
        course = Course(proposer, model.tokenizer, 0)
        unseen = next(course.packs())  # each call shuffles afresh
        losses = [student.loss(unseen, course.opening_tokens).item()]
        train(student, course, Budget(0, lessons), Silent())
        losses.append(student.loss(unseen, course.opening_tokens).item())
        request = prompts.request(Sentence("remind me to call the list about my meeting tomorrow " * 5))
        tokens = model.tokenizer.encode([*prompts.tuned_prefix(), *request])
        untuned = model.engine.read(tokens, after=[len(tokens)])[len(tokens)]
    pack = Pack([], [], [])
    pack.add(Lesson(tokens, (0,)), 0)
    with torch.no_grad():
        in_torch = student.network.lm_head(student.states(pack)[-1]).numpy(force=True)
    student.write_adapter(folder / "adapter.gguf")
    with opened(merge(installed, folder / "adapter.gguf", folder, Silent()), installed, folder) as model:
        return losses, untuned, in_torch, model.engine.read(tokens, after=[len(tokens)])[len(tokens)]


def test_gemmas_loss_falls_and_llama_cpp_agrees_with_torch(gemma, proposer, tmp_path):
    losses, untuned, in_torch, in_llama = tuned_logits(gemma, proposer, 400, tmp_path)
    assert losses[1] < 0.9 * losses[0]
    assert np.linalg.norm(in_llama - in_torch) < 0.05 * np.linalg.norm(untuned - in_torch)


def test_llama_cpp_agrees_with_torch_on_the_real_model(proposer, tmp_path):
    installed = weights.resolve(REAL_MODEL, Settings.load(), Silent())
    losses, *logits = tuned_logits(installed, proposer, 60, tmp_path)
    untuned, in_torch, in_llama = (each - each.mean() for each in logits)
    assert losses[1] < 0.9 * losses[0]
    assert np.linalg.norm(in_llama - in_torch) < 0.25 * np.linalg.norm(untuned - in_torch)


def test_the_command_adopts_an_adapter_only_when_it_scores_better(gemma):
    result = run("tune", "--lessons", "300", "--scored", "40")
    adopted = "The new adapter is in use." in result.stdout
    assert (result.returncode, adapters.find(gemma) is not None) == (0 if adopted else 3, adopted), result.stderr
    assert "Before: " in result.stdout and "After: " in result.stdout
    answer = json.loads(run("ask", "--json", "--dry-run", "add rope to my packing list").stdout)
    assert answer["calls"][0]["tool"] == "append_memo"


@pytest.mark.parametrize("stage", ["Tuning", "Applying the adapter"])
def test_an_interrupt_leaves_the_old_state_whole(gemma, proposer, stage):
    class Interrupting(Silent):
        def progress(self, task, done, total):
            if task == stage and done:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tune(gemma, proposer, Settings.load(), Interrupting(), Budget(0, 20), seed=0, scored=20)
    assert adapters.find(gemma) is None and gemma.verify()
    assert not list(environment.models_dir().rglob("merged.gguf"))
