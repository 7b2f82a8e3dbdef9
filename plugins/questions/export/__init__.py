"""Handing the results on, as tables for other programs."""

from .tables import export, is_exported

__all__ = ["export", "is_exported"]
