import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from assistant.plugin import AssistantError, Context, NotFound, Ref, UsageError
from assistant.tools.agenda import feed_commands, feeds
from assistant.tools.agenda.commands import agenda, export_file, list_collections
from assistant.tools.agenda.events import delete_event, move_event
from assistant.tools.agenda.schedule import query_schedule
from calendar_support import add, calendar, component, files, listed, on, starts, when
from support import call, run

SECRET = "private-8f3a"
REVIEW = component("VEVENT", "a", "SUMMARY:Review|DTSTART:20270311T140000Z|DURATION:PT1H")
RETRO = component("VEVENT", "b", "SUMMARY:Retro|DTSTART:20270312T150000Z|DURATION:PT1H|RRULE:FREQ=YEARLY")
COPY = [("2027-03-11T09:00", "Review"), ("2027-03-12T10:00", "Retro")]


def feed(*events):
    return calendar("X-WR-CALNAME:Work", *events).encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = self.server.replies.get(self.path, (404, {}, b""))
        if "ETag" in headers and self.headers["If-None-Match"] == headers["ETag"]:
            status, body = 304, b""
        self.server.statuses.append(status)
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("ASSISTANT_OFFLINE", "")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.replies, server.statuses = f"http://127.0.0.1:{server.server_port}/{SECRET}", {}, []
        server.serve = lambda *reply: server.replies.update({f"/{SECRET}": reply})
        server.serve(200, {"ETag": '"1"'}, feed(REVIEW, RETRO))
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def do(command, *arguments):
    return command.function(Context.current(), *arguments)


def test_a_feed_is_in_every_answer_and_in_no_collection(server):
    assert do(feed_commands.subscribe, server.url).reply == "Subscribed to “Work”, read-only. Events: 2."
    do(feed_commands.subscribe, server.url)
    assert (listed(), files()) == (COPY, [])
    assert starts("2031-03-01", "2031-04-01") == ["2031-03-12T11:00"]
    assert "Review" in call(query_schedule, date=on("tomorrow at 9:30am"), free=True).reply
    assert b"Review" not in do(export_file).output
    do(feed_commands.unsubscribe, "work")
    assert listed() == []
    with pytest.raises(NotFound):
        do(feed_commands.refresh)


def test_the_address_is_in_one_private_file_and_never_shown(server, home):
    done = [run("calendar", "subscribe", "-", "--json", stdin=server.url), run("calendar", "list", "--json")]
    server.serve(500, {}, SECRET.encode())
    done += [run("calendar", "refresh"), run("calendar", "subscribe", f"{server.url}x")]
    assert [each.returncode for each in done] == [0, 0, 1, 1]
    assert json.loads(done[1].stdout)["subscriptions"] == [{"name": "Work", "events": 2, "status": "updated just now"}]
    assert SECRET not in "".join(each.stdout + each.stderr for each in done)
    [holder] = [path for path in home.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()]
    assert holder.stat().st_mode & 0o077 == 0


def test_the_job_follows_redirects_and_fetches_only_what_is_due_and_changed(server, monkeypatch):
    server.serve(302, {"Location": "/moved"}, b"")
    server.replies["/moved"] = 200, {"ETag": '"1"'}, feed(REVIEW, RETRO)
    do(feed_commands.subscribe, server.url)
    do(feed_commands.keep_fresh)
    monkeypatch.setenv("ASSISTANT_NOW", "2027-03-10T11:00")
    do(feed_commands.keep_fresh)
    assert (server.statuses, listed()) == ([302, 200, 302, 304], COPY)
    server.replies["/moved"] = 200, {"ETag": '"2"'}, feed(REVIEW.replace("T14", "T16"))
    monkeypatch.setenv("ASSISTANT_NOW", "2027-03-10T12:00")
    do(feed_commands.keep_fresh)
    assert listed() == [("2027-03-11T11:00", "Review")]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((404, {}, b""), "may have been reset"),
        ((503, {}, b""), "HTTP 503"),
        ((302, {"Location": f"/{SECRET}"}, b""), "without end"),
        ((200, {}, b"<html>Sign in</html>"), "not a whole, readable calendar"),
        ((200, {}, feed(REVIEW)[:-20]), "not a whole, readable calendar"),
        ((200, {}, feed(REVIEW.replace("T14", "Tea"))), "not a whole, readable calendar"),
        ((200, {"Content-Length": 9999}, feed(REVIEW)), "cannot be reached"),
        ((200, {}, bytes(1_000_001)), "larger than 1 MB"),
    ],
    ids=["gone", "down", "loop", "page", "cut", "unreadable", "dropped", "huge"],
)
def test_the_last_good_copy_stays(server, monkeypatch, reply, reason):
    monkeypatch.setattr(feeds, "MOST_IMPORT_MB", 1)
    do(feed_commands.subscribe, server.url)
    server.serve(*reply)
    with pytest.raises(AssistantError, match=reason):
        do(feed_commands.refresh)
    assert listed() == COPY
    assert reason in do(list_collections).text


def test_one_broken_event_keeps_its_last_version(server):
    do(feed_commands.subscribe, server.url)
    server.serve(200, {}, feed(REVIEW.replace("T14", "Tea"), RETRO.replace("T15", "T16")))
    do(feed_commands.refresh)
    assert starts() == ["2027-03-11T09:00", "2027-03-12T11:00"]


def test_offline_the_copy_is_used_with_its_age(server, monkeypatch):
    do(feed_commands.subscribe, server.url)
    monkeypatch.setenv("ASSISTANT_OFFLINE", "1")
    monkeypatch.setenv("ASSISTANT_NOW", "2027-03-12T10:00")
    do(feed_commands.keep_fresh)
    ctx = Context.current()
    assert "Retro" in agenda.function(ctx).text
    assert "updated 2 days ago" in ctx.warnings[0]
    assert server.statuses == [200]


def test_its_events_cannot_be_changed_and_do_not_stop_a_day_being_cleared(server):
    do(feed_commands.subscribe, server.url)
    with pytest.raises(AssistantError, match="read-only subscription “Work”"):
        call(move_event, title=Ref("review"), time=when("4pm"))
    add("Swim", "tomorrow at 6pm")
    assert "I left “Review” as it is" in call(delete_event, title=Ref(), date=on("tomorrow"), all=True).reply
    assert listed() == COPY


def test_only_web_addresses_are_taken_and_a_failure_stores_nothing(server, home):
    assert feeds.address(Context.current(), "webcal://127.0.0.1/a.ics") == "https://127.0.0.1/a.ics"
    for text in ("calendar.ics", f"file://{home}/a.ics", "https://"):
        with pytest.raises(UsageError):
            do(feed_commands.subscribe, text)
    with pytest.raises(AssistantError, match="Not subscribed"):
        do(feed_commands.subscribe, f"{server.url}x")
    assert not (home / "subscriptions").exists()


def test_a_damaged_address_is_named_and_the_copy_still_shows(server, home):
    do(feed_commands.subscribe, server.url)
    next(home.glob("subscriptions/*/source.json")).write_text("[1]")
    ctx = Context.current()
    assert "Review" in agenda.function(ctx).text
    assert "has lost its address" in ctx.warnings[0]
