"""Faults that users of other tools reported, as far as dates go."""

from datetime import date, timedelta

import pytest
from dateutil.rrule import rrulestr

from assistant import dates, environment
from assistant.dates import Conventions


def read_in(sentence):
    """The fullest time that the sentence offers."""
    group = max(dates.phrases(sentence), key=lambda spans: sum(end - start for start, end in spans))
    return dates.read(" ".join(sentence[start:end] for start, end in group), environment.now())


@pytest.mark.parametrize(
    ("sentence", "wanted"),
    [
        ("tea in 15 minutes", "2027-03-10T10:15:00-05:00"),
        ("remind me at 3:20 to fetch Ana", "2027-03-10T15:20:00-05:00"),
        ("晚上八点提醒我倒垃圾", "2027-03-10T20:00:00-05:00"),
        ("remind me at 9:40pm to feed the cat", "2027-03-10T21:40:00-05:00"),
        ("no rowing on the 19th", "2027-03-19"),
        ("周六买菜", "2027-03-13"),
        ("tomorrow 3pm Haircut", "2027-03-11T15:00:00-05:00"),
        ("4:00", "2027-03-10T16:00:00-05:00"),
        ("sunday at 02:30", "2027-03-14T03:30:00-04:00"),
    ],
)
def test_start(sentence, wanted):
    assert read_in(sentence).start.isoformat() == wanted


def test_a_series_keeps_its_hour_across_daylight_saving():
    when = read_in("rowing every Friday at 7am")
    first_two = rrulestr(when.repeat, dtstart=when.start)[:2]
    assert [each.isoformat() for each in first_two] == ["2027-03-12T07:00:00-05:00", "2027-03-19T07:00:00-04:00"]


@pytest.mark.parametrize(("phrase", "wanted"), [("Monday", "Mon 15 Mar"), ("next Friday", "Fri 19 Mar")])
def test_a_weekday_lies_ahead_and_is_written_with_its_date(phrase, wanted):
    assert dates.describe(read_in(phrase).start, environment.now(), "en", Conventions()) == wanted


def test_tomorrow_just_after_midnight_has_two_readings(monkeypatch):
    sentence = "remind me tomorrow at 8am to post the form"
    assert read_in(sentence).other_start is None
    monkeypatch.setenv("ASSISTANT_NOW", "2027-03-11T00:20")
    when = read_in(sentence)
    assert (when.other_start.date(), when.start.date()) == (date(2027, 3, 11), date(2027, 3, 12))


def test_a_range_keeps_its_day_and_its_lead_time():
    when = read_in("后天下午两点到四点培训，提前一刻钟叫我")
    assert (f"{when.start:%d %H:%M}", f"{when.end:%d %H:%M}") == ("12 14:00", "12 16:00")
    assert when.shifted(when.start) == when.start - timedelta(minutes=15)


def test_one_occurrence_and_its_new_hour_are_found_apart():
    sentence = "make just this Friday's rowing 8am"
    assert [sentence[start:end] for start, end in dates.find(sentence)] == ["this Friday's", "8am"]


@pytest.mark.parametrize(
    ("phrase", "start", "end"),
    [
        ("a week from Friday, 2 to 4", "19 14:00", "19 16:00"),
        ("周六晚上九点到次日五点", "13 21:00", "14 05:00"),
        ("周五早上8点到第二天下午3点", "12 08:00", "13 15:00"),
    ],
)
def test_a_range_of_hours_lands_on_its_days(phrase, start, end):
    when = dates.read(phrase, environment.now())
    assert (f"{when.start:%d %H:%M}", f"{when.end:%d %H:%M}", when.repeat) == (start, end, None)
