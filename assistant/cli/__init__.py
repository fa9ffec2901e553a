"""The `assistant` command."""

import atexit
import gc
import sys

from assistant.cli.output import note
from assistant.cli.root import app
from assistant.errors import AssistantError, Exit


def main() -> None:
    gc.set_threshold(100_000)  # start-up makes many objects and no garbage
    atexit.register(gc.freeze)  # nor need any be looked for on the way out
    try:
        app(prog_name="assistant")
    except AssistantError as error:
        note(str(error))
        sys.exit(error.exit_code)
    except OSError as error:
        note(str(error))
        sys.exit(Exit.FAILED)
