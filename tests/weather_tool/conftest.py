import json
import threading
from datetime import datetime, timedelta, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from assistant import environment

RAINY_DAY = "2027-03-11"  # from 15:00 to 18:00; every other hour is dry
HOURLY = {
    "temperature_2m": lambda time: time.hour / 2,
    "weather_code": lambda time: 63 if is_raining(time) else 2,
    "precipitation_probability": lambda time: 80 if is_raining(time) else 5,
    "wind_speed_10m": lambda time: 16.1,
    "relative_humidity_2m": lambda time: 60,
}
DAILY = {
    "temperature_2m_min": lambda day: 0.0,
    "temperature_2m_max": lambda day: 11.5,
    "weather_code": lambda day: 63 if day == RAINY_DAY else 2,
    "precipitation_probability_max": lambda day: 80 if day == RAINY_DAY else 5,
    "wind_speed_10m_max": lambda day: 16.1,
    "uv_index_max": lambda day: 3.15,
    "sunrise": lambda day: f"{day}T06:14",
    "sunset": lambda day: f"{day}T17:57",
}


def is_raining(time):
    return str(time.date()) == RAINY_DAY and 15 <= time.hour < 18


class OpenMeteo(BaseHTTPRequestHandler):
    """Answers as the forecast API is documented to: only the variables asked for, as parallel arrays."""

    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        self.server.queries.append(query)
        self.server.answering.wait()
        status, body = self.server.fixed or (200, self.forecast(query))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def forecast(self, query):
        assert query["timezone"] == "auto" and int(query["forecast_days"]) <= 16
        offset = timedelta(hours=9 if float(query["longitude"]) > 100 else -5)
        today = environment.now().astimezone(timezone(offset)).date()
        first, count = datetime.fromisoformat(str(today)), int(query["forecast_days"])
        past = int(query.get("past_days", 0))
        hours = [first + timedelta(hours=number) for number in range(-24 * past, 24 * count)]
        days = [str(time.date()) for time in hours[::24]]

        def table(names, makers, times):
            nulls = self.server.nulls
            return {
                name: [None if name in nulls else makers[name](time) for time in times] for name in names.split(",")
            }

        return {
            "latitude": float(query["latitude"]),
            "longitude": float(query["longitude"]),
            "utc_offset_seconds": int(offset.total_seconds()),
            "hourly": {"time": [f"{time:%Y-%m-%dT%H:%M}" for time in hours], **table(query["hourly"], HOURLY, hours)},
            "daily": {"time": days, **table(query["daily"], DAILY, days)},
        }

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, configure):
    """`fixed` replaces its reply, `nulls` blanks variables, and `use` writes more weather settings."""
    with ThreadingHTTPServer(("127.0.0.1", 0), OpenMeteo) as server:
        server.queries, server.fixed, server.nulls, server.answering = [], None, set(), threading.Event()
        server.answering.set()
        server.handle_error = lambda *_: None  # a client that gave up waiting
        url = f"http://127.0.0.1:{server.server_port}/v1/forecast"
        server.use = lambda settings="": configure(f"[weather]\nurl = '{url}'\n{settings}")
        server.use()
        monkeypatch.delenv("ASSISTANT_OFFLINE")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.answering.set()
        server.shutdown()
