import gguf
import pytest

from assistant import weights
from assistant.inference.engine import Engine
from assistant.settings import Settings
from assistant.weights import gguf_files
from support import REAL_MODEL


@pytest.fixture
def models():
    """Leave the real models folder in place."""


def test_the_converted_model_has_its_markers_and_knows_english(reporter):
    model = weights.resolve(REAL_MODEL, Settings.load(), reporter)
    fields = gguf_files.read(model.path).fields
    tokens, kinds = (fields[key].contents() for key in (gguf.Keys.Tokenizer.LIST, gguf.Keys.Tokenizer.TOKEN_TYPE))
    assert [number for number, kind in enumerate(kinds) if kind == gguf.TokenType.CONTROL] == list(range(17))
    prompt = [tokens.index(piece) for piece in ("Monday", ",", "ĠTuesday", ",", "ĠWednesday", ",")]
    engine = Engine(model.path, Settings.load(), reporter)
    following = engine.read(prompt, after=[len(prompt)])[len(prompt)].argmax()
    engine.close()
    assert tokens[following] == "ĠThursday"
