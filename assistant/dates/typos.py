"""Slips of the keyboard in the longer words of a time."""

from assistant.dates.tokens import Token

_WORDS = (
    "monday tuesday wednesday thursday friday saturday sunday tomorrow yesterday tonight morning afternoon evening "
    "midnight weekend weekday minute january february august september october november december "
    "mondays tuesdays wednesdays thursdays fridays saturdays sundays mornings afternoons evenings weekends weekdays "
    "minutes quarter fortnight starting before"
)


def respelt(tokens: list[Token]) -> list[Token]:
    """With each word put right that is one slip from such a word, or two from "tomorrow"."""
    from rapidfuzz.distance import OSA

    words = _WORDS.split()

    def mended(text: str) -> str:
        if len(text) < 5 or text in words:
            return text
        return next((word for word in words if OSA.distance(text, word) <= 1 + (word == "tomorrow")), text)

    return [token._replace(text=mended(token.text)) for token in tokens]
