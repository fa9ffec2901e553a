"""Asks the model which tool a request means, and which of the proposed calls."""

from collections.abc import Mapping, Sequence
from math import log

import numpy as np

from assistant.inference import render
from assistant.inference.model import Model, Tokens
from assistant.plugin import Tool
from assistant.storage import cache
from assistant.understanding import prompts
from assistant.understanding.calibration import Weights
from assistant.understanding.learning import ACTS, NONE, learnt_file
from assistant.understanding.proposals import Proposal
from assistant.understanding.sentence import Sentence

MOST_CANDIDATES = 3
CLOSE = 2.5  # nats: a tool this near the router's best is shown to the model too


class Voter:
    def __init__(self, model: Model, tools: Mapping[str, Tool], versions: Mapping[str, str]) -> None:
        """`versions` are those of the tools that the model's adapter was tuned on."""
        self.model, self.tools = model, tools
        self.learnt = {name for name, tool in tools.items() if versions.get(name) == tool.version}
        self._prefixes: dict[str, Tokens] = {}
        self._openings = {name: model.tokenizer.encode(prompts.opening(name)) for name in (NONE, *tools)}

    def on_tools(self, sentence: Sentence, ranking: Mapping[str, float], weights: Weights) -> dict[str, float]:
        """For each class that the model was asked about, its log-odds against declining."""
        first = next(iter(ranking))
        if not weights.model or (self.learnt and first not in self.learnt and first not in ACTS):
            return {}  # no vote could change the outcome, or the adapter has never heard of the tool
        if self.learnt:  # it names one of its tools, or declines
            names = [NONE, *(name for name in ranking if name in self.learnt)]
            priors = [
                float(np.logaddexp.reduce([ranking[act] for act in ACTS])),
                *(ranking[name] for name in names[1:]),
            ]
            declining, *scores = self._weigh(sentence, names, [weights.router * each for each in priors], weights.model)
            votes = {name: score - declining for name, score in zip(names[1:], scores, strict=True)}
        else:  # it sees one tool at a time, and accepts or declines that
            best = max(ranking.values())
            close = [name for name in ranking if name not in ACTS and ranking[name] > best - CLOSE]
            votes = {name: self.accepts(sentence, name) for name in close[:MOST_CANDIDATES]}
        return dict.fromkeys(ACTS, 0.0) | votes

    def accepts(self, sentence: Sentence, name: str) -> float:
        """The log-odds that the model calls this tool, where the only other choice is to decline."""
        declining, calling = self._weigh(sentence, [NONE, name], [0, 0], 0)
        return calling - declining

    def on_calls(self, sentence: Sentence, name: str, proposals: Sequence[Proposal], weight: float) -> list[float]:
        """The log-probability of each proposal among them."""
        if len(proposals) == 1 or sentence.head is not sentence:
            return [0.0] * len(proposals)
        calls = [self.model.tokenizer.encode(render.call(name, proposal.arguments)) for proposal in proposals]
        priors = [log(proposal.probability) for proposal in proposals]
        return self.model.weigh(self._context(sentence, name), calls, priors, weight)

    def enter(self, name: str) -> Tokens:
        """Put the model behind the prefix that serves this tool."""
        key = "" if name in self.learnt else name
        if key not in self._prefixes:
            self._prefixes[key] = self._tool_prefix(self.tools[key]) if key else self._encode_tuned()
        self.model.enter(self._prefixes[key])
        return self._prefixes[key]

    def _encode_tuned(self) -> Tokens:
        return self.model.tokenizer.encode(prompts.tuned_prefix())

    def _tool_prefix(self, tool: Tool) -> Tokens:
        def encode() -> bytes:
            return np.array(self.model.tokenizer.encode(prompts.tool_prefix(tool)), np.int32).tobytes()

        file = learnt_file("prompt", self.model.cache_dir, tool.version, tool.examples.digest)
        return tuple(np.frombuffer(cache.load_or_make(file, encode), np.int32).tolist())

    def _context(self, sentence: Sentence, name: str) -> Tokens:
        return self.enter(name) + self.model.tokenizer.encode(prompts.request(sentence))

    def _weigh(self, sentence: Sentence, names: Sequence[str], priors: Sequence[float], weight: float) -> list[float]:
        options = [self._openings[name] for name in names]
        return self.model.weigh(self._context(sentence, names[-1]), options, priors, weight)
