"""Makes a coarser level of a GGUF.

llama.cpp does it in a process of its own, where it can be cancelled and its log stays off the terminal.
"""

import os
import subprocess
import sys
from pathlib import Path

from assistant.errors import AssistantError
from assistant.reporting import Reporter


def quantize(source: Path, target: Path, level: str, reporter: Reporter) -> None:
    """`target` appears only when it is whole."""
    task, last_line = f"Quantizing to {level}", ""
    temporary = target.with_name(f".{os.urandom(8).hex()}.tmp")
    command = [sys.executable, "-P", "-m", __name__, str(source), str(temporary), level]
    reporter.progress(task, 0, 1)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace") as child:
        try:
            for line in child.stdout or ():
                last_line = line.strip() or last_line
                if line.startswith("["):  # "[  12/ 272] blk.0.attn_q.weight ..."
                    done, total = line[1 : line.index("]")].split("/")
                    reporter.progress(task, int(done) - 1, int(total))
            if child.wait():
                raise AssistantError(f"{source.name} could not be quantized to {level}: {last_line}")
            temporary.replace(target)
        finally:
            child.kill()
            child.wait()
            temporary.unlink(missing_ok=True)
    reporter.progress(task, 1, 1)


def _run(source: str, target: str, level: str) -> int:
    import ctypes

    import llama_cpp

    options = llama_cpp.llama_model_quantize_default_params()
    options.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{level.upper()}")
    options.allow_requantize = True
    return int(llama_cpp.llama_model_quantize(os.fsencode(source), os.fsencode(target), ctypes.pointer(options)))


if __name__ == "__main__":
    sys.exit(_run(*sys.argv[1:]))
