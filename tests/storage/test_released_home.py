"""tests/data/released-home was written by the first release, with its place replaced by /HOME. Never rewrite it."""

import json
import shutil
import sys
import zlib
from dataclasses import replace

import pytest
from scripted import User, serve, sure

from assistant.agent.conversations import Conversation
from assistant.agent.events import Call, Consent, Status
from assistant.discovery import USER_PACKAGE
from assistant.plugin.registry import load_tools
from assistant.service.ringer import Ringer
from assistant.settings import Settings
from support import ROOT, run


@pytest.fixture(autouse=True)
def released(home, monkeypatch):
    shutil.copytree(ROOT / "tests/data/released-home", home)
    monkeypatch.setenv("ASSISTANT_NOW", "2027-03-10T10:35")
    for file in home.glob("state/history/journal/*"):  # an entry names whole paths, and ends in its checksum
        record = file.read_bytes().rpartition(b', "crc"')[0].replace(b"/HOME", json.dumps(str(home))[1:-1].encode())
        file.write_bytes(b'%b, "crc": %d}' % (record, zlib.crc32(record + b"}")))
    yield
    for name in [name for name in sys.modules if name.startswith(USER_PACKAGE)]:
        del sys.modules[name]


def test_the_settings_and_plugins_load():
    settings = Settings.load()
    tools, faults = load_tools(settings)
    assert (faults, settings["weather.home"], settings["estimate_paint.coverage"]) == ([], "Lisbon", 12)
    assert serve(sure("estimate_paint", area=45, coats=2)).reply == "About 9.0 litres."
    assert "log_book" in tools


def test_the_plugin_that_returns_changes_is_asked_about_first_and_undone(home):
    books, user = home / "books/read.txt", User(Consent.YES)
    assert serve(Call("log_book", {"title": "Emma"}), confirm=user).status is Status.DONE
    assert [str(each.previews[0]) for each in user.asked] == ["+ log_book(title: Emma)"]
    assert books.read_text().endswith("Emma\n")
    run("undo")
    assert books.read_text() == "2027-03-10 Middlemarch\n"


def test_the_calendar_and_memos_open_whole():
    done = run("agenda", "--from", "2027-03-10", "--until", "2027-03-13", "--json")
    assert {(each["title"], each["start"][5:16]) for each in json.loads(done.stdout)} == {
        ("feed the cat", "03-10T10:30"),
        ("take my pills", "03-11T08:00"),
        ("看牙医", "03-11T15:00"),
        ("rowing", "03-12T07:00"),
        ("take my pills", "03-12T08:00"),
    }
    assert done.stderr == ""
    assert "leeks" in serve(sure("read_memo", title="shopping")).reply


def test_what_has_rung_does_not_ring_again():
    assert Ringer().poll() == []


def test_the_conversation_goes_on_from_its_open_question():
    conversation = Conversation.latest()
    assert len(conversation.replay()) == len(json.loads(run("log", "list", "--json").stdout)) == 10
    [call] = conversation.dialogue.pending.calls
    assert "ring the bank" in serve(replace(call, said={**call.said, "time": "4pm"}), conversation=conversation).reply


def test_its_changes_are_undone_and_redone(home):
    assert run("undo").stdout == "Undone: Deleted “boiler”.\n"
    assert "service due in May" in (home / "memos/boiler.md").read_text()
    assert run("undo", "--steps", "7").returncode == 0
    assert not [*home.glob("calendars/*/*"), *home.glob("memos/*")]
    assert run("redo").returncode == 0
    assert len([*home.glob("calendars/*/*")]) == 4
