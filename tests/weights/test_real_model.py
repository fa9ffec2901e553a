import pytest

from assistant import weights
from assistant.settings import Settings
from assistant.weights import catalogue
from support import REAL_MODEL


@pytest.fixture
def models():
    """Leave the real models folder in place."""


def test_the_conversion_gives_the_file_whose_tensors_were_checked_against_llama_cpps_converter(reporter):
    model = weights.resolve(REAL_MODEL, Settings.load(), reporter)
    assert model.digest == catalogue.load()[REAL_MODEL].levels["q8_0"].sha256
