"""The service's own entry point, which spares it the memory that the command line's libraries take."""

import sys
from contextlib import suppress

from assistant.errors import AssistantError
from assistant.service.daemon import serve
from assistant.text import printable


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


try:
    with suppress(KeyboardInterrupt):
        serve(note)
except (AssistantError, OSError) as error:
    note(str(error))
    sys.exit(1)
