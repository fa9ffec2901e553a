"""What static word vectors know of words: how alike in meaning they are, and how rare."""

from assistant.plugin.matching import terms


def likeness(one: str, other: str) -> float:
    """Up to 1; above 0.75, a few words are usually another way to say the others. 0 if any word is unknown."""
    from assistant.vectors import UNKNOWN, word_table

    table = word_table()
    both = [[row for _, row in table.segment(terms(text))] for text in (one, other)]
    if not all(rows and UNKNOWN not in rows for rows in both):
        return 0
    first, second = (table.vectors(rows).sum(axis=0) for rows in both)
    return float(first @ second / (first @ first * (second @ second)) ** 0.5)


def is_rare(term: str) -> bool:
    """Whether it is none of the everyday words, as most names are not."""
    from assistant.vectors import UNKNOWN, word_table

    return word_table().segment([term])[0][1] == UNKNOWN
