"""What the model reads and what it may answer, the same in tuning and in use."""

import random
from typing import Any

from assistant.inference import render
from assistant.inference.dialect import Prompt
from assistant.plugin import Tool
from assistant.understanding.learning import ACTS, NONE
from assistant.understanding.sentence import Sentence
from assistant.understanding.values import arguments_of, marked_spans

REFUSAL = "I cannot assist with that."
SHOWN_EXAMPLES = 5
SHOWN_REFUSALS = 2
LONGEST_SHOWN = 14  # words


def tuned_prefix() -> Prompt:
    """An adapter knows its tools by heart, so they share one prefix with no declarations."""
    return _prefix([], [])


def tool_prefix(tool: Tool) -> Prompt:
    """The declaration and a few worked examples, for a tool that the model was not tuned on."""
    rng = random.Random(0)
    worked = []
    for example in rng.sample(tool.examples.taught, min(40, len(tool.examples.taught))):
        sentence = Sentence(example.text)
        worked.append((sentence, arguments_of(tool, sentence, marked_spans(tool, example, sentence))))
    worked.sort(key=lambda pair: len(pair[0]) > LONGEST_SHOWN)
    turns = [
        [*request(sentence), *render.call(tool.name, arguments)] for sentence, arguments in worked[:SHOWN_EXAMPLES]
    ]
    turns += [[*request(Sentence(each.text)), REFUSAL] for each in rng.sample(ACTS[NONE].taught, SHOWN_REFUSALS)]
    rng.shuffle(turns)
    return _prefix([tool.schema], turns)


def request(sentence: Sentence) -> Prompt:
    """Follows a prefix, or a finished turn and `render.turn("user")`."""
    return [sentence.head.text.strip(), *render.TURN_END, *render.turn("model")]


def opening(name: str) -> Prompt:
    """The start of the answer that picks a class."""
    return [REFUSAL] if name in ACTS else render.call_opening(name)


def _prefix(functions: list[dict[str, Any]], turns: list[Prompt]) -> Prompt:
    prompt = render.render([{"role": "developer", "content": render.ACTIVATION}], functions, generate=False)
    for worked in turns:
        prompt += [*render.turn("user"), *worked, *render.TURN_END]
    return prompt + render.turn("user")
