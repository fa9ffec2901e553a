"""Work beside the screen. Unlike Textual's workers, these threads do not keep the user from quitting."""

import time
from collections.abc import Callable
from threading import Event as Flag
from threading import Thread

from assistant.errors import AssistantError


class Threads:
    def __init__(self) -> None:
        self.quitting = Flag()
        self._started: list[Thread] = []

    def start(self, work: Callable[[], object]) -> None:
        thread = Thread(target=work, daemon=True)
        thread.start()
        self._started.append(thread)

    def ended(self, *, within: float) -> bool:
        deadline = time.monotonic() + within
        for thread in self._started:
            thread.join(max(0, deadline - time.monotonic()))
        return not any(thread.is_alive() for thread in self._started)


def reason(error: Exception) -> str:
    """The line to show for a fault in a thread, which must not end the chat."""
    return str(error) if isinstance(error, AssistantError | OSError) else f"{type(error).__name__}: {error}"
