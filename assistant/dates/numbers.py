"""Numbers on their own, in figures or in the words that the date grammar knows."""

import re

from assistant.dates.grammar import parser
from assistant.dates.tokens import tokenize

_FIGURES = re.compile(r"-?(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d{1,15})?")
_SCALES = {"million": 10**6, "万": 10**4, "thousand": 1000, "千": 1000, "hundred": 100, "百": 100}


def read_number(text: str) -> float | None:
    text = text.strip().lower()
    if _FIGURES.fullmatch(text):
        return float(text.replace(",", ""))
    for word, scale in _SCALES.items():
        if text.count(word) == 1:
            times, rest = (part.strip() for part in text.split(word))
            count = read_number(times)
            extra = read_number(rest.removeprefix("and ").removeprefix("零")) if rest else 0
            if count is None or extra is None:
                return None
            return count * scale + extra * (scale // 10 if len(rest) == 1 and not word.isascii() else 1)  # 两百五
    tokens = tokenize(text)
    match = parser().parse(tokens)[0].get("AMOUNT", {}).get(len(tokens)) if tokens else None
    return float(match.value) if match else None
