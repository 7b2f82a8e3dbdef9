"""What the documents say: their sentences, found, asked and summed up."""

from .search import search
from .summary import summary

__all__ = ["search", "summary"]
