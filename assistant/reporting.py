"""How slow work tells whichever front end is waiting for it."""

from typing import Protocol


class Reporter(Protocol):
    def note(self, message: str) -> None:
        """One line that the user should read."""

    def progress(self, task: str, done: float, total: float) -> None:
        """`task` ends when `done` reaches `total`. May raise to cancel the work."""


class Silent:
    def note(self, message: str) -> None:
        pass

    def progress(self, task: str, done: float, total: float) -> None:
        pass
