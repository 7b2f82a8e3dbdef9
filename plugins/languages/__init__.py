"""Telling a text's language, and each language's tokens, lemmas, names and base vectors."""
