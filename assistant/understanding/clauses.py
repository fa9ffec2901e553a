"""Splits a sentence that holds several requests. The router judges each side of every joint."""

from collections.abc import Iterator
from dataclasses import dataclass

from assistant.dates.finding import parse
from assistant.plugin.matching import key_terms
from assistant.plugin.parameters import TIME_KINDS, Kind
from assistant.understanding.ellipsis import differ_in_time, echoes, takes_back
from assistant.understanding.learning import ACTS, KEEP, NONE, has_few_examples
from assistant.understanding.reader import WORDING_KINDS, Proposer, Reading
from assistant.understanding.sentence import HEAD_WORDS, Sentence

PAUSES = frozenset(",;.!?，；。！？\n")
LINKS = frozenset("and then also plus but just 然后 接着 并且 并 再 顺便 另外 还有 同时 以及 但是 不过".split())  # noqa: SIM905
CLEAR = 0.75  # the router's probability for a clause that a linking word introduces
VERY_CLEAR = 0.93  # and for one after a mere pause, where a reason or an afterthought is likelier
EVEN = 0.5  # and for one after both
LIKELY = 0.3  # and for one that is vouched for by the other: a clear request follows it, or "not that" went before

Joint = tuple[int, int, bool]  # the start and end of a run of pauses and linking words, and whether it has such a word


@dataclass(frozen=True)
class Clauses:
    sentences: list[Sentence]
    doubtful: bool = False  # a split cuts what could also be one argument
    echoing: tuple[Sentence, ...] = ()  # those that have no verb, and take the tool of the clause before


def split(sentence: Sentence, proposer: Proposer) -> Clauses:
    joints = list(_joints(sentence))
    negated = False  # by a bare "do not", which reaches across pauses
    for number, (start, end, linked) in enumerate(joints):
        listed = linked or any(later for _, _, later in joints[number + 1 : number + 2])
        left = proposer.glance(sentence.part(0, start), may_decline=not listed)
        if left.chances[left.name] >= LIKELY and _dictates(left, proposer):
            break
        negated |= left.name == KEEP and start <= 2
        if (negated and not linked) or not key_terms(left.sentence.text):
            continue
        if left.name == NONE or left.chances[left.name] < (LIKELY if listed else CLEAR):
            continue
        if parts := _echoes(left, sentence, joints[number:], proposer):
            return Clauses([left.sentence, *parts], echoing=tuple(parts))
        least = LIKELY if left.name == KEEP else EVEN if linked and sentence.folded[start] in PAUSES else CLEAR
        if not _may_open(sentence, joints[number:], least, proposer):
            continue
        rest = split(sentence.part(end, len(sentence)), proposer)
        right = proposer.glance(rest.sentences[0])
        if not linked and right.name == KEEP and takes_back(right, proposer):
            return rest
        if _stand_apart(left, right, least, listed or _counts_from(left, right, proposer), proposer):
            doubtful = start + 1 == end and linked and _runs_on(left, right, proposer)
            return Clauses([left.sentence, *rest.sentences], doubtful or rest.doubtful, rest.echoing)
    return Clauses([sentence])


def _echoes(left: Reading, sentence: Sentence, joints: list[Joint], proposer: Proposer) -> list[Sentence]:
    """All that follows, in parts, if each only gives other values for the left clause."""
    ends = [start for start, _, _ in joints[1:]] + [len(sentence)]
    parts = [sentence.part(start, end) for (_, start, _), end in zip(joints, ends, strict=True)]
    listed = joints[-1][2] or sentence.language == "zh"  # which often lists without a linking word
    fits = (echoes(left, part, proposer) and not proposer.glance(part).is_request for part in parts)
    return parts if listed and all(fits) else []


def _joints(sentence: Sentence) -> Iterator[Joint]:
    """None lies in a time, in a quotation, or after a colon, which opens dictated text."""
    words = sentence.folded[:HEAD_WORDS]
    closed = sentence.quoted | {index for phrase in sentence.head.times for index in phrase}
    position = 1
    while position < len(words) and (words[position] != ":" or position in closed):
        start, linked = position, False
        while position < len(words) and position not in closed:
            link = next((size for size in (2, 1) if "".join(words[position : position + size]) in LINKS), 0)
            if not link and words[position] not in PAUSES:
                break
            position, linked = position + (link or 1), linked or bool(link)
        if start < position < len(words):
            yield start, position, linked
        position = max(position, start + 1)


def _may_open(sentence: Sentence, joints: list[Joint], least: float, proposer: Proposer) -> bool:
    """Whether a request could start after the first joint; it saves splitting the rest in vain."""
    ends = [start for start, _, _ in joints[1:4]] + [len(sentence)]
    readings = (proposer.glance(sentence.part(joints[0][1], end)) for end in ends)
    return any(reading.name != NONE and reading.chances[reading.name] >= least for reading in readings)


def _dictates(reading: Reading, proposer: Proposer) -> bool:
    """Whether all that follows is dictated: the tool takes dictation, and no closing quotation mark has ended it."""
    if reading.name in ACTS or len(reading.sentence) - 2 in reading.sentence.quoted:
        return False
    return bool(proposer.tools[reading.name].argument_of(Kind.DICTATION))


def _stand_apart(left: Reading, right: Reading, least: float, linked: bool, proposer: Proposer) -> bool:
    if right.name == NONE or right.chances[right.name] < least or left.name == right.name == KEEP:
        return False
    if left.name == KEEP:
        return linked or left.chances[KEEP] >= CLEAR
    if right.name == KEEP:
        return bool(left.arguments)
    complete = [reading.completes(proposer.tools[reading.name]) for reading in (left, right)]
    least = min(left.chances[left.name], right.chances[right.name])
    if any(has_few_examples(proposer.tools[each.name]) for each in (left, right)):
        # Such a tool is known by its subject alone, which a remark or the tail of a list shares with the request.
        if left.name == right.name:
            apart = linked and bool(left.arguments.keys() & right.arguments.keys())
        else:
            apart = linked or (least >= VERY_CLEAR and len(right.sentence) > 2)
        return apart and all(complete) and least >= CLEAR and right.is_request
    if left.name == right.name:
        return all(complete) and bool(left.arguments and right.arguments) and (linked or least >= VERY_CLEAR)
    if not complete[1] and proposer.tools[left.name].risk == proposer.tools[right.name].risk == "change":
        return False  # "cancel lunch and rebook it for Friday" is one move
    if linked:
        vouched = least >= VERY_CLEAR or (complete[1] and differ_in_time(left.sentence, right.sentence))
        return all(complete) or (vouched and bool(left.arguments and right.arguments))
    return all(complete) and least >= VERY_CLEAR and bool(left.arguments and right.arguments)


def _counts_from(left: Reading, right: Reading, proposer: Proposer) -> bool:
    """Whether the left clause looks up an hour, not giving one itself, and the right one has a lead time."""
    reads = left.name not in ACTS and proposer.tools[left.name].risk == "read"
    own, lead = (parse(each.sentence.whole_time) or {} for each in (left, right))
    return reads and "clock" not in own and "shift" in lead


def _runs_on(left: Reading, right: Reading, proposer: Proposer) -> bool:
    """Whether the left clause adds a text that the right one could simply continue, having no time of its own."""
    if left.name in ACTS or right.name in ACTS or proposer.tools[left.name].risk != "add":
        return False
    own, other = proposer.tools[left.name].parameters, proposer.tools[right.name].parameters
    ends_in_text = any(
        own[name].kind in WORDING_KINDS and words[-1] == len(left.sentence) - 1 for name, words in left.spans.items()
    )
    return ends_in_text and not any(other[name].kind in TIME_KINDS for name in right.arguments)
