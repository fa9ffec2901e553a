import io
import json
import os
import subprocess
import sys
import warnings
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from dateutil.tz import tzical
from icalendar import Calendar

from assistant.plugin import AssistantError, Context, Ref
from assistant.plugin.commits import commit
from assistant.storage import history
from assistant.tools.agenda import vtimezone
from assistant.tools.agenda.commands import export_file, import_file
from assistant.tools.agenda.events import delete_event, move_event
from calendar_support import add, calendar, component, files, listed, on, put, put_event, put_task, starts, when
from support import COMMAND, ROOT, call, run

FAULTS = ROOT / "tests/data/faults"
SERIES = "SUMMARY:Rota|DTSTART:20270311T090000|RRULE:FREQ=WEEKLY;COUNT=3"


def take(file):
    """The result, and the warnings."""
    ctx = Context.current()
    result = import_file.function(ctx, FAULTS / file)
    commit(ctx, result)
    return result, ctx.warnings


@pytest.fixture
def receive(tmp_path):
    def receive(*events, method="REQUEST"):
        parts = [f"METHOD:{method}"] if method else []
        parts += [component("VEVENT", "rota", lines) for lines in events]
        (tmp_path / "mail.ics").write_bytes(calendar(*parts).encode())
        return take(tmp_path / "mail.ics")

    return receive


def exported(tmp_path):
    export_file.function(Context.current(), tmp_path / "out.ics", force=True)
    return (tmp_path / "out.ics").read_text()


def test_an_invitation_is_moved_and_cancelled_and_an_older_one_is_named():
    take("invite-1.ics")
    assert take("invite-2-moved.ics")[0].text == "Imported invite-2-moved.ics: 1 updated.\n  Budget review  (updated)"
    result, notes = take("invite-1.ics")
    assert result.reply.startswith("Nothing was imported")
    assert "“Budget review”" in notes[0]
    assert starts() == ["2027-03-12T14:00"]
    assert take("invite-3-cancelled.ics")[0].data["cancelled"] == 1
    assert take("invite-3-cancelled.ics")[0].data["known"] == 1
    assert take("invite-2-moved.ics")[0].data["older"] == 1
    assert listed() == []
    history.undo()
    assert starts() == ["2027-03-12T14:00"]


def test_one_occurrence_is_merged_into_its_series(receive):
    receive(SERIES)
    receive("SUMMARY:Rota|SEQUENCE:1|RECURRENCE-ID:20270318T090000|DTSTART:20270318T150000")
    receive("SEQUENCE:1|RECURRENCE-ID:20270325T090000", method="CANCEL")
    assert (starts(), len(files())) == (["2027-03-11T09:00", "2027-03-18T15:00"], 1)
    receive(f"{SERIES}|SEQUENCE:1|LOCATION:Annexe")
    assert starts() == ["2027-03-11T09:00", "2027-03-18T15:00"]
    receive(SERIES.replace("T09", "T08") + "|SEQUENCE:2")
    assert starts() == ["2027-03-11T08:00", "2027-03-18T08:00", "2027-03-25T08:00"]
    receive("SEQUENCE:3", method="CANCEL")
    assert starts() == []


def test_an_update_keeps_the_alarm_and_an_export_does_not_undo_an_edit(receive):
    receive(f"{SERIES}|BEGIN:VALARM|ACTION:DISPLAY|TRIGGER:-PT5M|END:VALARM")
    receive(f"{SERIES}|SEQUENCE:1")
    assert "TRIGGER:-PT5M" in files()[0].read_text()
    call(delete_event, title=Ref("rota"), date=on("March 18"))
    assert not receive(f"{SERIES}|SEQUENCE:1")[0].changes


def test_a_reply_or_the_cancellation_of_a_stranger_changes_nothing(receive):
    assert "not in your calendar" in receive(SERIES, method="CANCEL")[1][0]
    with pytest.raises(AssistantError, match="answer to an invitation"):
        receive(SERIES, method="REPLY")
    assert files() == []


def test_items_that_share_a_uid_all_show():
    assert [take("same-uid.ics")[0].data["added"] for _ in range(2)] == [3, 0]
    assert [title for _, title in listed()] == ["Bins paper", "Bins glass", "Bins garden"]


def test_one_of_them_is_changed_alone_where_they_share_a_file():
    put("bins").write_bytes((FAULTS / "same-uid.ics").read_bytes())
    call(move_event, title=Ref("glass"), time=when("March 20"))
    assert starts() == ["2027-03-16", "2027-03-18", "2027-03-20"]


def test_an_unrelated_item_of_another_file_does_not_replace_one_with_its_uid(receive):
    receive("SUMMARY:Train|DTSTART:20270311T090000", method="")
    for _ in range(2):
        receive("SUMMARY:Concert|DTSTART:20270312T190000", method="")
    assert [title for _, title in listed()] == ["Train", "Concert"]


def test_exceptions_take_the_type_of_their_series():
    take("floating-exdate-utc.ics")
    assert starts() == ["2027-03-15T10:00", "2027-03-29T10:00"]
    call(delete_event, title=Ref("team call"), date=on("March 15"))
    put_event("Market", "DTSTART;VALUE=DATE:20270311|RRULE:FREQ=WEEKLY;COUNT=3|EXDATE:20270317T230000Z")
    assert starts() == ["2027-03-11", "2027-03-25", "2027-03-29T10:00"]


def test_a_day_with_a_zone_is_all_day(tmp_path):
    take("allday-with-zone.ics")
    assert starts() == ["2027-03-15"]
    assert "DTSTART;VALUE=DATE:20270315\n" in exported(tmp_path)


def test_one_bad_task_is_named_and_the_rest_is_imported():
    assert take("one-bad-task.ics")[1] == ["Skipped “Odd task”: its DUE is missing, doubled or not a time."]
    assert listed() == [("2027-03-15", "Good task")]


def test_a_vendors_zone_is_read_without_a_word():
    assert run("calendar", "import", str(FAULTS / "vendor-zone.ics")).stderr == ""
    with warnings.catch_warnings(action="ignore"):
        assert starts() == ["2027-03-15T19:00"]


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Los_Angeles"])
def test_the_ends_of_the_calendar_are_shown(monkeypatch, zone):
    monkeypatch.setenv("TZ", zone)
    put_event("Rota", "DTSTART:20270311T090000Z|RRULE:FREQ=WEEKLY;UNTIL=99991231T235959Z")
    put_event("Lease", "DTSTART:20270311T090000Z|DTEND:99991231T235959Z")
    put_task("Sometime", "DUE;VALUE=DATE:00010101")
    put_task("Never", "DUE:99991231T235959Z")
    done = [run("agenda"), run("reminders"), run("calendar", "export")]
    assert [each.stderr for each in done] == ["", "", ""]
    assert all(title in done[0].stdout + done[1].stdout for title in ("Rota", "Lease", "Sometime", "Never"))


@pytest.mark.parametrize(
    "name",
    ["Europe/Dublin", "Australia/Lord_Howe", "Asia/Jerusalem", "Africa/Cairo", "Asia/Tokyo", "America/Mexico_City"],
)
def test_a_written_zone_reads_right_by_its_own_text(name):
    zone = ZoneInfo(name)
    written = vtimezone.definition(name, zone, 2010, 2039)
    written.pop(vtimezone.MARK)  # dateutil refuses any property that it does not know
    read = tzical(io.StringIO(written.to_ical().decode())).get()
    noons = [datetime(2010, 1, 1, 12) + timedelta(days=days) for days in range(0, 9000, 3)]
    assert [noon for noon in noons if read.utcoffset(noon) != zone.utcoffset(noon)] == []


def test_an_exported_zone_has_rules_that_start_before_the_change(tmp_path):
    add("Rowing", "every Friday at 7am")
    [zone] = Calendar.from_ical(exported(tmp_path)).timezones
    assert [(part.name, part.DTSTART.hour, part["RRULE"].to_ical()) for part in zone.subcomponents] == [
        ("DAYLIGHT", 2, b"FREQ=YEARLY;BYDAY=2SU;BYMONTH=3"),
        ("STANDARD", 2, b"FREQ=YEARLY;BYDAY=1SU;BYMONTH=11"),
    ]


def test_two_zones_of_one_name_stay_apart_in_an_export(tmp_path, monkeypatch):
    for name, offset in (("East", "+0300"), ("West", "-0300")):
        rules = f"BEGIN:STANDARD|DTSTART:19700101T000000|TZOFFSETFROM:{offset}|TZOFFSETTO:{offset}|END:STANDARD"
        event = component("VEVENT", name, f"SUMMARY:{name}|DTSTART;TZID=Custom:20270311T120000")
        put(name, f"BEGIN:VTIMEZONE|TZID:Custom|{rules}|END:VTIMEZONE", event)
    exported(tmp_path)
    monkeypatch.setenv("ASSISTANT_HOME", str(tmp_path / "other"))
    take(tmp_path / "out.ics")
    moments = [entry["start"] for entry in json.loads(run("agenda", "--json").stdout)]
    assert [datetime.fromisoformat(each).astimezone(UTC).hour for each in moments] == [9, 15]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_an_export_to_a_terminal_shows_an_escape_sequence():
    put_event("Plain", "DTSTART:20270311T090000|LOCATION:\x1b[2J")
    screen, terminal = os.openpty()
    subprocess.run([COMMAND, "calendar", "export"], stdout=terminal, check=True)
    os.close(terminal)
    shown = os.read(screen, 4096)
    os.close(screen)
    assert rb"LOCATION:\x1b[2J" in shown
