"""Entities merged from their mentions, the links between them, and the corpus's network."""

from .gathering import entities
from .linking import links

__all__ = ["entities", "links"]
