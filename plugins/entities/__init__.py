"""Entities merged from their mentions, the links between them, and the corpus's network."""

from .building import corpus_network
from .commands import connection, show_entities
from .gathering import entities
from .linking import links

__all__ = ["connection", "corpus_network", "entities", "links", "show_entities"]
