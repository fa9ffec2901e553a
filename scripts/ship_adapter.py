"""Copies the fallback model's adapter into models/adapters, with a long self-test on today's examples."""

from contextlib import closing
from dataclasses import asdict, replace

from assistant import SHIPPED, weights
from assistant.agent.assembling import load_proposer
from assistant.agent.startup import load_model
from assistant.cli.output import TerminalReporter
from assistant.settings import Settings
from assistant.understanding.selftest import self_test
from assistant.understanding.voter import Voter
from assistant.weights import adapters
from assistant.weights.choosing import FALLBACK

EXAMPLES = 1000


def main() -> None:
    settings = Settings.load()
    with TerminalReporter() as reporter:
        file = adapters.runnable(weights.resolve(FALLBACK, settings, reporter), settings, reporter)
        if file.adapter is None:
            raise SystemExit("Run `assistant tune` first.")
        proposer = load_proposer(settings, reporter)
        with closing(load_model(file, settings, reporter)) as model:
            result = self_test(proposer, Voter(model, proposer.tools, file.adapter.tools), reporter, EXAMPLES)
    tested = replace(file.adapter, calibration={file.model.level: asdict(result)})
    adapters.save(SHIPPED / "models" / "adapters" / file.model.base, tested)
    print(result)


if __name__ == "__main__":
    main()
