import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from assistant.plugin import tool
from support import ROOT, run

EVERY_KIND = '''
from enum import Enum
from typing import Literal
from assistant.plugin import Context, Item, Ref, When, tool

Oven = Enum("Oven", "FAN GRILL")

@tool(risk="read")
async def bake(ctx: Context, dish: Ref, count: int, kilos: float, iced: bool, size: Literal["small", "large"],
               oven: Oven, toppings: list[str], time: When) -> str:
    """Bake a dish."""
    item = ctx.pick(dish, [Item("dish", "1", "Plum cake"), Item("dish", "2", "Apple cake")])
    heat = ctx.settings.get("bake.c")
    return repr([item.title, count, kilos, iced, size, oven.name, toppings, str(time.start), heat])
'''
VALUES = ["count=2", "kilos=1.5", "iced=true", "size=large", "oven=fan", "toppings=nuts, cream", "time=tomorrow 9am"]


def simple(body, options='risk="read"'):
    return f'import time\nfrom assistant.plugin import *\n@tool({options})\ndef act():\n    "Do a thing."\n    {body}'


def test_every_kind_of_argument_reaches_the_tool(plugin):
    plugin("bake.py", EVERY_KIND)
    assert run("config", "set", "bake.c", "180").returncode == 0
    assert run("tools", "run", "bake", "dish=plum", *VALUES).stdout == (
        "['Plum cake', 2, 1.5, True, 'large', 'FAN', ['nuts', 'cream'], '2027-03-11 09:00:00-05:00', 180]\n"
    )
    asked = run("tools", "run", "bake", "dish=cake", *VALUES)
    assert (asked.returncode, "2. Apple cake" in asked.stdout, "--continue" in asked.stderr) == (3, True, True)


@pytest.mark.parametrize(
    ("arguments", "code", "told"),
    [
        (["baek"], 2, "The nearest is bake."),
        (["bake", "plum"], 2, "NAME=VALUE"),
        (["bake", "count=many"], 1, "bake.count: 'many' is not of type 'integer'"),
        (["bake", "size=huge"], 1, "'huge' is not one of"),
        (["bake"], 3, "I still need this: count."),
    ],
)
def test_a_wrong_call_is_explained(plugin, arguments, code, told):
    plugin("bake.py", EVERY_KIND)
    result = run("tools", "run", *arguments)
    assert result.returncode == code
    assert told in result.stdout + result.stderr


def test_the_listing_gives_standard_schemas(plugin):
    plugin("bake.py", EVERY_KIND)
    functions = {each["function"]["name"]: each["function"] for each in json.loads(run("tools", "--json").stdout)}
    for function in functions.values():
        Draft202012Validator.check_schema(function["parameters"])
    assert functions["bake"]["parameters"]["properties"]["oven"]["enum"] == ["fan", "grill"]


def test_the_version_follows_what_a_model_is_told():
    def version(description, hint=str):
        def act(what): ...

        act.__doc__, act.__annotations__ = description, {"what": hint}
        return tool(risk="read")(act).version

    assert version("One.") == version("One.")
    assert len({version("One."), version("Two."), version("One.", int), version("One.\nArgs:\n  what: it")}) == 4


def test_a_tool_with_no_stated_risk_asks_first(plugin, tmp_path):
    plugin("act.py", simple(f"open({str(tmp_path / 'ran')!r}, 'w').close()", options=""))
    assert (run("tools", "run", "act").returncode, (tmp_path / "ran").exists()) == (3, False)
    assert (run("tools", "run", "act", "--yes").stdout, (tmp_path / "ran").exists()) == ("Done.\n", True)


def test_a_bug_is_told_with_its_line(plugin):
    plugin("act.py", simple("return {}['key']"))
    assert "act.py, line 6: KeyError: 'key'" in run("tools", "run", "act").stdout


def test_a_stuck_tool_that_prints_spoils_neither_the_json_nor_the_exit(plugin, configure):
    configure("[guards]\ntimeout_seconds = 0.3")
    plugin("act.py", "print('loading')\n" + simple("while True: print('working'); time.sleep(0.001)"))
    result = run("tools", "run", "act", "--json")
    assert (result.returncode, json.loads(result.stdout)["status"]) == (1, "failed")
    assert "loading\nworking" in result.stderr


def test_the_breaker_holds_from_one_run_to_the_next(plugin, configure):
    configure("[guards]\nretries = 0\nbreaker_failures = 1\nbreaker_seconds = 3600")
    plugin("act.py", simple("raise Transient('no answer')"))
    assert "no answer" in run("tools", "run", "act").stdout
    assert "I am not calling it" in run("tools", "run", "act").stdout


@pytest.mark.parametrize("name", ["../up", "Two Words", "class", "get_weather", "memo", "none"])
def test_new_refuses_a_name_that_would_not_work(home, name):
    assert (run("tools", "new", name).returncode, list(home.rglob("*.py"))) == (2, [])


def test_the_starter_and_the_manuals_example_run_and_pass_the_check(plugin):
    file = Path(run("tools", "new", "look_up_trivia").stdout.strip())
    assert run("tools", "run", "look_up_trivia", "subject=tea").returncode == 0
    file.write_text(edited := file.read_text() + "# mine\n")
    assert (run("tools", "new", "look_up_trivia").returncode, file.read_text()) == (2, edited)
    manual = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    plugin("estimate_paint.py", re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[0])
    assert run("tools", "run", "estimate_paint", "area=45", "coats=2").stdout == "About 9.0 litres.\n"
    result = run("tools", "check")
    assert (result.returncode, result.stdout) == (0, "estimate_paint: ok\nlook_up_trivia: ok\n")


def test_check_finds_what_is_weak(plugin):
    plugin("broken.py", "def (")
    plugin(
        "weak.py",
        '''
        from typing import Literal
        from assistant.plugin import command, tool

        @tool(examples=["what is the weather like tomorrow", "nudge [Bo](whom) [umpteen](times) times [hard](how)"])
        def nudge(who: str, times: int, how: Literal["soft", "firm"]):
            """Nudge."""

        @command("log")
        def log(ctx): ...
        ''',
    )
    result = run("tools", "check")
    assert result.returncode == 1
    for finding in (
        "broken.py, line 1",
        "the command “log”",
        "is too short",
        "states no risk",
        "Too few examples",
        "who has no description",
        "No example marks who",
        "whom is no argument. The nearest is who.",
        "“umpteen” cannot be read as a number",
        "“hard” is none of soft, firm",
        "goes to get_weather",
    ):
        assert finding in result.stdout
