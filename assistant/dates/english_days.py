"""How English names a day, a week or a month."""

from collections.abc import Callable
from typing import Literal

from assistant.dates import meanings as m
from assistant.dates.chart import Rule, lexicon
from assistant.dates.clocks import (
    Length,
)
from assistant.dates.said import Portion, Said, Unit, adding, is_one_day, join, names_day, offset_unit, same, sure


def _date(month: int, day: int) -> Said | None:
    return join(m.month(month), m.day(day))


def _slashed_date(month: int, rest: str) -> Said | None:
    """As in "Mar/23/2028"."""
    day, _, year = rest.partition("/")
    return join(_date(month, int(day)), m.short_year(year)) if year.isdigit() else None


def _lone_day(number: int) -> Said | None:
    """A low ordinal more often points into a list."""
    return join(m.day(number), m.DOUBTFUL if number < 10 else {})


def _lone_month(number: int) -> Said | None:
    return join(m.month(number), m.DOUBTFUL if number in (3, 5) else {})


def _which_weekday(step: int, weekday: int) -> Said:
    return {"weekday": weekday, "which": "next" if step > 0 else "last" if step else "this"}


def _which(step: int, said: Said) -> Said | None:
    return sure(said, {"which": "coming" if step > 0 else "past"} if step else {})


def _portion(portion: Portion, said: Said) -> Said | None:
    period = offset_unit(said) not in (None, "day") or "month" in said or "year" in said
    return sure(said, {"portion": portion}) if period or (portion == "rest" and said == m.TODAY) else None


def _after(said: Said) -> Said | None:
    if "clock" in said:
        return sure(said, {"side": "after"})
    following = m.counted_from(m.ONE_DAY, said) if names_day(said) and "part" not in said else None
    return join(following, m.ONWARD)


def _weeks_on(span: Length, said: Said) -> Said | None:
    """As in "a week tomorrow" and "two weeks on Friday"."""
    near = said.keys() == {"weekday"} or said in (m.TODAY, m.offset("day", 1))
    return m.counted_from(span, said) if near and span.days and span.days % 7 == 0 else None


def _part_beside(part: Said, side: int, said: Said) -> Said | None:
    """As in "the night before Christmas"."""
    return join(part, m.counted_from(Length(days=side), said)) if is_one_day(said) else None


def _week_beside(side: int, said: Said) -> Said | None:
    return join({"around": "week"}, m.counted_from(m.WEEK.times(side), said)) if is_one_day(said) else None


def _weekend_beside(side: int, said: Said) -> Said | None:
    return join({"around": "weekend"}, m.beside(5 if side > 0 else 6, side, said))


def _around(period: Literal["week", "weekend"]) -> Callable[[Said], Said | None]:
    return lambda said: sure(said, {"around": period}) if is_one_day(said) else None


def _nth_weekend(nth: int, period: Said) -> Said | None:
    return sure({"nth": nth, "weekday": 5, "around": "weekend"}, period) if m.is_month(period) and nth < 6 else None


def _nth_day(nth: int, period: Said) -> Said | None:
    if offset_unit(period) == "week":
        return _portion("start", period) if nth == 1 else None
    return sure(period, m.day(nth))


def _spelt_year(rest: int) -> Said | None:
    """After a date, "twenty twenty eight" is a year and "twenty thirty" an hour."""
    return m.year(2000 + rest) if rest > 9 and rest % 15 else None


def _day_and_hour(number: int, hour: Said) -> Said | None:
    """A low number before an hour more often counts people: "a table for 4 at 7"."""
    return join(m.day(number), hour) if number > 12 else None


def _weekdays_on(count: int, weekday: int) -> Said | None:
    """As in "two Fridays from now"."""
    return {"weekday": weekday, "which": "coming", "plus": m.WEEK.times(count - 1)} if 0 < count < 53 else None


def _this_and_next(unit: Unit) -> Said | None:
    return m.between(m.offset(unit, 0), m.offset(unit, 1))


RULES = [
    Rule("YEAR", "DIGITS", lambda digits: m.year(int(digits))),
    Rule("YEAR", "' DIGITS", m.short_year),
    Rule("YEAR", "two thousand and? SPELT", lambda rest: m.year(2000 + rest)),
    Rule("YEAR", "twenty SPELT", _spelt_year),
    Rule("YEAR", "nineteen SPELT", lambda rest: m.year(1900 + rest) if rest > 59 else None),
    Rule("DATE", "MONTH .|-|/|the? NTH|NUMBER", _date),
    Rule("DATE", "the? NTH|DIGITS of|day_of|-|/|.? MONTH", lambda day, month: _date(month, int(day))),
    Rule(
        "DATE", "the? SPELT of? MONTH", lambda day, month: _date(month, day), 9
    ),  # less likely than "five thirty, May"
    Rule("POINT", "DATE; DATE ,|of|-|/|in? YEAR; YEAR ,|-|/? DATE; HOLIDAY of? YEAR", join),
    Rule("POINT", "DATE -|/ DIGITS", lambda said, digits: join(said, m.short_year(digits)), 40),
    Rule("DATE", "NUMBER -|/ MONTH -|/ DIGITS", lambda d, mo, y: join(_date(mo, d), m.short_year(y)), -4 * m.GUESS),
    Rule(
        "DATE",
        "DIGITS MONTH DIGITS",
        lambda d, mo, y: join(_date(mo, int(d)), m.short_year(y)) if int(y) > 24 else None,
    ),
    Rule("POINT", "MONTH / SLASHED", _slashed_date),
    Rule("POINT", "the? NTH; the NTH day", _lone_day, 3),
    Rule("POINT", "the NUMBER", lambda number: join(m.day(number), m.DOUBTFUL) if number > 12 else None, 30),
    Rule("POINT", "WEEKDAY ,? the? NTH", lambda weekday, day: join({"weekday": weekday}, m.day(day))),
    Rule(
        "POINT", "the? WEEKDAY the? NUMBER", lambda weekday, n: join({"weekday": weekday}, m.day(n)) if n > 12 else None
    ),
    Rule("POINT", "the? last day of|in POINT", adding({"day": -1})),
    Rule("POINT", "the? NTH day? of POINT", _nth_day),
    Rule("POINT", "the NUMBER of? POINT; NUMBER of POINT", lambda day, month: m.day_of_month(month, day), 3),
    Rule("POINT", "STEP month ,? NUMBER", lambda step, number: m.day_of_month(m.offset("month", step), number)),
    Rule("POINT", "q NUMBER; the? NTH quarter", lambda number: join(m.quarter(number), m.DOUBTFUL)),
    Rule("POINT", "YEAR q NUMBER", lambda year, number: join(m.quarter(number), year)),
    Rule("POINT", "NTHDAY of|in YEAR", join),
    Rule("POINT", "q NUMBER of? YEAR; the? NTH quarter of|in? YEAR", lambda n, year: join(m.quarter(n), year)),
    Rule("POINT", "the? NTH weekend of|in POINT", _nth_weekend),
    Rule("POINT", "the? last weekend of|in POINT", lambda period: _nth_weekend(-1, period), 0),
    Rule("POINT", "the? same day POINT; today|this_day POINT", m.same_day_of),
    *lexicon("SIDE", {"after|following": 1, "before|prior_to": -1}),
    Rule("POINT", "the WEEKDAY SIDE POINT", m.beside, -9),
    Rule("POINT", "WEEKDAY SIDE HOLIDAY", m.beside, -9),
    Rule("POINT", "the PART SIDE POINT", _part_beside, -9),
    Rule("POINT", "the week SIDE POINT", _week_beside, -9),
    Rule("POINT", "the weekend SIDE POINT", _weekend_beside, -9),
    Rule("POINT", "next next PERIOD", lambda unit: m.offset(unit, 2)),
    Rule("POINT", "the? WEEKDAY before last", lambda day: {"weekday": day, "offset": ("week", -2)}),
    Rule("POINT", "the day after next", m.offset("day", 2)),
    Rule("POINT", "the? month_of? MONTH", _lone_month, 3),
    Rule("POINT", "MONTH ,|of|-|/|.? YEAR", lambda month, year: join(m.month(month), year)),
    Rule("POINT", "YEAR ,|-|/? MONTH", lambda year, month: join(m.month(month), year)),
    Rule("POINT", "in|year|the_year YEAR", same),
    Rule("POINT", "STEP PERIOD", lambda step, unit: m.offset(unit, step)),
    Rule("POINT", "the PERIOD", lambda unit: join(m.offset(unit, 0), m.DOUBTFUL), 2),
    Rule("POINT", "the? PERIOD after the? next", lambda unit: m.offset(unit, 2)),
    Rule("POINT", "the? PERIOD before last", lambda unit: m.offset(unit, -2)),
    Rule("POINT", "the? week ahead", {"stretch": m.WEEK}),
    Rule("POINT", "the? weekend|weekends|wknd|wkend|w_/_e; over the weekend", {"portion": "weekend"}, 3),
    Rule("POINT", "this|the? coming|upcoming weekend; saturday and sunday", {"portion": "weekend"}),
    Rule("POINT", "STEP weekend|week_end|wknd|wkend", lambda step: {"portion": "weekend", "offset": ("week", step)}),
    Rule("POINT", "the? weekend after the? next", {"portion": "weekend", "offset": ("week", 2)}),
    Rule(
        "POINT", "STEP work_week|working_week|workweek", lambda step: {"portion": "workweek", "offset": ("week", step)}
    ),
    Rule("POINT", "STEP WEEKDAY|PLURAL", _which_weekday),
    Rule("POINT", "this|the? coming|upcoming WEEKDAY|PLURAL", lambda day: {"weekday": day, "which": "coming"}),
    Rule("POINT", "this|the? past WEEKDAY", lambda day: {"weekday": day, "which": "past"}),
    Rule("POINT", "WEEKDAY next", lambda day: {"weekday": day, "which": "next"}, 3),
    Rule(
        "POINT", "the? WEEKDAY after the? next; next next WEEKDAY", lambda day: {"weekday": day, "offset": ("week", 2)}
    ),
    Rule("POINT", "STEP MONTH", lambda step, month: _which(step, {"month": month})),
    Rule("POINT", "STEP HOLIDAY|DATE", _which),
    Rule("POINT", "POINT week", lambda said: _weeks_on(m.WEEK, said)),
    Rule("NTHDAY", "the? NTH WEEKDAY", lambda nth, day: {"nth": nth, "weekday": day} if nth < 6 else None),
    Rule("POINT", "the? NTH WEEKDAY", lambda nth, day: {"nth": nth, "weekday": day} if nth < 6 else None, 2),
    Rule("NTHDAY", "the? last|final WEEKDAY", lambda day: {"nth": -1, "weekday": day}),
    Rule("NTHDAY", "the? NTH week", lambda nth: {"nth_week": nth} if nth < 6 else None),
    Rule("NTHDAY", "the? last|final week", {"nth_week": -1}),
    Rule("POINT", "NTHDAY of|in POINT", lambda nth, said: sure(nth, said) if _portion("end", said) else None, 0),
    Rule("POINT", "NTHDAY of|in the month", lambda nth: nth if "nth" in nth else None, -3),
    Rule("POINT", "the? NTH day? of the month", m.day, -3),
    Rule("POINT", "NTHDAY STEP month", lambda nth, step: join(nth, m.offset("month", step)), 0),
    Rule("POINT", "the? week of|commencing|beginning|starting|ending POINT; w / c POINT", _around("week")),
    Rule("POINT", "week|wk|kw|cw|calendar_week|week_no|week_number .|#? NUMBER", m.week_number, 3),
    Rule("POINT", "the? HOLIDAY break|holiday|holidays|long_weekend", adding({"around": "break"})),
    Rule("EXTRA", "all STEP? week", lambda step=0: {"offset": ("week", step), "daily": True}, -3),
    Rule("POINT", "the? HOLIDAY week", adding({"around": "week"}), -1),
    Rule("POINT", "this WEEKDAY and the? next", lambda day: {"weekday": day, "run": 2}),
    Rule("POINT", "this PERIOD and|or the? next", _this_and_next),
    Rule("POINT", "the? HOLIDAY weekend", adding({"around": "weekend"})),
    Rule("POINT", "the? weekend of POINT", _around("weekend")),
    Rule("POINT", "the? end of POINT", lambda said: join(said, m.END_OF_WORK) if is_one_day(said) else None, 3),
    Rule("POINT", "NUMBER PLURAL|WEEKDAY from now|today; in NUMBER PLURAL", _weekdays_on),
    Rule("POINT", "PORTION POINT", _portion),
    Rule("POINT", "PORTION my? PERIOD", lambda portion, unit: _portion(portion, m.offset(unit, 0))),
    Rule("POINT", "PERIOD -? end", lambda unit: _portion("end", m.offset(unit, 0)) if unit != "week" else None),
    Rule("POINT", "midweek", {"portion": "middle", "offset": ("week", 0)}),
    Rule("POINT", "the? rest|remainder of the|my day", m.TODAY),
    Rule("POINT", "the|my day", {**m.TODAY, **m.DOUBTFUL}, 9),
    Rule("POINT", "the PART of|on POINT; the? PART of? DATE", sure),
    Rule(
        "POINT", "on|on_a|in|during|over|all|all_of|all_day|whole_day|the_whole_of|throughout POINT", m.unless_hour, 2
    ),
    Rule("POINT", "at|around|sometime|some_time|anytime|any_time POINT", sure, 2),
    Rule("POINT", "all|the_whole|the_entire PERIOD", lambda unit: m.offset(unit, 0)),
    Rule("POINT", "on the NUMBER", lambda number: join(m.day(number), m.DOUBTFUL), 2),
    Rule("POINT", "on NUMBER", lambda number: join(m.day(number), m.DOUBTFUL), 30),
    Rule("MOMENT", "on NUMBER ,|at|,_at CLOCK; on NUMBER at BARE", lambda day, hour: join(m.day(day), hour), 30),
    Rule("MOMENT", "NUMBER ,|at|,_at CLOCK; NUMBER at BARE", _day_and_hour, 30),
    Rule("MOMENT", "the NTH ,? at CLOCK|BARE", lambda day, hour: join(m.day(day), hour) if day > 3 else None),
    Rule("MOMENT", "CLOCK|BARE on DIGITS", lambda hour, day: join(m.day(int(day)), hour), 30),
    Rule("POINT", "on DIGITS - DIGITS", m.figures),
    Rule("POINT", "on DOTTED", lambda text: m.figures(*text.split("."))),
    Rule("POINT", "POINT all_day|for_the_whole_day", sure),
    Rule("POINT", "POINT '_s", lambda said: sure(said) if said.keys() - {"doubtful", "month", "clock"} else None),
    Rule("POINT", "CLOCK '_s", same),
    Rule("POINT", "the WEEKDAY; WEEKDAY .", lambda weekday: {"weekday": weekday, "doubtful": True}, 3),
    Rule("POINT", "PLURAL", lambda weekday: {"weekday": weekday}, 9),
    Rule(
        "MOMENT", "by|no_later_than|on_or_before MOMENT; MOMENT at the latest", lambda said: sure(said, {"side": "by"})
    ),
    Rule("MOMENT", "before MOMENT", lambda said: sure(said, {"side": "before"})),
    Rule("MOMENT", "after MOMENT", _after),
]
