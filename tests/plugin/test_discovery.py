import json
import subprocess
import sys

import pytest

from assistant.plugin.registry import load_tools
from assistant.settings import Settings
from support import run

GREET = '''\
from assistant.plugin import tool

@tool(risk="read", examples=["greet [Ada](name)"])
def greet(name: str) -> str:
    """Greet a person."""
    return f"Héllo, {name}."
'''
WAVE = '''
from assistant.plugin import Result, command

@command("wave")
def wave(ctx, times: int = 1):
    """Wave a hand."""
    return Result("o/" * times, data={"times": times})
'''


def loaded():
    return load_tools(Settings.load())


def leaves_a_trace(file):
    return f"open({str(file)!r}, 'w').close()\n"


def install(site, module, code):
    """Lay a package out as pip does."""
    (site / "kit-1.0.dist-info").mkdir(parents=True)
    (site / "kit-1.0.dist-info" / "entry_points.txt").write_text(f"[assistant.plugins]\nkit = {module}\n")
    (site / "kit").mkdir()
    (site / "kit" / "__init__.py").write_text(leaves_a_trace(site / "imported"))
    (site / "kit" / "extra.py").write_text(code, encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("greet.py", GREET.encode()),
        ("my greet-2.py", GREET.replace("\n", "\r\n").encode("utf-8-sig")),
        ("alias.py", GREET.replace("import tool", "import tool as t").replace("@tool", "@t").encode() + b"hi = greet"),
        ("folder/anything.py", GREET.encode()),
    ],
)
def test_a_dropped_file_is_a_tool(plugin, name, content):
    plugin(name, content)
    tools, faults = loaded()
    assert (tools["greet"].function("Ada"), faults) == ("Héllo, Ada.", [])


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("x = 1\ndef broken(:\n", "line 2: SyntaxError"),
        ("x = 1\n\nimport not_installed_anywhere\n", "line 3: ModuleNotFoundError"),
        ("raise SystemExit(1)", "line 1: SystemExit"),
        (GREET.replace('(risk="read", examples=["greet [Ada](name)"])', ""), "line 3: TypeError: write the decorator"),
        (GREET.replace("name: str", "name"), "line 3: TypeError: greet: argument name has no type hint"),
        (GREET.replace("name: str", "name: dict"), "which a request cannot fill"),
        (GREET.replace('"""Greet a person."""', ""), "a docstring must say"),
        (GREET.replace('"read"', '"safe"'), "is not one of read"),
        (GREET.replace('risk="read"', "available=lambda settings: 1 / 0"), "line 3: ZeroDivisionError"),
        (GREET.replace("def greet", "def get_weather"), "line 3: that name is taken"),
        (GREET.replace("def greet", "def none"), "that name is taken"),
        (GREET.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_broken_plugin_is_named_and_the_rest_work(plugin, code, named):
    file = plugin("bad.py", code)
    plugin("good.py", GREET.replace("greet", "hail"))
    tools, (fault,) = loaded()
    assert str(file) in fault
    assert named in fault
    assert {"hail", "create_memo"} <= tools.keys()
    assert tools["get_weather"].function.__module__.startswith("assistant.tools")


def test_unreadable_files_are_named_and_do_not_stop_help(plugin, home):
    plugin("greet.py", GREET)
    plugin("examples/greet.en.txt", "greet [Zoë](name)".encode("utf-16"))
    (home / "plugins" / "gone.py").symlink_to(home / "nowhere.py")
    tools, faults = loaded()
    assert ("gone.py" in faults[0], "greet.*.txt" in faults[1], "greet" in tools) == (True, True, False)
    assert run("--help").returncode == 0


def test_a_file_of_comments_holds_no_examples(plugin):
    plugin("greet.py", GREET.replace('"greet [Ada](name)"', ""))
    plugin("examples/greet.en.txt", "\ufeff# to do\r\n\r\n")
    assert not loaded()[0]["greet"].examples


def test_a_package_registers_through_an_entry_point(tmp_path, monkeypatch):
    install(tmp_path / "site", "kit.extra", GREET + WAVE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    assert "Wave a hand." in run("--help").stdout
    assert not (tmp_path / "site" / "imported").exists()
    assert run("tools", "run", "greet", "name=Ada").stdout == "Héllo, Ada.\n"
    assert json.loads(run("wave", "--times", "2", "--json").stdout) == {"times": 2}


def test_an_entry_point_that_leads_nowhere_is_named(tmp_path, monkeypatch):
    install(tmp_path / "site", "kit_gone.extra", "")
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert "kit_gone.extra: ModuleNotFoundError" in loaded()[1][0]


def test_nothing_is_loaded_from_the_current_folder(tmp_path):
    here = tmp_path / "here"
    install(here, "kit.extra", GREET)
    for name in ("greet.py", "plugins/greet.py", "tools/greet.py", "assistant_user_plugins/greet.py"):
        (here / name).parent.mkdir(exist_ok=True)
        (here / name).write_text(leaves_a_trace(here / "imported") + GREET, encoding="utf-8")
    as_module = subprocess.run([sys.executable, "-m", "assistant", "tools"], cwd=here, capture_output=True, text=True)
    for listing in (as_module.stdout, run("tools", cwd=here).stdout):
        assert ("get_weather" in listing, "greet" in listing) == (True, False)
    assert not (here / "imported").exists()


def test_help_lists_a_command_and_imports_no_plugin(plugin, tmp_path):
    plugin("greet.py", leaves_a_trace(tmp_path / "imported") + GREET + WAVE)
    assert "Wave a hand." in run("--help").stdout
    assert not (tmp_path / "imported").exists()


def test_the_command_of_a_broken_plugin_names_the_line(plugin):
    plugin("wave.py", "1 / 0" + WAVE)
    result = run("wave")
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert "wave.py, line 1: ZeroDivisionError" in result.stderr
