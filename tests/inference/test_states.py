from contextlib import closing

import numpy as np
import pytest
from random_models import write_random_gemma3, write_random_granite, write_random_lfm2

from assistant.errors import AssistantError
from assistant.inference.engine import Engine
from assistant.inference.states import LONGEST, PASS_TOKENS
from assistant.reporting import Silent
from assistant.settings import Settings

WRITERS = {
    "granite": write_random_granite,
    "gemma": lambda folder: write_random_gemma3(folder / "gemma.gguf"),
    "recurrent": lambda folder: write_random_lfm2(folder / "lfm2.gguf"),
}


@pytest.fixture(params=WRITERS)
def engine(request, tmp_path):
    with closing(Engine(WRITERS[request.param](tmp_path), Settings.load(), Silent())) as loaded:
        yield loaded


def sequences(*sizes):
    random = np.random.default_rng(0)
    return [random.integers(10, 100, size).tolist() for size in sizes]


def same(one, other):
    """Passes of other sizes round differently."""
    return one.shape == other.shape and np.linalg.norm(one - other) <= 0.02 * np.linalg.norm(other)


def test_sequences_read_together_have_the_states_of_each_alone(engine):
    many = sequences(5, 0, 1, PASS_TOKENS, 90, *[7] * 40)
    together = engine.states(many)
    assert [rows.shape for rows in together] == [(len(tokens), engine.width) for tokens in many]
    assert all(same(rows, engine.states([tokens])[0]) for rows, tokens in zip(together, many, strict=True))
    assert engine.states([]) == []


def test_a_long_sequence_is_read_as_one(engine):
    [tokens] = sequences(LONGEST)
    whole, start, rest = engine.states([tokens, tokens[:300], tokens[PASS_TOKENS:]])
    assert same(whole[:300], start) and not same(whole[PASS_TOKENS:][:2], rest[:2])
    with pytest.raises(AssistantError, match="too long"):
        engine.states([[*tokens, 10]])


def test_reading_and_writing_leave_each_other_alone(engine):
    one, other = sequences(30, 20)
    [before] = engine.states([one])
    assert "tape" not in vars(engine)
    expected = engine.tape.read(other)
    engine.tape.forget()
    engine.tape.read(other[:10])
    assert same(engine.states([one])[0], before) and same(engine.tape.read(other), expected)
