"""Bigram graphs: colours, cores, similarity, generation and embedding."""

from .colouring import graph_colours
from .comparing import graph_compare
from .structure import graph_core, graph_follows, graph_stats
from .writing import graph_generate, graph_vectorize

__all__ = [
    "graph_colours",
    "graph_compare",
    "graph_core",
    "graph_follows",
    "graph_generate",
    "graph_stats",
    "graph_vectorize",
]
