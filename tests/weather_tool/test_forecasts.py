import json
import os
import re

import pytest

from assistant import dates, environment
from assistant.plugin import AssistantError, Context, NotFound, Question, Series, Transient, UsageError
from assistant.tools.weather import source
from assistant.tools.weather.background import at_home, keep_fresh
from assistant.tools.weather.tools import get_weather
from support import call, run

LATER = "2027-03-10T15:00"


def ask(phrase="", city="Boston", **options):
    ctx = Context.current()
    when = dates.read(phrase, ctx.now, ctx.conventions, past=True) if phrase else None
    assert when or not phrase
    return call(get_weather, city=city, date=when, **options)


def test_today_in_full_and_only_coordinates_leave(server):
    result = ask()
    assert result.text.splitlines() == [
        "Boston, Massachusetts, Wed 10 Mar: partly cloudy, 0 to 12°C, 5% chance of rain, now 5°C.",
        "No umbrella needed. Wear a coat.",
        "Wind up to 16 km/h, humidity 60%, UV index 3, sunrise 06:14, sunset 17:57.",
        "Forecast from just now, by Open-Meteo (https://open-meteo.com).",
    ]
    assert len(next(view for view in result.views if isinstance(view, Series)).values) == 24
    [query] = server.queries
    assert (query["latitude"], query["longitude"]) == ("42.36", "-71.06") and "boston" not in str(query).lower()


@pytest.mark.parametrize(
    ("phrase", "umbrella"),
    [
        ("tomorrow", True),
        ("tomorrow morning", False),
        ("tomorrow afternoon", True),
        ("tomorrow at 4pm", True),
        ("tomorrow at 8pm", False),
        ("this week", True),
        ("this weekend", False),
        ("tonight", False),
    ],
)
def test_the_umbrella_question_is_answered_for_the_time_asked(server, phrase, umbrella):
    result = ask(phrase)
    assert ("Take an umbrella." if umbrella else "No umbrella needed.") in result.text
    assert any(isinstance(view, Series) for view in result.views)


def test_rain_that_is_over_needs_no_umbrella(server, monkeypatch):
    monkeypatch.setenv("ASSISTANT_NOW", "2027-03-11T19:00")
    assert "No umbrella needed." in ask("today").text


def test_several_days_are_listed(server):
    lines = ask("this week").text.splitlines()
    assert lines[0] == "Boston, Massachusetts, Wed 10 Mar to Sun 14 Mar:"
    assert lines[3] == "  Thu 11 Mar  rain, 0 to 12°C, 80% chance of rain  (umbrella)"


def test_in_chinese(server):
    text = ask("明天", "北京市", language="zh").text
    assert text.startswith("北京（中国） 3月11日 周四：中雨，0～12°C，降雨概率 80%，现在 0°C。\n记得带伞。要穿厚外套。")


def test_today_is_the_citys_own_today(server):
    assert all("Tokyo, Japan, Thu 11 Mar" in ask(phrase, "Tokyo").text for phrase in ("", "today"))


@pytest.mark.parametrize(
    ("locale", "units", "expected"),
    [("en_US", "auto", "32 to 53°F"), ("en_GB", "auto", "0 to 12°C"), ("en_US", "celsius", "0 to 12°C")],
)
def test_units_follow_the_locale_unless_set(server, monkeypatch, locale, units, expected):
    monkeypatch.setenv("LC_ALL", f"{locale}.UTF-8")
    server.use(f"units = '{units}'")
    assert expected in ask().text


def test_unknown_units_are_refused(server):
    server.use("units = 'kelvin'")
    with pytest.raises(UsageError, match=r"weather\.units"):
        ask()


@pytest.mark.parametrize("phrase", ["", "tomorrow at 4pm", "this week"])
def test_nulls_are_left_out_and_never_read_as_dry_or_zero(server, phrase):
    server.nulls = {"weather_code", "precipitation_probability", "precipitation_probability_max"}
    server.nulls |= {"temperature_2m", "temperature_2m_min", "sunset", "uv_index_max"}
    text = ask(phrase).text
    assert "cannot say if you need an umbrella" in text and not re.search(r"None|\b0°|chance", text)


@pytest.mark.parametrize("phrase", ["March 26", "March 26 at 3pm", "next month", "March 1 2027"])
def test_outside_the_forecast_it_says_so(server, phrase):
    with pytest.raises(NotFound, match=r"no forecast for Boston.* covers Tue 9 Mar to Thu 25 Mar\.$"):
        ask(phrase)


def test_a_range_that_runs_past_the_horizon_says_where_it_ends(server):
    assert "no further than Thu 25 Mar" in ask("this month").text


def test_an_unknown_place_asks_no_server(server):
    with pytest.raises(NotFound, match="Did you mean Chicago, Illinois"):
        ask(city="Chicgo")
    assert not server.queries


FAULTS = [
    ((400, {"error": True, "reason": "Latitude must be in range"}), AssistantError, "Latitude must be in range"),
    ((429, {"error": True, "reason": "Daily limit exceeded"}), AssistantError, "too many requests"),
    ((503, {"error": True, "reason": "Overloaded"}), Transient, "out of order"),
    ((404, b"<html>"), AssistantError, "HTTP 404"),
    ((200, b"<html>Log in to use this Wi-Fi"), AssistantError, "not a forecast"),
    ((200, []), AssistantError, "not a forecast"),
    ((200, {"utc_offset_seconds": 0, "daily": {"time": []}, "hourly": {"time": []}}), AssistantError, "not a forecast"),
]


@pytest.mark.parametrize(("reply", "error", "words"), FAULTS)
def test_a_fault_is_told_and_never_replaces_the_cache(server, monkeypatch, reply, error, words):
    ask()
    server.fixed = reply
    with pytest.raises(error, match=f"no saved forecast for Denver.*{words}"):
        ask(city="Denver")
    monkeypatch.setenv("ASSISTANT_NOW", LATER)
    for _ in range(2):
        assert re.search(f"now 8°C.*from 5 hours ago.*{words}", ask().text, re.DOTALL)


def test_with_no_network_the_cache_answers_with_its_age_until_it_runs_out(server, monkeypatch):
    ask()
    monkeypatch.setenv("ASSISTANT_OFFLINE", "1")
    monkeypatch.setenv("ASSISTANT_NOW", "2027-03-13T12:00")
    assert re.search("Sat 13 Mar.*from 3 days ago.*network is switched off", ask().text, re.DOTALL)
    with pytest.raises(AssistantError, match="no saved forecast for Denver"):
        ask(city="Denver")
    monkeypatch.setenv("ASSISTANT_NOW", "2027-04-13T12:00")
    with pytest.raises(NotFound, match="switched off"):
        ask()
    assert len(server.queries) == 1


def test_a_silent_or_absent_server_falls_back_on_the_cache(server, monkeypatch):
    ask()
    monkeypatch.setenv("ASSISTANT_NOW", LATER)
    server.answering.clear()
    with monkeypatch.context() as patch:
        patch.setattr(source, "WAIT_WITH_CACHE", 0.2)
        assert "did not answer in time" in ask().text
    server.answering.set()
    server.shutdown()
    server.server_close()
    assert "cannot be reached" in ask().text


def test_a_damaged_cache_is_fetched_again_and_a_very_old_one_removed(server):
    ask(city="Denver")
    [old] = environment.cache_dir().glob("forecast-*")
    os.utime(old, (0, 0))
    ask()
    [file] = environment.cache_dir().glob("forecast-*")
    file.write_bytes(file.read_bytes().replace(b"11.5", b"91.5"))
    assert "0 to 12°C" in ask().text and len(server.queries) == 3


def test_a_fresh_cache_answers_without_loading_the_http_client(server):
    ask()
    done = run("weather", "Boston", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "0 to 12°C" in done.stdout and "weather.report" in done.stderr and "httpx" not in done.stderr
    assert len(server.queries) == 1


@pytest.mark.parametrize("offline", ["0", "1"])
def test_the_home_city_is_asked_for_once(server, monkeypatch, offline):
    monkeypatch.setenv("ASSISTANT_OFFLINE", offline)
    with pytest.raises(Question) as raised:
        ask(city="")
    with pytest.raises(NotFound):
        ask(city="", answers={raised.value.key: "Narnia"})
    assert "home city is now Portland, Maine" in ask(city="", answers={raised.value.key: "portland maine"}).text
    monkeypatch.delenv("ASSISTANT_OFFLINE")
    assert ask(city="here").text.startswith("Portland, Maine, ")


def test_the_job_keeps_home_fresh_and_the_glance_only_reads_the_cache(server, monkeypatch):
    keep_fresh.function(Context.current())
    server.use("home = 'Boston'")
    assert "Ask for the weather" in at_home.function(Context.current()).text and not server.queries
    for clock, fetches in (("10:00", 1), ("10:40", 1), ("10:50", 2)):
        monkeypatch.setenv("ASSISTANT_NOW", f"2027-03-10T{clock}")
        assert not keep_fresh.function(Context.current()) and len(server.queries) == fetches
    monkeypatch.setenv("ASSISTANT_NOW", LATER)
    text = at_home.function(Context.current()).text
    assert re.search("^Weather in Boston.*now 8°C.*Thu 11 Mar  rain.*4 hours ago, by Open-Meteo", text, re.DOTALL)
    assert len(server.queries) == 2


def test_the_command(server):
    homeless = run("weather")
    assert homeless.returncode == 3 and "--home" in homeless.stderr
    assert run("weather", "Paris,", "Texas", "--home").returncode == 0
    data = json.loads(run("weather", "--date", "tomorrow", "--json").stdout)
    [day] = data["forecast"]
    assert (data["place"], day["start"], day["umbrella"]) == ("Paris, Texas, United States", "2027-03-11", True)
    assert run("weather", "--date", "blursday").returncode == 2
