"""A time that comes in pieces, in any order: "90 minutes", "April 3", "starting at noon".

Words that are known to be a time get more credit than those of a sentence. Between the grammar's phrases they may have
words that add nothing (FILLER) or that link (AND, COMMA, UPTO), and a LOOSE phrase is one that only they may have.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from assistant.dates import meanings as m
from assistant.dates.chart import LONGEST, Matches
from assistant.dates.clocks import HALF_DAY
from assistant.dates.doubts import ENDINGS, MARKS
from assistant.dates.grammar import parser
from assistant.dates.said import (
    DAY_KEYS,
    HOUR_KEYS,
    Said,
    has_spare_length,
    is_complete,
    is_one_day,
    join,
    names_day,
    only,
    settled_clock,
    without,
)
from assistant.dates.tokens import Token, tokenize
from assistant.dates.typos import respelt

_BEAM = 12  # readings kept at each token
# Costs, which outweigh those of the rules: the fewer the pieces and the guesses, the better.
_PIECE, _SKIP, _RANGE, _LIST = 1000, 300, 200, 500
_NUMERALS = frozenset("零〇一二两三四五六七八九十廿百")


class _Reading(NamedTuple):
    cost: int
    times: tuple[Said, ...] = ()  # the last may still grow
    link: str = ""  # the symbol of the word since the last piece


@lru_cache(maxsize=1024)
def parse(text: str, chinese: bool = False) -> Said | None:
    """What the text says, if all of it is about a time."""
    if not (tokens := _trimmed(text, chinese)):
        return None
    chart = parser().parse(tokens)
    for start in (0, *chart[0].get("LEAD", ())):
        if said := phrase(chart, start, len(tokens)):
            return said
    if said := _after_stray_number(tokens, chart):
        return said
    if (said := _assembled(tokens, chart)) is None and (mended := respelt(tokens)) != tokens:
        return parse(" ".join(token.text for token in mended))
    if said and "zone" not in said and (place := _place(text, tokens, chart)):
        return {**said, "place": place}
    return said


def _place(text: str, tokens: list[Token], chart: list[Matches]) -> str:
    """The words of a city that stands by itself. With no hour to give a zone to, it says where."""
    for token, matches in zip(tokens, chart, strict=False):
        if "ZONE" in matches:
            break
        if ends := matches.get("PLACE") or matches.get("DIFANG"):
            return text[token.start : tokens[max(ends) - 1].end]
    return ""


def phrase(chart: list[Matches], start: int, end: int) -> Said | None:
    """What these tokens say, if they are one whole phrase."""
    match = chart[start].get("PHRASE", {}).get(end)
    return match.value if match and is_complete(match.value) else None


def _after_stray_number(tokens: list[Token], chart: list[Matches]) -> Said | None:
    """A number before a day with its own hour belongs to other words, as in "for 6, Friday at 8pm"."""
    words = [index for index, token in enumerate(tokens) if token.text not in ("for", ",")]
    if len(words) < 2 or tokens[words[0]].kind != "DIGITS" or tokens[words[1]].kind:
        return None
    said = phrase(chart, words[1], len(tokens))
    return said if said and is_one_day(said) and "clock" in said and said["clock"].certain else None


def _trimmed(text: str, chinese: bool) -> list[Token]:
    """Its tokens, less the marks at either end; none, if it is too long to be a time."""
    tokens = tokenize(text, chinese) if len(text) <= 20 * LONGEST else []
    opened = any(token.text == "(" for token in tokens[1:])
    while tokens and tokens[-1].text in ENDINGS and not (opened and tokens[-1].text == ")"):
        tokens.pop()
    while tokens and tokens[0].text in MARKS:
        tokens.pop(0)
    return tokens if len(tokens) <= LONGEST else []


def _assembled(tokens: list[Token], chart: list[Matches]) -> Said | None:
    readings: list[list[_Reading]] = [[] for _ in chart]
    readings[0].append(_Reading(0))
    for start, matches in enumerate(chart):
        if _is_seam(tokens, start):
            for reading in sorted(readings[start], key=lambda each: each.cost)[:_BEAM]:
                for end, longer in _extended(reading, matches):
                    readings[end].append(longer)
    for reading in sorted(readings[-1], key=lambda each: each.cost):
        if reading.times and reading.link != "UPTO":
            first, *others = map(_without_spare, reading.times)
            if all(is_complete(each) for each in (first, *others)):
                return {**first, "also": tuple(others)} if others else first
            if not (first or others):
                return first  # "the same time"
    return None


def _is_seam(tokens: list[Token], index: int) -> bool:
    """Whether a piece may start here, which it cannot within a word or a number."""
    if not 0 < index < len(tokens) or tokens[index - 1].end < tokens[index].start:
        return True
    left, right = tokens[index - 1].text[-1], tokens[index].text[0]
    return not ((left + right).isascii() and (left + right).isalnum()) and not {left, right} <= _NUMERALS


def _extended(reading: _Reading, matches: Matches) -> Iterator[tuple[int, _Reading]]:
    cost, times, link = reading
    for symbol in ("FILLER", "LEAD", "AND", "COMMA", "UPTO"):
        for end in matches.get(symbol, ()):
            links = symbol not in ("FILLER", "LEAD")
            if symbol != "LEAD" or not times:
                yield (
                    end,
                    _Reading(
                        cost + (_SKIP if not links else 0 if times else 2 * _SKIP), times, symbol if links else link
                    ),
                )
    for symbol in ("PHRASE", "LOOSE"):
        for end, match in matches.get(symbol, {}).items():
            piece = without(match.value, {"doubtful"})
            for extra, last in _placed(times, piece, link) if times else [(0, (piece,))]:
                yield end, _Reading(cost + _PIECE + match.cost + extra, (*times[:-1], *last))


def _placed(times: tuple[Said, ...], piece: Said, link: str) -> Iterator[tuple[int, tuple[Said, ...]]]:
    """A piece adds to the time before it, or ends it, or is a time of its own."""
    said = times[-1]
    both_days = (names_day(said) or "weekdays" in said) and (not DAY_KEYS.isdisjoint(piece) or "weekdays" in piece)
    both_hours = not HOUR_KEYS.isdisjoint(said) and not HOUR_KEYS.isdisjoint(piece)
    apart = link in ("AND", "UPTO") and (both_days or both_hours)
    rivals = both_days and "since" in said and {"every", "run"}.isdisjoint({*said, *piece})
    if not (apart or rivals) and (joined := join(said, piece)) is not None:
        yield (0 if said.keys().isdisjoint(piece) else _SKIP), (joined,)
        return
    if link in ("", "UPTO") and len(times) == 1 and (ranged := _ranged(said, piece, link)):
        yield _RANGE, (ranged,)
    leads = "shift" in said and "shift" in piece
    if (both_days or both_hours or leads) and link != "UPTO" and "paired" not in said:
        yield (0 if link else _LIST), (said, piece)


def _ranged(start: Said, end: Said, link: str) -> Said | None:
    """As for a departure and an arrival. Two hours of a daily repeat are rather two doses."""
    if not {"last", "end_clock", "more_hours", "more_days"}.isdisjoint({*start, *end}):
        return None
    if m.ONE_DAY in (start.get("every"), end.get("every")) and not link:
        return None
    if ("every" in start or "every" in end) and (names_day(start) or names_day(end)) and not link:
        return None
    if "every" not in start and "since" in start:
        start = {**without(start, {"since"}), **start["since"]}
    first, last = only(start, m.MOMENT_KEYS), only(end, m.MOMENT_KEYS)
    if not link and first.keys() == {"weekday"} and "weekday" in last and "clock" in last:
        return None  # "Tue Thu 5pm"
    if not first or not last or (not link and not names_day(last) and _are_half_a_day_apart(first, last)):
        return None
    ranged = m.between_sharing(first, last) or (
        join(first, m.until(last)) if names_day(first) and names_day(last) else None
    )
    return join(ranged, without(start, m.MOMENT_KEYS), without(end, m.MOMENT_KEYS), {"paired": bool(link)})


def _are_half_a_day_apart(one: Said, other: Said) -> bool:
    """As doses are."""
    first, second = settled_clock(one), settled_clock(other)
    return bool(first and second and second.elapsed - first.elapsed == HALF_DAY)


def _without_spare(said: Said) -> Said:
    """People say a thing twice: a length beside an end, or a shift beside the day that it reaches."""
    spare = {"duration"} if has_spare_length(said) else set()
    if "zone" in said and "clock" not in said and "end_clock" not in said and len(said) > 1:
        spare.add("zone")
    keys = list(said)
    if "shift" in said and keys[0] == "shift" and said["shift"].roughly().days > 0 and names_day(said):
        spare.add("shift")
    return without(said, spare)
