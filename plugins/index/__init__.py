"""The positional index, and the field `words` that it gives."""

from .building import index, words

__all__ = ["index", "words"]
