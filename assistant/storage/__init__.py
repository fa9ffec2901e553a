"""Files that are never left half written, and changes to them that can be undone."""

from assistant.storage.files import Change, locked, make_private_dir, read_or_none, write_atomic

__all__ = ["Change", "locked", "make_private_dir", "read_or_none", "write_atomic"]
