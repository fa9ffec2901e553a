"""A model as the planners use it: it weighs given continuations behind a prefix that was read once."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from assistant.inference.binding import RELEASE
from assistant.inference.dialect import DIALECTS
from assistant.inference.engine import Engine
from assistant.inference.tokenizer import Tokenizer
from assistant.reporting import Reporter
from assistant.settings import Settings
from assistant.storage import cache

Tokens = tuple[int, ...]

MOST_PASSES = 4
CLOSE = 3.0  # an option that could come within this many nats of the best is worth a pass
FLOOR = -12.0  # no one token rules an option out


class Model:
    def __init__(self, path: Path, dialect: str, cache_dir: Path, settings: Settings, reporter: Reporter) -> None:
        """`cache_dir` is a folder that belongs to this very file."""
        self.engine = Engine(path, settings, reporter)
        self.tokenizer = Tokenizer(self.engine, DIALECTS[dialect])
        self.cache_dir = cache_dir

    def close(self) -> None:
        self.engine.close()

    def enter(self, prefix: Tokens) -> None:
        """Have the model at the end of the prefix, from disk if it has read it before."""
        if self.engine.shared_length(prefix) == len(prefix):
            return
        file = cache.cache_file(self.cache_dir, "prefix", RELEASE, self.engine.device, prefix)
        if not ((snapshot := cache.load(file)) and self.engine.restore(snapshot, prefix)):
            self.engine.forget()
            self.engine.read(prefix, after=())
            cache.save(file, self.engine.snapshot())
        cache.mark_used(file)

    def weigh(self, context: Tokens, options: Sequence[Tokens], priors: Sequence[float], weight: float) -> list[float]:
        """The log-probability of each option, among the options, as a continuation of the context.

        The option that leads on `prior + weight * log-probability` is drafted, and read in one pass with logits only
        where options part ways. Another pass follows only for an option that is still close. So the result is exact
        for the contenders, and an upper bound for the rest.
        """
        forks = _forks(options)
        pending = [[option[:depth] for depth in range(len(option)) if option[:depth] in forks] for option in options]
        scores = [0.0] * len(options)
        for _ in range(MOST_PASSES):
            totals = [prior + weight * score for prior, score in zip(priors, scores, strict=True)]
            contenders = [index for index, total in enumerate(totals) if pending[index] and total > max(totals) - CLOSE]
            if not contenders:
                break
            paths = pending[max(contenders, key=totals.__getitem__)].copy()
            logits = self.engine.read(context + paths[-1], after=[len(context) + len(path) for path in paths])
            for path in paths:
                choices = logits[len(context) + len(path)][forks[path]]
                shares = dict(zip(forks[path], (choices - np.logaddexp.reduce(choices)).tolist(), strict=True))
                for index, option in enumerate(options):
                    if path in pending[index]:
                        pending[index].remove(path)
                        scores[index] += max(FLOOR, shares[option[len(path)]])
        return scores


def _forks(options: Sequence[Tokens]) -> dict[Tokens, list[int]]:
    """The paths after which the options differ, each with the tokens that may come next."""
    following: dict[Tokens, set[int]] = {}
    for option in options:
        for depth, token in enumerate(option):
            following.setdefault(option[:depth], set()).add(token)
    return {path: sorted(tokens) for path, tokens in following.items() if len(tokens) > 1}
