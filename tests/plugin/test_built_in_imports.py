"""The built-in tools use nothing that a user's plugin cannot."""

import ast
from pathlib import Path

from assistant import plugin

TOOLS = Path(__file__).parents[2] / "tools"


def imported(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{each.name}" for each in node.names)


def test_built_in_tools_import_only_the_plugin_interface():
    public = {f"assistant.plugin.{name}" for name in plugin.__all__}
    used = {
        (file, name) for file in TOOLS.rglob("*.py") for name in imported(file) if name.split(".")[0] == "assistant"
    }
    assert used
    assert {(file, name) for file, name in used if name not in public} == set()
