"""Two quiet themes, and the terminal's own look for NO_COLOR."""

import os

from textual.theme import Theme

from assistant.errors import UsageError
from assistant.settings import Settings


def _variables(muted: str, line: str) -> dict[str, str]:
    bars = dict.fromkeys(["scrollbar-background", "scrollbar-background-hover", "scrollbar-background-active"], "#0000")
    return {"text-muted": muted, "border-blurred": line, "scrollbar": line, "scrollbar-hover": muted, **bars}


DARK = Theme(
    "dark",
    primary="#82aeea",
    accent="#82aeea",
    success="#8cc79a",
    warning="#e3b873",
    error="#e88a8a",
    foreground="#dadde4",
    background="#16181d",
    surface="#1f222a",
    panel="#2c303b",
    variables=_variables(muted="#8d94a3", line="#3a3f4c"),
)
LIGHT = Theme(
    "light",
    primary="#2c62b0",
    accent="#2c62b0",
    success="#2b7644",
    warning="#96620a",
    error="#b43a3a",
    foreground="#262a33",
    background="#fcfbf8",
    surface="#f1efe9",
    panel="#e2dfd6",
    dark=False,
    variables=_variables(muted="#656b77", line="#c9c6bc"),
)
COLOURLESS = "ansi-dark"  # Textual strips its colours, where it would only turn ours grey


def chosen(settings: Settings) -> str:
    name = str(settings["chat.theme"])
    if name not in {DARK.name, LIGHT.name}:
        raise UsageError(f"The setting chat.theme is {name!r}. Make it dark or light.")
    return COLOURLESS if "NO_COLOR" in os.environ else name
