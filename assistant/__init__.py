"""An offline desktop assistant."""

import os
from pathlib import Path

# Our matrices are small, and NumPy's idle threads would spin on the cores that llama.cpp needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

_PACKAGE = Path(__file__).parent

# tools/, models/ and config.toml lie inside the package in a wheel, and beside it in a checkout.
SHIPPED = _PACKAGE if (_PACKAGE / "config.toml").exists() else _PACKAGE.parent
if SHIPPED != _PACKAGE:
    __path__.append(str(SHIPPED))
