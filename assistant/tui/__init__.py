"""The chat. It only displays the loop's events."""

import gc
import os
import sys

from assistant.errors import UsageError

QUIT_SECONDS = 2  # time enough for a commit to end


def run_chat() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError('The chat needs a terminal. In a script, use `assistant ask "what is on today"`.')
    # Under the Kitty keyboard protocol some terminals lose what an input method commits. Textual reads this on import.
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
    gc.disable()  # imports leave no garbage, and looking for it would delay the first frame
    from assistant.tui.app import ChatApp

    gc.freeze()
    gc.enable()
    app = ChatApp()
    app.run()
    code = app.return_code or 0
    if not app.threads.ended(within=QUIT_SECONDS):
        os._exit(code)  # a normal exit would free the model's library under the thread that is still using it
    sys.exit(code)
