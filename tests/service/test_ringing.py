"""What rings when, seen through the chat's ringer. The service shares all of this."""

import re
import time

import pytest

from assistant import environment
from assistant.plugin import Ref
from assistant.plugin.presence import listening
from assistant.service import health, jobs, ledger
from assistant.service.ringer import Ringer, missed
from assistant.tools.agenda.events import delete_event, move_event
from assistant.tools.agenda.reminders import delete_reminder
from calendar_support import add, files, on, put_event, put_task, remind, starts, when
from support import call, run

DONE, SNOOZE = 0, 1


@pytest.fixture
def rung_at(monkeypatch):
    """Open a chat at a time in March, such as "10T09:00", and return what it shows."""

    def look(moment):
        monkeypatch.setenv("ASSISTANT_NOW", f"2027-03-{moment}")
        with Ringer() as ringer:
            ringer.shown(rings := ringer.poll())
            assert not ringer.new_faults()
        return rings

    return look


def alarm(trigger, action="DISPLAY"):
    return f"BEGIN:VALARM|ACTION:{action}|TRIGGER{trigger}|END:VALARM"


def test_nothing_rings_early_or_twice(rung_at):
    remind("tea", "in 15 minutes")
    assert [len(rung_at(moment)) for moment in ("10T10:14:59", "10T10:15", "10T10:15", "11T10:15")] == [0, 1, 0, 0]


def test_days_without_power_end_in_one_late_notice_and_the_hour_stays(rung_at):
    remind("pills", "daily at 8am")
    [ring] = rung_at("14T12:00")
    assert ring.body == "Late: this was due Sun 14 Mar, 08:00, every day."
    assert [len(rung_at(moment)) for moment in ("15T07:59", "15T08:00")] == [0, 1]


def test_a_repeating_one_can_be_snoozed_and_ticked_off_and_goes_on(rung_at):
    remind("pills", "daily at 8am")
    Ringer().act(*rung_at("11T08:00"), SNOOZE)
    assert not rung_at("11T08:09")
    assert "Fri 12 Mar, 08:00" in Ringer().act(*rung_at("11T08:10"), DONE).reply
    assert starts("2027-03-10", "2027-03-13") == ["2027-03-12T08:00"]
    assert [len(rung_at(moment)) for moment in ("11T23:00", "12T08:00")] == [0, 1]


@pytest.mark.parametrize("phrase", ["in 20 minutes", "for 20 minutes"])
@pytest.mark.parametrize(("day", "hour"), [("2027-03-14", 6), ("2027-11-07", 5)])  # the last hour before, in UTC
def test_a_countdown_keeps_its_length_while_the_clocks_change(monkeypatch, day, hour, phrase):
    def rung(clock):
        monkeypatch.setenv("ASSISTANT_NOW", f"{day}T{clock}")
        return Ringer().poll()

    rung(f"0{hour}:50Z")
    remind("tea", phrase)
    assert rung(f"0{hour}:51Z") == rung(f"0{hour + 1}:09Z") == []
    [ring] = rung(f"0{hour + 1}:10Z")
    assert "Late" not in ring.body
    Ringer().act(ring, SNOOZE)
    assert [len(rung(f"0{hour + 1}:{minute}Z")) for minute in (19, 20)] == [0, 1]


def test_the_tasks_of_other_programs_ring_from_their_due_time(rung_at):
    put_task("moved", f"DUE:20270311T140000Z|{alarm(';VALUE=DATE-TIME:20270310T160000Z')}")
    put_task("whole day", "DUE;VALUE=DATE:20270312")
    put_task("done", "DUE:20270311T140000Z|STATUS:COMPLETED")
    put_task("undated", "PRIORITY:1")
    put_task("forgotten", "DUE:20250311T140000Z")
    rung = [[ring.title for ring in rung_at(moment)] for moment in ("10T12:00", "11T09:00", "12T00:00", "12T09:00")]
    assert rung == [[], ["moved"], [], ["whole day"]]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (alarm(":-PT15M"), ["11T13:45"]),
        (f"{alarm(':-P1D')}|{alarm(':-PT15M')}", ["10T14:00", "11T13:45"]),
        (alarm(";RELATED=END:PT0S"), ["11T15:00"]),
        (alarm(";VALUE=DATE-TIME:20270310T190000Z"), ["10T14:00"]),
        (alarm(":-PT15M", "EMAIL"), []),
        (f"STATUS:CANCELLED|{alarm(':-PT15M')}", []),
    ],
)
def test_event_alarms(rung_at, lines, expected):
    put_event("Review", f"DTSTART:20270311T140000|DURATION:PT1H|{lines}")
    moments = ["10T13:59", "10T14:00", "11T13:44", "11T13:45", "11T14:59", "11T15:00"]
    assert [moment for moment in moments if rung_at(moment)] == expected


def test_an_alarm_follows_its_series(rung_at):
    put_event("Rowing", f"DTSTART:20270312T070000|DURATION:PT1H|RRULE:FREQ=WEEKLY|{alarm(':-PT30M')}")
    call(delete_event, title=Ref("rowing"), date=on("March 19"))
    call(move_event, title=Ref("rowing"), date=on("March 26"), time=when("8am"))
    moments = ["12T06:30", "19T06:30", "26T06:30", "26T07:30"]
    assert [moment for moment in moments if rung_at(moment)] == ["12T06:30", "26T07:30"]


def test_an_event_that_ended_days_ago_does_not_ring(rung_at):
    add("Review", "at 2pm, 15 minutes before")
    assert not rung_at("13T10:00")


def test_the_desktop_gets_the_first_chance(rung_at):
    remind("tea", "in 15 minutes")
    with listening("service"):
        assert not rung_at("10T10:15")
    assert rung_at("10T10:15")


def test_a_notice_taken_by_a_process_that_died_is_offered_again(monkeypatch):
    put_task("tea", "DUE:20270310T100000")
    assert Ringer().poll()
    assert missed() == []
    later = time.time() + ledger.LEASE_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert missed() == ["tea · Wed 10 Mar, 10:00"]


@pytest.mark.parametrize("damage", [b"", b"\xff", b"[1]", b'{"a": 1}'])
def test_a_damaged_ledger_does_not_stop_the_ringing(rung_at, damage):
    remind("tea", "at 11am")
    remind("lunch", "at noon")
    rung_at("10T11:00")
    environment.history_dir().joinpath("waiting").write_bytes(damage)
    environment.state_dir().joinpath("rung").write_bytes(damage)
    assert missed() == []
    assert "lunch" in [ring.title for ring in rung_at("10T12:00")]


@pytest.mark.parametrize("mistake", ["[calendar]\nfoldr = '{}'", "[calendar", "[calendar]\nfolder = 3"])
def test_a_mistake_in_the_settings_silences_nothing_and_is_named(configure, tmp_path, monkeypatch, mistake):
    (tmp_path / "own").mkdir()
    configure(f"[calendar]\nfolder = '{tmp_path / 'own'}'")
    remind("tea", "at 11am")
    assert Ringer().poll() == []
    configure(mistake.format(tmp_path / "own"))
    monkeypatch.setenv("ASSISTANT_NOW", "2027-03-10T11:00")
    ringer = Ringer()
    assert [ring.title for ring in ringer.poll()] == ["tea"]
    assert "config.toml" in ringer.new_faults()[0]
    with listening("service"):
        assert "config.toml" in health.check().faults[0]


def test_with_no_good_settings_kept_the_right_keys_serve(configure, rung_at):
    put_task("tea", "DUE:20270310T100000")
    configure("[weather]\nhom = 'Oslo'")
    assert [ring.title for ring in Ringer().poll()] == ["tea"]


def test_what_was_dealt_with_while_it_waited_is_not_shown(monkeypatch):
    remind("bins", "at 11am")
    remind("pills", "daily at 11am")
    for day in (10, 11, 12):
        monkeypatch.setenv("ASSISTANT_NOW", f"2027-03-{day}T12:00")
        ledger.give_back(rings := Ringer().poll())
    assert [ring.title for ring in rings] == ["bins", "pills"]
    call(delete_reminder, text=Ref("bins"))
    Ringer().act(rings[1], DONE)
    assert missed() == []


def test_a_waiting_notice_outlasts_a_purge(rung_at):
    put_task("tea", "DUE:20270310T100000")
    ledger.give_back(Ringer().poll())
    assert run("purge", "--yes").returncode == 0
    assert rung_at("10T10:01")


def test_what_rang_on_a_clock_that_was_ahead_rings_at_its_time(rung_at):
    remind("tea", "tomorrow at 9am")
    assert [len(rung_at(moment)) for moment in ("20T10:00", "10T10:05", "11T09:00", "11T09:01")] == [1, 0, 1, 0]


def test_files_with_no_uid_ring_apart(rung_at):
    for name in ("tea", "toast"):
        put_task(name, "DUE:20270310T100000")
    for file in files():
        file.write_bytes(re.sub(rb"UID:.*\n", b"", file.read_bytes()))
    assert sorted(ring.title for ring in rung_at("10T10:00")) == ["tea", "toast"]


def test_a_notice_that_a_desktop_may_not_have_shown_is_kept_for_the_next_ask():
    put_task("tea", "DUE:20270310T100000")
    ledger.shown(Ringer().poll(), surely=False)
    assert jobs.take(for_desktop=True) == []
    assert [missed(), missed(), Ringer().poll()] == [["tea · Wed 10 Mar, 10:00"], [], []]


def test_a_broken_job_is_named_once_and_stops_no_other(home):
    (home / "plugins").mkdir(parents=True)
    (home / "plugins/bad.py").write_text("from assistant.plugin import job\n@job(every=0)\ndef bad(ctx): 1 / 0")
    put_task("tea", "DUE:20270310T100000")
    ringer = Ringer()
    assert [ring.title for ring in ringer.poll()] == ["tea"]
    [fault] = ringer.new_faults()
    assert "ZeroDivisionError" in fault
    assert (ringer.poll(), ringer.new_faults()) == ([], [])
