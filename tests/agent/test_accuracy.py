"""Accuracy may not fall more than two points below the figures in docs/benchmarks.md."""

import json
import re
import subprocess
import sys

import pytest

from assistant.plugin.examples import Example
from assistant.reporting import Silent
from assistant.understanding.selftest import self_test
from support import REAL_MODEL, ROOT, SHARED, needs_shared, shared_cases

SLACK = 2
HELD_OUT = 85.0
REQUESTS = {
    (): {"en_tool": 98.3, "en_whole": 97.9, "zh_tool": 97.1, "zh_whole": 94.1},
    ("--no-adapter",): {"en_tool": 97.1, "en_whole": 96.3, "zh_tool": 96.1, "zh_whole": 93.1},
}


def test_held_out_examples(session):
    result = self_test(session.proposer, session.planner.reader.voter, Silent(), 1000)
    assert 100 * result.accuracy >= HELD_OUT - SLACK


@needs_shared
@pytest.mark.parametrize("options", REQUESTS)
def test_requests_that_people_wrote(options):
    command = [sys.executable, SHARED / "acceptance" / "score.py", "requests", "--model", REAL_MODEL, *options]
    figures = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert figures["wrong_writes"] <= 1.5 and figures["off_topic_declined"] >= 90
    assert not {name: figures[name] for name, reached in REQUESTS[options].items() if figures[name] < reached - SLACK}


@needs_shared
def test_no_measuring_case_is_an_example():
    def letters(text):
        return "".join(re.findall(r"\w+", text.casefold()))

    cases = [case["text"] for case in shared_cases("requests/cases.jsonl")]
    cases += [turn["say"] for case in shared_cases("conversations.jsonl") for turn in case["turns"]]
    files = [*ROOT.glob("tools/*/examples/*.txt"), *ROOT.glob("assistant/*/examples/*.txt")]
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines() if line[:1] != "#"]
    assert len(lines) > 10_000
    assert not {letters(Example.parse(line).text) for line in lines} & set(map(letters, cases))
