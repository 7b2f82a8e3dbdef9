"""What the documents say: their sentences, found, asked and summed up."""

from .ask import ask
from .search import search
from .summary import summary

__all__ = ["ask", "search", "summary"]
