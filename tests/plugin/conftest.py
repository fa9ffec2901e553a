import sys
from textwrap import dedent

import pytest

from assistant.discovery import USER_PACKAGE


@pytest.fixture
def plugin(home):
    """Write a file into the user's plugin folder."""

    def write(name, code):
        file = home / "plugins" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(code if isinstance(code, bytes) else dedent(code).lstrip().encode())
        return file

    yield write
    for name in [name for name in sys.modules if name.startswith(USER_PACKAGE)]:
        del sys.modules[name]
