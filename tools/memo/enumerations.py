"""Where one thing ends and the next begins in "milk, eggs and bread", and which text is a sentence instead."""

import re

from assistant.plugin import HAN, is_han, terms

from .staples import separated

LONGEST_PART, LONGEST_SPACED = 6, 3  # in words; two Chinese characters count as one
MOST_PARTS = 100

Span = tuple[int, int]

# The patterns are compiled on first use: together they would slow every start.
_PAIRS = (
    "mac cheese|macaroni cheese|fish chips|salt vinegar|half half|sweet sour|black white|gin tonic|pork beans|"
    "cheese onion|cream onion|cookies cream|fruit nut|oil vinegar dressing|bed breakfast|health safety|"
    "terms conditions|pros cons|nuts bolts|odds ends|rock roll|surf turf|head shoulders|arm hammer|ben jerry|"
    "profit loss|research development|q a|pride prejudice|war peace|crime punishment|romeo juliet|sense sensibility|"
    "mice men|beauty the|snakes ladders|hide seek"
)
# What is never cut: brackets, quotations, and names with a joining word in them.
_WHOLE = (
    r"(?i)\([^()]*\)|（[^（）]*）|\[[^\[\]]*\]|\"[^\"]*\"|“[^“”]*”|《[^《》]*》|"
    rf"\b(?:{'|'.join(pair.replace(' ', ' (?:and|&|n) ', 1) for pair in _PAIRS.split('|'))})\b|"
    r"[共调柔温暖饱缓总]和|和(?:牛(?![奶肉排油蛙腩仔])|平(?![板底])|田|尚|谐)|[高脚]跟|跟[进踪单]"
)
_WORD = r"(?:and also|and|plus|&|\+|n)(?= )|还有|還有|以及|和|跟"
_MARK = rf"(?i)(?:,(?!\d{{3}})|[，、;；]) ?(?:(?:{_WORD}) ?)?"
_JOINT = (
    rf"(?i) (?:and also|and|plus|&|\+|(?-i:n)) |(?<=\S) ?(?:还有|還有|以及|和|跟) ?(?=\S)|"
    rf"(?<=[{HAN}])\+|(?<=[a-z]{{2}})\+(?=[a-z]{{2}})"
)
_AMOUNT = r"[\d.一两二三四五六七八九十半几]+ ?(?:[个只根颗片盒瓶袋包斤箱支条卷罐把块份桶提套件本张双升克米台]|公斤)"
_SPACE = (
    rf"(?:(?<=[{HAN}])[ \u3000]+(?=[{HAN}]|[A-Za-z]\w*[{HAN}]))(?!{_AMOUNT}(?:\s|$))|"
    rf"(?<=[{HAN}])[ \u3000]+(?={_AMOUNT}[{HAN}])"
)
_CLAUSE = (
    r"(?i)\b(?:is|are|was|were|has|have|had|if|but|because|when|then|not|says?|said|wants|needs|likes|prefers|should|"
    r"will|must|it|them|he|she|they|we)\b|n['’]t\b|"
    r"[是了吗]|[不没](?!锈|粘)|(?<![主重摘纪需])要|但|因为|如果|已经|每[天晚周月次]|[:：] ?\D"
)
_SHARED_VERB = r"call|email|ask|tell|visit|meet|invite|thank|wash|clean|fix|sand|sort|compare|pay|check|sign|print"
_VERB = (
    rf"(?i)(?:{_SHARED_VERB}|buy|get|book|order|paint|fold|mow|trim|send|return|take|pick|hang|replace|cancel|renew|"
    r"water|feed|walk|empty|sweep|mop|vacuum|dust|iron|post|file|scan|write|read|make|do|change|put)\b"
)
_GOVERNING = rf"(?i)(?:{_SHARED_VERB})\b|[给跟和找约问请陪带]"


def length(text: str) -> float:
    return sum(0.5 if is_han(term) else 1 for term in terms(text))


def is_sentence(text: str) -> bool:
    return length(text) > LONGEST_PART or bool(re.search(_CLAUSE, text))


def part_spans(text: str, *, spaces: bool = False) -> list[Span]:
    """Where each thing lies. A sentence is one thing, whatever commas it has. `spaces` part Chinese words too."""
    whole = [(0, len(text))]
    masked = re.sub(_WHOLE, lambda found: "\0" * len(found[0]), text)
    spans = [each for span in _cut(masked, whole[0], _MARK) for each in _joined(masked, span)]
    if spaces:
        spaced = [each for span in spans for each in _cut(masked, span, _SPACE)]
        if all(length(text[start:end]) <= LONGEST_SPACED for start, end in spaced):
            spans = spaced
    is_enumeration = all(terms(text[start:end]) and not is_sentence(masked[start:end]) for start, end in spans)
    return spans if 0 < len(spans) <= MOST_PARTS and is_enumeration else whole


def split(content: str, *, spaces: bool = True) -> list[str]:
    """The things in one line."""
    bare = content.rstrip(".。!！")
    spans = part_spans(bare, spaces=spaces)
    things = [bare[start:end] for start, end in spans]
    if spaces and not re.search(_CLAUSE, bare):
        things = [each for thing in things for each in separated(thing)]
    return things if len(things) > 1 else [content]


def _joined(text: str, span: Span) -> list[Span]:
    """One verb may govern both sides, as in "call Jo and Al", or two may share an object: "wash and fold towels"."""
    spans = _cut(text, span, _JOINT)
    if len(spans) == 2:
        first, second = (text[start:end] for start, end in spans)
        if re.fullmatch(_VERB, first) if re.match(_VERB, second) else re.match(_GOVERNING, first):
            return [span]
    return spans


def _cut(text: str, span: Span, separator: str) -> list[Span]:
    edges = [
        span[0],
        *(edge for found in re.compile(separator).finditer(text, *span) for edge in found.span()),
        span[1],
    ]
    pieces = ((start, text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [
        (start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip()))
        for start, piece in pieces
        if piece.strip()
    ]
