"""Start at login. No real service manager is ever called: a stand-in `systemctl` comes first on the PATH."""

import json
import os
import plistlib
import shutil
import subprocess
import sys

import pytest

from assistant.plugin import is_listening
from assistant.service import health, startup
from assistant.storage import write_atomic
from calendar_support import until
from support import run

linux = pytest.mark.skipif(sys.platform != "linux", reason="installs for Linux")
RUN = ["-P", "-m", "assistant.service"]
# Enabling the unit runs its command line, as systemd would.
SYSTEMCTL = """#!/bin/sh
echo "$*" >> "$HOME/calls"
case "$2" in
    "$REFUSED") echo "Failed to connect" >&2; exit 1 ;;
    enable) eval "exec $(sed -n 's/^ExecStart=://p' "$HOME/.config/systemd/user/$4")" >/dev/null 2>&1 & ;;
esac
"""


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    (tmp_path / "systemctl").write_text(SYSTEMCTL)
    (tmp_path / "systemctl").chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("ASSISTANT_HOME", str(tmp_path / "50% of $HOME's 日历"))
    for name in ("HOME", "APPDATA", "XDG_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    yield tmp_path
    if is_listening("service"):
        startup.uninstall()


def status():
    return json.loads(run("service", "status", "--json").stdout)


@linux
@pytest.mark.parametrize(("refused", "file"), [("", "systemd/user/*.service"), ("show-environment", "autostart/*")])
def test_install_status_and_uninstall(user, monkeypatch, refused, file):
    monkeypatch.setenv("REFUSED", refused)
    assert "service install" in run("service", "status").stdout
    for _ in range(2):
        done = run("service", "install")
        [written] = (user / ".config").glob(file)
        assert str(written) in done.stdout
        assert "no notification server" in done.stderr
    assert status() == {"running": True, "installed": True, "desktop": False}
    assert run("service", "uninstall").returncode == 0
    assert status() == {"running": False, "installed": False, "desktop": False}
    assert ("--user disable --now" in (user / "calls").read_text()) == (not refused)
    assert run("service", "uninstall").returncode == 3


@linux
def test_a_manager_that_refuses_is_quoted_and_nothing_is_left(monkeypatch):
    monkeypatch.setenv("REFUSED", "enable")
    done = run("service", "install")
    assert (done.returncode, startup.installed()) == (1, None)
    assert done.stderr.endswith("failed: Failed to connect\n")


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_systemd_accepts_the_unit(user):
    unit = startup.launchers("linux")[0]
    (user / unit.file.name).write_bytes(unit.content)
    done = subprocess.run(["systemd-analyze", "verify", user / unit.file.name], capture_output=True, text=True)
    assert done.returncode == 0
    assert unit.file.name not in done.stderr
    assert f'Environment="ASSISTANT_HOME={user}/50%% of $HOME\'s 日历"' in unit.content.decode()


@pytest.mark.skipif(not shutil.which("gio"), reason="needs gio")
async def test_a_desktop_starts_it_from_the_autostart_entry(user):
    entry = startup.launchers("linux")[1]
    (user / entry.file.name).write_bytes(entry.content)
    elsewhere = os.environ | {"ASSISTANT_HOME": str(user / "other")}
    subprocess.run(["gio", "launch", user / entry.file.name], env=elsewhere, check=True)
    await until(lambda: is_listening("service"))
    assert "will not start again" in health.Health(True, startup.installed(), True).summary


def test_the_launch_agent(user):
    [agent] = startup.launchers("darwin")
    content = plistlib.loads(agent.content)
    assert agent.file == user / "Library/LaunchAgents" / f"{content['Label']}.plist"
    assert (content["ProgramArguments"][1:], content["RunAtLoad"]) == (RUN, True)
    assert content["EnvironmentVariables"]["ASSISTANT_HOME"] == os.environ["ASSISTANT_HOME"]
    assert "ASSISTANT_NOW" not in content["EnvironmentVariables"]


def test_the_windows_startup_script(user):
    [script] = startup.launchers("win32")
    lines = script.content.decode().split("\r\n")
    assert script.file.parent == user / "Microsoft/Windows/Start Menu/Programs/Startup"
    assert f'set "ASSISTANT_HOME={user / "50%% of $HOME"}\'s 日历"' in lines
    assert lines[-2].endswith(" ".join(f'"{word}"' for word in RUN))


@pytest.mark.parametrize("running", [True, False])
@pytest.mark.parametrize("installed", [True, False])
@pytest.mark.parametrize("desktop", [True, False])
def test_only_a_service_that_will_ring_is_healthy(user, running, installed, desktop):
    state = health.Health(running, user if installed else None, desktop)
    assert state.ok == (running and installed and desktop) == (not state.fix)


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
def test_the_proxy_and_certificates_reach_the_service(monkeypatch, platform):
    variables = {
        "HTTPS_PROXY": "http://proxy.invalid",
        "all_proxy": "socks5://proxy.invalid",
        "SSL_CERT_FILE": "/ca.pem",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    for launcher in startup.launchers(platform):
        assert all(word.encode() in launcher.content for pair in variables.items() for word in pair)


def test_a_start_that_failed_is_explained(user, monkeypatch):
    monkeypatch.setenv("ASSISTANT_HOME", str(user / "Documents/assistant"))
    write_atomic(startup.errors_file(), b"Traceback\nImportError: no such module\n")
    assert startup.why_not_started("linux") == "It said: ImportError: no such module"
    assert f"out of {user / 'Documents'}" in startup.why_not_started("darwin")
