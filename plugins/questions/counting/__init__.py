"""How often terms are mentioned, and where."""

from .concordance import concordance
from .count import count

__all__ = ["concordance", "count"]
