"""Helpers for the tests of events, reminders and ringing."""

import asyncio
import os
from pathlib import Path

from icalendar import Calendar

from assistant import dates
from assistant.plugin import Context
from assistant.tools.agenda.commands import agenda
from assistant.tools.agenda.events import create_event
from assistant.tools.agenda.reminders import create_reminder
from support import call


def when(phrase, *, past=False):
    ctx = Context.current()
    found = dates.read(phrase, ctx.now, ctx.conventions, past=past)
    assert found, phrase
    return found


def on(phrase):
    return when(phrase, past=True)


def add(title, phrase, **arguments):
    return call(create_event, title=title, time=when(phrase), **arguments)


def remind(text, phrase, **arguments):
    return call(create_reminder, text=text, time=when(phrase), **arguments)


def listed(first="2027-03-10", end="2027-04-01"):
    """The start, to the minute, and the title of everything in the agenda."""
    return [(entry["start"][:16], entry["title"]) for entry in agenda.function(Context.current(), first, end).data]


def starts(*window, **edges):
    return [start for start, _ in listed(*window, **edges)]


def vdir():
    return Path(os.environ["ASSISTANT_HOME"]) / "calendars"


def files():
    return sorted(vdir().glob("*/*.ics"))


def stored(kind):
    return [component for file in files() for component in Calendar.from_ical(file.read_bytes()).walk(kind)]


def component(kind, uid, lines):
    """`lines` are separated by |."""
    return f"BEGIN:{kind}|UID:{uid}|DTSTAMP:20270101T000000Z|{lines}|END:{kind}"


def calendar(*components):
    return "|".join(["BEGIN:VCALENDAR|VERSION:2.0|PRODID:-//other//EN", *components, "END:VCALENDAR|"]).replace(
        "|", "\r\n"
    )


def put(name, *components, collection="personal"):
    """A file as another program would have left it."""
    path = vdir() / collection / f"{name}.ics"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(calendar(*components).encode())
    return path


def put_event(name, lines, **options):
    return put(name, component("VEVENT", name, f"SUMMARY:{name}|{lines}"), **options)


def put_task(name, lines, **options):
    return put(name, component("VTODO", name, f"SUMMARY:{name}|{lines}"), **options)


async def until(condition):
    """Wait for another process."""
    async with asyncio.timeout(120):
        while not condition():
            await asyncio.sleep(0.05)
