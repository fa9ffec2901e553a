from datetime import date, datetime, time
from zoneinfo import ZoneInfo

import pytest

from assistant.plugin import AssistantError, Context, When
from assistant.tools.weather.briefing import summary
from assistant.tools.weather.tools import check_weather, get_weather
from support import ZONE, call

TODAY, WET, DRY = (date(2027, 3, day) for day in (10, 11, 12))


def at(hour, minute=0, day=WET):
    return datetime.combine(day, time(hour, minute), ZoneInfo(ZONE))


@pytest.fixture(autouse=True)
def at_home(server):
    server.use("home = 'Boston'\nunits = 'celsius'")


@pytest.mark.parametrize(
    ("sky", "when", "holds", "fact"),
    [
        ("rain", When(WET), True, "80%"),
        ("rain", When(DRY), False, "5%"),
        ("rain", None, False, "5%"),
        ("rain", When(at(8), at(11)), False, "5%"),
        ("dry", When(DRY), True, "5%"),
        ("dry", When(TODAY, date(2027, 3, 14)), False, "80%"),
        ("snow", When(WET), False, "No snow"),
        ("frost", When(DRY), True, "0 to 12°C"),
        ("frost", When(TODAY, part_of_day=(time(18), time(23, 59))), True, "Frost"),
        ("cold", When(DRY), True, "°C"),
        ("hot", When(DRY), False, "12°C"),
        ("wind", When(DRY), False, "16 km/h"),
    ],
)
def test_a_condition_says_which_way_it_went(sky, when, holds, fact):
    result = call(check_weather, sky=sky, date=when)
    assert result.holds == holds and fact in result.reply


def test_a_condition_is_never_guessed(server):
    server.nulls = {"wind_speed_10m", "wind_speed_10m_max"}
    for sky, day in (("wind", DRY), ("dry", date(2027, 5, 1))):
        with pytest.raises(AssistantError, match="forecast"):
            call(check_weather, sky=sky, date=When(day))


def test_the_briefing_is_one_line_or_nothing(server):
    line = summary(Context.current(), WET)
    assert "80%" in line and "\n" not in line
    assert summary(Context.current(), date(2027, 5, 1)) == ""
    server.use()
    assert summary(Context.current(), WET) == ""


def test_each_day_named_is_answered():
    result = call(get_weather, date=When(WET, also=(When(date(2027, 3, 15)),)))
    assert [each["start"] for each in result.data["forecast"]] == ["2027-03-11", "2027-03-15"]


def test_a_chance_of_rain_is_for_the_hour_before_its_stamp():
    chances = [call(get_weather, date=When(at(hour, 30))).data["forecast"][0]["chance"] for hour in (13, 14, 16, 17)]
    assert chances == [5, 80, 80, 5]


def test_hours_follow_the_zone_and_polar_night_has_no_sunrise(server):
    server.fixed = (
        200,
        {
            "timezone": ZONE,
            "utc_offset_seconds": -5 * 3600,
            "hourly": {"time": ["2027-03-15T11:00", "2027-03-15T12:00"], "temperature_2m": [11, 12]},
            "daily": {
                "time": ["2027-03-15"],
                "temperature_2m_max": [12],
                "sunrise": ["2027-03-15T00:00"],
                "sunset": ["2027-03-15T00:00"],
            },
        },
    )
    day = date(2027, 3, 15)
    assert "11°C" in call(get_weather, date=When(at(12, day=day))).reply
    assert "sunrise" not in call(get_weather, date=When(day)).reply
