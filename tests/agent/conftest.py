import pytest

from assistant.agent.startup import open_session
from assistant.cli.output import TerminalReporter
from support import REAL_MODEL


@pytest.fixture(scope="session")
def opened():
    sessions = {}
    yield sessions
    for each in sessions.values():
        each.model.close()


@pytest.fixture
def session(opened):
    """The real model, loaded once."""
    if not opened:
        opened[REAL_MODEL] = open_session(TerminalReporter(), REAL_MODEL)
    return opened[REAL_MODEL]
