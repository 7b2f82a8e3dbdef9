"""Bringing vectors in, and taking them out."""

from .commands import is_vector_file, vectors_distil, vectors_export, vectors_import

__all__ = ["is_vector_file", "vectors_distil", "vectors_export", "vectors_import"]
