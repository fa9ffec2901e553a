"""Times that come with words that are no part of them, or without the words that joined their pieces."""

from datetime import date, timedelta

import pytest

from dates_support import read, table, written

TIMES = """
for a week on tuesday at 9am = 03-23 09:00
隔三个小时 = 03-10 13:00
6 friday 7 may 8:15pm | for 6, friday may 7 at 8:15pm = 05-07 20:15
on the day by april 9 = 04-09
monday and friday at 6pm | 周一和周五晚上六点 = 03-12 18:00 & 03-15 18:00
tuesday and wednesday at 6pm = 03-16 18:00 & 03-17 18:00
not monday, thursday | 不是周一，是周四 | 周一改成周四 = 03-11
friday week 9 til 11 = 03-19 09:00..03-19 11:00
明天头晌九点 = 03-11 09:00
"""


@pytest.mark.parametrize(("phrase", "wanted"), table(TIMES))
def test_what_is_meant_is_read_and_does_not_repeat(phrase, wanted):
    when = read(phrase)
    assert (written(when), when.repeat) == (wanted, None)


@pytest.mark.parametrize("phrase", ["monday 9am april 8 at 4pm", "周五下午两点 205"])
def test_pieces_that_make_no_sense_together_are_refused(phrase):
    assert read(phrase) is None


def test_hours_twelve_apart_are_two_doses():
    when = read("从周五起早上七点晚上七点 吃五天")
    assert (written(when), when.repeat[:10]) == ("03-12 07:00 & 03-12 19:00", "FREQ=DAILY")


def test_a_day_that_a_range_already_holds_is_left_out():
    when = read("every day from april 5 to april 9 at 3pm, april 7")
    assert (when.skips, when.also) == (((date(2027, 4, 7), date(2027, 4, 8)),), ())


@pytest.mark.parametrize(("phrase", "hours"), [("两个半点儿", 2.5), ("半个点", 0.5), ("俩点儿", 2)])
def test_northern_words_for_hours_are_lengths(phrase, hours):
    assert read(phrase).duration == timedelta(hours=hours)
