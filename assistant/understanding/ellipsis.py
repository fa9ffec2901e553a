"""A clause that leaves out what the one before it said: "add the vet on Monday at 9 and choir at 7"."""

from dataclasses import replace

from assistant import dates, environment
from assistant.plugin import Tool
from assistant.plugin.parameters import Kind
from assistant.understanding.learning import ACTS
from assistant.understanding.pointers import OTHER
from assistant.understanding.reader import Proposer, Reading
from assistant.understanding.sentence import Sentence

LONGEST_RETRACTION = 6
MOST_LOOSE_WORDS = 2  # outside its values, as "to" and "also" are


def echoes(left: Reading, right: Sentence, proposer: Proposer) -> bool:
    """Whether the right clause only gives a second set of values for the left one's addition, in the same order."""
    tool = proposer.tools.get(left.name)
    if left.name in ACTS or tool is None or not (name := tool.argument_of(Kind.TIME)) or name not in left.spans:
        return False
    spans = proposer.proposals(left.name, right)[0].spans
    loose = len(right) - sum(map(len, spans.values()))
    orders = [sorted(each, key=each.__getitem__) for each in (left.spans, spans)]
    alike = orders[0] == orders[1] and len(spans) > 1 and loose <= MOST_LOOSE_WORDS
    return alike and differ_in_time(left.sentence, right)


def differ_in_time(left: Sentence, right: Sentence) -> bool:
    """Whether each has its own. "Lunch on Friday with Tom and Ann at noon" has one time, in two pieces."""
    both = left.whole_time, right.whole_time
    return all(both) and dates.read(" ".join(both), environment.now()) is None


def with_day_of(earlier: Reading, reading: Reading, tool: Tool) -> Reading:
    """An hour alone is on the day that the clause before named."""
    name, now = tool.argument_of(Kind.TIME), environment.now()
    own = dates.read(reading.arguments.get(name, ""), now)
    if own is None or own.names_day or name not in earlier.arguments:
        return reading
    before = Sentence(earlier.arguments[name])
    for words in before.time_values:
        phrase = f"{' '.join(before.runs(words))} {reading.arguments[name]}"
        if (when := dates.read(phrase, now)) and when.names_day and not when.end:
            return replace(reading, arguments=reading.arguments | {name: phrase})
    return reading


def with_item_of(earlier: Reading, reading: Reading, proposer: Proposer) -> Reading:
    """In "don't drop the audit, just move it", the item is named only where the other action is turned down."""
    tool = proposer.tools.get(reading.name)
    if tool is None or not (name := tool.argument_of(Kind.REFERENCE)) or name in reading.arguments:
        return reading
    verb, item = _turned_down(earlier, proposer)
    return replace(reading, arguments=reading.arguments | {name: item}) if item and verb != tool.verb else reading


def takes_back(keeping: Reading, proposer: Proposer) -> bool:
    """Whether it is about the request before it, having no item of its own: "no, wait, don't"."""
    words = [word for word in keeping.sentence.folded if word[0].isalnum()]
    return len(words) <= LONGEST_RETRACTION and OTHER.isdisjoint(words) and not _turned_down(keeping, proposer)[1]


def _turned_down(keeping: Reading, proposer: Proposer) -> tuple[str, str | None]:
    """The verb and the item of the action that is not wanted."""
    tool = next(proposer.tools[name] for name in proposer.chances(keeping.sentence) if name not in ACTS)
    return tool.verb, proposer.proposals(tool.name, keeping.sentence)[0].arguments.get(tool.argument_of(Kind.REFERENCE))
