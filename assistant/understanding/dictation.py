"""Finds a request whose end is dictated, so that the dictated words have no say in what is done."""

from assistant.plugin.parameters import Kind
from assistant.understanding.reader import Proposer
from assistant.understanding.sentence import Sentence

CLEAR = 0.8  # the router's probability for the tool, from the words before the dictation alone
LONGEST_FRAME = 24  # words


def dictating_tool(sentence: Sentence, proposer: Proposer) -> str | None:
    """The tool that the opening words ask for, if they plainly hand the rest over as text.

    Without a colon or a quotation mark, the rest may still make it another addition: "jot down lunch at noon on my
    calendar". It can never make it anything but an addition.
    """
    head = sentence.head
    for name, tool in proposer.tools.items():
        if not (key := tool.argument_of(Kind.DICTATION)) or name not in proposer.sets:
            continue
        spans = proposer.proposals(name, head)[0].spans
        marked = next((index for index in range(1, len(head)) if _opens_text(head, index)), None)
        for start in {marked, *spans.get(key, ())[:1]}:
            if start and start <= LONGEST_FRAME and proposer.chances(head.part(0, start))[name] >= CLEAR:
                other = proposer.tools.get(next(iter(proposer.chances(head))))
                if start == marked or len(spans) > 1 or other is None or other.risk not in {"add", "read"}:
                    return name
    return None


def _opens_text(sentence: Sentence, index: int) -> bool:
    in_time = any(index in phrase[1:] for phrase in sentence.times)
    return index in sentence.quoted or (sentence.folded[index - 1] == ":" and not in_time)
