import json
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from assistant import settings
from assistant.settings import Settings
from support import run


def config(*arguments):
    return run("config", *arguments)


def test_set_keeps_the_comments_and_reads_a_value_by_its_type(configure, home):
    configure("# mine\n[model]\nthreads = 1  # quiet fans\n")
    for key, value in {"model.threads": "2", "model.gpu_layers": "-1", "weather.home": "10115"}.items():
        assert config("set", key, value).returncode == 0
    expected = '# mine\n[model]\nthreads = 2  # quiet fans\ngpu_layers = -1\n\n[weather]\nhome = "10115"\n'
    assert (home / "config.toml").read_text() == expected
    assert config("get", "weather.home").stdout == "10115\n"


def test_show_gives_toml_and_json_that_agree(home):
    config("set", "message.contacts.Dr. 王", "wang@example.org")
    shown = tomllib.loads(config("show").stdout)
    assert shown == json.loads(config("show", "--json").stdout)
    assert shown["message"]["contacts"] == {"Dr. 王": "wang@example.org"}
    assert config("path").stdout == f"{home / 'config.toml'}\n"
    assert (home / "config.toml").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("key", "value", "told"),
    [
        ("wether.home", "Oslo", "weather.home"),
        ("chat.theme", "lite", '"light"'),
        ("log.enabled", "off", "true or false"),
        ("permissions.delet_memo", "deny", "permissions.delete_memo"),
        ("permissions.send_message", "allow", "irreversible"),
    ],
)
def test_a_wrong_setting_is_not_saved(home, key, value, told):
    result = config("set", key, value)
    assert (result.returncode, result.stdout, (home / "config.toml").exists()) == (2, "", False)
    assert told in result.stderr
    assert str(home / "config.toml") in result.stderr


def test_a_wrong_file_can_be_mended(configure):
    configure("[chat]\ntheme = 'pink'\n[gone]\nx = 1")
    assert run("agenda").returncode == 2
    assert config("set", "chat.theme", "light").returncode == config("unset", "gone").returncode == 0
    assert config("get", "chat.theme").stdout == "light\n"
    assert config("unset", "gone").returncode == 3


def test_a_file_that_does_not_parse_is_left_alone(configure, home):
    configure("[chat")
    assert (config("set", "chat.theme", "light").returncode, (home / "config.toml").read_text()) == (2, "[chat")


@pytest.mark.parametrize(
    "text",
    [
        'message.port = 25\nchat.theme = "light"\nmessage.host = "h"',
        'message = { port = 25, contacts = { Bo = "b@example.org" } }',
        '[message.contacts]\nBo = "b@example.org"\n[chat]\n[message]\nport = 25',
        "[message]\nport = 25\ncontacts = {}",
        '[message]\ncontacts.Bo = "b@example.org"\nport = 25',
        "message = { port = 25 }",
    ],
)
def test_any_layout_can_be_added_to(configure, text):
    configure(text)
    settings.save("message.contacts.Al", "a@example.org")
    settings.save("message.user", "me")
    settings.save("log.enabled", False)
    assert Settings.load()["log.enabled"] is False
    assert [Settings.load()[f"message.{key}"] for key in ("port", "contacts.Al", "user")] == [25, "a@example.org", "me"]


def test_writers_at_once_lose_nothing():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: settings.save(f"message.contacts.{name}", "a@example.org"), "abcdefgh"))
    assert len(Settings.load()["message.contacts"]) == 8


def test_edit_starts_from_the_defaults_and_checks_the_result(monkeypatch):
    monkeypatch.setenv("VISUAL", "sed -i.old 's/^# theme = \"dark/theme = \"light/'")
    assert config("edit").returncode == 0
    assert Settings.load()["chat.theme"] == "light"
    monkeypatch.setenv("VISUAL", "sed -i.old s/^theme/them/")
    result = config("edit")
    assert (result.returncode, "The nearest is chat.theme" in result.stderr) == (2, True)
