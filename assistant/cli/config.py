"""`assistant config`. All but `show` and `get` work on a file with mistakes in it, so that it can be mended."""

import os
import re
import sys
import tomllib
from contextlib import suppress
from typing import Annotated, Any

import typer

from assistant import environment, settings, settings_schema
from assistant.cli.output import JsonFlag, show, show_json
from assistant.cli.root import new_app
from assistant.errors import AssistantError, NotFound, UsageError
from assistant.settings import DEFAULTS_FILE, Settings, read_toml

app = new_app(help="Show and change settings.", no_args_is_help=True)


def _complete(incomplete: str) -> list[str]:
    return [key for key in settings_schema.keys(read_toml(DEFAULTS_FILE)) if key.startswith(incomplete)]


Key = Annotated[str, typer.Argument(metavar="KEY", autocompletion=_complete, help="Such as weather.home.")]


@app.command("show")
def show_all(as_json: JsonFlag = False) -> None:
    """Print every setting as it stands, defaults included."""
    _print(Settings.load().tables, as_json)


@app.command()
def get(key: Key, as_json: JsonFlag = False) -> None:
    """Print one setting, or one table."""
    value, defaults = Settings.load().get(key), read_toml(DEFAULTS_FILE)
    if value is None and settings_schema.rule(key, defaults):
        raise NotFound(f"{key} is not set.")
    if value is None:
        raise UsageError(settings_schema.unknown(key, defaults))
    _print(value, as_json)


@app.command("set", context_settings={"ignore_unknown_options": True})  # so that -1 is a value
def set_one(key: Key, value: Annotated[str, typer.Argument(metavar="VALUE")]) -> None:
    """Change one setting. The rest of the file, with its comments, stays as it is."""
    defaults = read_toml(DEFAULTS_FILE)
    table, _, name = key.partition(".")
    rule = settings_schema.rule(key, defaults)
    if not name or not (rule or settings_schema.is_plugin(table)):
        raise settings.refusal(settings_schema.unknown(key, defaults))
    parsed: Any = value
    if not (rule and rule["type"] == "string"):
        with suppress(tomllib.TOMLDecodeError):
            parsed = tomllib.loads(f"value = {value}")["value"]
    settings.check(key, parsed)
    if key.startswith(("permissions.", "guards.timeouts")):
        from assistant.plugin import Tool, registry

        for fault in registry.setting_faults(settings.as_tables(key, parsed), registry.load(Tool).found):
            raise settings.refusal(fault)
    settings.save(key, parsed)


@app.command()
def unset(key: Key) -> None:
    """Take a setting out of your file, so that it has its default again."""
    settings.unset(key)


@app.command()
def edit() -> None:
    """Open your settings in $VISUAL or $EDITOR, and check them afterwards."""
    import shlex
    import subprocess

    from assistant.storage import write_atomic

    file = environment.config_file()
    if not file.exists():
        tables = DEFAULTS_FILE.read_text(encoding="utf-8").partition("\n")[2]
        commented = re.sub(r"^(?=\w)", "# ", tables, flags=re.MULTILINE)
        write_atomic(file, f"# The defaults. To change one, take away the # before it.\n{commented}".encode())
    windows = sys.platform == "win32"
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if windows else "vi")
    quoted = f'"{file}"' if windows else shlex.quote(str(file))
    if status := subprocess.run(f"{editor} {quoted}", shell=True).returncode:
        raise AssistantError(f"`{editor}` ended with status {status}. Set EDITOR to your editor, or open {file}.")
    Settings.load()


@app.command()
def path() -> None:
    """Print where your settings are kept."""
    show(str(environment.config_file()))


def _print(value: Any, as_json: bool) -> None:
    import tomlkit

    if as_json:
        show_json(value)
    elif isinstance(value, dict):
        show(tomlkit.dumps(value), end="")
    else:
        show(value if isinstance(value, str) else tomlkit.item(value).as_string())
