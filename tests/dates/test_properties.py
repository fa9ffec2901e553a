"""No text crashes the grammar, and whatever it reads can be used."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant import dates
from assistant.dates import Conventions, When
from assistant.dates.numbers import read_number

PIECES = (
    """
0|1|2|5|12|24|29|31|45|99|530|2028|9999|99999|1.5|0.01|3/4|2/29|0/0|1/2|7:30|24:00|99:99|2027-03-14|9999-12-31T23:59Z
a|the|of|at|on|in|to|from|for|by|and|-|,|.|'s|until|between|before|after|every|other|next|last|this|ago|later|half
past|quarter|am|pm|noon|midnight|morning|night|now|today|tomorrow|friday|mondays|weekend|weekdays|february|may|1st|31st
fifth|twenty|hundred|minutes|hours|days|week|month|years|business days|times|end of|rest of|starting|easter|diwali|utc
q1|this time|the night before|every day|every month|every year|every hour|for 1000 times|in 99 years|same day
except|but not|onwards|week 14|3 sessions|berlin time|gmt+8|农历|初一|闰|腊月|清明|假期|除了|工作日|和|连续|twice a day
一|两|十|三十一|半|点|分|号|月|年|周|天|个|下|上|每|到|从|后|前|的|第|底|明天|晚上|凌晨|周五|小时|提前|春节|下半年|次
""".strip()
    .replace("\n", "|")
    .split("|")
)
ZONES = [ZoneInfo(name) for name in ("America/New_York", "Australia/Lord_Howe", "America/Havana", "UTC")]

date_like = st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join)
moments = st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1), timezones=st.sampled_from(ZONES))
conventions = st.builds(Conventions, day_first=st.booleans(), week_start=st.integers(0, 6))


def use(text, now, habits, past):
    read_number(text)
    spans = dates.find(text)
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert spans == sorted(spans)
    values = [" ".join(text[start:end] for start, end in group) for group in dates.phrases(text)]
    for when in filter(None, (dates.read(value, now, habits, past=past) for value in [text, *values])):
        start, end = when.window(now)
        assert start.timestamp() <= end.timestamp()
        assert when.end is None or type(when.start) is type(when.end)
        assert When.from_json(json.loads(json.dumps(when.to_json()))).repeat == when.repeat
        for language in ("en", "zh"):
            assert dates.describe_span(when.moved(now), when.end, now, language, habits)
            assert dates.describe(when.at_default_hour(now), now, language, habits)
            assert when.repeat is None or dates.describe_repeat(when.repeat, language) not in ("repeating", "重复")


@settings(max_examples=400)
@given(date_like | st.text(max_size=60), moments, conventions, st.booleans())
def test_any_text(text, now, habits, past):
    use(text, now, habits, past)


@pytest.mark.parametrize(
    "piece",
    ["1", "1 to", "1, 2 and", "3rd, 4th, 5th", "monday", "tomorrow at 5 -", "every day", "一点到", "9" * 9, "("],
)
def test_two_thousand_words_of_one_kind(piece):
    text = " ".join([piece] * (2000 // len(piece.split())))
    assert len(dates.phrases(text)) <= 40
    assert dates.read(text, datetime(2027, 3, 10, tzinfo=ZONES[0])) is None
