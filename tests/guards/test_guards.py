"""Each guard is tripped by a real tool, through the loop."""

import threading
import time

import pytest
from scripted import User, serve, step, sure

from assistant.agent.events import Call, Consent, Status, Text
from assistant.plugin import Change, Context, Item, Result, Series, Transient, off_the_clock, tool

PATIENCE = 60  # seconds that a test waits for something that must happen


@pytest.fixture
def release():
    """What stuck tools wait for."""
    flag = threading.Event()
    yield flag
    flag.set()


def reader(name, work):
    def function() -> str:
        """Look something up."""
        return work()

    function.__name__ = name
    return tool(risk="read")(function)


def writer(folder):
    @tool(risk="add", proposes=True)
    def write(name: str) -> Result:
        """Write a file."""
        return Result(f"Wrote {name}.", changes=[Change(folder / name, None, b"x")])

    return write


def failing(times, error=Transient):
    tries = []

    def work():
        tries.append(time.monotonic())
        if len(tries) <= times:
            raise error("the line is busy")
        return "fine"

    return tries, work


def test_a_stuck_tool_is_given_up_and_its_late_changes_are_dropped(configure, home, release):
    configure("[guards]\ntimeouts = { slow = 0.1 }")
    threads = []

    @tool(risk="add", proposes=True)
    def slow(ctx: Context) -> Result:
        """Write late."""
        threads.append(threading.current_thread())
        release.wait()
        ctx.remember("weather.home", "Oslo")
        return Result("Wrote it.", changes=[Change(home / "late", None, b"x")])

    end = serve(sure("slow"), tools=[slow])
    release.set()
    threads[0].join(PATIENCE)
    assert (end.status, end.outcomes[0].fault) == (Status.FAILED, "timeout")
    assert "It changed nothing" in end.reply
    assert not (home / "late").exists()
    assert "Oslo" not in (home / "config.toml").read_text()


def test_an_outside_effect_that_times_out_is_uncertain(configure, release):
    configure("[guards]\ntimeout_seconds = 0.1")

    @tool(risk="add")
    def switch_on() -> None:
        """Switch a lamp on."""
        release.wait()

    end = serve(sure("switch_on"), tools=[switch_on])
    assert (end.status, end.outcomes[0].fault) == (Status.FAILED, "uncertain")
    assert "may or may not" in end.reply


def test_waiting_off_the_clock_has_a_limit_of_its_own(configure, release):
    def wait(seconds):
        with off_the_clock():
            release.wait(seconds)
        return "built"

    configure("[guards]\ntimeout_seconds = 1")
    assert serve(sure("build"), tools=[reader("build", lambda: wait(1.3))]).reply == "built"
    configure("[guards]\nwaiting_seconds = 0.1")
    assert serve(sure("build"), tools=[reader("build", lambda: wait(None))]).outcomes[0].fault == "timeout"


@pytest.mark.parametrize("error", [Transient, ConnectionResetError, TimeoutError])
def test_a_passing_fault_is_retried_with_back_off(configure, error):
    configure("[guards]\nretry_seconds = 0.05")
    tries, work = failing(2, error)
    assert serve(sure("look"), tools=[reader("look", work)]).reply == "fine"
    assert tries[1] - tries[0] >= 0.05
    assert tries[2] - tries[1] >= 0.1


def test_retries_run_out(configure):
    configure("[guards]\nretry_seconds = 0")
    tries, work = failing(9)
    end = serve(sure("look"), tools=[reader("look", work)])
    assert (end.status, len(tries), end.reply) == (Status.FAILED, 3, "That did not work: the line is busy")


def test_neither_a_bug_nor_an_outside_effect_is_retried():
    tries, work = failing(9, KeyError)
    assert "KeyError" in serve(sure("look"), tools=[reader("look", work)]).reply
    effects, act = failing(9)

    @tool(risk="add")
    def order() -> str:
        """Order something."""
        return act()

    assert serve(sure("order"), tools=[order]).status is Status.FAILED
    assert (len(tries), len(effects)) == (1, 1)


def test_the_breaker_opens_then_recovers(configure):
    settings = "[guards]\nretries = 0\nbreaker_failures = 2\nbreaker_seconds = {}"
    tries, work = failing(3)

    def faults(count):
        return [serve(sure("look"), tools=[reader("look", work)]).outcomes[0].fault for _ in range(count)]

    configure(settings.format(3600))
    assert (faults(3), len(tries)) == (["error", "error", "breaker"], 2)
    configure(settings.format(0))  # the rest is over, and the trial call fails
    assert faults(1) == ["error"]
    configure(settings.format(3600))
    assert faults(1) == ["breaker"]
    configure(settings.format(0))
    assert faults(1) == [""]
    configure(settings.format(3600))
    assert faults(1) == [""]


@pytest.mark.parametrize(
    ("settings", "named"),
    [("[agent]\nmax_steps = 2", "agent.max_steps"), ("[guards]\nmax_calls = 2", "guards.max_calls")],
)
def test_a_budget_stops_the_request_and_the_reply_says_what_was_not_done(configure, tmp_path, settings, named):
    configure(settings)
    calls = [Call("write", {"name": name}, sure=True, text=f"write {name}") for name in "abc"]
    end = serve(*calls, tools=[writer(tmp_path)])
    assert end.status is Status.FAILED
    assert end.reply.startswith("Wrote a.\nWrote b.\n")
    assert end.reply.endswith(f"({named}). Not done: write c")
    assert not (tmp_path / "c").exists()


def test_the_token_budget(configure):
    configure("[guards]\nmax_tokens = 10")
    end = serve(*[Text("on ", tokens=4)] * 50)
    assert (end.status, end.reply) == (
        Status.FAILED,
        "on on \nI stopped at the limit of 10 tokens (guards.max_tokens).",
    )


def test_the_time_budget(configure, tmp_path):
    configure("[guards]\nmax_seconds = 0.1")
    tools = [reader("look", lambda: time.sleep(0.2)), writer(tmp_path)]
    end = serve(sure("look"), sure("write", name="a"), tools=tools)
    assert "guards.max_seconds" in end.reply
    assert not (tmp_path / "a").exists()


def test_time_spent_on_a_confirmation_is_not_counted(tmp_path):
    def ponder():
        time.sleep(0.3)
        return Consent.YES

    start = time.monotonic()
    end = serve(Call("write", {"name": "a"}), tools=[writer(tmp_path)], confirm=User(ponder))
    assert end.status is Status.DONE
    assert end.seconds <= time.monotonic() - start - 0.3


@pytest.mark.parametrize(
    "flood",
    [Result("x" * 5000), Result("x", [Series("s", [1.0] * 5000)]), Result("x", items=[Item("k", "i", "t")] * 5000)],
)
def test_a_large_result_is_cut(configure, flood):
    configure("[guards]\nresult_characters = 100")
    result = serve(sure("look"), tools=[reader("look", lambda: flood)]).outcomes[0].result
    assert len(result.text) < 200
    assert not result.views
    assert not result.items


def test_a_large_error_is_cut(configure):
    configure("[guards]\nresult_characters = 100")
    assert len(serve(sure("look"), tools=[reader("look", lambda: {}["x" * 5000])]).reply) < 250


def test_a_tool_that_exits_ends_only_itself():
    tools = [reader("leave", lambda: exit(1)), reader("look", lambda: "fine")]
    end = serve(step(sure("leave"), sure("look")), tools=tools)
    assert [each.status for each in end.outcomes] == [Status.FAILED, Status.DONE]


def test_reads_run_together_and_answer_in_order():
    meeting = threading.Barrier(3, timeout=20)
    tools = [reader(name, lambda name=name: [meeting.wait(), name][1]) for name in "abc"]
    assert serve(step(*map(sure, "abc")), tools=tools).reply == "a\nb\nc"


def test_a_read_sees_the_changes_before_it_and_none_after(tmp_path):
    folder = tmp_path / "files"
    look = reader("look", lambda: "saw " + ",".join(sorted(file.name for file in folder.glob("*"))))
    calls = [sure("write", name="a"), sure("look"), sure("look"), sure("write", name="b"), sure("look")]
    assert serve(step(*calls), tools=[look, writer(folder)]).reply == "Wrote a.\nsaw a\nsaw a\nWrote b.\nsaw a,b"


def test_after_a_failure_nothing_more_is_changed(tmp_path):
    tools = [writer(tmp_path), reader("broken", lambda: 1 / 0), reader("look", lambda: "fine")]
    end = serve(step(sure("write", name="a"), sure("broken"), sure("write", name="b"), sure("look")), tools=tools)
    assert (end.status, (tmp_path / "a").exists(), (tmp_path / "b").exists()) == (Status.FAILED, True, False)
    assert end.reply.endswith("fine\nNot done: write a file")


def test_a_cancel_frees_the_request_from_a_stuck_tool(tmp_path, release):
    cancelled = threading.Event()
    tools = [reader("stuck", lambda: [cancelled.set(), release.wait()]), writer(tmp_path)]
    end = serve(step(sure("stuck"), sure("write", name="a")), tools=tools, cancelled=cancelled)
    assert (end.status, end.reply) == (Status.DECLINED, "Cancelled.\nNot done: write a file")


@pytest.mark.parametrize("call", [sure("write", name=3), sure("write", name="a", mode="b"), sure("imagined")])
def test_an_invalid_call_never_reaches_a_tool(tmp_path, call):
    end = serve(call, tools=[writer(tmp_path / "files")])
    assert (end.status, end.outcomes[0].fault) == (Status.FAILED, "arguments")
    assert not (tmp_path / "files").exists()
