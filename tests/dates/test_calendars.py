"""The Chinese calendar, and the holidays and working days of a country."""

import json
from datetime import date

import pytest

from assistant import dates
from assistant.dates import Conventions, When, Workday
from dates_support import read, table, written
from support import run

CHINA = Conventions(country="CN")
FESTIVALS = """
中秋节 | 八月十五 农历的 | 阴历8月15 | mid-autumn festival = 09-15
除夕 | 腊月三十 | 大年三十 = 2028-01-25
除夕前一天 | 腊月廿八 = 2028-01-24
大年初三 | 正月初三 = 2028-01-28
2028年闰五月初一 = 2028-06-23
清明 = 04-05
冬至 = 12-22
国庆假期 = 10-01..10-08
国庆后 = 10-08
"""


@pytest.mark.parametrize(("phrase", "wanted"), table(FESTIVALS))
def test_festivals(phrase, wanted):
    assert written(read(phrase, country="CN")) == wanted


@pytest.mark.parametrize(
    ("phrase", "country", "wanted"),
    [
        ("labor day", "", "09-06"),
        ("labour day", "CN", "05-01"),
        ("thanksgiving", "CA", "10-11"),
        ("mother's day", "GB", "2028-03-26"),
        ("the next bank holiday", "GB", "03-26"),
        ("in 12 business days", "GB", "03-30"),
    ],
)
def test_holidays_follow_the_country(phrase, country, wanted):
    assert written(read(phrase, country=country)) == wanted


def test_a_lunar_date_is_described_with_its_festival():
    eve = date(2027, 2, 5)
    assert (dates.describe_lunar(eve, "zh"), dates.festival(eve, "zh")) == ("农历腊月廿九", "除夕")
    assert dates.describe_lunar(date(2028, 6, 23), "en") == "day 1 of leap lunar month 5"
    assert dates.from_lunar(*dates.to_lunar(eve)) == eve


def test_a_lunar_birthday_is_listed_year_by_year():
    days = read("每年 八月十五 农历").explicit_days(CHINA)
    assert days[:3] == [date(2027, 9, 15), date(2028, 10, 3), date(2029, 9, 22)]


def test_a_weekend_may_be_worked_for_a_day_off():
    assert dates.workday(date(2026, 10, 10), CHINA) == Workday(works=True, makes_up=True)
    assert not dates.workday(date(2026, 10, 7), CHINA).works


def test_a_year_that_is_not_announced_is_a_guess():
    assert dates.workday(date(2060, 3, 1), CHINA).guessed


def test_the_time_zone_gives_the_country(monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Shanghai")
    assert run("when", "国庆假期").stdout == "Fri 1 Oct to Thu 7 Oct\n"


def test_working_days_follow_the_holidays_and_weekdays_do_not():
    when = read("工作日早上七点", "2026-09-30T10:00", country="CN")
    assert when.explicit_days(CHINA)[:3] == [date(2026, 10, day) for day in (8, 9, 10)]
    assert read("weekdays at 7", country="CN").explicit_days(CHINA) is None


@pytest.mark.parametrize(
    "phrase", ["每月初一十五", "tuesdays 4pm Berlin time but not the 30th", "8am and 8pm tomorrow"]
)
def test_json_keeps_everything(phrase):
    when = read(phrase)
    assert When.from_json(json.loads(json.dumps(when.to_json()))) == when
