"""Word vectors: training them, joining them with the base, and reading and writing their files."""

from .commands import is_vector_file, vectors_distil, vectors_export, vectors_import
from .space import space
from .word2vec import train, word2vec

__all__ = [
    "is_vector_file",
    "space",
    "train",
    "vectors_distil",
    "vectors_export",
    "vectors_import",
    "word2vec",
]
