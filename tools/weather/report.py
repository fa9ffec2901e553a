"""The answer for a place and a time, built from a forecast alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from assistant.plugin import Context, Listing, Markdown, NotFound, Result, Row, Series, View, When, dates

from .cities import Place
from .forecast import Forecast, Hour, Spell
from .wording import Wording, is_wet

DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)


class Span(NamedTuple):
    """A whole day, or some hours."""

    start: datetime
    end: datetime

    @classmethod
    def of(cls, day: date) -> "Span":
        midnight = datetime.combine(day, time())
        return cls(midnight, midnight + DAY)

    @property
    def is_day(self) -> bool:
        return self == Span.of(self.start.date())


@dataclass(frozen=True)
class Report:
    ctx: Context
    place: Place
    forecast: Forecast
    fault: str = ""  # why the forecast is an old one

    @cached_property
    def say(self) -> Wording:
        return Wording(self.ctx)

    @cached_property
    def now(self) -> datetime:
        """On the place's own clock, as all times here are."""
        return self.forecast.wall_clock(self.ctx.now)

    def answer(self, when: When | None) -> Result:
        spans = self.spans(when)
        return self._one(spans[0]) if len(spans) == 1 else self._several(spans)

    def line(self, day: date) -> str:
        span = Span.of(day)
        spell = self.over(span)
        parts = [self.headline(span, spell), self.say("umbrella") if is_wet(spell) else ""]
        return self.say("space").join(filter(None, [*parts, self._credit() if self.fault else ""]))

    def spans(self, when: When | None) -> list[Span]:
        """What a phrase asks about. A long period is cut into days, and stops a day after the forecast does."""
        if when is None:
            return [Span.of(self.now.date())]
        spans: list[Span] = []
        for each in (when, *when.also):
            start, end = self._window(each)
            if end - start <= DAY and not each.onward:
                spans.append(Span(start, end))
                continue
            limit = max(start.date(), max(self.forecast.days) + DAY)
            last = limit if each.onward else min((end - MINUTE).date(), limit)
            first = max(start.date(), min(*self.forecast.days, last))
            spans += [Span.of(first + number * DAY) for number in range((last - first).days + 1)]
        kept = {span for span in spans if not any(first <= span.start.date() < end for first, end in when.skips)}
        return sorted(kept or spans)

    def over(self, span: Span) -> Spell:
        """The span's weather, or its day's where the hours are unknown."""
        if not span.is_day and (spell := Spell.over(self._hours(span))).is_known:
            return spell
        if span.start.date() not in self.forecast.days:
            raise self._beyond(self.name(span))
        return self._spell(span.start.date())

    def name(self, span: Span) -> str:
        if span.is_day:
            return self._name(span.start.date())
        end = span.end if span.end - span.start > MINUTE else None
        return dates.describe_span(span.start, end, self.ctx.now, self.ctx.language, self.ctx.conventions)

    def headline(self, span: Span, spell: Spell, current: str = "", *, with_wind: bool = False) -> str:
        summary = self.say.joined([self.say.summary(spell), current, self.say.wind(spell) if with_wind else ""])
        return self.say(
            "headline", place=self.place.name, when=self.name(span), summary=summary or self.say("no_figures")
        )

    def glance(self) -> Result:
        """Today and the next two days, as far as they are known."""
        days = [day for day in self.forecast.days if day >= self.now.date()][:3]
        rows = [Row(self.say.summary(self._spell(day)), self._name(day)) for day in days]
        if current := self._current():
            rows.insert(0, Row(current))
        return Result(self.say("glance_at", place=self.place.name), [Listing(rows), Markdown(self._credit())])

    def _window(self, when: When) -> tuple[datetime, datetime]:
        today = Span.of(self.now.date())
        window = when.window(self.ctx.now)
        start, end = (self.forecast.wall_clock(each) if when.zone else each.replace(tzinfo=None) for each in window)
        here = self.ctx.now.replace(tzinfo=None)
        if abs(start - here) <= MINUTE >= end - start:  # "right now"
            return today
        if start.date() == here.date() and end <= today.start:  # the user's today is already over there
            ahead = self.now.date() - here.date()
            return start + ahead, end + ahead
        return (today.start if start < today.start < end else start), end

    def _one(self, span: Span) -> Result:
        day, hours = span.start.date(), self._hours(span)
        if not Spell.over(hours).is_known:
            span = Span.of(day)
        spell, is_today = self.over(span), span == Span.of(self.now.date())
        sun = self.forecast.sun.get(day, ()) if span.is_day else ()
        lines = [
            self.headline(span, spell, self._current() if is_today else ""),
            self._advice([spell]),
            self._details(spell, self._this_hour() if is_today else hours, sun),
        ]
        around = self._rest(span) if len(hours) > 1 and not span.is_day else Span.of(day)
        return self.result(lines, [self._series(around)], {span: spell})

    def _several(self, spans: Sequence[Span]) -> Result:
        spells = {span: self.over(span) for span in spans if span.start.date() in self.forecast.days}
        if not spells:
            raise self._beyond(self._period(spans))
        rows = [
            Row(self.say.summary(spell), self.name(span), self.say("wet_day") if is_wet(spell) else "")
            for span, spell in spells.items()
        ]
        lines = [
            self.say("days_headline", place=self.place.name, when=self._period(list(spells))),
            self._advice(list(spells.values())),
        ]
        if max(spells) < spans[-1]:
            lines.append(self.say("ends", last=self._name(max(self.forecast.days))))
        highs = [self.say.degrees(spell.high) for spell in spells.values() if spell.high is not None]
        return self.result(lines, [Listing(rows), Series(self.say("highs", unit=self.say.unit), highs)], spells)

    def _period(self, spans: Sequence[Span]) -> str:
        start, end = spans[0].start, spans[-1].end
        if not all(span.is_day for span in spans) or end - start != len(spans) * DAY:
            return self.say.joined(map(self.name, spans))
        return dates.describe_span(start.date(), end.date(), self.ctx.now, self.ctx.language, self.ctx.conventions)

    def _spell(self, day: date) -> Spell:
        """For today, rain that has already fallen calls for no umbrella."""
        spell = self.forecast.days[day]
        if day != self.now.date():
            return spell
        rest = Spell.over(self.forecast.between(self.now, datetime.combine(day + DAY, time())))
        return spell if rest.code is None or rest.chance is None else spell._replace(code=rest.code, chance=rest.chance)

    def _hours(self, span: Span) -> list[Hour]:
        return self.forecast.between(*self._rest(span))

    def _rest(self, span: Span) -> tuple[datetime, datetime]:
        """What is still to come, of a span that has begun."""
        return self.now if span.start < self.now < span.end else span.start, span.end

    def _this_hour(self) -> list[Hour]:
        return self.forecast.between(self.now, self.now + timedelta.resolution)

    def _current(self) -> str:
        low = Spell.over(self._this_hour()).low
        return "" if low is None else self.say("now", low=self.say.degrees(low), unit=self.say.unit)

    def _advice(self, spells: Sequence[Spell]) -> str:
        return self.say("space").join([self.say.umbrella(spells), self.say.coat(spells)])

    def _details(self, spell: Spell, hours: Sequence[Hour], sun: Sequence[datetime] = ()) -> str:
        parts = [self.say.wind(spell)]
        if humidities := [hour.humidity for hour in hours if hour.humidity is not None]:
            parts.append(self.say("humidity", percent=round(fmean(humidities))))
        if spell.uv is not None:
            parts.append(self.say("uv", index=round(spell.uv)))
        if sun:
            rises, sets = (dates.describe_clock(each, self.ctx.language, self.ctx.conventions) for each in sun)
            parts.append(self.say("sun", rises=rises, sets=sets))
        return self.say.sentence(self.say.joined(parts))

    def _series(self, span: tuple[datetime, datetime]) -> Series:
        known = [(at, hour.temperature) for at, hour in self.forecast.timed(*span) if hour.temperature is not None]
        ticks = [dates.describe_clock(at, self.ctx.language, self.ctx.conventions) for at, _ in known]
        values = [self.say.degrees(celsius) for _, celsius in known]
        return Series(self.say("temperatures", unit=self.say.unit), values, ticks)

    def result(self, lines: Sequence[str], views: Sequence[View], spells: Mapping[Span, Spell]) -> Result:
        aside = self.say("standing_for", area=self.place.standing_for) if self.place.standing_for else ""
        data = {
            "place": self.place.full_name,
            "latitude": self.place.latitude,
            "longitude": self.place.longitude,
            "fetched": self.forecast.fetched.isoformat(),
            "stale": bool(self.fault),
            "source": "https://open-meteo.com",
            "forecast": [
                {
                    "start": (span.start.date() if span.is_day else span.start).isoformat(),
                    **spell._asdict(),
                    "umbrella": is_wet(spell),
                }
                for span, spell in spells.items()
            ],
        }
        shown = [view for view in views if not isinstance(view, Series) or view.values]
        return Result("\n".join(filter(None, [*lines, aside])), [*shown, Markdown(self._credit())], data=data)

    def _credit(self) -> str:
        credit = self.say("credit", age=self.say.age((self.ctx.now - self.forecast.fetched).total_seconds()))
        return self.say("space").join(filter(None, [credit, self._staleness()]))

    def _staleness(self) -> str:
        return self.say("stale", reason=self.fault) if self.fault else ""

    def _beyond(self, when: str) -> NotFound:
        first, last = (self._name(edge(self.forecast.days)) for edge in (min, max))
        message = self.say("beyond", place=self.place.name, when=when, first=first, last=last)
        return NotFound(self.say("space").join(filter(None, [message, self._staleness()])))

    def _name(self, day: date) -> str:
        return dates.describe(day, self.ctx.now, self.ctx.language, self.ctx.conventions)
