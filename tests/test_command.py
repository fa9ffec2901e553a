"""The installed command with the real model, as a user or a script meets it."""

import json
import shutil
import subprocess
import sys

import pytest

from assistant.plugin import registry
from assistant.plugin.hooks import Job
from assistant.service import jobs
from support import COMMAND, REAL_MODEL, run

HEAVY = {"llama_cpp", "numpy", "textual", "torch", "icalendar", "jsonschema", "httpx", "rich"}


def ask(*arguments, **options):
    return run("ask", "--model", REAL_MODEL, *arguments, **options)


def imported(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "assistant", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}


def test_a_request_becomes_a_file_and_a_deletion_asks(home):
    result = ask("--json", "remind me to ring the dentist tomorrow at 5pm")
    answer = json.loads(result.stdout)
    arguments = {"text": "ring the dentist", "time": "2027-03-11T17:00:00-05:00"}
    assert (result.returncode, answer["status"], answer["model"]) == (0, "done", f"{REAL_MODEL}:q8_0")
    assert answer["calls"] == [{"tool": "create_reminder", "arguments": arguments, "missing": [], "asks": False}]
    [file] = home.glob("calendars/*/*.ics")
    assert "20270311T170000" in file.read_text()

    for options, status in [((), "needs_confirmation"), (("--no",), "declined")]:
        result = ask("--json", *options, "delete the dentist reminder")
        assert (result.returncode, json.loads(result.stdout)["status"], file.exists()) == (3, status, True)
    assert (ask("--yes", "delete the dentist reminder").returncode, file.exists()) == (0, False)
    assert (run("undo").returncode, file.exists()) == (0, True)


def test_what_cannot_be_done_changes_nothing_and_says_what_can(home):
    result = ask("play something by Miles Davis")
    assert result.returncode == 3 and "I cannot help" in result.stdout and "reminder" in result.stdout
    assert not [*home.glob("calendars/*/*"), *home.glob("memos/*")]


def test_each_line_gets_one_answer_even_when_it_is_blank_or_not_utf8():
    command = [COMMAND, "ask", "--model", REAL_MODEL, "--lines", "--json", "--dry-run"]
    output = subprocess.run(command, input=b"show my reminders\r\n\n\xff\xfe\n", capture_output=True).stdout
    assert [json.loads(line)["status"] for line in output.splitlines()] == ["planned", "unsupported", "unsupported"]


@pytest.mark.parametrize(
    ("tool", "text", "called"),
    [("none", "show my reminders", []), ("search_memos", "lighthouse", ["search_memos"])],
)
def test_the_tool_option(tool, text, called):
    answer = json.loads(ask("--json", "--dry-run", "--tool", tool, text).stdout)
    assert [call["tool"] for call in answer["calls"]] == called


@pytest.mark.parametrize("arguments", [(), ("--lines", "hello"), ("--tool", "teleport", "hello")])
def test_wrong_usage(arguments):
    result = ask(*arguments)
    assert (result.returncode, result.stdout) == (2, "") and "Traceback" not in result.stderr


def test_a_reminder_that_could_not_be_shown_appears_once(monkeypatch):
    ask("--yes", "remind me at 11am to turn the compost")
    monkeypatch.setenv("ASSISTANT_NOW", "2027-03-10T15:00:00")
    for job in registry.load(Job).found:
        jobs.run(job)
    assert ["turn the compost" in ask("list my notes").stderr for _ in range(2)] == [True, False]


@pytest.mark.parametrize("arguments", [["--help"], ["agenda"], ["reminders"], ["memos"], ["when", "friday"]])
def test_direct_commands_import_nothing_heavy(arguments):
    assert not imported(*arguments) & HEAVY


def test_ask_imports_neither_the_chat_nor_the_network():
    ask("show my reminders")
    assert not imported("ask", "--model", REAL_MODEL, "show my reminders") & {"textual", "torch", "httpx", "scipy"}


def test_everything_local_works_with_no_route_out(home, monkeypatch):
    isolated = ["unshare", "--map-root-user", "--net"]
    if not shutil.which("unshare") or subprocess.run([*isolated, "true"], capture_output=True).returncode:
        pytest.skip("no network namespace can be made here")
    monkeypatch.delenv("ASSISTANT_OFFLINE")
    requests = "add a picnic on Sunday at noon\nadd rope to my packing list\nremind me at 6pm to pack\nundo that\n"
    command = [*isolated, COMMAND, "ask", "--model", REAL_MODEL, "--lines", "--json", "--yes"]
    output = subprocess.run(command, input=requests, capture_output=True, text=True).stdout
    assert [json.loads(line)["status"] for line in output.splitlines()] == ["done"] * 4
    for arguments in (["agenda"], ["memos"], ["reminders"], ["log"], ["tools"], ["models", "list"], ["undo"]):
        assert subprocess.run([*isolated, COMMAND, *arguments], capture_output=True).returncode == 0
    weather = subprocess.run([*isolated, COMMAND, "weather", "Oslo"], capture_output=True, text=True)
    assert weather.returncode and "°" not in weather.stdout and "Traceback" not in weather.stderr
