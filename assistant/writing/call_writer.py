"""Reaches the tools that the reader knows no examples of: the model chooses one, or none, and writes its call."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from assistant.inference.model import Model
from assistant.plugin import Context, Tool
from assistant.plugin.matching import key_terms
from assistant.reading.sentence import Sentence
from assistant.writing.gemma_format import Json
from assistant.writing.grounds import Grounds
from assistant.writing.prompt import conversation, declaration
from assistant.writing.sampler import Sampler
from assistant.writing.stream import Stream
from assistant.writing.writer import ModelWriter, OutOfTokens

MOST_TOOLS = 8
MOST_TOKENS = 200  # of the call
LONGEST_REQUEST = 300  # tokens
INSTRUCTIONS = "Call a function only if it does what the user asks."
# A small model is far likelier to call this than to call nothing.
OTHER: Json = {
    "name": "other_request",
    "description": "Answer a question, chat, or do anything that no other function does.",
    "parameters": {"type": "object", "properties": {}, "required": []},
}


class WrittenCall(NamedTuple):
    tool: str
    said: dict[str, Any]  # in the user's own words
    raw: str  # as the model wrote it


class CallWriter:
    def __init__(self, model: Model) -> None:
        self._model = model

    def call(self, text: str, tools: Iterable[Tool]) -> WrittenCall | None:
        offered = {tool.name: tool for tool in likeliest(text, list(tools))}
        if not offered or self._model.tokenizer.head(text, LONGEST_REQUEST) != text:
            return None
        if (stream := self._write(text, list(offered.values()))) is None or not (calls := stream.finish().calls):
            return None
        if (tool := offered.get(calls[0].name)) is None:
            return None
        said = Grounds(text, Context.current()).call(tool, calls[0].arguments).said
        # Where the model had to invent a value, the user must at least have given another, and named the tool's work.
        whole = all(name in said for name, each in tool.parameters.items() if each.required)
        return WrittenCall(tool.name, said, stream.raw) if whole or (said and _shared_words(text, tool)) else None

    def _write(self, text: str, tools: Sequence[Tool]) -> Stream | None:
        """None as soon as the model begins to answer in words."""
        model, functions = self._model, [*map(declaration, tools), OTHER]
        prompt, other = (
            conversation(model.tokenizer, INSTRUCTIONS, functions, [{"role": "user", "content": each}])
            for each in (text, "")
        )
        if len(prompt) >= model.engine.capacity:
            return None
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(prompt, other, strict=False))
        model.enter(tuple(token for token, _ in shared))
        write = ModelWriter(model.engine.tape, model.tokenizer, Sampler(0, 1), MOST_TOKENS)
        stream = Stream(model.tokenizer.dialect)
        try:
            for chunk in write(prompt, functions, must_call=False):
                stream.feed(chunk)
                if stream.is_words:
                    return None
                if stream.has_call:
                    break
        except OutOfTokens:
            return None
        return stream


def likeliest(text: str, tools: Sequence[Tool]) -> list[Tool]:
    """By the words that they share with the text. They keep their order, so that the prompt's start is seldom new."""
    best = sorted(tools, key=lambda tool: -_shared_words(text, tool))[:MOST_TOOLS]
    return [tool for tool in tools if tool in best]


def _shared_words(text: str, tool: Tool) -> int:
    about = " ".join(key_terms(f"{tool.name.replace('_', ' ')} {tool.description}"))
    return len(set(Sentence(about).stems) & set(Sentence(text).stems))
