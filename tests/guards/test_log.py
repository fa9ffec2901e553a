import json

import pytest
from scripted import User, serve, step, sure

from assistant.agent import log
from assistant.agent.events import Consent, Status, Text
from assistant.plugin import Markdown, Result, tool
from support import run


@tool(risk="read")
def get_token(text: str = "", api_key: str = "") -> Result:
    """Say it back."""
    return Result(f"Said {text}", [Markdown("what was read from a file")])


def written():
    return "".join(file.read_text() for file in log.files() if file.exists())


def test_a_request_is_shown_step_by_step(configure):
    configure('[permissions]\ncreate_reminder = "ask"')
    call = sure("create_reminder", text="oil the gate", time="tomorrow at 5pm")
    planned = step(call, raw="call:create_reminder{…}", scores={"create_reminder": 0.91, "get_token": 0.04})
    serve(planned, Text("Anything else?"), text="gate \x1b[2J", confirm=User(Consent.YES))
    shown = run("log").stdout
    expected = [
        "Request   gate \\x1b[2J",
        "Routed    create_reminder 0.91, get_token 0.04",
        "Model     call:create_reminder{…}",
        '"time": "tomorrow at 5pm"',
        '"time": "2027-03-11T17:00:00-05:00"',
        "Decision  ask: yes",
        "Result    done (",
        "Changed   ",
        "Said      Anything else?",
        "Status    done (",
    ]
    places = [shown.index(each) for each in expected]
    assert places == sorted(places)


def test_list_show_stats_and_clear():
    for said in ({"text": "one"}, {"text": 2}, {"text": "three"}, {"text": "four"}):
        serve(sure("get_token", **said), tools=[get_token], text=str(said["text"]))
    serve(sure("get_token"), tools=[get_token], dry_run=True, text="five")
    listed = json.loads(run("log", "list", "-n", "3", "--json").stdout)
    assert [each["text"] for each in listed] == ["three", "four", "five"]
    assert "Said three" in run("log", "show", listed[0]["id"][:8]).stdout
    assert run("log", "stats").stdout.splitlines()[1].split()[:4] == ["get_token", "4", "75%", "1"]
    assert run("log", "clear").returncode == 0
    assert (run("log").returncode, written()) == (3, "")


def test_it_is_private_and_leaves_out_what_was_read():
    serve(sure("get_token"), tools=[get_token])
    file = log.files()[1]
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert "read from a file" not in written()


@pytest.mark.parametrize(
    "text",
    [
        "my wifi password is tr0ub4dor",
        "the pin for the side door is tr0ub4dor.",
        "路由器密码是tr0ub4dor",
        "open https://me:tr0ub4dor@example.org",
        "token=tr0ub4dor",
    ],
)
def test_a_secret_in_a_request_is_hidden_everywhere(text):
    serve(step(sure("get_token", text="tr0ub4dor"), raw=text), tools=[get_token], text=text)
    assert "tr0ub4dor" not in written()
    assert log.HIDDEN in written()


def test_secrets_of_arguments_and_the_environment_are_hidden(monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "from-the-shell")
    serve(sure("get_token", text="from-the-shell from-the-call", api_key="from-the-call"), tools=[get_token])
    assert "from-the" not in written()
    assert "get_token" in written()


def test_it_keeps_to_its_size_and_the_oldest_go_first(configure):
    configure("[log]\nmax_mb = 0.004")
    for number in range(20):
        serve(Text("words " * 50), text=f"request {number}")
    texts = [record["text"] for record in log.records()]
    assert texts[0] == "request 19"
    assert "request 0" not in texts
    assert sum(file.stat().st_size for file in log.files()) <= 4000


def test_it_can_be_turned_off(configure):
    configure("[log]\nenabled = false")
    serve(Text("hello"))
    assert written() == ""
    assert "log.enabled" in run("log").stderr


def test_a_line_cut_short_spoils_no_other():
    serve(Text("a"), text="first")
    log.files()[1].write_bytes(log.files()[1].read_bytes() + b'\n{"id": "12')
    serve(Text("b"), text="second")
    assert [record["text"] for record in log.records()] == ["second", "first"]


def test_a_log_that_cannot_be_written_does_not_fail_the_request():
    log.files()[1].mkdir(parents=True)
    assert serve(Text("hello")).status is Status.DONE
