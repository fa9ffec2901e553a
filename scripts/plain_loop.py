"""The baseline: an ordinary function-calling loop on llama-cpp-python's `Llama`, which is spared every mistake.

It reads all the tools' schemas once, then for each request writes a call and a short reply one token at a time. Those
tokens are given to it, so it pays for no sampling, no retry and no tool. Arguments: GGUF, schemas, request, call.
"""

import os
import sys

from llama_cpp import Llama


class PlainLoop:
    def __init__(self, file: str, schemas: str) -> None:
        self._llama = Llama(file, n_ctx=4096, n_threads=os.cpu_count(), n_threads_batch=os.cpu_count(), verbose=False)
        self._feed(f"system\nCall one of these functions when it helps: {schemas}")
        self._system_length = self._llama.n_tokens

    def serve(self, request: str, call: str) -> None:
        self._llama.n_tokens = self._system_length
        for read, written in ((f"user\n{request}", call), (f"tool\nok: {call}", "All right, that is done now.")):
            self._feed(f"\n{read}\nassistant\n")
            self._feed(written, singly=True)

    def _feed(self, text: str, *, singly: bool = False) -> None:
        tokens = self._llama.tokenize(text.encode(), add_bos=False)
        for batch in [[token] for token in tokens] if singly else [tokens]:
            self._llama.eval(batch)


if __name__ == "__main__":
    PlainLoop(*sys.argv[1:3]).serve(*sys.argv[3:5])
