"""khal, todoman, vdirsyncer and Radicale themselves, on the files that we write."""

import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from assistant.plugin import Ref
from assistant.service.ringer import Ringer
from assistant.tools.agenda.events import delete_event, move_event
from assistant.tools.agenda.reminders import complete_reminder, reschedule_reminder
from calendar_support import add, calendar, component, listed, on, remind, stored, until, vdir, when
from support import ROOT, ZONE, call

for module in ("khal", "todoman", "vdirsyncer", "radicale"):
    pytest.importorskip(module)

KHAL = """[calendars]
[[all]]
path = {vdir}/*
type = discover
[default]
default_calendar = personal
[locale]
local_timezone = {zone}
default_timezone = {zone}
timeformat = %H:%M
dateformat = %Y-%m-%d
longdateformat = %Y-%m-%d
datetimeformat = %Y-%m-%dT%H:%M
longdatetimeformat = %Y-%m-%dT%H:%M
"""
TODOMAN = 'path = "{vdir}/*"\ndate_format = "%Y-%m-%d"\ntime_format = "%H:%M"\ndefault_list = "reminders"'


@pytest.fixture
def program(tmp_path):
    """Run one of them, with its settings and caches in the test's folder. A warning about a file is a failure."""
    for name, text in (("khal/config", KHAL), ("todoman/config.py", TODOMAN)):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text.format(vdir=vdir(), zone=ZONE))
    own = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "CACHE", "DATA")} | {"HOME": str(tmp_path)}

    def run(name, *arguments, stdin=""):
        command = [Path(sys.executable).with_name(name), *arguments]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, env=os.environ | own)
        assert done.returncode == 0, done.stderr
        assert name == "vdirsyncer" or not re.search("warning|error|Traceback", done.stderr)
        return done.stdout

    return run


def in_khal(program):
    layout = ["--day-format", "", "--format", "{start-long} {title}"]
    lines = program("khal", "list", *layout, "2027-03-10", "22d").splitlines()
    return [tuple(line.split(" ", 1)) for line in dict.fromkeys(lines)]  # a long event is listed on each of its days


def in_todoman(program):
    return {task["summary"]: task for task in json.loads(program("todo", "--porcelain", "list"))}


def plan_a_month():
    add("Rowing", "every Friday at 7am")
    add("牙医; check-up, upper left", "tomorrow at 3pm, 15 minutes before", location="Elm Street")
    add("Trip", "March 20 to March 22")
    call(delete_event, title=Ref("rowing"), date=on("March 19"))
    call(move_event, title=Ref("rowing"), date=on("March 26"), time=when("8am"))


def test_khal_lists_what_we_write_and_sees_a_move(program):
    plan_a_month()
    assert in_khal(program) == listed() != []
    call(move_event, title=Ref("牙医"), time=when("Monday at 9am"))
    assert in_khal(program) == listed()


def test_we_see_what_khal_adds_and_edits(program):
    add("Dentist", "tomorrow at 3pm")
    assert listed()
    program("khal", "new", "2027-03-12T07:00", "1h", "Rowing", "--repeat", "weekly", "--until", "2027-03-20")
    program("khal", "edit", "--show-past", "Dentist", stdin="t\n2027-03-11T16:00 2027-03-11T17:00\nn\n")
    assert listed() == [("2027-03-11T16:00", "Dentist"), ("2027-03-12T07:00", "Rowing"), ("2027-03-19T07:00", "Rowing")]
    call(delete_event, title=Ref("rowing"), date=on("March 12"))
    assert in_khal(program) == listed()


def test_todoman_lists_what_we_write_and_drops_what_we_tick_off(program):
    add("Dentist", "tomorrow at 3pm")
    remind("倒垃圾", "tomorrow at 8pm")
    remind("pills", "daily at 8am")
    assert {title: task["due"] for title, task in in_todoman(program).items()} == {
        "pills": when("tomorrow at 8am").start.timestamp(),
        "倒垃圾": when("tomorrow at 8pm").start.timestamp(),
    }
    call(complete_reminder, text=Ref("倒垃圾"))
    call(reschedule_reminder, text=Ref("pills"), time=when("9am"))
    assert [task["due"] for task in in_todoman(program).values()] == [when("tomorrow at 9am").start.timestamp()]


def test_we_see_and_ring_what_todoman_adds_moves_and_completes(program, monkeypatch):
    remind("bins", "tomorrow at 8pm")
    remind("call Ana", "tomorrow at 5pm")
    remind("pills", "every Friday at 8am")
    assert listed()
    ids = {title: str(task["id"]) for title, task in in_todoman(program).items()}
    program("todo", "edit", ids["bins"], "--due", "2027-03-11 21:00")
    program("todo", "done", ids["call Ana"], ids["pills"])  # a repeating one goes on under a new UID
    program("todo", "new", "--due", "2027-03-12 12:00", "post")
    expected = [("2027-03-11T21:00", "bins"), ("2027-03-12T12:00", "post"), ("2027-03-19T08:00", "pills")]
    assert listed("2027-03-10", "2027-03-20") == expected
    for moment, title in expected:
        monkeypatch.setenv("ASSISTANT_NOW", moment)
        assert [(ring.title, ring.due[:16]) for ring in Ringer().poll()] == [(title, moment)]


@pytest.fixture
async def server(tmp_path):
    """The address of a Radicale of our own."""
    log = tmp_path / "radicale.log"
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    options = ["--config", "", "--server-hosts", address, "--auth-type", "none", "--logging-level", "info"]
    with log.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "radicale", *options, "--storage-filesystem-folder", tmp_path / "server"],
            stderr=output,
        )
    try:
        await until(lambda: "server ready" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield f"http://{address}/"
    finally:
        process.kill()
        process.wait()


def properties():
    """Everything stored but the zones' definitions, which a server may write in its own way."""
    items = stored("VEVENT") + stored("VTODO")
    return sorted(sorted(item.content_lines()) for item in items)


def test_a_round_trip_through_a_server_loses_nothing(program, server, tmp_path, monkeypatch):
    def sync(name):
        """With the settings that the manual shows, on the home of that name."""
        monkeypatch.setenv("ASSISTANT_HOME", str(tmp_path / name))
        config = tmp_path / f"{name}.conf"
        if not config.exists():
            [text] = re.findall(r"```ini\n(.*?)```", (ROOT / "docs/data-and-sync.md").read_text(), re.DOTALL)
            for key, value in {"status_path": f"{config}.status", "path": vdir(), "url": server}.items():
                text = re.sub(rf"(?m)^{key} = .*", f'{key} = "{value}"', text)
            config.write_text(re.sub(r"password.fetch = .*", 'password = "any"', text))
            vdir().mkdir(parents=True, exist_ok=True)
            program("vdirsyncer", "-c", config, "discover", stdin="y\ny\n")
        program("vdirsyncer", "-c", config, "sync")

    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    plan_a_month()
    remind("pills", "every Monday at 8am")
    lines = "SUMMARY:Theirs|DTSTART:20270315T150000Z|DTEND:20270315T160000Z|CATEGORIES:work|X-KEPT:yes"
    (vdir() / "personal/theirs.ics").write_bytes(calendar(component("VEVENT", "theirs", lines)).encode())
    before = listed(), properties()
    sync("home")
    sync("phone")
    assert (listed(), properties()) == before

    call(move_event, title=Ref("theirs"), time=when("4pm"))
    call(delete_event, title=Ref("trip"))
    call(complete_reminder, text=Ref("pills"))
    after = listed(), properties()
    sync("phone")
    sync("home")
    assert (listed(), properties()) == after != before
