"""A typed reader for each artifact that plugins share."""

from textmine.artifacts.fields import Field, Fields
from textmine.artifacts.index import Index
from textmine.artifacts.lexicon import Lexicon
from textmine.artifacts.mentions import Mentions
from textmine.artifacts.portraits import Portraits
from textmine.artifacts.space import Space

__all__ = ["Field", "Fields", "Index", "Lexicon", "Mentions", "Portraits", "Space"]
