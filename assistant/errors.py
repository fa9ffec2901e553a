"""Failures that are told to the user in one line. Each message says what went wrong and what to do next."""

from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    NOTHING_DONE = 3


class AssistantError(Exception):
    exit_code = Exit.FAILED


class UsageError(AssistantError):
    """A wrong option, setting or value."""

    exit_code = Exit.USAGE


class NotFound(AssistantError):
    """No such item."""

    exit_code = Exit.NOTHING_DONE


class Conflict(AssistantError):
    """A file is no longer as it was when the change to it was planned."""


class Uncertain(AssistantError):
    """An outside effect may or may not have happened. The message is shown as it is."""


class TimedOut(AssistantError):
    """A plugin's code was given up."""


class PluginFault(AssistantError):
    """A bug in a plugin, named with its file and line."""


class Transient(AssistantError):
    """A fault that may pass, so that trying again is worthwhile."""
