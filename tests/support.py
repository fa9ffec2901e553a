"""Helpers that the tests share."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from assistant.plugin import Context
from assistant.plugin.commits import commit

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
COMMAND = str(Path(sys.executable).with_name("assistant"))
NOW = "2027-03-10T10:00:00"  # a Wednesday; daylight saving starts on the Sunday after
ZONE = "America/New_York"
REAL_MODEL = "granite-4.0-350m"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the measuring data is not beside this checkout")


def shared_cases(name):
    path = SHARED / "data" / name
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()] if path.exists() else []


def run(*arguments, stdin="", **options):
    """The installed command, in the test's home."""
    return subprocess.run([COMMAND, *arguments], input=stdin, capture_output=True, text=True, timeout=900, **options)


def call(tool, *, language="en", answers=None, focus=None, **arguments):
    """Run a tool on resolved arguments, and commit what it proposes."""
    ctx = Context.current()
    ctx.language, ctx.answers, ctx.focus = language, answers or {}, focus
    result = tool(ctx, **arguments)
    commit(ctx, result)
    return result
