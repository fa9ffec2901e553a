"""Dates, lengths and repeats, as replies write them."""

from datetime import date, time, timedelta

import pytest

from assistant import dates, environment
from assistant.dates import Conventions


@pytest.mark.parametrize(
    ("hour", "english", "chinese"),
    [(0, "12:05 am", "凌晨12:05"), (12, "12:05 pm", "中午12:05"), (19, "7:05 pm", "晚上7:05")],
)
def test_clocks(hour, english, chinese):
    twelve = Conventions(twelve_hour=True)
    assert [dates.describe_clock(time(hour, 5), each, twelve) for each in ("en", "zh")] == [english, chinese]
    assert dates.describe_clock(time(hour, 5), "en", Conventions()) == f"{hour:02}:05"


def test_a_run_of_days_ends_with_its_last_and_names_another_year():
    span = date(2027, 12, 31), date(2028, 1, 3), environment.now()
    assert dates.describe_span(*span, "en", Conventions()) == "Fri 31 Dec to Sun 2 Jan 2028"
    assert dates.describe_span(*span, "zh", Conventions()) == "12月31日 周五 至 2028年1月2日 周日"


@pytest.mark.parametrize(
    ("minutes", "english", "chinese"),
    [(0, "0 minutes", "0分钟"), (-90, "1 hour 30 minutes", "1小时30分钟"), (2885, "2 days", "2天")],
)
def test_lengths(minutes, english, chinese):
    assert [dates.describe_duration(timedelta(minutes=minutes), each) for each in ("en", "zh")] == [english, chinese]


@pytest.mark.parametrize(
    ("rule", "english", "chinese"),
    [
        ("FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR", "every weekday", "每个工作日"),
        ("FREQ=MONTHLY;BYDAY=-1FR;COUNT=3", "every month on the last Fri, 3 times", "每月最后一个周五，共3次"),
        ("FREQ=DAILY;UNTIL=20270318T035959Z", "every day until 17 Mar 2027", "每天，到2027年3月17日为止"),
        ("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1", "every month on the last weekday", "每月最后一个工作日"),
        ("FREQ=YEARLY;BYWEEKNO=3", "repeating", "重复"),
        ("nonsense", "repeating", "重复"),
    ],
)
def test_repeats(rule, english, chinese):
    assert [dates.describe_repeat(rule, each) for each in ("en", "zh")] == [english, chinese]
