"""Bringing vectors in, and taking them out."""

from .commands import vectors_distil, vectors_export, vectors_import

__all__ = ["vectors_distil", "vectors_export", "vectors_import"]
