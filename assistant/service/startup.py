"""Starting the service at login: a systemd user unit or XDG autostart, a LaunchAgent, or the Windows Startup folder."""

import os
import plistlib
import re
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from assistant import SHIPPED, environment
from assistant.environment import APP
from assistant.errors import AssistantError
from assistant.plugin.presence import is_listening
from assistant.storage import locked, read_or_none, write_atomic

WAIT_SECONDS = 15
# A service manager starts with an environment of its own, in which these would be lost.
INHERITED = ["ASSISTANT_OFFLINE", "TZ", "LANG", "LC_ALL", "LC_TIME", "LC_MESSAGES", "SSL_CERT_DIR"]
INHERITED += [f"XDG_{kind}_HOME" for kind in ("CONFIG", "DATA", "STATE", "CACHE")]
INHERITED += [case(f"{kind}_proxy") for kind in ("http", "https", "all", "no") for case in (str.upper, str.lower)]
INHERITED_PATHS = ["ASSISTANT_HOME", "SSL_CERT_FILE"]
SHIELDED_ON_MACOS = ["Documents", "Desktop", "Downloads", "Library/Mobile Documents"]


@dataclass(frozen=True)
class Launcher:
    """A file that starts the service, and the commands that make its manager take it up or drop it."""

    file: Path
    content: bytes
    start: Sequence[Sequence[str]] = ()  # with none, we start the service ourselves this once
    stop: Sequence[Sequence[str]] = ()


def pid_file() -> Path:
    return environment.state_dir() / "service.pid"


def errors_file() -> Path:
    return environment.state_dir() / "service.log"


def launchers(platform: str = sys.platform) -> list[Launcher]:
    """The ways to start at login on a platform, best first."""
    variables = {name: os.environ[name] for name in INHERITED if os.environ.get(name)}
    paths = {name: Path(os.environ[name]).expanduser().absolute() for name in INHERITED_PATHS if os.environ.get(name)}
    variables |= {name: str(path) for name, path in paths.items()}
    if platform == "darwin":
        return [_launch_agent(variables)]
    if platform == "win32":
        return [_startup_script(variables)]
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return [_systemd_unit(config, variables), _autostart_entry(config, variables)]


def installed() -> Path | None:
    return next((launcher.file for launcher in launchers() if launcher.file.exists()), None)


def install() -> Path:
    """Start the service now and at every login. Returns the file that does so."""
    uninstall()
    choices = launchers()
    has_systemd = len(choices) > 1 and _fault(["systemctl", "--user", "show-environment"]) is None
    launcher = choices[0] if has_systemd else choices[-1]
    write_atomic(launcher.file, launcher.content)
    write_atomic(errors_file(), b"")
    for step in launcher.start:
        if fault := _fault(step):
            launcher.file.unlink()
            raise AssistantError(f"`{' '.join(step)}` failed: {fault}")
    if not launcher.start:
        nowhere = subprocess.DEVNULL
        with errors_file().open("ab") as errors:
            subprocess.Popen(command(), stdin=nowhere, stdout=nowhere, stderr=errors, start_new_session=True)
    if not _wait_until(running=True):
        raise AssistantError(f"Wrote {launcher.file}, but the service did not start. {why_not_started()}")
    return launcher.file


def why_not_started(platform: str = sys.platform) -> str:
    shielded = [Path.home() / name for name in SHIELDED_ON_MACOS] if platform == "darwin" else []
    for needed in (SHIPPED, Path(sys.prefix), environment.data_dir()):
        if folder := next((each for each in shielded if needed.is_relative_to(each)), None):
            return f"macOS keeps background programs out of {folder}. Move {needed} elsewhere, and install again."
    said = (read_or_none(errors_file()) or b"").decode(errors="replace").strip().rpartition("\n")[2]
    return f"It said: {said}" if said else "`assistant service run` shows why."


def uninstall() -> bool:
    """Stop the service and its start at login. Returns whether there was either."""
    found = [launcher for launcher in launchers() if launcher.file.exists()]
    for launcher in found:
        for step in launcher.stop:
            _fault(step)  # the manager may never have loaded it
        launcher.file.unlink()
    if running := is_listening("service"):
        with locked("pid"), suppress(ProcessLookupError):
            os.kill(int(pid_file().read_text()), signal.SIGTERM)
        _wait_until(running=False)
    return bool(found) or running


def command() -> list[str]:
    windowless = Path(sys.executable).with_name("pythonw.exe")
    # -P: a folder called "assistant" in the working directory must not be taken for the package.
    return [str(windowless) if windowless.exists() else sys.executable, "-P", "-m", "assistant.service"]


def _systemd_unit(config: Path, variables: dict[str, str]) -> Launcher:
    def quoted(word: str) -> str:
        return '"' + re.sub(r'[\\"]', r"\\\g<0>", word).replace("%", "%%").replace("\n", "\\n") + '"'

    lines = [
        "[Unit]",
        "Description=Assistant reminders",
        "[Service]",
        f"ExecStart=:{' '.join(map(quoted, command()))}",  # the colon turns $ expansion off
        *(f"Environment={quoted(f'{name}={value}')}" for name, value in variables.items()),
        "Restart=on-failure",
        "RestartSec=10",
        "[Install]",
        "WantedBy=default.target",
    ]
    unit, systemctl = f"{APP}.service", ["systemctl", "--user"]
    start = [[*systemctl, "daemon-reload"], [*systemctl, "enable", "--now", unit]]
    return Launcher(config / "systemd/user" / unit, _file(lines), start, [[*systemctl, "disable", "--now", unit]])


def _autostart_entry(config: Path, variables: dict[str, str]) -> Launcher:
    def quoted(word: str) -> str:
        escaped = re.sub(r'[\\"`$]', r"\\\g<0>", word).replace("\\", "\\\\")
        return '"' + escaped.replace("%", "%%").replace("\n", "\\n") + '"'

    words = ["env", *(f"{name}={value}" for name, value in variables.items()), *command()]
    lines = ["[Desktop Entry]", "Type=Application", "Name=Assistant reminders", f"Exec={' '.join(map(quoted, words))}"]
    return Launcher(config / "autostart" / f"{APP}.desktop", _file(lines))


def _launch_agent(variables: dict[str, str]) -> Launcher:
    file = Path.home() / "Library/LaunchAgents" / f"{APP}.plist"
    agent = {
        "Label": APP,
        "ProgramArguments": command(),
        "EnvironmentVariables": variables,
        "StandardErrorPath": str(errors_file()),
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
    }
    start, stop = (["launchctl", verb, "-w", str(file)] for verb in ("load", "unload"))
    return Launcher(file, plistlib.dumps(agent), [start], [stop])


def _startup_script(variables: dict[str, str]) -> Launcher:
    folder = Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
    lines = [
        "@echo off",
        "chcp 65001 >nul",  # the rest is UTF-8
        *(f'set "{name}={value}"' for name, value in variables.items()),
        'start "" ' + " ".join(f'"{word}"' for word in command()),
    ]
    content = _file(lines).replace(b"%", b"%%").replace(b"\n", b"\r\n")
    return Launcher(folder / "Microsoft/Windows/Start Menu/Programs/Startup" / f"{APP}.cmd", content)


def _file(lines: Sequence[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _fault(words: Sequence[str]) -> str | None:
    """Run a command, and return why it failed if it did."""
    try:
        done = subprocess.run(words, capture_output=True, text=True, timeout=WAIT_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return (" ".join(done.stderr.split()) or f"exit code {done.returncode}") if done.returncode else None


def _wait_until(*, running: bool) -> bool:
    deadline = time.monotonic() + WAIT_SECONDS
    while is_listening("service") != running:
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True
