"""Finds a place in the bundled tables, which scripts/build_cities.py writes.

The tables are searched as bytes and only the matching lines are parsed, so a look-up takes milliseconds.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from assistant.plugin import Context, Language, is_han, terms

DATA = Path(__file__).with_name("data")
MOST_WORDS = 16
# Each weighs a population: the largest of the places with a name is usually the one meant, but not always.
NEARBY_WEIGHT, NEIGHBOUR_WEIGHT, ALIAS_WEIGHT, AREA_WEIGHT = 5, 20, 1 / 20, 1 / 10
CHINESE = {"CN", "HK", "MO", "TW"}  # their places have the first claim to a Chinese name
KNOWN_BY_STATE = {"US", "CA", "AU", "CN"}

_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_SHORT = {"saint": "st", "sainte": "ste", "fort": "ft", "mount": "mt"}
_FILLERS = frozenset(
    "i m am it s is live in at near around the of my city town area state province downtown central please "  # noqa: SIM905
    "我 住 在 是 的 市 省 州 县 城 区 镇 地区 自治区 附近 这边 那边".split()
)
_COORDINATES = re.compile(r"\s*(-?\d{1,2}(?:\.\d+)?)\s*[, ，]\s*(-?\d{1,3}(?:\.\d+)?)\s*")


class Area(NamedTuple):
    """A line of areas.tsv: a country (`US`) or one of its states (`US.TX`)."""

    code: str
    name: str
    population: str
    zone: str  # that of most of its cities
    seat: str  # the key of its capital or largest city; empty when a city of its own name stands for it
    keys: str  # |one|another|; those after ~ are abbreviations, which count only beside a city's name


class City(NamedTuple):
    """A line of cities.tsv."""

    name: str
    area: str
    latitude: str
    longitude: str
    population: str
    zone: str  # empty when it is its area's
    keys: str  # |one|another|; those after ~ are other languages' names and former ones; after <, the city it is in


@dataclass(frozen=True)
class Place:
    name: str  # with its state or country, so that a wrong guess shows
    full_name: str  # finds this place again
    latitude: float
    longitude: float
    standing_for: str = ""  # the state or country that was named instead of a city
    zone: str = ""  # the IANA name; bare coordinates have none


def words(name: str) -> list[str]:
    return [_SHORT.get(word, word) for word in terms(name.casefold().translate(_PLAIN_LETTERS))]


def key(name: str) -> str:
    return "".join(words(name))


def home(ctx: Context) -> Place | None:
    return find(ctx.settings["weather.home"], ctx.language, ctx.conventions.territory)


def find(text: str, language: Language, territory: str = "", near: Place | None = None) -> Place | None:
    """The place meant by a city with or without its state and country, an area alone, or "latitude, longitude"."""
    if found := _COORDINATES.fullmatch(text):
        latitude, longitude = (round(float(number), 2) for number in found.groups())
        name = f"{latitude}, {longitude}"
        return Place(name, name, latitude, longitude) if abs(latitude) <= 90 and abs(longitude) <= 180 else None
    said = words(text)
    if len(said) > MOST_WORDS:
        return None
    for length in range(len(said), 0, -1):
        ranked = [
            candidate
            for start in range(len(said) - length + 1)
            for candidate in _candidates(said, start, start + length, language, territory, near)
        ]
        if ranked:
            return max(ranked, key=lambda candidate: candidate[0])[1]
    return None


def suggest(text: str, language: Language) -> Place | None:
    """The largest city whose name is one slip of the finger away."""
    from rapidfuzz.distance import OSA

    wanted = key(text)
    if len(wanted) > 3:
        for name in re.findall(rb"\t\|(%b[^|]*)" % re.escape(wanted[0].encode()), _table("cities")):
            if OSA.distance(wanted, name.decode(), score_cutoff=1) <= 1:
                return find(name.decode(), language)
    return None


def _candidates(
    said: Sequence[str], start: int, end: int, language: Language, territory: str, near: Place | None
) -> Iterator[tuple[tuple[bool, float], Place]]:
    """The weighed places that have these words as a name, and that the other words also fit."""
    name = "".join(said[start:end])

    def is_native(code: str) -> bool:
        return is_han(name) and code[:2] in CHINESE

    def fits(code: str, within: Sequence[str] = ()) -> bool:
        allowed = _FILLERS.union(within, *(re.split(r"[|~]+", area.keys) for area in _areas(code)))
        return _made_of(said[:start], allowed) and (_made_of(said[end:], allowed) or _is_district(said[end:]))

    for city in map(City._make, _rows("cities", f"{name}|", after=b"|~")):
        if fits(city.area, re.findall(r"<([^|]+)", city.keys)):
            place = _place(city, name, language)
            weight = NEARBY_WEIGHT if city.area[:2] == territory else 1.0
            weight *= 1 if f"|{name}|" in city.keys else ALIAS_WEIGHT
            if near and abs(near.latitude - place.latitude) + abs(near.longitude - place.longitude) < 1:
                weight *= NEIGHBOUR_WEIGHT
            yield (is_native(city.area), int(city.population) * weight), place
    for area in map(Area._make, _rows("areas", f"{name}|", after=b"|")):
        if area.seat and fits(area.code):
            cities = map(City._make, _rows("cities", f"{area.seat}|", after=b"|"))
            seat = next(city for city in cities if f"{city.area}.".startswith(f"{area.code}."))
            place = _place(seat, "", language, _name(area, name, language))
            yield (is_native(area.code), int(area.population) * AREA_WEIGHT), place


def _made_of(said: Sequence[str], allowed: frozenset[str]) -> bool:
    return not said or any(
        "".join(said[:length]) in allowed and _made_of(said[length:], allowed) for length in range(len(said), 0, -1)
    )


def _is_district(said: Sequence[str]) -> bool:
    """The tables lack the newest districts of Chinese cities, and the city's forecast serves for them."""
    return len(said) > 2 and said[-1] == "区"


def _place(city: City, said: str, language: Language, standing_for: str = "") -> Place:
    name = _name(city, said, language)
    areas = [_name(area, "", language) for area in _areas(city.area)]
    state_helps = is_han(areas[0]) == is_han(name) and not (name.startswith(areas[0]) or areas[0].startswith(name))
    shown = areas[0] if city.area[:2] in KNOWN_BY_STATE and state_helps else areas[-1]
    short = name if shown == name else f"{name}（{shown}）" if language == "zh" else f"{name}, {shown}"
    full = ", ".join(dict.fromkeys([name, *areas]))
    zone = city.zone or _areas(city.area)[0].zone
    return Place(short, full, float(city.latitude), float(city.longitude), standing_for, zone)


def _name(row: City | Area, said: str, language: Language) -> str:
    chinese = [each for each in [said, *row.keys.split("|")] if is_han(each)]
    return re.sub("(?<=..)市$", "", chinese[0]) if chinese and language == "zh" else row.name


def _areas(code: str) -> list[Area]:
    """A state, where there is one, and its country."""
    codes = dict.fromkeys([code, code[:2]])
    return [Area._make(row) for each in codes for row in _rows("areas", f"{each}\t", after=b"\n")]


def _rows(table: str, text: str, after: bytes) -> Iterator[list[str]]:
    """The lines in which the text follows one of the bytes `after`."""
    data, needle = _table(table), text.encode()
    position = data.find(needle, 1)
    while position != -1:
        if data[position - 1] in after:
            yield data[data.rfind(b"\n", 0, position) + 1 : data.index(b"\n", position)].decode().rstrip().split("\t")
        position = data.find(needle, position + 1)


@cache
def _table(name: str) -> bytes:
    return (DATA / f"{name}.tsv").read_bytes()
