"""`assistant when`, and the locale and settings that it follows."""

import json
import subprocess
import sys

import pytest

from assistant.dates import Conventions
from assistant.settings import Settings
from support import run


def test_json_has_a_line_for_each_phrase():
    done = run("when", "--json", "next Friday at 3", "这周末", "banana", "an hour later")
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        {"start": "2027-03-19T15:00:00-04:00", "end": None},
        {"start": "2027-03-13", "end": "2027-03-15"},
        {"start": None, "end": None},
        {"start": "2027-03-10T11:00:00-05:00", "end": None},
    ]


def test_text_names_the_repeat_and_the_lead_time():
    done = run("when", "every Friday at 7am", "tomorrow 2-4pm, 15 minutes before")
    assert done.stdout.splitlines() == [
        "Fri 12 Mar, 07:00; every Fri",
        "Thu 11 Mar, 14:00–16:00; reminder at Thu 11 Mar, 13:45",
    ]


def test_text_names_further_times_and_exceptions():
    done = run("when", "tomorrow at 9 and 5", "every Friday but not the 19th")
    assert done.stdout.splitlines() == [
        "Thu 11 Mar, 09:00 & Thu 11 Mar, 17:00",
        "Fri 12 Mar; every Fri; except Fri 19 Mar",
    ]


def test_a_refusal_goes_to_stderr():
    done = run("when", "feb 30")
    assert (done.returncode, done.stdout) == (3, "")
    assert "feb 30" in done.stderr


@pytest.mark.parametrize(
    ("name", "language", "day_first", "twelve_hour"),
    [
        ("C.UTF-8", "en", False, False),
        ("en_US.UTF-8", "en", False, True),
        ("en_GB.UTF-8", "en", True, False),
        ("en_AU", "en", True, True),
        ("de_DE@euro", "en", True, False),
        ("fr_CA.UTF-8", "en", False, False),  # its 24-hour clock is written with an "h"
        ("zh_CN.UTF-8", "zh", False, False),
        ("nonsense!", "en", False, False),
    ],
)
def test_locale(monkeypatch, name, language, day_first, twelve_hour):
    monkeypatch.setenv("LC_ALL", name)
    found = Conventions.of(Settings.load())
    assert (found.language, found.day_first, found.twelve_hour) == (language, day_first, twelve_hour)


def test_settings_beat_the_locale(configure):
    configure('[locale]\ndate_order = "day-first"\nclock = "12h"\nweek_start = "sunday"')
    done = run("when", "4/5 at 15:00", "next week")
    assert done.stdout.splitlines() == ["Tue 4 May, 3:00 pm", "Sun 14 Mar to Sat 20 Mar"]


def test_a_wrong_setting_is_named(configure):
    configure('[locale]\nclock = "13h"')
    done = run("when", "noon")
    assert done.returncode == 2
    assert "locale.clock" in done.stderr


def test_it_imports_nothing_heavy(monkeypatch):
    monkeypatch.setenv("LC_ALL", "en_GB.UTF-8")
    assert run("when", "4/5").stdout == "Tue 4 May\n"  # this first run saves the locale's habits
    command = [sys.executable, "-X", "importtime", "-m", "assistant", "when", "noon"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip().split(".")[0] for line in report.splitlines()}
    assert "typer" in imported
    assert imported.isdisjoint(
        {"babel", "dateutil", "holidays", "icalendar", "lunar_python", "llama_cpp", "numpy", "rich", "textual"}
    )
