"""Undo and redo. Each proposes its changes like any other tool, so it turns only what it showed."""
