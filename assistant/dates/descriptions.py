"""Dates, ranges, lengths and repeats, written for people."""

from datetime import date, datetime, time, timedelta
from typing import TYPE_CHECKING

from assistant.dates.clocks import DAY, day_of
from assistant.dates.conventions import Conventions

if TYPE_CHECKING:
    from assistant.text import Language

_WEEKDAYS = {
    "en": ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"),
    "zh": ("周一", "周二", "周三", "周四", "周五", "周六", "周日"),
}
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_WORKDAY = "WD"  # stands among those codes for whichever of Monday to Friday is the nth of its month
_CHINESE_PARTS = ((18, "晚上"), (13, "下午"), (12, "中午"), (6, "上午"), (0, "凌晨"))
_LENGTHS = ((86400, "day", "天"), (3600, "hour", "小时"), (60, "minute", "分钟"), (1, "second", "秒"))
_FREQUENCIES = {
    "SECONDLY": ("second", "秒"),
    "MINUTELY": ("minute", "分钟"),
    "HOURLY": ("hour", "小时"),
    "DAILY": ("day", "天"),
    "WEEKLY": ("week", "周"),
    "MONTHLY": ("month", "个月"),
    "YEARLY": ("year", "年"),
}


def describe(moment: date, now: datetime, language: "Language", conventions: Conventions) -> str:
    """As in "Thu 11 Mar, 17:00", with the year when it is not this one."""
    moment = _local(moment, now)
    weekday, year = _WEEKDAYS[language][moment.weekday()], moment.year != now.year
    day = _date(moment, language, year)
    text = f"{day} {weekday}" if language == "zh" else f"{weekday} {day}"
    if isinstance(moment, datetime):
        text += (" " if language == "zh" else ", ") + describe_clock(moment, language, conventions)
    return text


def describe_clock(moment: datetime | time, language: "Language", conventions: Conventions) -> str:
    if not conventions.twelve_hour:
        return f"{moment:%H:%M}"
    clock = f"{moment.hour % 12 or 12}:{moment:%M}"
    if language == "zh":
        return next(part for hour, part in _CHINESE_PARTS if moment.hour >= hour) + clock
    return f"{clock} {'am' if moment.hour < 12 else 'pm'}"


def describe_span(start: date, end: date | None, now: datetime, language: "Language", conventions: Conventions) -> str:
    """A range whose end is exclusive; one of whole days is written with its last day."""
    start = _local(start, now)
    text = describe(start, now, language, conventions)
    last = end and (_local(end, now) if isinstance(end, datetime) else end - DAY)
    if last is None or last == start or day_of(last) < day_of(start):
        return text
    if isinstance(last, datetime) and day_of(last - timedelta.resolution) == day_of(start):
        return f"{text}–{describe_clock(last, language, conventions)}"
    return f"{text} {'至' if language == 'zh' else 'to'} {describe(last, now, language, conventions)}"


def describe_duration(delta: timedelta, language: "Language") -> str:
    """The two largest units of a length, whatever its sign."""
    seconds = round(abs(delta).total_seconds())
    parts: list[str] = []
    for size, english, chinese in _LENGTHS:
        count, seconds = divmod(seconds, size)
        if count or parts:
            parts.append("" if not count else f"{count}{chinese}" if language == "zh" else _counted(count, english))
    written = [part for part in parts[:2] if part]
    return "".join(written) or "0分钟" if language == "zh" else " ".join(written) or "0 minutes"


def describe_repeat(rrule: str, language: "Language") -> str:
    """As in "every 2 weeks on Mon, Thu until 30 Jun 2027". A rule with rarer parts is just said to repeat."""
    parts = dict(part.partition("=")[::2] for part in rrule.upper().removeprefix("RRULE:").split(";") if part)
    if parts.get("BYSETPOS") and set(parts.get("BYDAY", "").split(",")) == set(_CODES[:5]):
        parts["BYDAY"] = parts.pop("BYSETPOS") + _WORKDAY
    plain = parts.keys() <= {"FREQ", "INTERVAL", "BYDAY", "BYMONTHDAY", "BYMONTH", "UNTIL", "COUNT", "WKST"}
    try:
        if plain:
            return (_chinese_repeat if language == "zh" else _english_repeat)(parts)
    except (KeyError, ValueError, IndexError):  # the rule may come from any program's file
        pass
    return "重复" if language == "zh" else "repeating"


def _english_repeat(parts: dict[str, str]) -> str:
    interval, unit = int(parts.get("INTERVAL", 1)), _FREQUENCIES[parts["FREQ"]][0]
    text = f"every {_counted(interval, unit) if interval > 1 else unit}"
    days = [f"the {_ordinal(nth)} {name}" if nth else name for nth, name in _weekdays(parts, "en")]
    days += ["the last day" if day == -1 else f"the {_ordinal(day)}" for day in _numbers(parts, "BYMONTHDAY")]
    if _is_every_workday(parts):
        text = "every weekday"
    elif days:
        text = f"every {', '.join(days)}" if text == "every week" else f"{text} on {', '.join(days)}"
    if months := _numbers(parts, "BYMONTH"):
        text += f" {'of' if days else 'in'} {', '.join(_MONTHS[month - 1] for month in months)}"
    if "UNTIL" in parts:
        text += f" until {_date(_until(parts), 'en', True)}"
    return text + (f", {_counted(int(parts['COUNT']), 'time')}" if "COUNT" in parts else "")


def _chinese_repeat(parts: dict[str, str]) -> str:
    interval, unit = int(parts.get("INTERVAL", 1)), _FREQUENCIES[parts["FREQ"]][1]
    text = f"每{interval}{unit}" if interval > 1 else f"每{unit[-1] if unit == '个月' else unit}"
    days = [("最后一个" if nth == -1 else f"第{nth}个" if nth else "") + name for nth, name in _weekdays(parts, "zh")]
    days += ["最后一天" if day == -1 else f"{day}日" for day in _numbers(parts, "BYMONTHDAY")]
    text += "、".join(f"{month}月" for month in _numbers(parts, "BYMONTH"))
    if _is_every_workday(parts):
        text = "每个工作日"
    elif days:
        text = ("每" if text == "每周" else f"{text}的" if interval > 1 else text) + "、".join(days)
    if "UNTIL" in parts:
        text += f"，到{_date(_until(parts), 'zh', True)}为止"
    return text + (f"，共{parts['COUNT']}次" if "COUNT" in parts else "")


def _is_every_workday(parts: dict[str, str]) -> bool:
    often = parts["FREQ"] in ("DAILY", "WEEKLY") and parts.get("INTERVAL", "1") == "1"
    return often and set(parts.get("BYDAY", "").split(",")) == set(_CODES[:5])


def _weekdays(parts: dict[str, str], language: "Language") -> list[tuple[int, str]]:
    codes = filter(None, parts.get("BYDAY", "").split(","))
    names = dict(zip(_CODES, _WEEKDAYS[language], strict=True)) | {
        _WORKDAY: "工作日" if language == "zh" else "weekday"
    }
    return [(int(code[:-2] or 0), names[code[-2:]]) for code in codes]


def _numbers(parts: dict[str, str], key: str) -> list[int]:
    return [int(number) for number in parts.get(key, "").split(",") if number]


def _until(parts: dict[str, str]) -> date:
    until = datetime.fromisoformat(parts["UNTIL"])
    return until.astimezone() if until.tzinfo else until


def _local(moment: date, now: datetime) -> date:
    return moment.astimezone(now.tzinfo) if isinstance(moment, datetime) and moment.tzinfo else moment


def _date(day: date, language: "Language", with_year: bool) -> str:
    if language == "zh":
        text = f"{day.month}月{day.day}日"
        return f"{day.year}年{text}" if with_year else text
    text = f"{day.day} {_MONTHS[day.month - 1]}"
    return f"{text} {day.year}" if with_year else text


def _counted(count: int, unit: str) -> str:
    return f"1 {unit}" if count == 1 else f"{count} {unit}s"


def _ordinal(number: int) -> str:
    if number < 0:
        return "last" if number == -1 else f"{_ordinal(-number)} last"
    return str(number) + ("th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th"))
