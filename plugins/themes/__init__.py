"""Themes: groups of documents about one thing."""
