"""Whether the forecast meets a condition such as "if it rains"."""

from dataclasses import replace
from datetime import timedelta
from typing import Literal

from assistant.plugin import AssistantError, Result, When

from .forecast import Spell
from .report import Report, Span
from .wording import SNOW_CODES, is_wet

Sky = Literal["rain", "dry", "snow", "frost", "cold", "hot", "wind"]

FROST_AT, COLD_BELOW, HOT_FROM = 0, 8, 28  # °C: the low, the mean and the high
WINDY_FROM = 30  # km/h
MORNING = timedelta(hours=8)


def verdict(report: Report, sky: Sky, when: When | None) -> Result:
    """It is dry if all of the time is; any other weather counts if it comes at all. An unknown is never guessed."""
    spans = report.spans(when)
    if sky == "frost":
        spans = [_overnight(span) for span in spans]
    spells = {span: report.over(span) for span in spans}
    met = {span: _meets("rain" if sky == "dry" else sky, spell) for span, spell in spells.items()}
    comes = [span for span in spans if met[span]]
    if not comes and (unknown := [span for span in spans if met[span] is None]):
        raise AssistantError(report.say("cannot_tell", place=report.place.name, when=report.name(unknown[0])))
    key = {"dry": "rain"}.get(sky, sky) + ("_comes" if comes else "_stays_away")
    lines = [report.say(key)]
    lines += [report.headline(span, spells[span], with_wind=sky == "wind") for span in comes or spans]
    result = report.result([report.say("space").join(lines)], [], spells)
    return replace(result, holds=bool(comes) != (sky == "dry"))


def _overnight(span: Span) -> Span:
    """A night's frost comes towards dawn."""
    return Span(span.start, span.end + MORNING) if not span.is_day and span.end.date() > span.start.date() else span


def _meets(sky: Sky, spell: Spell) -> bool | None:
    match sky:
        case "snow":
            return None if spell.code is None else spell.code in SNOW_CODES
        case "frost":
            return None if spell.low is None else spell.low <= FROST_AT
        case "cold":
            return None if spell.mean is None else spell.mean < COLD_BELOW
        case "hot":
            return None if spell.high is None else spell.high >= HOT_FROM
        case "wind":
            return None if spell.wind is None else spell.wind >= WINDY_FROM
    return None if spell.chance is None and spell.code is None else is_wet(spell)
