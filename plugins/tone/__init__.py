"""Tone: how positive or negative each sentence and document is."""
