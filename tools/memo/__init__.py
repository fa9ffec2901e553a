"""Memos and lists, kept as Markdown files."""
