import json

import pytest
import typer

from assistant.cli import root, words
from support import run


@pytest.fixture(autouse=True)
def chinese(home, monkeypatch):
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")


def helps(command):
    yield command.help
    yield from (getattr(parameter, "help", None) for parameter in command.params)
    for each in getattr(command, "commands", {}).values():
        yield from helps(each)


def test_every_help_text_is_translated():
    top = typer.main.get_command(root.app)
    commands = [top, *(typer.main.get_command(root._load(name)) for name in top.list_commands(None))]
    assert {text for command in commands for text in helps(command) if text} - words.phrases().keys() == set()


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (["--help"], "回答一个请求"),
        (["models", "use", "--help"], "显示这份帮助"),
        (["service", "status"], "后台服务没有运行"),
    ],
)
def test_commands_follow_the_locale(arguments, text):
    assert text in run(*arguments).stdout


def test_doctor_is_chinese_but_its_json_keeps_its_names(monkeypatch, tmp_path):
    monkeypatch.setenv("ASSISTANT_MODELS", str(tmp_path / "none"))
    assert "故障  模型" in run("doctor").stdout
    assert ("Model", "fault") in {
        (each["subject"], each["state"]) for each in json.loads(run("doctor", "--json").stdout)
    }
