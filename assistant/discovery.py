"""Finds plugins, and the commands that they add, without importing them."""

import ast
import importlib
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from assistant import SHIPPED, environment

BUILT_IN_PACKAGE = "assistant.tools"
USER_PACKAGE = "assistant_user_plugins"


class Source(NamedTuple):
    """A plugin that has not been imported: one file, or a folder of modules."""

    module: str
    path: Path

    def modules_with(self, *decorators: str) -> Iterator[tuple[str, bytes]]:
        """The name and code of each module that uses one of the decorators."""
        for file in sorted(self.path.glob("*.py")) if self.path.is_dir() else [self.path]:
            code = file.read_bytes()
            if any(f"{lead}{name}(".encode() in code for name in decorators for lead in ("@", "@plugin.")):
                whole = file == self.path or file.stem == "__init__"
                yield (self.module if whole else f"{self.module}.{file.stem}"), code


class ListedCommand(NamedTuple):
    name: str
    help: str
    module: str
    attribute: str


def sources() -> list[Source]:
    return [
        Source(f"{package}.{path.stem}", path)
        for package, folder in ((BUILT_IN_PACKAGE, SHIPPED / "tools"), (USER_PACKAGE, environment.plugins_dir()))
        for path in sorted(folder.glob("[!._]*"))
        if path.suffix == ".py" or path.is_dir()
    ]


def import_module(name: str) -> ModuleType:
    if name.startswith(USER_PACKAGE):
        sys.modules.setdefault(USER_PACKAGE, ModuleType(USER_PACKAGE)).__path__ = [str(environment.plugins_dir())]
    return importlib.import_module(name)


def listed_commands(mentioning: str = "") -> Iterator[ListedCommand]:
    """The plugins' commands, read from their source so that `--help` imports none of them."""
    for source in sources():
        for module, code in source.modules_with("command"):
            if mentioning.encode() not in code:
                continue
            try:
                body = ast.parse(code).body
            except (SyntaxError, ValueError):
                continue  # named when the plugin is loaded
            for node in body:
                if isinstance(node, ast.FunctionDef):
                    for decorator in node.decorator_list:
                        match decorator:
                            case ast.Call(
                                ast.Name("command") | ast.Attribute(attr="command"), [ast.Constant(str(name))]
                            ):
                                yield ListedCommand(name, ast.get_docstring(node) or "", module, node.name)
