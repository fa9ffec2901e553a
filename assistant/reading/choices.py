"""Which of a question's options an answer means."""

from collections.abc import Sequence
from datetime import date, datetime

from assistant import dates
from assistant.dates.pieces import parse
from assistant.plugin import Context, Option, best_matches
from assistant.reading.lexicon import content_words, find_ordinal
from assistant.reading.sentence import Sentence

LONGEST_ANSWER = 200  # characters


def fitting(options: Sequence[Option], text: str, name: str, ctx: Context) -> list[Option]:
    """By number, place, words or time. `name` is the words that the reader took for a name, if any."""
    sentence = Sentence(text := text.strip()[:LONGEST_ANSWER])
    if text.rstrip(".").isdecimal() and 1 <= int(text.rstrip(".")) <= len(options):
        return [options[int(text.rstrip(".")) - 1]]
    ordinal = find_ordinal(text)
    if ordinal and ordinal.place < len(options) and not (name and content_words(ordinal.rest)):
        return [options[ordinal.place]]
    timed = {index for phrase in sentence.times for index in phrase}
    words = " ".join(content_words(name or " ".join(sentence.runs({*range(len(sentence))} - timed))))
    found = best_matches(words, options, lambda option: option.label) if words else []
    if phrase := " ".join(sentence.runs(timed)):
        dated = ((each, datetime.fromisoformat(each.start)) for each in found or options if each.start)
        return [each for each, start in dated if _falls_on(start, phrase, ctx)]
    return found


def _falls_on(start: datetime, phrase: str, ctx: Context) -> bool:
    said = parse(phrase) or {}
    any_week = "weekday" in said and said.keys() <= {"weekday", "clock", "part", "doubtful"}
    when = dates.read(phrase, start.astimezone(ctx.now.tzinfo) if any_week else ctx.now, ctx.conventions, past=True)
    if when is None or when.start is None:
        return False
    first, last = (date(each.year, each.month, each.day) for each in (when.start, when.end or when.start))
    if when.names_day and not (start.date() == first or first <= start.date() < last):
        return False
    if when.part_of_day:
        return when.part_of_day[0] <= start.time() <= when.part_of_day[1]
    if not isinstance(when.start, datetime):
        return True
    hours = 24 if when.names_half_day else 12
    return (start.hour % hours, start.minute) == (when.start.hour % hours, when.start.minute)
