"""Questions about single words and small sets of them."""

from .meanings import senses, usage
from .neighbours import analogy, odd, similar, similarity

__all__ = ["analogy", "odd", "senses", "similar", "similarity", "usage"]
