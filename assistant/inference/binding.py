"""llama-cpp-python's low-level module, without the rest of its package, which takes twice as long to import."""

import importlib.util
import sys
from pathlib import Path

from assistant.errors import AssistantError

_spec = importlib.util.find_spec("llama_cpp")
if _spec is None or _spec.origin is None:
    raise AssistantError("llama-cpp-python is not installed. docs/models.md says how to install it.")

RELEASE = Path(_spec.origin).read_bytes()  # the file that states the version

_empty = importlib.util.module_from_spec(_spec)
sys.modules.setdefault("llama_cpp", _empty)
try:
    from llama_cpp import llama_cpp as llama
finally:
    if sys.modules["llama_cpp"] is _empty:  # whoever imports the package itself gets all of it
        del sys.modules["llama_cpp"]

__all__ = ["RELEASE", "llama"]
