"""`assistant when`."""

from datetime import datetime
from typing import Annotated, Any

import typer

from assistant import dates, environment
from assistant.cli.output import JsonFlag, note, show, show_json
from assistant.cli.root import new_app
from assistant.dates import Conventions, When
from assistant.errors import Exit
from assistant.settings import Settings

app = new_app()

_LABELS = {
    "lead": {"en": "reminder at ", "zh": "提醒于 "},
    "other": {"en": "or ", "zh": "或 "},
    "skips": {"en": "except ", "zh": "除了 "},
    "onward": {"en": "from then on", "zh": "及以后"},
    "lunar": {"en": "by the lunar calendar", "zh": "按农历"},
    "workdays": {"en": "not on public holidays", "zh": "按法定工作日"},
}
_EXTRAS = ("part_of_day", "repeat", "shift", "other_start", "skips", "onward", "zone", "lunar", "workdays")


@app.command()
def when(
    phrases: Annotated[
        list[str], typer.Argument(metavar="PHRASE...", help='Each in quotes, as in "next Friday at 3".')
    ],
    as_json: JsonFlag = False,
) -> None:
    """Show how date phrases are read, one on each line. A shift or a length on its own counts from now."""
    now, conventions = environment.now(), Conventions.of(Settings.load())
    readings = [dates.read(phrase, now, conventions) for phrase in phrases]
    for phrase, reading in zip(phrases, readings, strict=True):
        if as_json:
            show_json(_as_json(_anchored(reading, now) if reading else When()))
        elif reading:
            show(" & ".join(_as_text(_anchored(each, now), now, conventions) for each in (reading, *reading.also)))
        else:
            note(f'Not understood as a date: {phrase[:80]}. Try something like "next Friday at 3".')
    if not as_json and None in readings:
        raise typer.Exit(Exit.NOTHING_DONE)


def _anchored(reading: When, now: datetime) -> When:
    if reading.start is not None:
        return reading
    if reading.shift is None:
        return When(now, reading.at_default_hour(now))
    whole_days = not reading.shift.seconds and reading.shifted_clock is None
    return When(reading.shifted(now.date() if whole_days else now))


def _as_json(reading: When) -> dict[str, Any]:
    fields = reading.to_json()
    extras = {name: fields[name] for name in _EXTRAS if fields[name]}
    if reading.also:
        extras["also"] = [_as_json(each) for each in reading.also]
    return {"start": fields["start"], "end": fields["end"], **extras}


def _as_text(reading: When, now: datetime, conventions: Conventions) -> str:
    language = conventions.language
    start, end = reading.window(now) if reading.part_of_day else (reading.start or now, reading.end)
    parts = [dates.describe_span(start, end, now, language, conventions)]
    if reading.repeat:
        parts.append(dates.describe_repeat(reading.repeat, language))
    parts += [_LABELS[name][language] for name in ("lunar", "workdays", "onward") if getattr(reading, name)]
    if reading.skips:
        runs = (dates.describe_span(*run, now, language, conventions) for run in reading.skips)
        parts.append(_LABELS["skips"][language] + " / ".join(runs))
    if reading.shift is not None:
        parts.append(_LABELS["lead"][language] + dates.describe(reading.shifted(start), now, language, conventions))
    if reading.other_start:
        parts.append(_LABELS["other"][language] + dates.describe(reading.other_start, now, language, conventions))
    return "; ".join(parts)
