"""Readers for plain text, JSON Lines and CSV."""

from .json_lines import json_lines
from .tables import table
from .text import text

__all__ = ["json_lines", "table", "text"]
