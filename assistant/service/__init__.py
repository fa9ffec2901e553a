"""Runs the plugins' jobs and shows their notices, each once: in the chat, or on the desktop while it is closed."""
