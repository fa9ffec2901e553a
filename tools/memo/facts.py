"""Lines such as "gate code: 1234": what they are about, and how a correction rewrites them."""

import re

from assistant.plugin import key_terms, stem

LONGEST_LINE = 500

_NUMBER = re.compile(r"\+?\d[\d -]{3,}\d")
_STOP = r",，;；。\n"
_STATED = re.compile(
    rf"(?P<key>[^{_STOP}:：=.]{{2,40}}?) ?(?::(?!\d\d|//)|[：=是]| is | are |放?在) ?"
    rf"(?P<value>[^{_STOP}]+?)(?=\.?$|\. |[{_STOP}])"
)
_FIGURE = re.compile(
    rf"(?P<key>[^{_STOP}\d]{{2,40}}?) ?(?<![A-Za-z])(?P<value>[A-Za-z#$-]*\d[^{_STOP}]*?)(?=\.?$|[{_STOP}])"
)


def facts(line: str) -> list[re.Match[str]]:
    """Each has a `key` and a `value`."""
    return [] if len(line) > LONGEST_LINE else list(_STATED.finditer(line)) or list(_FIGURE.finditer(line))


def corrected(line: str, old: str, new: str) -> str:
    """The line, once the words `old` that named it are `new`: a fact keeps its key, and a long line its other words."""
    named, given = _stems(old), _stems(new)
    for fact in facts(line):
        key = _stems(fact["key"])
        # With no words to go by, only a figure is taken for a new value.
        is_meant = named & key and not named & _stems(fact["value"]) if old else re.search(r"\d", new)
        is_value = fact.re is _STATED or re.search(r"\d", new)
        if is_meant and is_value and not given & key:
            start, end = fact.span("value")
            # In "the vet is Dr Amin, 496 0777", a new number leaves the name alone.
            if _NUMBER.fullmatch(new) and len(numbers := list(_NUMBER.finditer(line, start))) == 1:
                start, end = numbers[0].span() if " " in line[start : numbers[0].start()] else (start, end)
            return line[:start] + new + line[end:]
    found = re.search(rf"(?<![a-z\d]){re.escape(old)}(?![a-z\d])", line, re.IGNORECASE) if old else None
    if not found:
        return new
    before, after = line[: found.start()], line[found.end() :]
    rest = _stems(f"{before} {after}")
    # The last words of a short entry stand for all of it, as "milk" does for "oat milk".
    stands_for_all = not after and len(rest) <= 2 and not re.search(r"\d", line)
    is_restated = given & named and (re.search(r"\d", new) or not re.search(r"\d", line))
    is_whole = stands_for_all or is_restated or given & rest
    return new if is_whole else before + new + after


def _stems(text: str) -> set[str]:
    return set(map(stem, key_terms(text)))
