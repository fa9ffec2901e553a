"""Changing what an event or a reminder says, and turning one into the other."""

from typing import Literal

from assistant.plugin import Context, NewTime, Period, Ref, Result, When, tool


@tool(risk="change", proposes=True, kind="event", verb="edit")
def edit_event(
    ctx: Context,
    title: Ref,
    date: Period | None = None,
    new_title: str = "",
    location: str = "",
    link: str = "",
    notes: str = "",
    end: NewTime | None = None,
    length: When | None = None,
    longer: When | None = None,
    shorter: When | None = None,
    lead: When | None = None,
    series: bool = False,
) -> Result:
    """Change an event's title, place, link, notes, length or alarm."""
    raise NotImplementedError


@tool(risk="change", proposes=True, kind="reminder", verb="edit")
def edit_reminder(ctx: Context, text: Ref, new_title: str, date: Period | None = None) -> Result:
    """Change the wording of a reminder or to-do."""
    raise NotImplementedError


@tool(risk="change", proposes=True)
def convert_item(
    ctx: Context, title: Ref, time: NewTime | None = None, into: Literal["event", "reminder"] | None = None
) -> Result:
    """Turn a reminder into an event, or an event into a reminder."""
    raise NotImplementedError
