"""Finds plugins, and the commands that they add, without importing them."""

import ast
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from assistant import SHIPPED, environment

BUILT_IN_PACKAGE = "assistant.tools"
USER_PACKAGE = "assistant_user_plugins"
ENTRY_POINT_GROUP = "assistant.plugins"


class Source(NamedTuple):
    """A plugin that has not been imported: one file, or a folder of modules."""

    name: str
    module: str
    path: Path | None  # None for an entry point whose module cannot be found

    @property
    def built_in(self) -> bool:
        return self.module.startswith(f"{BUILT_IN_PACKAGE}.")

    def modules_with(self, decorator: str) -> Iterator[tuple[str, bytes]]:
        """The name and code of each module that uses the decorator, or that cannot be read."""
        if self.path is None:
            return
        for file in sorted(self.path.glob("[!.]*.py")) if self.path.is_dir() else [self.path]:
            module = self.module if file == self.path or file.stem == "__init__" else f"{self.module}.{file.stem}"
            try:
                code = file.read_bytes()
            except OSError:
                yield module, b""  # importing it then says what is wrong
            else:
                if re.search(rf"@(?:\w+\.)*{decorator}\b".encode(), code):
                    yield module, code


class ListedCommand(NamedTuple):
    name: str
    help: str
    module: str
    attribute: str


def sources() -> list[Source]:
    """The built-in plugins, the user's, then those of installed packages. The first to take a name keeps it."""
    in_folders = [
        Source(path.stem, f"{package}.{path.stem}", path)
        for package, folder in ((BUILT_IN_PACKAGE, SHIPPED / "tools"), (USER_PACKAGE, environment.plugins_dir()))
        for path in sorted(folder.glob("[!._]*"))
        if path.suffix == ".py" or path.is_dir()
    ]
    return in_folders + [Source(name, module, _locate(module)) for name, module in _entry_points()]


def describe(error: BaseException, module: str) -> str:
    """The error, after the last line of the plugin's own code that led to it."""
    import traceback

    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    reason = str(error)
    if isinstance(error, SyntaxError):
        places, reason = [*places, (error.filename or "", error.lineno)], error.msg
    path = next((each.path for each in sources() if f"{module}.".startswith(f"{each.module}.")), None)
    own = [f"{file}, line {line}" for file, line in places if path and Path(file).is_relative_to(path)]
    hint = " (save it as UTF-8)" if "null bytes" in reason else ""
    return f"{own[-1] if own else path or module}: {type(error).__name__}: {reason}{hint}"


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
                            ) if name.strip():
                                yield ListedCommand(name, ast.get_docstring(node) or "", module, node.name)


def _entry_points() -> list[tuple[str, str]]:
    """Names and modules. Importing importlib.metadata would slow every command, so it waits until there are some."""
    found = []
    for folder in map(Path, dict.fromkeys(sys.path)):
        for file in sorted(folder.glob("*.dist-info/entry_points.txt")):
            with suppress(OSError, ValueError, TypeError):  # another package's damage is not ours to report
                # `python -m` puts the current folder on the path, and nothing is ever loaded from there.
                if f"[{ENTRY_POINT_GROUP}]".encode() in file.read_bytes() and not folder.samefile("."):
                    from importlib.metadata import Distribution

                    points = Distribution.at(file.parent).entry_points.select(group=ENTRY_POINT_GROUP)
                    found += [(point.name, point.value.partition(":")[0].strip()) for point in points]
    return found


def _locate(module: str) -> Path | None:
    """`find_spec` is asked only for the top package, since for a dotted name it imports the parents."""
    top, *rest = module.split(".")
    if not (top and (spec := find_spec(top))):
        return None
    for start in spec.submodule_search_locations or [spec.origin or ""]:
        path = Path(start, *rest)
        if found := next((each for each in (path, path.with_suffix(".py")) if each.exists()), None):
            return found
    return None
