"""Prompts, llama.cpp, and the call syntax."""
