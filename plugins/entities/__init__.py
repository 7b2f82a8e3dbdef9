"""Entities merged from their mentions, the links between them, and the corpus's network."""

from .building import corpus_network
from .commands import connection, show_entities
from .correcting import (
    drop_name,
    list_corrections,
    merge_names,
    retype_name,
    split_name,
    undo_correction,
)
from .gathering import entities
from .linking import links
from .references import references

__all__ = [
    "connection",
    "corpus_network",
    "drop_name",
    "entities",
    "links",
    "list_corrections",
    "merge_names",
    "references",
    "retype_name",
    "show_entities",
    "split_name",
    "undo_correction",
]
