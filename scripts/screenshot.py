"""Makes docs/chat.svg: the real chat and model, in a scratch home with a fixed clock and a made-up week."""

import asyncio
import html
import json
import math
import os
import re
import sys
import tempfile
import threading
from collections.abc import Callable
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from rich.cells import cell_len
from textual.pilot import Pilot

from assistant import dates, settings
from assistant.agent.events import Finished, Status
from assistant.plugin import Context, registry
from assistant.plugin.commits import commit
from assistant.tui.app import ChatApp
from assistant.tui.confirm import QUIET_SECONDS, Confirm
from assistant.tui.prompt import Prompt

IMAGE = Path(__file__).parent.parent / "docs" / "chat.svg"
SIZE = 118, 33
FONTS = "Menlo, DejaVu Sans Mono, Consolas, monospace"
NOW = datetime(2027, 5, 12, 9, 20)
REQUESTS = [
    "What's the weather tomorrow?",
    "What's on my calendar tomorrow?",
    "周五下午三点安排产品评审会",
]
DRAFT = "Coffee with Marta tomorrow at 10am at Café Tati"
EVENTS = {
    "Design review": "today at 11am",
    "Lunch with Inês": "today at 12:30pm",
    "Climbing": "today at 7pm",
    "Quarterly planning": "tomorrow 9:30am to 11am",
    "Piano lesson": "tomorrow at 4pm",
}
REMINDERS = {"Send the invoice": "today at 3pm"}


class Forecast(BaseHTTPRequestHandler):
    """Stands in for the weather service, so that the picture needs no network."""

    def do_GET(self) -> None:
        hours = [NOW.replace(hour=0, minute=0) + timedelta(hours=number) for number in range(72)]
        degrees = [18 - 5 * math.cos((time.hour - 3) * math.pi / 12) + time.day % 3 for time in hours]
        daily = {
            "time": [str(time.date()) for time in hours[::24]],
            "temperature_2m_min": [min(degrees[start : start + 24]) for start in (0, 24, 48)],
            "temperature_2m_max": [max(degrees[start : start + 24]) for start in (0, 24, 48)],
            "weather_code": [0, 2, 61],
            "precipitation_probability_max": [0, 10, 70],
        }
        hourly = {"time": [time.isoformat() for time in hours], "temperature_2m": degrees}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"utc_offset_seconds": 3600, "daily": daily, "hourly": hourly}).encode())

    def log_message(self, *_: object) -> None:
        pass


def furnish(home: str) -> None:
    server = HTTPServer(("127.0.0.1", 0), Forecast)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    os.environ.pop("NO_COLOR", None)
    os.environ.update(ASSISTANT_HOME=home, ASSISTANT_NOW=NOW.isoformat(), ASSISTANT_OFFLINE="0", no_proxy="127.0.0.1")
    os.environ.update(TZ="Europe/Lisbon", LC_ALL="en_GB.UTF-8")
    settings.save("weather.url", f"http://127.0.0.1:{server.server_port}")
    settings.save("weather.home", "Lisbon")
    ctx = Context.current()
    tools, _ = registry.load_tools(ctx.settings)
    for tool, key, items in ("create_event", "title", EVENTS), ("create_reminder", "text", REMINDERS):
        for name, phrase in items.items():
            commit(ctx, tools[tool](ctx, **{key: name, "time": dates.read(phrase, ctx.now, ctx.conventions)}))


def portable(svg: str) -> str:
    """Rich links a web font, and measures text in characters, which would squeeze Chinese to half its width."""

    def measured(text: re.Match[str]) -> str:
        characters = html.unescape(text["content"])
        length = float(text["length"]) * cell_len(characters) / len(characters)
        return f'textLength="{length:g}"{text["rest"]}'

    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL).replace("Fira Code, monospace", FONTS)
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    return re.sub(r'textLength="(?P<length>[\d.]+)"(?P<rest>[^>]*>(?P<content>[^<]+))', measured, svg)


async def until(pilot: Pilot[None], condition: Callable[[], object]) -> None:
    while not condition():
        await pilot.pause(0.05)


async def photograph() -> str:
    app = ChatApp()
    async with app.run_test(size=SIZE) as pilot:
        chat = app.chat
        await until(pilot, lambda: not chat.runner.is_loading)
        for request in REQUESTS:
            await chat.on_prompt_sent(Prompt.Sent(request))
            await until(pilot, lambda: chat.status.unanswered == 0 or isinstance(app.screen, Confirm))
            if isinstance(app.screen, Confirm):
                await pilot.pause(2 * QUIET_SECONDS)
                await pilot.press("right", "enter")
                await until(pilot, lambda: chat.status.unanswered == 0)
            ending = next(turn for turn in chat.transcript.turns if turn.text == request).events[-1]
            assert isinstance(ending, Finished)
            print(f"{request}\n{ending.reply}\n", file=sys.stderr)
            if ending.status is not Status.DONE:
                sys.exit("That request was not done, so no picture was taken.")
        chat.prompt.fill(DRAFT)
        await until(pilot, lambda: chat.outlook.display)
        await pilot.pause(2)  # for the side panel
        return app.export_screenshot(simplify=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        furnish(home)
        IMAGE.write_text(portable(asyncio.run(photograph())), encoding="utf-8")


if __name__ == "__main__":
    main()
