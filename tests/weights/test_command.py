import json
import signal
import struct
import subprocess
import sys
from pathlib import Path

import pytest
from gguf import GGUFWriter
from random_models import MARKERS, write_random_gemma3

from assistant.weights import store
from assistant.weights.imports import import_file
from assistant.weights.installation import install
from support import run

TYPES = b"token_type" + struct.pack("<II", 9, 5)  # an array of integers, whose length follows
CHATML = {105: "<|im_start|>", 106: "<|im_end|>"}
QWEN = CHATML | {48: "<tool_call>", 49: "</tool_call>"}
DAMAGE = {
    "empty": lambda content: b"",
    "a web page": lambda content: b"<html>Not found</html>",
    "cut in the vocabulary": lambda content: content[:5000],
    "cut in the weights": lambda content: content[:-5000],
    "an absurd count": lambda content: content.replace(TYPES + b"\0\x08\0\0", TYPES + b"\xff" * 4),
    "a repeated token": lambda content: content.replace(b"<unused10>", b"<unused11>"),
    "a tensor that is missing": lambda content: content.replace(b"blk.3.attn_q.", b"blk.3.attn_x."),
}


def listed():
    return {row["model"]: row for row in json.loads(run("models", "list", "--json").stdout)}


def test_list_shows_the_catalogue_offline():
    rows = listed()
    assert rows["functiongemma-270m:q8_0"]["licence"] == "Gemma"
    assert rows["functiongemma-270m:q4_0"]["origin"] == "quantized here"
    assert [rows[label]["tested"] for label in ("qwen3-4b:q4_k_m", "granite-4.0-350m:q8_0")] == [False, True]
    assert all(row["memory"] > row["size"] > 0 and not row["installed"] for row in rows.values())
    assert [line.split()[0] for line in run("models", "list", "--all").stdout.splitlines()] == ["Model", *rows]
    models = dict.fromkeys(row["name"] for row in rows.values())
    assert [line.split()[0] for line in run("models", "list").stdout.splitlines()] == ["Model", *models]


def test_an_imported_file_is_copied_and_used_offline(gemma):
    assert "tiny-gemma:f32 is installed" in run("models", "import", gemma).stdout
    path = Path(run("models", "path").stdout.strip())
    assert path != gemma and path.read_bytes() == gemma.read_bytes()
    assert store.find("tiny-gemma", None).dialect == "functiongemma"
    assert [listed()["tiny-gemma:f32"][key] for key in ("installed", "in_use")] == [True, True]


def test_a_catalogue_file_is_recognised_by_its_hash(hub, gemma):
    assert "functiongemma-270m:q8_0" in run("models", "import", gemma).stdout
    assert hub.requests == []


def test_import_tells_granite_by_its_tokens(hub, reporter):
    assert run("models", "import", install("granite-4.0-350m", reporter).path, "--name", "copy").returncode == 0
    assert store.find("copy", "q8_0").dialect == "granite"


def test_import_by_repository_and_file(hub, other_host, gemma):
    hub.redirect_to = other_host
    assert run("models", "import", "someone/models", "gemma.gguf", "--name", "theirs").returncode == 0
    assert store.find("theirs", None).digest == store.sha256(gemma)


def test_import_overwrites_no_other_model(gemma, tmp_path):
    other = write_random_gemma3(tmp_path / gemma.name, seed=1)
    assert [run("models", "import", file).returncode for file in (gemma, gemma, other)] == [0, 0, 2]
    assert run("models", "import", other, "--name", "granite-4.0-350m").returncode == 2
    assert [model.digest for model in store.installed()] == [store.sha256(gemma)]


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_refused_in_one_line(gemma, tmp_path, damage):
    (tmp_path / "bad.gguf").write_bytes(DAMAGE[damage](gemma.read_bytes()))
    result = run("models", "import", tmp_path / "bad.gguf")
    [message] = [line for line in result.stderr.splitlines() if not line.startswith("Copying")]
    assert "bad.gguf" in message and "damaged" in message
    assert (result.returncode, store.installed()) == (1, [])


@pytest.mark.parametrize(
    ("renamed", "template", "dialect"),
    [
        ({}, "", "gemma-json"),
        (CHATML, "", "chatml-json"),
        (QWEN, "", "qwen-instruct"),
        (QWEN, "{% if enable_thinking %}", "qwen3"),
    ],
)
def test_a_json_dialect_is_told_by_its_tokens(tmp_path, reporter, monkeypatch, renamed, template, dialect):
    for token, text in {52: "<unused52>", **renamed}.items():
        monkeypatch.setitem(MARKERS, token, (text, MARKERS[token][1]))
    # The template takes the place of the name.
    monkeypatch.setattr(GGUFWriter, "add_name", lambda writer, _: writer.add_chat_template(template))
    model = import_file(write_random_gemma3(tmp_path / "chat.gguf"), None, lambda path: None, reporter)
    assert (model.dialect, model.planner) == (dialect, "open")


def test_an_unknown_dialect_is_refused(gemma, tmp_path):
    (tmp_path / "plain.gguf").write_bytes(gemma.read_bytes().replace(b"<start_of_turn>", b"<start_of_TURN>"))
    assert "known dialects" in run("models", "import", tmp_path / "plain.gguf").stderr


@pytest.mark.parametrize("moment", ["Killer.progress = kill", "check = kill", "store.discard = kill"])
def test_a_killed_import_installs_nothing_and_is_cleared_away(gemma, models, moment):
    code = f"""
import os, pathlib, signal, sys
from assistant.reporting import Silent as Killer
from assistant.weights import imports, store
kill, check = lambda *_: os.kill(os.getpid(), signal.SIGKILL), lambda path: None
{moment}
imports.import_file(pathlib.Path(sys.argv[1]), None, check, Killer())
"""
    assert subprocess.run([sys.executable, "-c", code, gemma]).returncode == -signal.SIGKILL
    assert store.installed() == []
    assert run("models", "import", gemma).returncode == 0
    assert [path for path in models.rglob("*") if path.stat().st_size > 10_000] == [store.installed()[0].path]


def test_use_keeps_comments_and_remove_clears_the_setting(hub, home, configure):
    configure("# mine\n[model]\nthreads = 1  # quiet fans\n")
    assert run("models", "use", "granite-4.0-350m:q4_k_m").stdout == "Using granite-4.0-350m:q4_k_m.\n"
    saved = (home / "config.toml").read_text()
    assert saved == '# mine\n[model]\nthreads = 1  # quiet fans\nname = "granite-4.0-350m:q4_k_m"\n'
    assert run("models", "path", "--model", "granite-4.0-350m:bf16").stdout.endswith("-bf16.gguf\n")
    hub.requests.clear()
    assert [run("models", "remove", "granite-4.0-350m:q4_k_m").returncode for _ in range(2)] == [0, 3]
    assert run("models", "path").stdout.endswith("-q8_0.gguf\n")
    assert hub.requests == []


def test_use_saves_nothing_when_the_model_does_not_load(hub, home):
    hub.files["bad.gguf"] = DAMAGE["a tensor that is missing"](hub.files["gemma.gguf"])
    (home / "catalogue.toml").write_text('[bad]\ndialect="qwen3"\nrepository="a/b"\nlevels.f32.file="bad.gguf"')
    result = run("models", "use", "bad")
    assert (result.returncode, (home / "config.toml").exists()) == (1, False)
    assert "Cannot load" in result.stderr


def test_the_shell_completes_names(monkeypatch):
    monkeypatch.setenv("_ASSISTANT_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "assistant models use qwen3-4")
    monkeypatch.setenv("COMP_CWORD", "3")
    assert run().stdout.split() == ["qwen3-4b", "qwen3-4b:q4_k_m"]
