"""Whatever a plugin's code does, its caller goes on, and stdout holds only results."""

import json
import threading

import pytest

from assistant.errors import NotFound, PluginFault, TimedOut
from assistant.plugin.guard import guarded
from support import run

TOOL = '''
import os, subprocess, sys, threading, time
from assistant.plugin import Result, command, tool
{top}
@tool(risk="read", available={available})
def hail() -> str:
    """Hail a person."""
    return "Hail."
'''


def test_a_bug_is_named_and_a_refusal_passes():
    def refuse():
        raise NotFound("no such thing")

    with pytest.raises(PluginFault, match="ZeroDivisionError"):
        guarded(divmod, 1, 0)
    with pytest.raises(NotFound):
        guarded(refuse)


def test_what_hangs_is_given_up_and_not_called_again_meanwhile():
    release, calls = threading.Event(), []

    def hang():
        calls.append(1)
        release.wait()

    for said in ("did not finish", "still not finished"):
        with pytest.raises(TimedOut, match=f"hang.*{said}"):
            guarded(hang, seconds=0.5)
    release.set()
    assert calls == [1]


@pytest.mark.parametrize(("top", "available"), [("time.sleep(600)", None), ("", "lambda _: time.sleep(600)")])
def test_a_plugin_that_hangs_is_skipped(plugin, configure, top, available):
    configure("[guards]\nhook_seconds = 0.5")
    plugin("slow.py", TOOL.format(top=top, available=available))
    done = run("tools", "--json")
    names = {each["function"]["name"] for each in json.loads(done.stdout)}
    assert ("undo" in names, "hail" in names) == (True, False)
    assert "slow" in done.stderr


@pytest.mark.parametrize(
    "noise",
    [
        "print('noise')",
        "os.write(1, b'noise')",
        "subprocess.run([sys.executable, '-c', 'print(\"noise\")'])",
        "[(each := threading.Thread(target=print, args=['noise'])).start(), each.join()]",
    ],
)
def test_what_a_plugin_prints_goes_to_stderr(plugin, noise):
    plugin("loud.py", TOOL.format(top=noise, available=f"lambda _: [{noise}]"))
    done = run("tools", "run", "hail")
    assert (done.stdout, done.stderr.count("noise")) == ("Hail.\n", 2)


@pytest.mark.parametrize(
    ("body", "code", "said"),
    [
        ("1 / 0", 1, "line 4: ZeroDivisionError"),
        ("time.sleep(600)", 1, "did not finish"),
        ("raise typer.Exit(3)", 3, ""),
        ("pass", 1, "must return a Result"),
    ],
)
def test_a_command_is_guarded(plugin, configure, body, code, said):
    configure("[guards]\nmax_seconds = 1")
    plugin("odd.py", f"import time, typer\nfrom assistant.plugin import command\n@command('odd')\ndef odd(ctx): {body}")
    done = run("odd")
    assert (done.returncode, done.stdout) == (code, "")
    assert said in done.stderr
    assert "Traceback" not in done.stderr


def test_a_plugin_with_broken_texts_is_skipped(plugin):
    plugin("polite/__init__.py", TOOL.format(top="", available=None))
    plugin("polite/replies.toml", '"hail.can" = "hail"')
    done = run("tools")
    assert ("undo" in done.stdout, "hail" in done.stdout) == (True, False)
    assert "gives hail.can no `en` text" in done.stderr
