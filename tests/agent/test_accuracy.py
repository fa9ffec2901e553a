"""Accuracy may not fall more than three points below what was reached on the same cases."""

import json
import subprocess
import sys

from support import REAL_MODEL, SHARED, needs_shared

SLACK = 3
ONE_DAY_CASE_IN = 4
DAYS = 91.8
REQUESTS = {"en_whole": 93.4, "zh_whole": 89.2, "off_topic_declined": 93.9}


def score(suite, *options):
    command = [sys.executable, SHARED / "acceptance" / "score.py", suite, *options, "--model", REAL_MODEL]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


@needs_shared
def test_a_sample_of_ordinary_days(tmp_path):
    for name in ("en-clinic.json", "zh-sales.json"):
        person = json.loads((SHARED / "data" / "days" / name).read_text(encoding="utf-8"))
        (tmp_path / name).write_text(json.dumps(person | {"cases": person["cases"][::ONE_DAY_CASE_IN]}))
    figures = score("days", "--cases", tmp_path)
    assert (figures["en_right"] + figures["zh_right"]) / 2 >= DAYS - SLACK


@needs_shared
def test_requests_that_people_wrote():
    figures = score("requests")
    assert figures["wrong_writes"] <= 1.5
    assert not {name: figures[name] for name, reached in REQUESTS.items() if figures[name] < reached - SLACK}
