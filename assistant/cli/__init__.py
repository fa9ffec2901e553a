"""The `assistant` command."""

import sys

from assistant.cli.output import note
from assistant.cli.root import app
from assistant.errors import AssistantError, Exit


def main() -> None:
    try:
        app(prog_name="assistant")
    except AssistantError as error:
        note(str(error))
        sys.exit(error.exit_code)
    except OSError as error:
        note(str(error))
        sys.exit(Exit.FAILED)
