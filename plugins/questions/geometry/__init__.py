"""The geometry of meaning: directions, distances, classes, grammar and abstraction."""

from .abstraction import abstractness, hierarchy
from .axes import axis, difference, shift
from .classes import expand
from .equations import equation
from .maps import map_words, walk
from .relations import distances, opposite, relation
from .sentences import grammar

__all__ = [
    "abstractness",
    "axis",
    "difference",
    "distances",
    "equation",
    "expand",
    "grammar",
    "hierarchy",
    "map_words",
    "opposite",
    "relation",
    "shift",
    "walk",
]
