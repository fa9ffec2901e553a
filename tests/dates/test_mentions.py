"""Date phrases within sentences. Brackets mark what must be found."""

import re

import pytest

from assistant import dates

SENTENCES = """
remind me to buy 2 apples [tomorrow]
[tomorrow] 12 eggs
add about 5 eggs to the list
add 1/2 cup of sugar
pay $5 [tomorrow]
a table for 4 people [on friday]
may I have a reminder
this may take a while
it may rain [tomorrow]
I sat down with Bo
garden party [sat]
will there be sun [tomorrow]
good morning
cover for the night shift
on second thought delete the second one
one on one with Kim [at 3]
her 30th birthday [on friday]
room 402 [at 3]
[on the twenty ninth] note the meter
checkup, [the 9th at 10:40]
buzz me [in 15] to stir
it came in 12 boxes
lunch is [now] [wednesday 3:30]
keep [2-4 tomorrow] clear
[on friday] call mum [at half past six]
remind me [on feb 30 at 5]
[明天]买一点东西
[明天]一点都不冷
[明天下午一点]开会
[一点]提醒我吃药
早一点叫我
[明天]3个会
我十分想去
[明天上午]在301开会
坐2号线去三号楼
订一个[周六]的包间
加一个[周末]的提醒
日历上[周六]的事
[今晚]会下雨吗
[周三]早会
[上个月]一共花了多少
[中秋节晚上八点]提醒我赏月
lend Bo "Friday Night Lights" [tomorrow]
[周六]看《后天》
it's Jo's turn [on friday], isn't it
pills [at 8am and 8pm for ten days]
standup [every weekday at 9am except Friday]
call the team [next wed at 4pm Berlin time]
[农历三月初三]是外婆生日
[明天午饭后]取快递
[明天]午饭吃什么
""".strip().splitlines()


def values(text):
    return [" ".join(text[start:end] for start, end in group) for group in dates.phrases(text)]


@pytest.mark.parametrize("marked", SENTENCES)
def test_find(marked):
    text = re.sub(r"[\[\]]", "", marked)
    assert [text[start:end] for start, end in dates.find(text)] == re.findall(r"\[(.*?)\]", marked)


def test_day_and_hour_may_stand_apart():
    assert "on friday at half past six" in values("on friday call mum at half past six")
    assert "明天 八点" in values("明天提醒我八点开会")


def test_two_days_are_not_joined():
    assert values("swap monday with friday") == ["monday", "friday"]


def test_the_ends_of_a_range_are_offered_for_a_move():
    assert {"monday", "friday at 3"} <= set(values("move it from monday to friday at 3"))


def test_the_hour_of_an_unknown_day_is_not_offered_alone():
    assert values("on eid at 8 call Amal") == ["on eid at 8"]


def test_a_long_dictation_is_searched_to_its_end():
    text = "we walked and talked about 2 things " * 300 + "tomorrow at 5"
    assert values(text)[0] == "tomorrow at 5"
