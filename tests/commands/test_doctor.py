import json
import os

import pytest

from assistant import weights
from assistant.settings import Settings
from support import REAL_MODEL, run


@pytest.fixture(autouse=True)
def no_desktop(monkeypatch, tmp_path):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/no-bus")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


def examine():
    result = run("doctor", "--json")
    return result.returncode, {each["subject"]: each for each in json.loads(result.stdout)}


def test_a_sound_installation(configure, home):
    if not weights.in_use(Settings.load(), REAL_MODEL):
        pytest.skip("the real model is not installed")
    configure(f"[model]\nname = '{REAL_MODEL}'\ndevice = 'cpu'\nthreads = {os.cpu_count() + 1}")
    code, found = examine()
    assert code == 0
    assert "loads on the CPU" in found["Model"]["detail"]
    assert "llama-cpp-python" in found["Backend"]["detail"]
    assert "model.threads" in found["Threads"]["fix"]
    assert "assistant service install" in found["Reminders"]["fix"]
    assert found["Data"]["detail"] == str(home)


def test_every_fault_is_found_in_one_run_with_its_fix(configure, home, monkeypatch, tmp_path):
    monkeypatch.setenv("ASSISTANT_MODELS", str(tmp_path / "models"))
    configure("[model]\nthread = 1")
    (home / "cache").touch()
    (home / "plugins").mkdir()
    (home / "plugins" / "bad.py").write_text("def (")
    code, found = examine()
    faults = {subject: each for subject, each in found.items() if each["state"] == "fault"}
    assert (code, faults.keys()) == (1, {"Settings", "Model", "Cache", "Plugins"})
    assert all(each["fix"] for each in faults.values())
    assert not (tmp_path / "models").exists()
    assert "assistant models download" in run("doctor").stdout
