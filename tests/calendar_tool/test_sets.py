"""Changes to several items, and to part of a series."""

from dataclasses import replace
from datetime import date

import pytest

from assistant.plugin import NotFound, Ref, When
from assistant.storage import history
from assistant.tools.agenda.edits import edit_event
from assistant.tools.agenda.events import create_event, delete_event, move_event
from assistant.tools.agenda.schedule import query_schedule
from calendar_support import add, files, listed, on, put_event, starts, when
from support import call

POTTERY = Ref("pottery")
MARCH_25 = When(date(2027, 3, 25), onward=True)


def times(first="2027-03-01", end="2027-04-10"):
    return [start[5:13] for start in starts(first, end)]


@pytest.fixture
def pottery():
    return put_event("Pottery", "DTSTART;TZID=America/New_York:20270204T180000|DURATION:PT1H|RRULE:FREQ=WEEKLY")


@pytest.fixture
def singles():
    put_event("Dentist", "DTSTART:20270316T090000|DURATION:PT1H")
    put_event("体检", "DTSTART:20270316T080000|DURATION:PT1H")
    put_event("Craft fair", "DTSTART;VALUE=DATE:20270320")
    put_event("Haircut", "DTSTART:20270323T150000|DURATION:PT1H")
    put_event("Audit", "DTSTART:20270302T150000|DURATION:PT1H")


def titles():
    return [title for _, title in listed("2027-03-01")]


@pytest.mark.parametrize(
    ("arguments", "left"),
    [
        ({"all": True, "keep": "the haircut"}, ["Audit", "Haircut"]),
        ({"keep": "haircut and 体检"}, ["Audit", "体检", "Haircut"]),
        ({"all": True, "keep": "March 16, the fair"}, ["Audit", "体检", "Dentist", "Craft fair"]),
        ({"all": True, "state": "past"}, ["体检", "Dentist", "Craft fair", "Haircut"]),
        ({"title": Ref("dentist and haircut")}, ["Audit", "体检", "Craft fair"]),
        ({"all": True, "date": When(date(2027, 3, 17), onward=True)}, ["Audit", "体检", "Dentist"]),
    ],
)
def test_a_set_is_just_what_was_said(singles, arguments, left):
    assert call(delete_event, **arguments).count == 5 - len(left)
    assert titles() == left


def test_an_exception_that_fits_nothing_stops_the_change(singles):
    with pytest.raises(NotFound, match="changed nothing"):
        call(delete_event, all=True, keep="the regatta")


def test_those_are_the_ones_listed(singles):
    call(delete_event, title=Ref(items=call(query_schedule, date=on("March 16")).items), all=True)
    assert titles() == ["Audit", "Craft fair", "Haircut"]


def test_clearing_a_day_spares_what_runs_through_it():
    add("Trip", "March 11 to 15")
    add("Gym", "Friday 7am")
    call(delete_event, date=on("Friday"), all=True)
    assert titles() == ["Trip"]


def test_a_day_moves_with_its_hours_or_its_spacing(singles):
    call(move_event, title=Ref(), date=on("March 16"), time=when("March 18"), all=True)
    assert times("2027-03-16", "2027-03-20") == ["03-18T08", "03-18T09"]
    call(move_event, title=Ref(), date=on("March 18"), time=when("March 19 at 1pm"), all=True)
    assert times("2027-03-16", "2027-03-20") == ["03-19T13", "03-19T14"]


@pytest.mark.parametrize(
    ("title", "phrase", "expected"),
    [
        ("dentist", "Wednesday", "Wed 17 Mar, 09:00"),
        ("haircut", "Monday at 4", "Mon 22 Mar, 16:00"),
        ("haircut", "until April 2", "Fri 2 Apr, 15:00"),
        ("fair", "March 21", "to Sun 21 Mar."),
        ("fair", "March 26 to 28", "Fri 26 Mar to Sun 28 Mar"),
    ],
)
def test_a_new_day_is_read_beside_the_old_one(singles, title, phrase, expected):
    assert expected in call(move_event, title=Ref(title), time=when(phrase)).reply


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"series": True}, ["03-04"]),
        ({"all": True}, ["03-04"]),
        ({"date": MARCH_25}, ["03-04", "03-11", "03-18"]),
        ({"last": When(date(2027, 3, 18))}, ["03-04", "03-11", "03-18"]),
        ({"date": When(date(2027, 3, 10), date(2027, 3, 31))}, ["03-04", "04-01", "04-08"]),
        ({"date": When(date(2027, 3, 11), also=(When(date(2027, 4, 1)),))}, ["03-04", "03-18", "03-25", "04-08"]),
        ({"series": True, "keep": "March 25"}, ["03-04", "03-25"]),
        ({"state": "past"}, ["03-11", "03-18", "03-25", "04-01", "04-08"]),
    ],
)
def test_part_of_a_series_goes_and_the_past_stays(pottery, arguments, expected):
    before = pottery.read_bytes()
    call(delete_event, title=POTTERY, **arguments)
    assert times() == [f"{day}T18" for day in expected]
    history.undo()
    assert [file.read_bytes() for file in files()] == [before]


@pytest.mark.parametrize(
    ("phrase", "arguments", "expected"),
    [
        ("7pm", {"series": True}, "03-04T18 03-11T19 03-18T19 03-25T19 04-01T19 04-08T19"),
        ("7pm", {"date": MARCH_25}, "03-04T18 03-11T18 03-18T18 03-25T19 04-01T19 04-08T19"),
        ("Tuesday", {"date": MARCH_25}, "03-04T18 03-11T18 03-18T18 03-30T18 04-06T18"),
        ("every Monday at 5pm", {"date": MARCH_25}, "03-04T18 03-11T18 03-18T18 03-29T17 04-05T17"),
        ("every Friday starting March 26", {}, "03-04T18 03-11T18 03-18T18 03-26T18 04-02T18 04-09T18"),
        (
            "every Friday",
            {"date": When(date(2027, 3, 22), date(2027, 4, 5))},
            "03-04T18 03-11T18 03-18T18 03-26T18 04-02T18 04-09T18",
        ),
        ("next week at 7pm", {}, "03-04T18 03-11T18 03-18T19 03-25T18 04-01T18 04-08T18"),
        ("March 26", {}, "03-04T18 03-11T18 03-18T18 03-26T18 04-01T18 04-08T18"),
    ],
)
def test_part_of_a_series_moves_and_the_past_stays(pottery, phrase, arguments, expected):
    call(move_event, title=POTTERY, time=when(phrase), **arguments)
    assert times() == expected.split()
    history.undo()
    assert files() == [pottery]


@pytest.mark.parametrize("phrase", ["the next two", "后面两次", "the next two Thursdays", "for the next two weeks"])
def test_a_run_is_counted_from_now(pottery, phrase):
    call(delete_event, title=POTTERY, date=on(phrase))
    assert times(end="2027-03-26") == ["03-04T18", "03-25T18"]


def test_the_last_time_of_a_series_can_be_spared():
    put_event("Pottery", "DTSTART:20270304T180000|DURATION:PT1H|RRULE:FREQ=WEEKLY;COUNT=4")
    call(delete_event, title=POTTERY, series=True, keep="the last one")
    assert times() == ["03-04T18", "03-25T18"]


def test_a_divided_series_keeps_its_count_and_exceptions_and_is_still_one_to_the_user():
    put_event("Pottery", "DTSTART:20270304T180000|DURATION:PT1H|RRULE:FREQ=WEEKLY;COUNT=6")
    call(delete_event, title=POTTERY, date=on("April 1"))
    call(move_event, title=POTTERY, date=on("April 8"), time=when("noon"))
    call(edit_event, title=POTTERY, date=MARCH_25, location="Annexe")
    assert times(end="2027-06-01") == ["03-04T18", "03-11T18", "03-18T18", "03-25T18", "04-08T12"]
    call(delete_event, title=POTTERY, series=True)
    assert times(end="2027-06-01") == ["03-04T18"]


def test_one_weekday_of_a_series_changes_alone():
    put_event("Pottery", "DTSTART:20270302T180000|DURATION:PT1H|RRULE:FREQ=WEEKLY;BYDAY=TU,TH")
    call(move_event, title=POTTERY, date=on("Thursdays"), time=when("8pm"))
    assert times("2027-03-04", "2027-03-20") == ["03-04T18", "03-09T18", "03-11T20", "03-16T18", "03-18T20"]
    call(delete_event, title=POTTERY, date=on("Tuesday"), series=True)
    assert times("2027-03-09", "2027-03-26") == ["03-09T18", "03-11T20", "03-18T20", "03-25T20"]


def test_several_times_and_days_left_out_are_written():
    first = when("March 12 at 9am")
    assert call(create_event, title="Stall", time=replace(first, also=(when("March 19 at 9am"),))).count == 2
    skips = ((date(2027, 4, 1), date(2027, 4, 2)), (date(2027, 4, 3), date(2027, 4, 4)))
    result = call(create_event, title="Drill", time=replace(when("daily at 7am from April 1 to April 4"), skips=skips))
    assert times() == ["03-12T09", "03-19T09", "04-02T07", "04-04T07"]
    assert "Left out: Thu 1 Apr, Sat 3 Apr." in result.reply


def test_a_lunar_birthday_follows_the_moon():
    birthday = When(date(2027, 9, 15), repeat="FREQ=YEARLY", lunar=(8, 15))
    assert "lunar" in call(create_event, title="生日", time=birthday).reply
    assert starts("2027-03-10", "2030-01-01") == ["2027-09-15", "2028-10-03", "2029-09-22"]
