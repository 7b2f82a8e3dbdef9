"""A typed reader for each artifact that plugins share."""

from textmine.artifacts.lexicon import Lexicon
from textmine.artifacts.portraits import Portraits
from textmine.artifacts.space import Space

__all__ = ["Lexicon", "Portraits", "Space"]
