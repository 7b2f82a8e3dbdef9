"""Handing the results on: a page to look at, and tables for other programs."""

from .page import is_report, report
from .tables import export, is_exported

__all__ = ["export", "is_exported", "is_report", "report"]
