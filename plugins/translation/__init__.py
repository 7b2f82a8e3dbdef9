"""Joining languages: the English and Russian dictionary and map, and those that users add."""

from .bridges import bridge
from .commands import translate
from .joining import vectors_join

__all__ = ["bridge", "translate", "vectors_join"]
