"""The answer for a place and a time, built from a forecast alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property
from statistics import fmean
from typing import Any

from assistant import dates
from assistant.plugin import Context, Listing, Markdown, NotFound, Result, Row, Series, View, When

from .cities import Place
from .forecast import Forecast, Hour, Spell
from .wording import Wording, is_wet

DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)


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
        start, end = self._window(when)
        if end - start <= DAY and not (start.time() == time() and end - start == DAY):
            return self._hours(start, end)
        last = (end - MINUTE).date()
        return self._day(last) if start.date() == last else self._days(start.date(), last)

    def glance(self) -> Result:
        """Today and the next two days, as far as they are known."""
        days = [day for day in self.forecast.days if day >= self.now.date()][:3]
        rows = [Row(self.say.summary(self._spell(day)), self._name(day)) for day in days]
        if current := self._current():
            rows.insert(0, Row(current))
        return Result(self.say("glance_at", place=self.place.name), [Listing(rows), Markdown(self._credit())])

    def _window(self, when: When | None) -> tuple[datetime, datetime]:
        today = datetime.combine(self.now.date(), time())
        if when is None:
            return today, today + DAY
        start, end = (moment.replace(tzinfo=None) for moment in when.window(self.ctx.now))
        here = self.ctx.now.replace(tzinfo=None)
        if abs(start - here) <= MINUTE >= end - start:  # "right now"
            return today, today + DAY
        if start.date() == here.date() and end <= today:  # the user's today is already over there
            return start + (today.date() - here.date()), end + (today.date() - here.date())
        return (today if start < today < end else start), end

    def _hours(self, start: datetime, end: datetime) -> Result:
        when = dates.describe_span(
            start, end if end - start > MINUTE else None, self.ctx.now, self.ctx.language, self.ctx.conventions
        )
        hours = self.forecast.between(self.now if start < self.now < end else start, end)
        if not (spell := Spell.over(hours)).is_known:
            return self._day(start.date())
        lines = [self._headline(when, spell), self._advice([spell]), self._details(spell, hours)]
        around = hours if len(hours) > 1 else self._hours_of(start.date())
        return self._result(lines, [self._series(around)], {start: spell})

    def _day(self, day: date) -> Result:
        if day not in self.forecast.days:
            raise self._beyond(self._name(day))
        spell, hours, is_today = self._spell(day), self._hours_of(day), day == self.now.date()
        headline = self._headline(self._name(day), spell, self._current() if is_today else "")
        humid = self._this_hour() if is_today else hours
        lines = [headline, self._advice([spell]), self._details(spell, humid, self.forecast.sun.get(day, ()))]
        return self._result(lines, [self._series(hours)], {day: spell})

    def _days(self, first: date, last: date) -> Result:
        spells = {day: self._spell(day) for day in self.forecast.days if first <= day <= last}
        when = dates.describe_span(first, last + DAY, self.ctx.now, self.ctx.language, self.ctx.conventions)
        if not spells:
            raise self._beyond(when)
        rows = [
            Row(self.say.summary(spell), self._name(day), self.say("wet_day") * is_wet(spell))
            for day, spell in spells.items()
        ]
        lines = [self.say("days_headline", place=self.place.name, when=when), self._advice(list(spells.values()))]
        if max(spells) < last:
            lines.append(self.say("ends", last=self._name(max(spells))))
        highs = [self.say.degrees(spell.high) for spell in spells.values() if spell.high is not None]
        return self._result(lines, [Listing(rows), Series(self.say("highs", unit=self.say.unit), highs)], spells)

    def _spell(self, day: date) -> Spell:
        """For today, rain that has already fallen calls for no umbrella."""
        spell = self.forecast.days[day]
        if day != self.now.date():
            return spell
        rest = Spell.over(self.forecast.between(self.now, datetime.combine(day + DAY, time())))
        return spell if rest.code is None or rest.chance is None else spell._replace(code=rest.code, chance=rest.chance)

    def _hours_of(self, day: date) -> list[Hour]:
        midnight = datetime.combine(day, time())
        return self.forecast.between(midnight, midnight + DAY)

    def _this_hour(self) -> list[Hour]:
        return self.forecast.between(self.now, self.now + timedelta.resolution)

    def _current(self) -> str:
        low = Spell.over(self._this_hour()).low
        return "" if low is None else self.say("now", low=self.say.degrees(low), unit=self.say.unit)

    def _headline(self, when: str, spell: Spell, current: str = "") -> str:
        summary = self.say.joined([self.say.summary(spell), current]) or self.say("no_figures")
        return self.say("headline", place=self.place.name, when=when, summary=summary)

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

    def _series(self, hours: Sequence[Hour]) -> Series:
        values = [self.say.degrees(hour.temperature) for hour in hours if hour.temperature is not None]
        return Series(self.say("temperatures", unit=self.say.unit), values)

    def _result(self, lines: Sequence[str], views: Sequence[View], spells: dict[Any, Spell]) -> Result:
        aside = self.say("standing_for", area=self.place.standing_for) if self.place.standing_for else ""
        data = {
            "place": self.place.full_name,
            "latitude": self.place.latitude,
            "longitude": self.place.longitude,
            "fetched": self.forecast.fetched.isoformat(),
            "stale": bool(self.fault),
            "source": "https://open-meteo.com",
            "forecast": [
                {"start": start.isoformat(), **spell._asdict(), "umbrella": is_wet(spell)}
                for start, spell in spells.items()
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
