import os
from contextlib import closing

import numpy as np
import pytest
from random_models import SMALL, write_random_lfm2

from assistant.inference.model import Model
from assistant.reporting import Silent
from assistant.settings import Settings

WINDOW = SMALL["window"]


def tokens(count, seed):
    return tuple(np.random.default_rng(seed).integers(240, 900, count).tolist())


def logits(model, sequence):
    return model.engine.tape.read(sequence)


def fresh(model, sequence):
    model.engine.tape.forget()
    return logits(model, sequence)


def same(one, other):
    """Batches of other sizes round differently. Another context moves the logits by about 1."""
    return np.abs(one - other).max() < 0.02


@pytest.mark.parametrize("length", [WINDOW // 2, WINDOW, 5 * WINDOW])
@pytest.mark.parametrize("more", [1, 2 * WINDOW])
def test_a_restored_prefix_gives_the_logits_of_a_fresh_read(gemma, gemma_file, monkeypatch, length, more):
    prefix, rest = tokens(length, 0), tokens(more, 1)
    gemma.enter(prefix)
    with closing(Model(gemma_file, "functiongemma", gemma.cache_dir, Settings.load(), Silent())) as later:
        with monkeypatch.context() as patch:
            patch.delattr("assistant.inference.tape.Tape.read")  # so the prefix can only come from the disk
            later.enter(prefix)
        logits(later, prefix + tokens(3 * WINDOW, 2))  # an earlier request, which pushes the prefix out of the window
        restored = logits(later, prefix + rest)
    assert same(restored, fresh(gemma, prefix + rest))
    assert not same(restored, fresh(gemma, tokens(length, 3) + rest))


def test_going_back_into_a_restored_prefix_reads_it_again(gemma):
    prefix = tokens(5 * WINDOW, 0)
    gemma.enter(prefix)
    gemma.engine.tape.forget()
    gemma.enter(prefix)
    other = prefix[: 3 * WINDOW] + tokens(4, 1)
    assert same(logits(gemma, other), fresh(gemma, other))


def test_a_damaged_prefix_file_is_made_again(gemma):
    prefix = tokens(WINDOW, 0)
    gemma.enter(prefix)
    [file] = gemma.cache_dir.glob("prefix-*")
    whole = file.read_bytes()
    file.write_bytes(whole[:100] + bytes(500) + whole[600:])
    gemma.engine.tape.forget()
    gemma.enter(prefix)
    assert same(logits(gemma, (*prefix, 300)), fresh(gemma, (*prefix, 300)))
    assert file.read_bytes() == whole


def test_a_prefix_file_is_marked_when_it_is_used(gemma):
    gemma.enter(tokens(8, 0))
    [file] = gemma.cache_dir.glob("prefix-*")
    os.utime(file, (0, 0))
    gemma.engine.tape.forget()
    gemma.enter(tokens(8, 0))
    assert file.stat().st_mtime > 0


def test_a_model_that_cannot_be_wound_back_reads_all_again(tmp_path):
    file = write_random_lfm2(tmp_path / "recurrent.gguf")
    with closing(Model(file, "gemma-json", tmp_path, Settings.load(), Silent())) as model:
        logits(model, tokens(20, 0) + tokens(9, 1))
        other = tokens(20, 0) + tokens(2, 2)
        assert same(logits(model, other), fresh(model, other))
