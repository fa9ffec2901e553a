import json
import os
import subprocess
import sys
import time

import pytest

from assistant.plugin import Context
from assistant.storage import history
from assistant.tools.agenda.commands import agenda
from assistant.tools.agenda.store import Store
from calendar_support import add, calendar, component, files, listed, put, put_event, remind, starts, vdir
from support import SHARED, needs_shared, run, shared_cases

START = "DTSTART:20270311T090000"
EXPORT = calendar(
    component("VEVENT", "../one", f"SUMMARY:Café 会议|{START}|RRULE:FREQ=WEEKLY;COUNT=2|X-KEPT:yes"),
    component("VEVENT", "../one", "SUMMARY:Later|RECURRENCE-ID:20270318T090000|DTSTART:20270318T110000"),
    "BEGIN:VEVENT|SUMMARY:No UID|DTSTART;VALUE=DATE:20270312|END:VEVENT",
    component("VTODO", "task", "SUMMARY:Post it|DUE:20270313T150000Z"),
)
EXPORTED = [
    ("2027-03-11T09:00", "Café 会议"),
    ("2027-03-12", "No UID"),
    ("2027-03-13T10:00", "Post it"),
    ("2027-03-18T11:00", "Later"),
]


def imported(tmp_path, content, *options):
    (tmp_path / "in.ics").write_bytes(content)
    return run("calendar", "import", str(tmp_path / "in.ics"), "--json", *options)


def test_importing_twice_adds_nothing_and_once_can_be_undone(tmp_path):
    counts = [json.loads(imported(tmp_path, EXPORT.encode()).stdout) for _ in range(2)]
    assert [(each["added"], each["known"], each["skipped"]) for each in counts] == [(3, 0, 0), (0, 3, 0)]
    assert (listed(), len(files())) == (EXPORTED, 3)
    history.undo()
    assert files() == []


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + EXPORT.encode(),
        b"\n" + EXPORT.replace("\r\n", "\n").rstrip().encode(),
        EXPORT.replace("\r\n", "\r").encode(),
        EXPORT.replace("\r\n", " \r\n").encode(),
        EXPORT.encode().replace("会".encode(), b"\xe4\r\n \xbc\x9a"),
        EXPORT.replace("BEGIN:VTODO", "END:VCALENDAR\r\nBEGIN:VCALENDAR\r\nBEGIN:VTODO").encode(),
    ],
    ids=["bom", "lf", "cr", "trailing-spaces", "folded-in-a-character", "two-calendars"],
)
def test_a_file_as_people_save_it_reads_the_same(content):
    put("any").write_bytes(content)
    assert listed() == EXPORTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(bytes(50_000_001), "larger than 50 MB", id="huge"),
        (EXPORT.encode("utf-16"), "UTF-8"),
        (b"Subject,Start", "not an iCalendar"),
        (EXPORT.encode()[:300], "cut short"),
    ],
)
def test_a_file_that_cannot_be_imported_names_the_cause(tmp_path, content, cause):
    done = imported(tmp_path, content)
    assert (done.returncode, done.stderr.count("\n"), files()) == (1, 1, [])
    assert cause in done.stderr


def test_an_import_names_what_it_skips_or_cannot_place(tmp_path):
    events = [("bad", "DTSTART:soon"), ("far", "DTSTART;TZID=Atlantis:20270311T090000")]
    done = imported(tmp_path, calendar(*(component("VEVENT", n, f"SUMMARY:{n}|{s}") for n, s in events)).encode())
    assert "Skipped “bad”" in done.stderr
    assert "Atlantis" in done.stderr
    assert listed() == [("2027-03-11T09:00", "far")]


def test_an_import_never_guesses_among_calendars(tmp_path):
    for name in ("family", "work"):
        (vdir() / name).mkdir(parents=True)
    assert imported(tmp_path, EXPORT.encode()).returncode == 2
    imported(tmp_path, EXPORT.encode(), "--into", "work")
    assert {file.parent.name for file in files()} == {"work"}


def test_an_export_imports_elsewhere_and_overwrites_nothing(tmp_path, monkeypatch):
    imported(tmp_path, EXPORT.encode())
    add("Rowing", "every Friday at 7am")
    before, target = listed(), tmp_path / "out.ics"
    assert run("calendar", "export", str(target)).returncode == 0
    assert run("calendar", "export", str(target)).returncode == 2
    assert run("calendar", "export").stdout == target.read_text()
    assert "X-KEPT:yes" in target.read_text()
    monkeypatch.setenv("ASSISTANT_HOME", str(tmp_path / "other"))
    run("calendar", "import", str(target))
    assert listed() == before


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("LOCATION:nowhere", "DTSTART"),
        (f"{START}|{START}", "DTSTART"),
        (f"{START}|EXDATE:never", "EXDATE"),
        (f"{START}|RRULE:FREQ=SOMETIMES", "rule is malformed"),
        (f"{START}|RRULE:FREQ=DAILY;INTERVAL=0", "rule is malformed"),
        (f"{START}|RRULE:FREQ=MINUTELY;BYSETPOS=2", "rule is malformed"),
        (f"{START}|RRULE:FREQ=SECONDLY", "more than 100,000"),
        (f"{START}|RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", "never occurs"),
        (f"{START}|RRULE:FREQ=DAILY;BYSETPOS=3", "never occurs"),
        (f"{START}|RRULE:FREQ=HOURLY;BYMONTH=13", "never occurs"),
        pytest.param(f"{START}|DESCRIPTION:{'x' * 10_000_000}", "larger than 10 MB", id="huge"),
    ],
)
def test_an_unreadable_file_is_named_and_the_rest_is_listed(lines, reason):
    put_event("Good", START)
    bad, ctx = put_event("Bad", lines), Context.current()
    assert [entry["title"] for entry in agenda.function(ctx).data] == ["Good"]
    [warning] = ctx.warnings
    assert str(bad) in warning
    assert reason in warning


def test_an_edit_in_place_is_seen_even_with_the_same_size_and_time():
    file = put_event("Call", START)
    assert starts() == ["2027-03-11T09:00"]
    status = file.stat()
    file.write_bytes(file.read_bytes().replace(b"T09", b"T11"))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert starts() == ["2027-03-11T11:00"]


def test_in_a_large_folder_a_job_sees_a_new_file_at_once_and_an_edit_in_place_after_a_while(monkeypatch):
    def polled():
        return sorted(entry.title for entry in Store(Context.current(), polling=True).current("event"))

    monkeypatch.setattr("assistant.storage.index.FILES_PER_SECOND", 0.001)
    put_event("Call", START)
    os.utime(vdir() / "personal", (0, 0))  # so that the next change shows on a disk with coarse times
    assert polled() == ["Call"]
    file = put_event("Walk", START)
    assert polled() == ["Call", "Walk"]
    put_event("Walk", f"{START}|STATUS:CANCELLED")
    assert polled() == ["Call", "Walk"]
    monkeypatch.setattr(time, "time", lambda: file.stat().st_mtime + 3000)
    assert polled() == ["Call"]


def test_the_index_keeps_up_with_the_years(monkeypatch):
    add("Rowing", "every Friday at 7am")
    assert starts()
    monkeypatch.setenv("ASSISTANT_NOW", "2031-01-01T10:00")
    assert starts("2031-01-01", "2031-01-08") == ["2031-01-03T07:00"]


@pytest.mark.parametrize("command", ["agenda", "reminders"])
def test_an_indexed_listing_loads_no_calendar_library(command):
    add("Rowing", "every Friday at 7am")
    remind("stretch", "daily at 8am")
    run(command)
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "assistant", command], capture_output=True, text=True
    )
    assert "stretch" in done.stdout
    assert not [name for name in ("icalendar", "dateutil", "rich", "numpy") if name in done.stderr]


def test_the_agenda_command():
    add("Rowing", "Friday at 7am")
    remind("stretch", "Friday at 8am")
    assert run("agenda").stdout == "Fri 12 Mar\n  07:00–08:00  Rowing\n  08:00  stretch  (reminder)\n"
    assert run("agenda", "--json", "--from", "tomorrow", "--until", "2027-03-12").stdout == "[]\n"
    for options in (["--from", "someday"], ["--from", "0001-01-01"], ["--until", "2027-03-10"]):
        assert run("agenda", *options).returncode == 2


@needs_shared
@pytest.mark.parametrize("case", shared_cases("calendars/expected.jsonl"), ids=lambda case: case["file"])
def test_exports_of_other_programs(case, monkeypatch):
    monkeypatch.setenv("TZ", case["zone"])
    run("calendar", "import", str(SHARED / "data/calendars" / case["file"]))
    entries = json.loads(run("agenda", "--json", "--from", case["from"], "--until", case["to"]).stdout)
    got = sorted((entry["start"][:16], entry["title"]) for entry in entries if entry["kind"] == "event")
    assert got == sorted((event["start"], event["title"].strip()) for event in case["events"])
