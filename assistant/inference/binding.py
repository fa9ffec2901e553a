"""llama-cpp-python's low-level module, without the rest of its package, which takes twice as long to import."""

import ctypes
import importlib.util
import os
import re
import sys
from pathlib import Path

from assistant.errors import AssistantError

_spec = importlib.util.find_spec("llama_cpp")
if _spec is None or _spec.origin is None:
    raise AssistantError("llama-cpp-python is not installed. docs/models.md says how to install it.")

RELEASE = Path(_spec.origin).read_bytes()  # the file that states the version

# A thread that spins while it waits for another keeps it from the core, when there is other work. OpenMP reads these
# as it loads: the first is GNU's, the second LLVM's and Intel's.
os.environ.setdefault("GOMP_SPINCOUNT", "1000")
os.environ.setdefault("KMP_BLOCKTIME", "0")


def _advice(fault: str) -> str:
    if re.search("cudart|cublas|libcuda|nvcuda", fault):
        return (
            "This llama-cpp-python is a CUDA build, and CUDA's libraries (cudart, cublas and the driver) were not all "
            "found. Install NVIDIA's CUDA toolkit of the same version, or the CPU build: see docs/models.md."
        )
    return f"llama-cpp-python does not load ({' '.join(fault.split())}). docs/models.md says how to install it again."


_empty = importlib.util.module_from_spec(_spec)
sys.modules.setdefault("llama_cpp", _empty)
try:
    from llama_cpp import llama_cpp as llama
    from llama_cpp._ctypes_extensions import load_shared_library
except (ImportError, OSError, RuntimeError) as error:
    raise AssistantError(_advice(str(error))) from error
finally:
    if sys.modules["llama_cpp"] is _empty:  # whoever imports the package itself gets all of it
        del sys.modules["llama_cpp"]

# The binding leaves out the tensors of a graph.
ggml = load_shared_library("ggml-base", llama._base_path)
ggml.ggml_get_name.restype, ggml.ggml_get_name.argtypes = ctypes.c_char_p, [ctypes.c_void_p]
ggml.ggml_nrows.restype, ggml.ggml_nrows.argtypes = ctypes.c_int64, [ctypes.c_void_p]
ggml.ggml_backend_tensor_get.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t]

# llama.cpp's log goes to a C function that does nothing with it. One in Python would have to wait for the
# interpreter's lock at each of a thousand lines, while another thread imports.
llama.llama_log_set(ctypes.cast(ggml.ggml_time_us, llama.llama_log_callback), None)

__all__ = ["RELEASE", "ggml", "llama"]
