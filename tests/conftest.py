import os
import time

import pytest
import tzlocal
from hypothesis import HealthCheck, settings

from assistant import environment
from support import NOW, ZONE

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Fixed here, so that a test which moves HOME still finds the real model.
os.environ.setdefault("ASSISTANT_MODELS", str(environment.models_dir()))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home, with a clock that stands still and no network."""
    path = tmp_path / "home"
    variables = {"ASSISTANT_HOME": path, "ASSISTANT_NOW": NOW, "ASSISTANT_OFFLINE": 1, "TZ": ZONE, "LC_ALL": "C.UTF-8"}
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    time.tzset()
    tzlocal.reload_localzone()
    return path


@pytest.fixture
def configure(home):
    """Write the user's config.toml."""

    def write(text):
        home.mkdir(exist_ok=True)
        (home / "config.toml").write_text(text, encoding="utf-8")

    return write
