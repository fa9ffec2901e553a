"""What users wrote reaches the terminal as text, in any locale."""

import json

import pytest

from support import run

TITLE = "[red]Café[/red] 买菜 🍎 \x1b[2J\x1b]0;x\x07\x9b1m\u202e"


@pytest.fixture
def added():
    return run("tools", "run", "create_reminder", f"text={TITLE}", "time=today at 5pm")


def test_markup_and_escape_sequences_are_shown_and_not_obeyed(added):
    for result in (added, run("agenda"), run("reminders"), run("log"), run("agenda", "--json"), run("undo")):
        assert "[red]Caf" in result.stdout
        assert set(result.stdout + result.stderr).isdisjoint("\x1b\x07\x9b\u202e")


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_narrow_locale_loses_nothing(added, monkeypatch, encoding):
    expected = json.loads(run("agenda", "--json").stdout)
    monkeypatch.setenv("PYTHONIOENCODING", encoding)
    assert json.loads(run("agenda", "--json", encoding=encoding).stdout) == expected
    result = run("agenda", encoding=encoding)
    assert (result.returncode, "\\u4e70\\u83dc" in result.stdout) == (0, True)
