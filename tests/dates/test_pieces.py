"""Words that are known to be a time: in pieces, in any order, and as people type them. All are model-written."""

from datetime import date, time, timedelta
from itertools import permutations

import pytest

from dates_support import NOW, local, read, table, written

PIECES = """
745 | 7.45p | 1945 = 03-10 19:45
6.11 | 6.11号 = 06-11
6.15 at 3pm | 6.15 下午3点 = 06-15 15:00
tmro 0930 | tomorrwo 9:30 sharp | 明儿 早上9.30 | 聽日 朝早九點半 = 03-11 09:30
friday 2pm about 2 hrs | 2pm 4pm friday | 周五下午两点 估计四点结束 | 两点到四点 周五 = 03-12 14:00..03-12 16:00
2027/05/31 14:30—16:00 | Mon, May 31, 2027 · 2:30 – 4pm | 5月31日（周一）下午14:30 16:00 = 05-31 14:30..05-31 16:00
may 4 may 8 | 5月4日 5月8日 | 5.4-5.8号 | for 5 days from may 4 | 5月4日起五天 | may 4 to 8 4 nights = 05-04..05-09
leave fri 5pm back sun 2pm | friday 5pm sunday 2pm = 03-12 17:00..03-14 14:00
sunday 10:55pm landing 7:20am = 03-14 22:55..03-15 07:20
22-26 | 3月22-26号 = 03-22..03-27
月底30号 = 03-30
这周五一早 = 03-12
这周一早八点 = 03-08 08:00
by friday | 周五之前 | 周五 时间不变 | friday same time = 03-12
本周内 = 03-14
at 9am in week 14 | 今年第14周 周一九点 = 04-05 09:00
next wed at 4pm Berlin time | 柏林时间 下周三 16:00 | 4pm next wed CET | 3/17 23:00 (GMT+08:00) = 03-17 11:00
may 4 10:00 Berlin time 13:20 New York time = 05-04 04:00..05-04 13:20
"""
LISTS = """
tomorrow at 9, 1 and 5 | 明天 九点、一点、五点 | 9am 1pm 5pm tomorrow = 03-11 09:00 & 03-11 13:00 & 03-11 17:00
7 and 9pm | 晚上七点和九点 = 03-10 19:00 & 03-10 21:00
may 4, 11 and 18 | the 4th, 11th and 18th of may | 5月4号、11号、18号 = 05-04 & 05-11 & 05-18
next tuesday and thursday at 3 | tue thu 3pm next week | 下周二、四 三点 = 03-16 15:00 & 03-18 15:00
tomorrow 3pm and friday 10am | 明天下午三点和后天上午十点 = 03-11 15:00 & 03-12 10:00
the next three fridays | 接下来三个周五 = 03-12 & 03-19 & 03-26
"""


@pytest.mark.parametrize(("phrase", "wanted"), table(PIECES) + table(LISTS))
def test_reading(phrase, wanted):
    assert written(read(phrase)) == wanted


@pytest.mark.parametrize(
    "pieces", [("90 minute", "April 3", "starting at noon"), ("一个半小时", "4月3号", "中午12点开始")]
)
def test_pieces_come_in_any_order(pieces):
    assert {written(read(" ".join(order))) for order in permutations(pieces)} == {"04-03 12:00..04-03 13:30"}


@pytest.mark.parametrize(
    "phrase", ["may 8 may 4", "3pm 2:30", "the", "except friday", "call mum at 5", "later", "at ten to"]
)
def test_refusal(phrase):
    assert read(phrase) is None


@pytest.mark.parametrize(
    ("phrase", "wanted"),
    table(
        "from may on | 五月起 = 05-01\nstarting next week | 下周起 = 03-15\ngoing forward | from now on | 以后 = 03-10"
    ),
)
def test_an_open_period_has_a_start_and_no_end(phrase, wanted):
    when = read(phrase, past=True)
    assert (written(when), when.onward) == (wanted, True)


@pytest.mark.parametrize(
    ("phrase", "minutes"),
    table("a full hour | another hour = 60\nhalf hour | 多开半小时 = 30\none more night | 多一天 = 1440\n半天 = 240"),
)
def test_a_length_alone(phrase, minutes):
    when = read(phrase)
    assert (when.start, when.shift, when.duration) == (None, None, timedelta(minutes=int(minutes)))


MOVES = """
半小时前 = 2027-03-19T14:30
same time | that day | 时间不变 = 2027-03-19T15:00
that morning at 7 | 当天早上七点 = 2027-03-19T07:00
the following week | by a week | 顺延一周 = 2027-03-26T15:00
the following monday | the monday after = 2027-03-22T15:00
the tuesday before at 8pm = 2027-03-16T20:00
monday after lunch | 周一午饭后 = 2027-03-15T15:00
first thing monday | 周一一早 = 2027-03-15T08:00
monday after work | 周一下班后 = 2027-03-15T18:00
"""


@pytest.mark.parametrize(("phrase", "wanted"), table(MOVES))
def test_a_move(phrase, wanted):
    assert read(phrase).moved(local("2027-03-19T15:00")) == local(wanted)


def test_an_end_alone_names_neither_the_day_nor_its_half():
    when = read("til 6:45")
    assert (when.end.time(), when.names_day, when.names_half_day) == (time(18, 45), False, False)


def test_a_date_with_a_lead_time():
    when = read("August 20 a week before")
    assert (when.start, when.shifted(when.start)) == (date(2027, 8, 20), date(2027, 8, 13))


LOOK_UPS = """
since monday | 前两天 = 03-08
thu or fri = 03-11
since march = 03-01
christmas = 12-25
later = 03-10
the following week = 03-15
through friday = 03-10
"""


@pytest.mark.parametrize(("phrase", "wanted"), table(LOOK_UPS))
def test_where_a_look_up_starts(phrase, wanted):
    assert read(phrase, past=True).window(local(NOW))[0] == local(f"2027-{wanted}")


@pytest.mark.parametrize(
    ("phrase", "wanted"),
    table("""
three hours from 1pm friday | friday, 3 hrs from 1pm = 03-12 13:00..03-12 16:00
45 minutes from noon = 03-10 12:00..03-10 12:45
three hours after 1pm friday | in three hours from 1pm friday = 03-12 16:00
three hours from now = 03-10 13:00
"""),
)
def test_hours_from_an_hour_last_from_then(phrase, wanted):
    assert written(read(phrase)) == wanted


@pytest.mark.parametrize(
    ("phrase", "first", "until"),
    [
        ("Mondays 6 to 7pm three weeks from the 22nd", "03-22 18:00..03-22 19:00", "20270412"),
        ("every day at 8am, ten days from Friday", "03-12 08:00", "20270322"),
        ("every Monday at 7pm, starting two weeks from Monday", "03-29 19:00", ""),
        ("every week at 7pm a week from Friday", "03-19 19:00", ""),
    ],
)
def test_after_a_repeat_a_length_from_a_day_is_its_span(phrase, first, until):
    when = read(phrase)
    assert (written(when), when.repeat.partition("UNTIL=")[2][:8]) == (first, until)


@pytest.mark.parametrize(
    ("phrase", "language", "wanted"),
    [
        ("4.15", "zh", "04-15"),
        ("5.10-5.15", "zh", "05-10..05-16"),
        ("10.30-11.30", "zh", "03-10 10:30..03-10 11:30"),
        ("4.15", "en", "03-10 16:15"),
        ("下午4.15", "zh", "03-10 16:15"),
        ("at 4.15", "zh", "03-10 16:15"),
        ("4.45", "zh", "03-10 16:45"),
    ],
)
def test_bare_dotted_figures_are_a_date_in_chinese(phrase, language, wanted):
    assert written(read(phrase, language=language)) == wanted


@pytest.mark.parametrize(
    ("phrase", "place"),
    [("May 4-6 New York", "New York"), ("5月4到6号 上海", "上海"), ("3pm London", ""), ("Friday London time", "")],
)
def test_a_city_beside_days_is_kept_as_a_place(phrase, place):
    assert read(phrase).place == place
