"""A private D-Bus session, a notification server on it, and the service as users run it."""

# ruff: noqa: F722, F821 (the annotations of the server's methods are D-Bus signatures)

import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from assistant.plugin import is_listening
from assistant.service import ledger
from calendar_support import until
from support import COMMAND

NAME, PATH = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"
# It names no service folders, so the bus can start nothing that is installed on the machine.
BUS = """<busconfig><type>session</type><listen>{address}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


@pytest.fixture(autouse=True)
def bus_address(monkeypatch):
    """No test can reach the desktop of whoever runs it. pytest's own folders are too long a path for a socket."""
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address := f"unix:path={folder}/bus")
        yield address


@dataclass
class Shown:
    title: str
    body: str
    buttons: dict  # the key of each label


class Desktop:
    """Speaks the freedesktop notification protocol, and keeps what it is sent."""

    def __init__(self, address, config):
        self.shown, self._address, self._config = [], address, config
        self._daemon = self._bus = None
        config.write_text(BUS.format(address=address))

    @property
    def titles(self):
        return [each.title for each in self.shown]

    def start_bus(self):
        command = ["dbus-daemon", f"--config-file={self._config}", "--nofork", "--print-address"]
        self._daemon = subprocess.Popen(command, stdout=subprocess.PIPE)
        assert self._daemon.stdout.readline()

    async def log_in(self):
        from dbus_fast.aio import MessageBus

        if not self._daemon:
            self.start_bus()
        self._server = _server(self.shown)
        self._bus = await MessageBus(bus_address=self._address).connect()
        self._bus.export(PATH, self._server)
        await self._bus.request_name(NAME)

    def log_out(self):
        if self._bus:
            self._bus.disconnect()
        if self._daemon:
            self._daemon.terminate()
            self._daemon.communicate()
        self._daemon = self._bus = None

    async def wait_for(self, title):
        await until(lambda: title in self.titles)
        return self.shown[self.titles.index(title)]

    def press(self, shown, label):
        self._server.ActionInvoked(self.shown.index(shown) + 1, shown.buttons[label])


def _server(shown):
    from dbus_fast.service import ServiceInterface, method, signal

    class Server(ServiceInterface):
        @method()
        def Notify(
            self, app: "s", old: "u", icon: "s", title: "s", body: "s", keys: "as", hints: "a{sv}", timeout: "i"
        ) -> "u":
            shown.append(Shown(title, body, dict(zip(keys[1::2], keys[::2], strict=True))))
            return len(shown)

        @method()
        def GetCapabilities(self) -> "as":
            return ["actions", "body", "body-markup"]

        @method()
        def GetServerInformation(self) -> "ssss":
            return ["test", "test", "1", "1.2"]

        @signal()
        def ActionInvoked(self, number, key) -> "us":
            return [number, key]

    return Server(NAME)


@pytest.fixture
async def no_desktop_yet(bus_address, tmp_path):
    if not shutil.which("dbus-daemon"):
        pytest.skip("needs dbus-daemon")
    desktop = Desktop(bus_address, tmp_path / "bus.conf")
    yield desktop
    desktop.log_out()


@pytest.fixture
async def desktop(no_desktop_yet):
    await no_desktop_yet.log_in()
    return no_desktop_yet


class Service:
    def __init__(self, log):
        self._log, self.process = log, None

    @property
    def errors(self):
        return self._log.read_text()

    @property
    def proc(self):
        return Path(f"/proc/{self.process.pid}")

    async def start(self, now):
        """Start it, or start it again, with this as the time for the test too. With None, the clock runs."""
        if self.process:
            await until(lambda: not ledger.anything_waiting())
            self.kill()
        await until(lambda: not is_listening("service"))
        os.environ["ASSISTANT_NOW"] = now or ""  # put back by the `home` fixture
        with self._log.open("wb") as log:
            self.process = subprocess.Popen([COMMAND, "service", "run"], stderr=log)
        await until(lambda: is_listening("service"))

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None


@pytest.fixture
def service(home, tmp_path):
    service = Service(tmp_path / "service.log")
    yield service
    service.kill()
    assert "Traceback" not in service.errors
