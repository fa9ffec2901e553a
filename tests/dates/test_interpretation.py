"""Phrases and their readings on Wednesday 10 March 2027 at 10:00 in New York. All are model-written."""

from datetime import date, time

import pytest

from assistant.dates import When
from assistant.dates.numbers import read_number
from dates_support import local, read, table, written
from support import NOW

HOURS = """
five p. m. | 5 P M | five o'clock | 1700 | 17 hundred | approx. 5pm | 5ish | 五点 | 下午５点 = 03-10 17:00
half past six | half six | six thirty pm | 6.30 | 18h30 | 傍晚六点半 | 十八点三十分 = 03-10 18:30
a quarter to four | fifteen minutes to 4 | 三点三刻 | 差一刻四点 = 03-10 15:45
six oh five | five past six | 六点零五 = 03-10 18:05
midnight tonight | 12 at night | twelve in the morning | 今晚十二点 | 零点 = 03-11 00:00
1 at night | 今晚凌晨一点 = 03-11 01:00
7h30 | seven thirty a. m. | 明早七点半 = 03-11 07:30
in an hour and a half | in 1 1/2 hours | in 1h30 | in ninety minutes | 一个半小时后 = 03-10 11:30
two days from now at noon | the day after tomorrow at 12 | 后天中午十二点 = 03-12 12:00
礼拜天晚上八点半 | 禮拜天晚上八點半 | sunday night at half past eight = 03-14 20:30
周五晚八点 | 3月12日（周五）晚上8点 | fri 3/12 8pm = 03-12 20:00
3pm pacific time | 2027-03-10T23:00:00Z = 03-10 18:00
this time next week | 下周这个时候 = 03-17 10:00
"""
DAYS = """
the twenty third of march | march twenty three | 23mar | 3/23 | 23/3 | on 23 | 三月二十三 | 23号 = 03-23
march twenty third twenty twenty eight | 23-mar-28 | mar/23/2028 | 2028.3.23 | 二〇二八年三月二十三日 = 2028-03-23
next wednesday | wednesday next week | a week today | same day next week | 下周三 | 下周的今天 = 03-17
the wednesday after next | next next wednesday | a fortnight today | 下下周三 | 两周后 = 03-24
monday this week | 这周一 = 03-08
上上周五 | the friday before last = 02-26
大后天 | three days from now | 三天后 = 03-13
月底 | end of the month | eom | 这个月最后一天 = 03-31
20 of next month | next month the 20th | 下个月二十号 = 04-20
the third thursday | a week tomorrow | tomorrow week = 03-18
two weeks on friday = 03-26
friday the 16th = 04-16
in 3 business days | 三个工作日后 = 03-15
feb 29 = 2028-02-29
xmas eve | the friday before christmas | the night before christmas | 平安夜 = 12-24
the monday after easter = 03-29
thanksgiving | 感恩节 = 11-25
halloween | 萬聖節 = 10-31
10月1日 国庆节 = 10-01
"""
RANGES = """
this weekend | saturday and sunday | 这周末 | 周六周日 = 03-13..03-15
the last weekend of may | 五月最后一个周末 = 05-29..05-31
next week | w/c 15 march | 下个礼拜 = 03-15..03-22
the week before christmas = 12-13..12-20
q2 | april to june | 第二季度 | 4到6月 = 04-01..07-01
the second half of april | 四月下半月 = 04-16..05-01
next monday to wednesday | 下周一到三 = 03-15..03-18
april 4-8, 2028 | from the 4th to the 8th of april 2028 | 2028年4月4日到8日 = 2028-04-04..2028-04-09
dec 28 - jan 3 2028 = 12-28..2028-01-04
2-4 tomorrow | tomorrow between two and four | 明天下午两到四点 = 03-11 14:00..03-11 16:00
nine to five | 9-5 | 9点到5点 = 03-11 09:00..03-11 17:00
10pm-2 | 晚上十点到凌晨两点 = 03-10 22:00..03-11 02:00
tomorrow at 3 for two hours | 明天下午三点持续两小时 = 03-11 15:00..03-11 17:00
"""


@pytest.mark.parametrize(("phrase", "wanted"), table(HOURS) + table(DAYS) + table(RANGES))
def test_reading(phrase, wanted):
    assert written(read(phrase)) == wanted


@pytest.mark.parametrize(
    "phrases",
    [
        " | banana | half past | soon | 25:00 | in 0 minutes | in 1:30 | 一会儿 | 25点",
        "feb 30 | april 31 at 5 | 2/29/2027 | the 32nd | 2月30日",
        "friday the 13th | tomorrow friday | 3月20日周五",  # the weekday shows a slip
        "ramadan | 2027年闰五月初一 | every diwali | 每年清明",
        "twice a day | twice a day at 8 | 每天两次 | in two or three days | 2 business days later",
        "monday or tuesday | from 5pm to now",
    ],
)
def test_refusal(phrases):
    assert {phrase: when for phrase in phrases.split(" | ") if (when := read(phrase))} == {}


REPEATS = """
every day at 8am | 每天早上八点 = 03-11 08:00 FREQ=DAILY
weekdays at 7 | monday through friday at 7 | 周一到周五早上七点 = 03-11 07:00 FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR
every mon wed and fri | 每周一三五 = 03-10 FREQ=WEEKLY;BYDAY=MO,WE,FR
every other friday | 隔周周五 = 03-12 FREQ=WEEKLY;INTERVAL=2;BYDAY=FR
the last day of every month | 每个月月底 = 03-31 FREQ=MONTHLY;BYMONTHDAY=-1
first monday of each month | 每月第一个周一 = 04-05 FREQ=MONTHLY;BYDAY=1MO
every june 5 | 每年6月5日 = 06-05 FREQ=YEARLY;BYMONTH=6;BYMONTHDAY=5
every half hour | 每半小时 = 03-10 10:30 FREQ=MINUTELY;INTERVAL=30
every day at 8am for a week | 每天早上八点连续七天 = 03-11 08:00 FREQ=DAILY;UNTIL=20270318T035959Z
"""


@pytest.mark.parametrize(("phrase", "wanted"), table(REPEATS))
def test_repeat(phrase, wanted):
    when = read(phrase)
    assert f"{written(when)} {when.repeat}" == wanted


MOVES = """
an hour later | back an hour | an extra hour | 推迟一小时 = 2027-03-19T16:00
half an hour before | 30 minutes before it starts | 提前半小时 = 2027-03-19T14:30
the night before at 8 | 提前一天晚上八点 = 2027-03-18T20:00
a month later | 往后推一个月 = 2027-04-19T15:00
at 4 | 四点 = 2027-03-19T16:00
monday | 周一 = 2027-03-15T15:00
monday morning | 周一上午 | 下星期一上午 = 2027-03-15T09:00
"""


@pytest.mark.parametrize(("phrase", "wanted"), table(MOVES))
def test_a_move_keeps_what_was_not_said(phrase, wanted):
    assert read(phrase).moved(local("2027-03-19T15:00")) == local(wanted)


def test_a_look_up_may_look_behind():
    assert written(read("march 1")) == "2028-03-01"
    assert written(read("march 1", past=True)) == "03-01"
    assert written(read("tomorrow after 3", past=True)) == "03-11 15:00..03-12 00:00"


@pytest.mark.parametrize(
    ("now", "phrase", "wanted"),
    [
        ("2027-03-13T10:00", "in 24 hours", "2027-03-14T11:00:00-04:00"),
        ("2027-03-13T10:00", "this time tomorrow", "2027-03-14T10:00:00-04:00"),
        ("2027-03-13T10:00", "tomorrow at 2:30am", "2027-03-14T03:30:00-04:00"),  # that hour is skipped
        ("2027-03-14T01:30", "in an hour", "2027-03-14T03:30:00-04:00"),
        ("2027-03-14T01:30", "for 2 hours", "2027-03-14T04:30:00-04:00"),
        ("2027-11-06T10:00", "tomorrow at 1:30am", "2027-11-07T01:30:00-04:00"),  # the first of two
        ("2027-11-07T01:30", "in an hour", "2027-11-07T01:30:00-05:00"),
        ("2027-11-07T00:30", "for 2 hours", "2027-11-07T01:30:00-05:00"),
    ],
)
def test_daylight_saving(now, phrase, wanted):
    assert read(phrase, now).at_default_hour(local(now)).isoformat() == wanted


def test_days_shift_by_the_wall_clock_and_hours_as_they_elapse():
    assert read("a day later").moved(local("2027-03-13T09:00")) == local("2027-03-14T09:00")
    assert read("two hours before").shifted(local("2027-03-14T03:30")) == local("2027-03-14T00:30")
    start, end = read("sunday").window(local(NOW))
    assert end.timestamp() - start.timestamp() == 23 * 3600


def test_order_of_figures():
    assert read("4/5").start == date(2027, 4, 5)
    assert read("4/5", day_first=True).start == date(2027, 5, 4)
    assert read("2027-04-05", day_first=True).start == date(2027, 4, 5)
    assert written(read("4/5 to 6/5", day_first=True)) == "05-04..05-07"


def test_week_start():
    assert written(read("next week", week_start=6)) == "03-14..03-21"
    assert written(read("this weekend", "2027-03-14T10:00", week_start=6)) == "03-13..03-15"
    assert read("next friday", "2027-03-14T10:00").start == date(2027, 3, 19)
    assert read("next friday", "2027-03-14T10:00", week_start=6).start == date(2027, 3, 26)


def test_a_part_of_the_day_is_a_day_with_hours():
    assert read("early tomorrow morning") == When(date(2027, 3, 11), part_of_day=(time(5), time(9)))
    assert read("friday evening").at_default_hour(local(NOW)) == local("2027-03-12T19:00")


@pytest.mark.parametrize(
    ("text", "number"),
    [("twenty one", 21), ("1,200", 1200), ("two hundred and six", 206), ("两百五", 250), ("x", None)],
)
def test_numbers(text, number):
    assert read_number(text) == number
