"""Loaded models, for the tests of reading states and of writing calls."""

from contextlib import closing

import pytest
from random_models import write_random_gemma3

from assistant import weights
from assistant.inference.model import Model
from assistant.reporting import Silent
from assistant.settings import Settings
from support import REAL_MODEL


@pytest.fixture(scope="session")
def gemma_file(tmp_path_factory):
    return write_random_gemma3(tmp_path_factory.mktemp("gemma") / "gemma.gguf")


@pytest.fixture
def gemma(gemma_file, tmp_path):
    with closing(Model(gemma_file, "functiongemma", tmp_path, Settings.load(), Silent())) as model:
        yield model


@pytest.fixture
def granite(tmp_path):
    file = weights.resolve(REAL_MODEL, Settings.load(), Silent()).path
    with closing(Model(file, "granite", tmp_path, Settings.load(), Silent())) as model:
        yield model
