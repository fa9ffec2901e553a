import re
import subprocess
import sys

import pytest

from assistant import settings_schema
from assistant.errors import UsageError
from assistant.plugin.registry import load_tools
from assistant.settings import DEFAULTS_FILE, Settings, read_toml
from support import ROOT


def test_the_shipped_file_is_valid_and_the_schema_names_only_its_keys(configure):
    configure(DEFAULTS_FILE.read_text(encoding="utf-8"))
    loaded = Settings.load()
    schema = read_toml(ROOT / "assistant" / "settings_schema.toml")
    assert [key for key in schema if loaded.get(key) is None] == []


def test_the_manual_covers_every_table():
    manual = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
    assert [table for table in read_toml(DEFAULTS_FILE) if f"`[{table}]`" not in manual] == []


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("[model]\nthread = 2", "model.thread is not a setting. The nearest is model.threads."),
        ("[model]\ntheme = 'dark'", "The nearest is chat.theme."),
        ("threads = 2", "threads is not a setting. The nearest is model.threads."),
        ("[permisions]\nundo = 'deny'", "The nearest is [permissions]."),
        ("[Weather]\nhome = 'Oslo'", "The nearest is [weather]."),
        ("model = 'small'", 'model cannot be "small". It must be a table.'),
        ("[model]\ndevice = 'GPU'", 'model.device cannot be "GPU". The nearest is "gpu"'),
        ("[model]\nthreads = '2'", "It must be a whole number"),
        ("[model]\nthreads = true", "It must be a whole number"),
        ("[model]\nthreads = -1", "The least is 0."),
        ("[message]\nport = 70000", "The most is 65535."),
        ("[log]\nenabled = 'no'", "It must be true or false"),
        ("[guards]\ntimeout_seconds = nan", "It must be a number"),
        ("[guards.timeouts]\nundo = 0", "guards.timeouts.undo cannot be 0."),
        ("[permissions]\nundo = 'denied'", 'The nearest is "deny"'),
        ("[message.contacts]\nAnn = ['a@example.org']", "message.contacts.Ann cannot be"),
        ("[weather]\nhome = 2027-01-01", "It must be text"),
        ("[weather]\nhome = Oslo", "line 2"),
        ("[weather]\nhome =\xa0'Oslo'", "home =\\xa0"),
    ],
)
def test_a_mistake_is_told_with_the_file_and_the_cure(configure, home, text, told):
    configure(text)
    with pytest.raises(UsageError, match=f"^{re.escape(str(home / 'config.toml'))}.*{re.escape(told)}"):
        Settings.load()


def test_every_mistake_is_told_at_once():
    own = {"model": {"thread": 1, "device": "tpu"}, "chat": {"theme": 1}}
    assert len(list(settings_schema.faults(own, read_toml(DEFAULTS_FILE)))) == 3


def test_a_file_saved_on_windows(home):
    home.mkdir()
    text = '[weather]\r\nhome = "Zürich"\r\n'
    (home / "config.toml").write_bytes(text.encode("utf-8-sig"))
    assert Settings.load()["weather.home"] == "Zürich"
    for encoding in ("utf-16", "cp1252"):
        (home / "config.toml").write_bytes(text.encode(encoding))
        with pytest.raises(UsageError, match="not UTF-8"):
            Settings.load()


def test_a_permission_that_can_have_no_effect_is_named(configure):
    configure("[permissions]\ndelet_memo = 'deny'\nsend_message = 'allow'")
    misspelt, impossible = load_tools(Settings.load())[1]
    assert misspelt.endswith("The nearest is permissions.delete_memo.")
    assert "irreversible" in impossible


def test_checking_loads_no_heavy_library(configure):
    configure("[model]\nthreads = 1")
    code = "import sys; from assistant.settings import Settings; Settings.load(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"jsonschema", "tomlkit", "difflib", "importlib.metadata"}.isdisjoint(modules)
