"""Neighbourhood portraits of terms, documents, classes and the corpus."""

from .building import portraits
from .commands import portrait

__all__ = ["portrait", "portraits"]
