import pytest


@pytest.fixture
def memos(home):
    return home / "memos"


@pytest.fixture
def write(memos):
    """Save a memo as another program would."""

    def save(name, content):
        path = memos / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
