"""Handing the results on: a page to look at, and tables for other programs."""

from .page import report
from .tables import export

__all__ = ["export", "report"]
