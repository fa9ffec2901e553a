from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.plugin import Context, Ref, When, tool
from assistant.plugin.matching import terms
from assistant.writing.grounds import Grounds


@tool(risk="add")
def book(
    title: str,
    time: When,
    location: str = "",
    series: bool = False,
    seats: int = 1,
    guests: list[str] | None = None,
    meal: Literal["lunch", "late_dinner"] | None = None,
):
    """Book a table."""


@tool(risk="change")
def switch(lamp: Ref, lit: bool):
    """Switch a lamp."""


def grounded(request, tool=book, earlier=(), **written):
    return Grounds(request, Context.current(), earlier).call(tool, written)


@pytest.mark.parametrize(
    ("request_", "name", "written", "said"),
    [
        ("supper with Ana", "location", "Office", None),
        ("supper with Ana", "location", "Ana", None),
        ("supper in Lyon", "location", "Lyon, France", "Lyon"),
        ("supper at the old mill", "location", "the office", None),
        ("在老王家吃 supper", "location", "老王家", "老王家"),
        ("supper with Ana", "series", True, None),
        ("supper, the whole series", "series", True, True),
        ("以后每次 supper", "series", True, True),
        ("supper with Ana", "seats", 4, None),
        ("supper for twenty two", "seats", 22, 22),
        ("supper with Bo and Cy", "guests", ["bo", "Dee", "Cy"], ["Bo", "Cy"]),
        ("supper with Ana", "meal", "lunch", None),
        ("supper, a late dinner", "meal", "late_dinner", "late_dinner"),
    ],
)
def test_an_optional_value_is_kept_only_as_the_user_said_it(request_, name, written, said):
    title = "supper with Ana" if "Ana" in request_ else "supper"
    assert grounded(request_, title=title, **{name: written}).said.get(name) == said


@pytest.mark.parametrize(
    ("request_", "written", "title"),
    [
        ("book tea with Ana tomorrow", "Tea Meeting with Ana", "tea with Ana"),
        ("book tea with my aunt tomorrow", "Tea with aunt tomorrow", "tea with my aunt"),
        ("book something tomorrow", "Team meeting", None),
        ("明天跟会计对账", "Reconcile accounts", None),
    ],
)
def test_a_title_is_the_users_own_words(request_, written, title):
    assert grounded(request_, title=written, time="tomorrow").said.get("title") == title


@pytest.mark.parametrize("written", [{"time": "5pm"}, {"time": "2027-03-11 17:00"}, {"time": "2023-01-01"}, {}])
def test_a_time_is_the_whole_phrase(written):
    assert grounded("tea tomorrow at 5pm", title="tea", **written).said["time"] == "tomorrow at 5pm"
    assert "time" not in grounded("tea with Ana", title="tea", **written).said


def test_a_flag_that_must_be_given_needs_a_word_for_its_value():
    assert grounded("turn off the porch lamp", switch, lamp="porch", lit=False).said == {"lamp": "porch", "lit": False}
    assert grounded("turn off the porch lamp", switch, lamp="porch", lit=True).said == {"lamp": "porch"}


def test_a_pointer_is_no_name():
    assert grounded("the second one off", switch, lamp="second one", lit=False)[:2] == ({"lit": False}, 1)


def test_only_a_needed_value_comes_from_an_earlier_turn_and_it_is_not_exact():
    found = grounded("again tomorrow", earlier=["tea in Lyon"], title="tea", time="tomorrow", location="Lyon")
    assert (found.said, found.exact) == ({"title": "tea", "time": "tomorrow"}, False)


WORDS = st.lists(
    st.sampled_from(["tea", "with", "Ana", "at", "5pm", "Lyon", ",", "明天", "喝茶", "the", "-"]), max_size=7
)


@given(WORDS, st.dictionaries(st.sampled_from(["title", "time", "location"]), WORDS.map(" ".join) | st.text()))
def test_no_word_gets_into_a_call_more_often_than_it_was_said(words, written):
    used = terms(" ".join(grounded(" ".join(words), **written).said.values()))
    assert all(used.count(word) <= terms(" ".join(words)).count(word) for word in used)
