"""An offline desktop assistant."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

# tools/, models/ and config.toml lie inside the package in a wheel, and beside it in a checkout.
SHIPPED = _PACKAGE if (_PACKAGE / "config.toml").exists() else _PACKAGE.parent
if SHIPPED != _PACKAGE:
    __path__.append(str(SHIPPED))
