"""The installed command, in a pseudo-terminal."""

import os
import pty
import re
import select
import subprocess
import sys
import termios
from contextlib import contextmanager

import pytest

from support import COMMAND, run

COLOUR = re.compile(rb"\x1b\[(?:\d+;)*(?:[34][0-8]|9[0-7]|10[0-7])(?:;\d+)*m")


@pytest.fixture(autouse=True)
def no_model(tmp_path, monkeypatch):
    monkeypatch.setenv("ASSISTANT_MODELS", str(tmp_path / "models"))
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("TEXTUAL_DISABLE_KITTY_KEY", raising=False)


@contextmanager
def terminal():
    """Gives a function that types, waits for some text, and returns all that has been drawn. Ends with Ctrl+Q."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(ours, (24, 80))
    drawn = bytearray()

    def exchange(keys, awaited):
        start = len(drawn)
        os.write(ours, keys.encode())
        while awaited.encode() not in drawn[start:]:
            assert select.select([ours], [], [], 120)[0], drawn[start:].decode(errors="replace")
            drawn.extend(os.read(ours, 1 << 16))
        return bytes(drawn)

    with subprocess.Popen([COMMAND], stdin=theirs, stdout=theirs, stderr=theirs) as process:
        try:
            yield exchange
            exchange("\x11", "\x1b[?1049l")  # the screen is given back
            assert process.wait(120) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_what_an_input_method_commits_arrives_whole_and_once():
    with terminal() as exchange:
        exchange("", "No model")
        exchange("周六买菜", "周六买菜")
        drawn = exchange("。", "周六买菜。")
    assert b"\x1b[>" not in drawn  # the Kitty keyboard protocol, under which iTerm2 loses such text, was not asked for
    assert "菜周".encode() not in drawn
    assert COLOUR.search(drawn)


def test_no_color_is_obeyed(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    with terminal() as exchange:
        exchange("", "No model")
        drawn = exchange("/", "keys and commands")
    assert not COLOUR.search(drawn)
    assert re.search(rb"\x1b\[1;4[\d;]*m/new", drawn)  # the highlighted line still stands out


def test_without_a_terminal_it_points_to_ask():
    done = run()
    assert (done.returncode, done.stdout) == (2, "")
    assert "assistant ask" in done.stderr


def test_nothing_heavy_is_imported_before_the_first_frame():
    code = "import sys, assistant.cli, assistant.tui.app as chat; chat.ChatApp(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "textual.app" in loaded
    assert not loaded & {"numpy", "llama_cpp", "icalendar", "httpx", "jsonschema", "markdown_it", "assistant.tools"}
