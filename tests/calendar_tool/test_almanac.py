import pytest
import tzlocal

from assistant.plugin import NotFound
from assistant.tools.agenda.almanac import tell_date
from calendar_support import add, on
from support import call


def tell(ask=None, date=None, **arguments):
    return call(tell_date, ask=ask, date=date and on(date), **arguments)


@pytest.mark.parametrize(
    ("ask", "date", "city", "reply"),
    [
        (None, None, "", "Today is Wednesday 10 March 2027. The time is 10:00."),
        ("date", "in 40 days", "", "That is Monday 19 April 2027, in 40 days."),
        ("date", "next week", "", "It is week 11."),
        ("time", None, "", "It is 10:00 on Wed 10 Mar."),
        ("time", None, "Tokyo", "In Tokyo it is 00:00 on Thu 11 Mar. That is 14 hours ahead of here."),
        ("time", None, "El Paso", "08:00"),
        ("time", None, "PST", "07:00"),
        ("time", "March 15 at 9am", "London", "09:00 here is 13:00 on Mon 15 Mar in London."),
        ("until", "July 4", "", "116 days until Sunday 4 July 2027. That is 16 weeks and 4 days."),
        ("until", "this month", "", "21 days until Wednesday 31 March"),
        ("until", "5:30pm", "", "7 hours 30 minutes until 17:30"),
        ("until", "February 14", "", "Mon 14 Feb 2028: 341."),
        ("workday", "May 31", "", "is a day off: Memorial Day. The break is 3 days"),
        ("workday", "this week", "", "working days 5, days off 2. Working days left, from today: 3."),
        ("workday", None, "", "The next public holiday is Memorial Day"),
    ],
)
def test_dates_and_clocks(ask, date, city, reply):
    assert reply in tell(ask, date, city=city).reply


def test_an_unknown_city_is_named():
    with pytest.raises(NotFound, match="Xyzzyville"):
        tell("time", city="Xyzzyville")


def test_the_chinese_calendar(monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Shanghai")
    tzlocal.reload_localzone()
    assert "农历五月初五，端午节" in tell("lunar", "2027-06-09", language="zh").reply
    assert "调休补班" in tell("workday", "2025-09-28", language="zh").reply
    assert "推测" in tell("workday", "2040-10-08", language="zh").reply


def test_the_day_can_be_spoken_of_afterwards():
    assert tell("date", "next Friday").subject.start == "2027-03-19"


def test_the_days_until_a_city_are_those_until_the_trip():
    with pytest.raises(NotFound, match="no day to count to"):
        tell("until", city="Porto")
    add("Porto holiday", "March 30 to April 3")
    assert "20 days" in tell("until", city="Porto").reply
    assert tell("until", "March 20", city="Porto").reply.startswith("10 days until")


def test_with_no_day_to_go_by_today_is_not_the_answer():
    assert tell("until").reply.startswith("I could not tell which day")
    with pytest.raises(NotFound, match="which day"):
        tell("date", "for 2 hours")
