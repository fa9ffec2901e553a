"""Trains a LoRA adapter on the plugins' examples. The only package that imports torch."""
