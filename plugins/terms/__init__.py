"""Terms: each document's, and the corpus's lexicon of them."""

from .extraction import terms
from .lexicon import lexicon

__all__ = ["lexicon", "terms"]
