"""Desktop notifications, and as true an answer as each system gives to whether one was delivered."""

import asyncio
import logging
import sys
from collections.abc import Callable, Sequence
from typing import Any

from desktop_notifier import DEFAULT_SOUND, Button, DesktopNotifier, Urgency

from assistant.text import printable

WAIT_SECONDS = 10
# The words arrive as arguments, so they are never read as AppleScript.
_APPLESCRIPT = 'on run a\ndisplay notification (item 2 of a) with title (item 1 of a) sound name "default"\nend run'

logging.getLogger("desktop_notifier").addHandler(logging.NullHandler())  # it logs a traceback for each failure


class Desktop:
    def __init__(self) -> None:
        self._notifier = _connect()

    @property
    def confirms(self) -> bool:
        """macOS and Windows report success even where they lack the permission to show anything."""
        return sys.platform not in {"darwin", "win32"}

    async def show(self, title: str, body: str, buttons: Sequence[tuple[str, Callable[[], object]]] = ()) -> bool:
        title, body = printable(title), printable(body)
        if sys.platform == "darwin":  # Notification Center ignores a Python that is not a signed app
            script = await asyncio.create_subprocess_exec("osascript", "-e", _APPLESCRIPT, "--", title, body)
            return await script.wait() == 0
        if sys.platform == "linux":  # a body is markup there
            body = body.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        if self._bus and not self._bus.connected:  # the user has logged out and in again
            self._reconnect()
        dispatched = asyncio.Event()
        sending = self._notifier.send(
            title,
            body,
            urgency=Urgency.Critical,  # stays on the screen until it is seen
            buttons=[Button(label, press) for label, press in buttons],
            on_dispatched=dispatched.set,
            sound=DEFAULT_SOUND,
        )
        await asyncio.gather(asyncio.wait_for(sending, WAIT_SECONDS), return_exceptions=True)
        if not dispatched.is_set():
            self._reconnect()
        return dispatched.is_set()

    async def reachable(self) -> bool:
        if sys.platform == "darwin":
            return True
        asking = asyncio.wait_for(self._notifier.get_capabilities(), WAIT_SECONDS)
        [capabilities] = await asyncio.gather(asking, return_exceptions=True)
        self._reconnect()
        return bool(capabilities) and not isinstance(capabilities, BaseException)

    def _reconnect(self) -> None:
        """The library neither notices a dead bus nor closes one on which it found no server."""
        if self._bus:
            self._bus.disconnect()
        self._notifier = _connect()

    @property
    def _bus(self) -> Any:
        return getattr(self._notifier._backend, "bus", None)


def _connect() -> DesktopNotifier:
    return DesktopNotifier("Assistant", app_icon=None)
