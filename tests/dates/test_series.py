"""Repeats with a start, an end, a count or exceptions. All phrases are model-written."""

from itertools import islice

import pytest

from assistant import dates
from assistant.dates.repeats import occurrences
from dates_support import read, table

# The days of each series; "..." ends one that goes on.
SERIES = """
every day at 9pm for 3 days | 每天晚上九点 连续三天 | 连续三天 晚上九点 | 9pm for the next 3 days = 03-10 03-11 03-12
saturdays at 10 x4 | saturday 10am for 4 weeks | 周六十点 一共4次 = 03-13 03-20 03-27 04-03
april 6 7pm for 3 weeks | 3 tuesdays running from april 1 | 四月起 每周二 共三次 = 04-06 04-13 04-20
every weekday at 9am except Friday | 每天九点 除了周五和周末 = 03-11 03-15 03-16 03-17 03-18 ...
下周每天早上9点 周三和周末不用 = 03-15 03-16 03-18 03-19
every tuesday at 7 but not the 30th 3 sessions | 每周二七点 30号除外 共三次 = 03-16 03-23 04-06
may 4-6 9am-5pm | 5月4日至6日 每天9点到17点 = 05-04 05-05 05-06
tuesdays at five thirty april through april 14 = 04-06 04-13
monday to wednesday at 5 = 03-15 03-16 03-17
3月1号到3月20号 每周二四 = 03-11 03-16 03-18
on the 31st of every month | 每月31号 = 03-31 04-30 05-31 06-30 07-31 ...
last working day of each month | 每月最后一个工作日 = 03-31 04-30 05-31 06-30 07-30 ...
second monday of the month at 10 not may = 04-12 06-14 07-12 08-09 09-13 ...
下个月6号 每年 = 04-06 04-06 04-06 04-06 04-06 ...
every 12 hours for 2 days = 03-10 03-11 03-11 03-12
墨尔本时间周日下午三点 每周 = 03-13 03-20 03-27 04-03 04-10 ...
"""


@pytest.mark.parametrize(("phrase", "wanted"), table(SERIES))
def test_days(phrase, wanted):
    when = read(phrase)
    kept = (each for each in occurrences(when.repeat, when.start) if not when.leaves_out(dates.day_of(each)))
    days = [f"{each:%m-%d}" for each in islice(kept, 6)]
    assert " ".join([*days[:5], "..."] if len(days) > 5 else days) == wanted


@pytest.mark.parametrize(
    "phrase",
    [
        "8am and 8pm for ten days",
        "twice a day at 8 and 8 for 10 days",
        "每天早晚八点 吃十天",
        "每天 早上8点 晚上8点 连续10天",
    ],
)
def test_each_hour_of_a_repeat_has_its_full_run(phrase):
    when = read(phrase)
    runs = {each.start.hour: len(list(occurrences(each.repeat, each.start))) for each in (when, *when.also)}
    assert runs == {8: 10, 20: 10}


def test_an_interval_within_each_day():
    when = read("每天9点到15点每隔两小时")
    assert {(each.start.hour, each.repeat) for each in (when, *when.also)} == {
        (h, "FREQ=DAILY") for h in (9, 11, 13, 15)
    }


def test_the_length_of_each_time_and_of_the_series():
    when = read("tuesdays at 7pm for 90 minutes for 2 weeks")
    assert (f"{when.end:%H:%M}", len(list(occurrences(when.repeat, when.start)))) == ("20:30", 2)
