"""Times the reading of requests on a GGUF of FunctionGemma's dialect, steered to the right answers.

With the random model of its full shape (see docs/benchmarks.md), this shows what a 262,144-token vocabulary costs.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from timed import scratch_home

from assistant.agent.assembling import load_proposer
from assistant.inference.model import Model
from assistant.reporting import Silent
from assistant.settings import Settings
from assistant.understanding.calibration import Weights
from assistant.understanding.selftest import held_out
from assistant.understanding.sentence import Sentence
from assistant.understanding.voter import Voter

REQUESTS = 60
STEERED = Weights(model=1e-6, arguments=1e-6)  # the model does all its work, and the right answer still leads


def main(file: Path) -> None:
    with scratch_home(), tempfile.TemporaryDirectory() as caches:
        settings = Settings.load()
        proposer = load_proposer(settings, Silent())
        start = time.perf_counter()
        model = Model(file, "functiongemma", Path(caches), settings, Silent())
        print(f"Load: {1000 * (time.perf_counter() - start):.0f} ms")
        cases = [(name, each.text) for name, each in held_out(proposer, 2 * REQUESTS) if name in proposer.tools]
        versions = {name: tool.version for name, tool in proposer.tools.items()}
        for label, learnt in (("Untuned, a prefix for each tool", {}), ("Tuned, one prefix", versions)):
            voter, times, lengths = Voter(model, proposer.tools, learnt), [], []
            for name, text in cases[:REQUESTS]:
                sentence = Sentence(text)
                voter.enter(name)  # reads the prefix once
                model.engine.forget()
                ranking = {other: -10.0 * (other != name) for other in proposer.sets}
                start = time.perf_counter()
                voter.on_tools(sentence, ranking, STEERED)
                voter.on_calls(sentence, name, proposer.proposals(name, sentence), STEERED.arguments)
                times.append(time.perf_counter() - start)
                lengths.append(len(model.engine.tokens) - len(voter.enter(name)))
            print(f"{label}: {1000 * median(times):.0f} ms for {median(lengths):.0f} tokens")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
